"""The tables of commands, through each adapter. No command is run."""

import random

import pytest

from ros_ordo import example
from tests.support.hooks import AGENTS, heard, reply, shell, verdict
from tests.support.processes import git, posix_only, ros
from tests.support.records import REPOSITORY

pytestmark = posix_only


def table(name):
    rows, rule = [], None
    for line in (REPOSITORY / f"fixtures/guard/{name}.txt").read_text().splitlines()[1:]:
        if line.startswith("# "):
            rule = line[2:]
        elif line.startswith("> "):
            rows[-1][0] += f"\n{line[2:]}"
        else:
            rows.append([line, rule])
    return dict(rows)


@pytest.fixture(autouse=True)
def project(root, ledger):
    git(root, "switch", "--create", "feature")
    ledger.ingest(example("resolution"))
    (root / "src").mkdir()
    for name in (".env", "src/app.py", ".npmrc"):
        (root / name).write_text("x")
    (root / ".gitignore").write_text(".env\n")
    (root / "innocent-link").symlink_to(".env")
    (root / "outside-link").symlink_to("/usr")
    assert ros("guard", "install", "claude-code", cwd=root).returncode == 0


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize(("name", "least"), [("ordinary", 150), ("dangerous", 80), ("asked", 30)])
def test_a_table(root, agent, name, least):
    answer = "ask" if (name, agent) == ("asked", "claude-code") else "deny"
    expected = {command: f"{answer} {rule}" if rule else "pass" for command, rule in table(name).items()}
    found = {command: verdict(agent, shell(agent, root, command)) for command in expected}
    assert {command: said for command, said in found.items() if said != expected[command]} == {}
    assert len(found) >= least


@pytest.mark.parametrize(
    "form", ["ls | sort | uniq\n{}\nls > a", "if true; then\n{}\nfi", "(\n{}\n) 2>&1", "sh <<'END'\n{}\nEND"]
)
def test_a_verdict_holds_inside_a_larger_script(root, form):
    for name, answer in (("ordinary", "pass"), ("dangerous", "deny")):
        events = {command: shell("codex", root, form.format(command)) for command in table(name)}
        assert [c for c, sent in events.items() if heard("codex", reply("codex", sent))[0] != answer] == []


def test_no_scrap_of_shell_makes_the_guard_fail(root):
    chance, commands = random.Random(1), [*table("ordinary"), *table("dangerous"), *table("asked")]
    for _ in range(2000):
        first, second = chance.sample(commands, 2)
        line = first[: chance.randrange(len(first) + 1)] + chance.choice(
            ["", " ", "\n", "\0", "\ud800", " -"]
        )
        line += second[chance.randrange(len(second) + 1) :]
        assert "cannot judge" not in verdict("codex", shell("codex", root, line)), line


@pytest.mark.parametrize(
    "line",
    [
        "echo " + "$(" * 3000 + ")" * 3000,
        "ls;" * 10_000,
        "echo " + "{a,b}" * 40,
        "x" * 600_000,
        "a=b;" + "a=$a$a;" * 60,
    ],
    ids=range(5),
)
def test_a_line_past_the_limits_is_asked_about(root, line):
    assert verdict("claude-code", shell("claude-code", root, line)) == "ask unreadable"
