"""The rows for `ros guard`, whose only interface is the command.

The log has 100 times `size` entries, and the ledger 10 times `size` records of each of three kinds.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.records import Records
from benchmarks.timing import ROS, Figure, Operation, Sample, as_command, measure, run_command
from ros_ordo import Ledger
from ros_ordo.guard.audit import AuditLog
from ros_ordo.guard.project import Project
from ros_ordo.tasks import Task

_HOOK = "`guard hook`, before"
_SCRIPT = """cd src && for f in $(git ls-files '*.py'); do sed -i 's/a/b/' "$f"; done
cat > notes.md <<EOF
Changed $(git diff --stat | tail -1)
EOF
find . -name '*.pyc' -delete; pytest -q 2>&1 | tail -20 && git commit -am "Rename a to b"
"""


def rows(root: Path, size: int, runs: int) -> Iterator[tuple[str, Figure]]:
    subprocess.run(["git", "init", "--quiet", root], check=True)
    usage = json.dumps({"message": {"usage": {"input_tokens": 50_000}, "content": "x" * 2000}})
    transcript = root / ".git/transcript.jsonl"
    transcript.write_text(f"{usage}\n" * 10 * size)
    (root / "STATE.md").write_text("The state.")
    records = Records(size)
    kinds = (records.resolution, records.search, records.effect)
    Ledger(root).import_records(make(number) for make in kinds for number in range(10 * size))
    for number in range(size):
        (root / f"src/package{number % 40}").mkdir(parents=True, exist_ok=True)
        (root / f"src/package{number % 40}/module{number}.py").touch()
    (root / ".env").write_text("API_KEY=made-up")
    (root / ".gitignore").write_text(".env")
    Ledger(root).handoff(
        revision="0" * 40, source="STATE.md", facts=["A fact."] * 20, record=True, name="main"
    )
    Task("T", root).start("Goal", workflow="bugfix")

    def command(*arguments: str) -> Sample:
        return as_command(Operation(root, list(arguments), "", {}, "guard"))

    def hook(kind: str, tool: str = "Bash", **given: Any) -> Figure:
        def once() -> Sample:
            event = {
                "session_id": "s",
                "cwd": str(root),
                "transcript_path": str(transcript),
                "hook_event_name": kind,
            }
            event |= {"tool_name": tool, "tool_input": given, "tool_use_id": os.urandom(8).hex()}
            return run_command([ROS, "guard", "hook", "claude-code"], stdin=json.dumps(event).encode())[0]

        return measure(once, runs)

    yield "`guard install`", measure(lambda: command("install", "claude-code", "--program", ROS), 1)
    policy = "handoff: main\ncontext: {window: 200000}\nbudgets: {exec: {run: 9999, day: 9999}}\n"
    (root / ".ros/guard.yaml").write_text(policy)
    project = Project(str(root))
    with project.state.locked():
        for number in range(100 * size):
            AuditLog(project.state, project.audit_path).append("call", number, verdict="pass")
    yield "`guard focus`", measure(lambda: command("focus", "T"), runs)
    yield f"{_HOOK} `git status`", hook("PreToolUse", command="git status")
    yield f"{_HOOK} a denied command", hook("PreToolUse", command="sudo rm -rf ~")
    yield f"{_HOOK} a push", hook("PreToolUse", command="git push")
    yield f"{_HOOK} a script", hook("PreToolUse", command=_SCRIPT)
    yield f"{_HOOK} `grep -r`", hook("PreToolUse", command="grep -rn TODO .")
    yield f"{_HOOK} `git add -A`", hook("PreToolUse", command="git add -A")
    yield f"{_HOOK} an edit", hook("PreToolUse", "Write", file_path="src/app.py", content="x" * 20_000)
    yield "`guard hook`, after a command", hook("PostToolUse", command="pytest")
    yield "`guard hook`, after a push", hook("PostToolUse", command="git push")
    yield "`guard hook`, at a stop", hook("Stop")
    yield "`guard hook`, at the start", hook("SessionStart")
    for words in ("explain ls", "grant git push", "grants", "stop", "resume", "log", "doctor"):
        name = words.split()[0]
        yield f"`guard {name}`", measure(lambda words=words: command(*words.split()), runs)
    granted = [grant["id"] for grant in project.state.read("grants")]
    yield "`guard revoke`", measure(lambda: command("revoke", granted.pop()), runs)
    yield "`guard uninstall`", measure(lambda: command("uninstall"), 1)
