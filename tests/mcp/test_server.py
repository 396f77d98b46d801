"""`ros mcp` as a process, through the SDK's own client."""

import json
import os
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from ros_ordo.mcp.replies import MOST_CHARACTERS
from tests.support.docs import text_of
from tests.support.processes import ROS, refusal, ros
from tests.support.records import assessment, effect, resolution, search, snapshot, with_text_everywhere

pytestmark = pytest.mark.either_store


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def text(self, tool, is_error=False, **arguments):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        (content,) = result.content
        assert result.is_error == is_error, content.text
        assert len(content.text) <= MOST_CHARACTERS
        return content.text

    def __call__(self, tool, **arguments):
        return json.loads(self.text(tool, **arguments))


@contextmanager
def serving(root, *options):
    arguments = ["mcp", "--root", str(root), *options]
    server = StdioServerParameters(command=ROS, args=arguments, env=dict(os.environ), cwd=root.parent)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Agent(portal, client)


@pytest.fixture
def agent(root, repository):
    with serving(root, "--persist", "echo this must stay off the protocol") as connected:
        yield connected


def test_an_agent_works_and_hands_over(agent, ledger, root):
    (root / "STATE.md").write_text("state")
    looked = {
        "target": "Callers of f",
        "scope": "src",
        "method": "rg",
        "state": "c1",
        "exclusions": ["vendor"],
    }
    miss = agent("record_search", **looked, outcome="searched-not-found")["id"]
    decided = {
        "id": "d",
        "choice": "null",
        "why": "[1]",
        "rejected": ["keep"],
        "evidence": [miss],
        "state": ["STATE.md"],
    }
    assert [agent("record_decision", **decided)["status"] for _ in range(2)] == ["stored", "already-present"]
    attempt = agent("begin_effect", effect_id="deploy", resolution_id="d")
    agent("write_handoff", name="work", source="STATE.md", resolution_id="d", next_actions=["announce"])

    assert agent("get_brief")["names"] == ["work"]
    assert "**OPEN EFFECT**: `deploy`" in agent.text("get_brief", name="work")
    assert agent("check_handoff", name="work")["status"] == "fresh"
    (found,) = agent("find_searches", target="callers")["searches"]
    assert (found["coverage"], found["exclusions"], found["stateReference"]) == ("unknown", ["vendor"], "c1")
    assert agent("find_decisions", text="keep")["decisions"][0]["why"] == "[1]"
    assert agent("list_open_effects")["attempts"] == ledger.effects() != []
    assert "settle_effect" in agent.text("begin_effect", is_error=True, effect_id="deploy")
    assert (
        agent(
            "settle_effect",
            effect_id="deploy",
            outcome="succeeded",
            result="live",
            attempted_at=attempt["attemptedAt"],
        )["state"]
        == "succeeded"
    )
    assert "already-succeeded" in agent.text("begin_effect", is_error=True, effect_id="deploy")
    agent("record_assessment", resolution_id="d", semantic="confirmed", evidence=["ci"])
    view = agent("current_view", resolution_id="d")
    assert (view, view["resolution"]["selectedChoice"]) == (ledger.current("d"), "null")
    assert (agent("check_handoff", name="work")["status"], ledger.verify().findings) == ("stale", ())


def test_a_refusal_is_a_tool_error_that_says_what_to_do(agent, root):
    looked = {"target": "t", "scope": "s", "method": "m", "state": "c", "outcome": "found"}
    for tool, arguments, words in (
        ("current_view", {"resolution_id": "x"}, "unknown-reference: resolution"),
        ("record_decision", {}, "needs its choice"),
        ("record_decision", {"choice": "a", "reason": "r"}, 'no argument "reason". It takes: choice'),
        ("record_decision", {"choice": "a", "confidence": True}, "confidence"),
        ("record_decision", {"choice": "a", "state": ["x" * 50_000]}, "the state file"),
        ("record_assessment", {"resolution_id": "x", "semantic": "right", "evidence": ["e"]}, "'confirmed'"),
        ("record_search", looked | {"coverage": "complete"}, "needs coverage_evidence"),
        ("record_search", looked | {"scope": " "}, "scope"),
        ("write_handoff", {"name": "n", "source": "../outside"}, "outside the repository"),
        (
            "settle_effect",
            {"effect_id": "e", "outcome": "failed", "result": "r", "attempted_at": "t"},
            "no attempt",
        ),
    ):
        assert words in agent.text(tool, is_error=True, **arguments)
    assert snapshot(root) == {}


def test_every_reply_is_bounded_and_says_where_it_was_cut(agent, ledger):
    long, wide = "x" * 100_000, {str(n): n for n in range(20_000)}
    ledger.import_records([*with_text_everywhere(long), resolution(escalation=[wide]), assessment()])
    ledger.import_records(search(str(n), exclusions=["e" * 300] * 100, **wide) for n in range(3))
    ledger.import_records(effect(str(n), f"{n}{long}") for n in range(60))
    for tool, arguments in (
        ("current_view", {"resolution_id": long}),
        ("current_view", {"resolution_id": "res-1"}),
        ("find_decisions", {"limit": 50}),
        ("find_searches", {"limit": 50}),
        ("list_open_effects", {"limit": 50}),
    ):
        assert agent(tool, **arguments)["cut"]
    assert agent("list_open_effects")["open"] == 61
    assert agent("find_searches", target="callers")["searches"][0]["exclusions"][-1].endswith(" more")


def test_read_only_offers_exactly_the_tools_that_are_marked_so(agent, root):
    tools = agent.tools()
    assert [
        name
        for name, tool in tools.items()
        if not tool.description or f"`{name}`" not in text_of("docs/mcp.md")
    ] == []
    with serving(root, "--read-only") as reader:
        assert set(reader.tools()) == {
            name for name, tool in tools.items() if tool.annotations.read_only_hint
        }
        reader.text("record_decision", is_error=True, choice="a")
        assert (len(reader.tools()), reader("list_open_effects")["open"]) == (6, 0)
    assert snapshot(root) == {}


def test_without_the_sdk_it_says_how_to_install_it(root):
    (root / "mcp").mkdir()
    (root / "mcp/__init__.py").touch()
    assert ".[mcp]" in refusal(ros("mcp", cwd=root, env={"PYTHONPATH": str(root)}), "usage", exit_code=2)
