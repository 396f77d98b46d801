"""Checks an installation from the outside, as an agent would meet it."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ros_ordo.errors import RosError
from ros_ordo.guard.agents import AGENTS, Agent
from ros_ordo.guard.audit import AuditLog
from ros_ordo.guard.focus import active_stages
from ros_ordo.guard.hook import halt_of
from ros_ordo.guard.installing import Settings
from ros_ordo.guard.project import POLICY_FILE, Project
from ros_ordo.quoting import inert

# Every preset denies it, and it is only ever judged.
_PROBE = "ros ordo retract resolution probe --reason doctor"
_SECONDS = 30


class Note(NamedTuple):
    # One of ok, note and problem.
    level: str
    text: str


def examine(project: Project) -> Iterator[Note]:
    try:
        has_file = os.path.lexists(project.policy_path)
        yield Note(
            "ok", f"{POLICY_FILE if has_file else 'no policy file'}: preset {project.policy['preset']}"
        )
        task, stages = active_stages(project)
    except (RosError, OSError) as error:
        yield Note("problem", f"calls are blocked until this is mended: {error}")
        return
    if task:
        yield Note(
            "note", f"task {task} is active, at {', '.join(each['id'] for each in stages) or 'no stage'}"
        )
    if halt_of(project):
        yield Note("note", "all agents are stopped, until `ros guard resume`")
    notes = [note for agent in AGENTS.values() for note in _of_agent(project, agent)]
    yield from notes or [Note("problem", "no agent has the hooks. Run `ros guard install AGENT`")]
    log = AuditLog(project.state, project.audit_path).read(1)
    yield Note("problem", f"audit log: {log.faults[0]}") if log.faults else Note("ok", "audit log: intact")


def _of_agent(project: Project, agent: Agent) -> Iterator[Note]:
    try:
        settings = Settings(project, agent)
    except RosError as error:
        yield Note("problem", str(error))
        return
    if not (commands := settings.commands()):
        return
    if lacking := [
        each for each in (agent.before, *agent.after, agent.start, agent.stop) if each not in commands
    ]:
        yield Note(
            "problem", f"{agent.name}: no hook for {', '.join(lacking)}. Run `ros guard install {agent.name}`"
        )
    if not settings.covers_all_tools():
        yield Note(
            "problem", f"{agent.name}: the hook's matcher leaves tools out. Run `ros guard install` again"
        )
    local = agent.settings.replace(".json", ".local.json")
    for name in (agent.settings, local, f"~/{agent.settings}"):
        if _turns_hooks_off(os.path.join(project.root, os.path.expanduser(name))):
            yield Note("problem", f"{agent.name}: {name} turns hooks off")
    if agent.before in commands:
        yield _probe(project, agent, commands[agent.before])
    yield from (Note("note", f"{agent.name}: {text}") for text in _limits(project, agent))


def _turns_hooks_off(path: str) -> bool:
    with suppress(OSError, ValueError, AttributeError), open(path, "rb") as file:
        settings = json.load(file)
        return (
            bool(settings.get("disableAllHooks")) or settings.get("hooksConfig", {}).get("enabled") is False
        )
    return False


def _probe(project: Project, agent: Agent, command: str) -> Note:
    tool = "run_shell_command" if agent.is_gemini else "Bash"
    event = {"session_id": "doctor", "cwd": project.root, "hook_event_name": agent.before, "tool_name": tool}
    stdin, started = json.dumps(event | {"tool_input": {"command": _PROBE}}).encode(), time.monotonic()
    try:
        done = subprocess.run(
            command,
            shell=True,
            cwd=project.root,
            input=stdin,
            capture_output=True,
            timeout=_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Note("problem", f"{agent.name}: `{inert(command)}` gave no answer in {_SECONDS} s")
    if done.returncode == 0 and b'"deny"' in done.stdout and b"ros guard [" in done.stdout:
        return Note(
            "ok", f"{agent.name}: `{inert(command)}` denied a test call in {time.monotonic() - started:.2f} s"
        )
    said = inert((done.stderr + done.stdout).decode(errors="replace").strip()[:500]) or "nothing"
    return Note(
        "problem", f"{agent.name}: `{inert(command)}` did not deny a test call as it should. It said {said}"
    )


def _limits(project: Project, agent: Agent) -> Iterator[str]:
    if agent.name == "codex":
        yield "it skips hooks until you trust them in /hooks, which cannot be checked from here"
    if project.is_minimal:
        return
    if not agent.can_ask:
        yield "it cannot ask, so such calls are denied until `ros guard grant`"
    if agent.is_gemini:
        yield "its context usage cannot be read, so the thresholds are off"
    elif agent.name == "claude-code" and project.policy["context"]["window"] is None:
        yield "its context usage cannot be read without `context.window`, so the thresholds are off"
    if agent.is_gemini and project.policy["roles"]:
        yield "it does not mark subagents, so each counts as the coordinator"
