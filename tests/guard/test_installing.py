import json
import subprocess

import jsonschema
import pytest
import yaml

from ros_ordo import schema
from ros_ordo.guard.agents import AGENTS
from ros_ordo.guard.rules import RULES
from tests.support.hooks import set_policy, shell
from tests.support.processes import git, posix_only, refusal, ros, shell_environment

pytestmark = posix_only

THEIRS = {"model": "é", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "lint"}]}]}}


def guard(root, *arguments):
    return ros("guard", *arguments, cwd=root, env=shell_environment())


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("indent", [None, 4, "\t"])
def test_installing_twice_and_uninstalling_leaves_all_as_it_was(root, agent, indent):
    path = root / AGENTS[agent].settings
    if indent:
        path.parent.mkdir()
        path.write_bytes(json.dumps(THEIRS, indent=indent, ensure_ascii=False).replace("\n", "\r\n").encode())
        git(root, "add", ".")
    before = git(root, "status", "--short")
    guard(root, "install", agent)
    assert guard(root, "install", agent).stdout.startswith(b"already installed")
    assert ("lint" in path.read_text()) == bool(indent)
    done = guard(root, "doctor")
    assert (done.returncode, b"denied a test call" in done.stdout) == (0, True)
    guard(root, "uninstall", agent)
    assert git(root, "status", "--short") == before


def test_the_policy_stays_for_another_agent_or_once_edited(root):
    for step in ("install codex", "install gemini", "uninstall codex"):
        guard(root, *step.split())
    assert (root / ".ros/guard.yaml").exists()
    set_policy(root, "roles: true")
    refusal(guard(root, "install", "codex", "--preset", "strict"), "usage", 2)
    guard(root, "uninstall")
    assert ((root / ".ros/guard.yaml").read_text(), (root / ".gemini").exists()) == ("roles: true", False)


def test_each_commented_line_of_the_policy_is_valid(root):
    guard(root, "install", "codex")
    head, _, options = (root / ".ros/guard.yaml").read_text().partition("\n\n# effects")
    policy = yaml.safe_load(head + f"\n# effects{options}".replace("\n# ", "\n"))
    jsonschema.validate(policy, schema("guard"))
    assert len(policy) == 8
    assert schema("guard")["properties"]["rules"]["propertyNames"]["enum"] == list(RULES)


@pytest.mark.parametrize("text", ['{"a": 1, // why\n}', "[]", '{"hooks": []}', '{"hooks": {"Stop": {}}}'])
def test_settings_that_cannot_be_merged_are_left_alone(root, text):
    (root / ".codex").mkdir()
    (root / ".codex/hooks.json").write_text(text)
    refusal(guard(root, "install", "codex"), "invalid-input")
    assert ((root / ".codex/hooks.json").read_text(), (root / ".ros").exists()) == (text, False)


def test_a_missing_program_blocks_and_the_doctor_finds_it(root):
    assert guard(root, "doctor").returncode == 3
    guard(root, "install", "gemini", "--program", "no-such-ros")
    (group,) = json.loads((root / ".gemini/settings.json").read_text())["hooks"]["BeforeTool"]
    sent = json.dumps(shell("gemini", root, "ls")).encode()
    hook = subprocess.run(
        group["hooks"][0]["command"], shell=True, input=sent, capture_output=True, check=False
    )
    done = guard(root, "doctor")
    assert (hook.returncode, group["hooks"][0]["timeout"], done.returncode) == (2, 30_000, 3)
    assert b"not found" in done.stdout and b"usage cannot be read" in done.stdout


@pytest.mark.parametrize("change", ["matcher", "switch"])
def test_the_doctor_finds_hooks_that_would_not_fire(root, change):
    guard(root, "install", "claude-code")
    settings = root / ".claude/settings.json"
    if change == "matcher":
        settings.write_text(settings.read_text().replace('"*"', '"Edit"'))
    else:
        settings.with_name("settings.local.json").write_text('{"disableAllHooks": true}')
    assert guard(root, "doctor").returncode == 3
