"""What a person tells the guard: grants, the kill switch and the active task. Each order is logged."""

import os
import re
import shlex
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ros_ordo import durable
from ros_ordo.checks import filled_text, texts
from ros_ordo.errors import RosError, UnknownReference, UsageError, reporting_io
from ros_ordo.guard.audit import AuditLog, utc
from ros_ordo.guard.calls import Call
from ros_ordo.guard.evaluation import evaluate
from ros_ordo.guard.focus import focus_name
from ros_ordo.guard.grants import Grant, in_force
from ros_ordo.guard.project import Project
from ros_ordo.guard.rules import PROTECTING, RULES
from ros_ordo.guard.tools import is_shell
from ros_ordo.quoting import quoted

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_LONGEST_GRANT = 30 * _UNITS["d"]


def grant(
    project: Project,
    words: Sequence[str],
    tool: str | None,
    prefix: bool,
    rules: Sequence[str],
    duration: str,
) -> Grant:
    words = texts("the command", words)
    if len(words) == 1 and re.fullmatch(r"[\w ./:@=+-]+", words[0]):
        words = words[0].split()
    if bool(words) == bool(tool) or (tool and is_shell(tool)):
        raise UsageError(
            "a grant is for one command, given after --, or with --tool for a tool that is no shell."
        )
    if prefix and len(words) < 2:
        raise UsageError("a prefix needs at least two words, such as: git push origin")
    for rule in rules:
        if rule not in RULES or rule in PROTECTING:
            known = ", ".join(each for each in RULES if each not in PROTECTING)
            raise UsageError(f"a grant cannot lift {quoted(rule)}. It can lift {known}.")
    if words:
        _require_enough(project, words, rules)
    given: Grant = {
        "id": f"g-{os.urandom(4).hex()}",
        "root": project.root,
        "words": words,
        "prefix": prefix,
        "tool": tool,
        "rules": list(rules),
        "until": utc(time.time() + _seconds(duration)),
    }
    with _ordering(project, "grant", given, given["id"]):
        project.state.write("grants", [*in_force(project.state.read("grants") or []), given], lasting=True)
    return given


def grants(project: Project) -> list[Grant]:
    with reporting_io("read the grants"):
        return [each for each in in_force(project.state.read("grants") or []) if each["root"] == project.root]


def revoke(project: Project, id: str) -> None:
    with _ordering(project, "revoke", id, id):
        known = project.state.read("grants") or []
        if id not in [each["id"] for each in known]:
            raise UnknownReference(f"there is no grant {quoted(id)}. See `ros guard grants`.")
        project.state.write("grants", [each for each in known if each["id"] != id], lasting=True)


def stop(project: Project, reason: str | None) -> None:
    with reporting_io("stop the agents"):
        # Before the lock and the log, since neither may hold this up.
        project.state.write("stopped", reason and filled_text("the reason", reason), lasting=True)
    with _ordering(project, "stop-all", reason):
        pass


def resume(project: Project) -> None:
    with _ordering(project, "resume", None):
        durable.remove(project.state.path("stopped"))


def focus(project: Project, task: str | None) -> None:
    if task is not None:
        from ros_ordo.tasks import Task

        Task(task, project.root).standing().require_open(f"focus on {task}")
    with _ordering(project, "focus", task):
        project.state.write(focus_name(project), task, lasting=True)


def _require_enough(project: Project, words: Sequence[str], rules: Sequence[str]) -> None:
    line = words[0] if len(words) == 1 else shlex.join(words)
    call = Call(project, {"tool_name": "Bash", "tool_input": {"command": line}, "cwd": project.root})
    verdict = evaluate(project, call)
    if verdict.answer == "deny" and verdict.rule in RULES and verdict.rule not in rules:
        way = (
            "No grant lifts that" if verdict.rule in PROTECTING else f"Add --rule {verdict.rule} to lift that"
        )
        raise UsageError(f"the rule {verdict.rule} denies this command. {way}.")


@contextmanager
def _ordering(project: Project, event: str, given: object, grant: str | None = None) -> Iterator[None]:
    with reporting_io("keep the guard's state"), project.state.locked():
        try:
            path = project.audit_path
        except RosError:  # A broken policy must not keep a person from giving orders.
            path = project.state.path("audit.jsonl")
        yield
        AuditLog(project.state, path).append(event, given, rule=grant and f"grant:{grant}")


def _seconds(duration: str) -> int:
    found = re.fullmatch(r"([0-9]{1,7})([smhd])", duration)
    if not found or not 0 < int(found[1]) * _UNITS[found[2]] <= _LONGEST_GRANT:
        raise UsageError(f"--for takes a time such as 30m, 8h or 7d, of at most 30d, not {quoted(duration)}.")
    return int(found[1]) * _UNITS[found[2]]
