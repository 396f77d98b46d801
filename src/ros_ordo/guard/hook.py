"""Answers one event. Whatever goes wrong before a tool call blocks that call."""

import json
import os
import time
from typing import Any, NamedTuple

from ros_ordo.errors import RosError, reporting_io
from ros_ordo.guard.agents import Agent, Reply, agent_named
from ros_ordo.guard.audit import AuditLog, utc
from ros_ordo.guard.calls import Call
from ros_ordo.guard.evaluation import Verdict, evaluate, gravest
from ros_ordo.guard.limits import HAND_OVER, of_context, spend
from ros_ordo.guard.project import Project
from ros_ordo.guard.state import key_of
from ros_ordo.guard.transcripts import percent_used
from ros_ordo.quoting import inert, quoted

MOST_BYTES = 64 * 1024 * 1024
# All three agents take this exit code as a block, with stderr as its reason.
_BLOCK = 2
_MENDING = "A person can see more with `ros guard doctor`, or remove the hooks with `ros guard uninstall`."
_REQUIRED = ("hook_event_name", "cwd", "tool_name", "tool_input")
_LONGEST_HINT = 300


class Response(NamedTuple):
    stdout: str = ""
    stderr: str = ""
    code: int = 0


def respond(name: str, data: bytes) -> Response:
    try:
        agent, event = agent_named(name), json.loads(data)
        kind = event["hook_event_name"]
        if kind not in (agent.before, *agent.after, agent.stop, agent.start):
            if "tool_name" in event or not isinstance(kind, str):
                raise ValueError(f"{quoted(kind)} is no event of {name} that the guard knows")
            return Response()
    except Exception as error:
        return Response(
            stderr=f"ros guard cannot read the event, so it blocks: {_cause(error)} {_MENDING}\n", code=_BLOCK
        )
    try:
        with reporting_io("keep the guard's state"):
            reply = _Hook(agent, event).reply()
    except Exception as error:
        trouble = f"{_cause(error)} {_MENDING}"
        # Nothing else can be taken back, and an agent that may not stop would go round for ever.
        blocked = agent.verdict("deny", f"ros guard blocks this call, since it cannot judge it: {trouble}")
        reply = (
            blocked if kind == agent.before else {"systemMessage": f"ros guard failed at {kind}: {trouble}"}
        )
    return Response(f"{json.dumps(reply)}\n" if reply else "")


def halt_of(project: Project) -> Verdict | None:
    """The file alone decides, so that the switch works whatever else is broken."""
    if not os.path.exists(project.state.path("stopped")):
        return None
    why = project.state.read("stopped")
    said = f": {quoted(why)}" if why else ""
    return Verdict("deny", "stopped", f"A person has stopped all agents here{said}. End your turn, and wait.")


class _Hook:
    def __init__(self, agent: Agent, event: dict[str, Any]) -> None:
        if not (isinstance(event["cwd"], str) and os.path.isabs(event["cwd"])):
            raise ValueError("the event's cwd is no absolute path")
        self._agent, self._event, self._project = agent, event, Project.around(event["cwd"])
        self._session = key_of(agent.name, event.get("session_id"))
        self._run_name = f"runs/{self._session}"

    def reply(self) -> Reply | None:
        agent, kind = self._agent, self._event["hook_event_name"]
        if kind in agent.after:
            self._after()
            return None
        return {agent.before: self._before, agent.start: self._start, agent.stop: self._stop}[kind]()

    def _before(self) -> Reply | None:
        project = self._project
        call, halt = Call(project, self._event), halt_of(project)
        percent = self._percent_used()
        crowded = percent and of_context(project, call, percent)
        verdict = halt or gravest([*([crowded] if crowded else []), evaluate(project, call)])
        if verdict.answer == "ask" and not self._agent.can_ask:
            verdict = verdict._replace(answer="deny", reason=verdict.reason + _how_to_grant(verdict, call))
        warning = None
        if project.is_real:
            verdict, warning = self._account_for(call, verdict, percent)
        if verdict.answer == "pass":
            return self._agent.context(self._agent.before, warning) if warning else None
        return self._agent.verdict(
            verdict.answer, f"ros guard [{verdict.rule}]: {verdict.reason}", bool(halt)
        )

    def _account_for(self, call: Call, verdict: Verdict, percent: float | None) -> tuple[Verdict, str | None]:
        project, state = self._project, self._project.state
        with state.locked():
            run = dict(before := state.read(self._run_name) or {})
            verdict = (verdict.answer != "deny" and spend(project, call, run)) or verdict
            warning = self._warning(run, percent) if verdict.answer == "pass" else None
            if run != before:
                state.write(self._run_name, run)
            self._log(
                "call",
                call.input,
                tool=call.tool,
                effect=call.effect,
                rule=verdict.rule,
                verdict=verdict.answer,
            )
        if call.external and verdict.answer != "deny":
            from ros_ordo.guard.closing import pending_name

            state.write(pending_name(self._event), utc(time.time()))
        return verdict, warning

    def _after(self) -> None:
        project = self._project
        if project.is_real and not project.is_minimal and (call := Call(project, self._event)).external:
            from ros_ordo.guard.closing import observe, outcome_of

            outcome = outcome_of(self._agent, self._event, call)
            with project.state.locked():
                self._log("closed", call.input, tool=call.tool, effect=call.effect, verdict=outcome)
            observe(project, self._event, call, outcome)

    def _start(self) -> Reply | None:
        from ros_ordo.guard.starting import greeting, sweep

        sweep(self._project)
        text = greeting(self._project)
        return self._agent.context(self._agent.start, text) if text else None

    def _stop(self) -> Reply | None:
        from ros_ordo.guard.focus import active_stages

        project = self._project
        # Under `ros flow`, the runner asks the gate once the worker has stopped.
        if (
            self._event.get("stop_hook_active")
            or os.environ.get("ROS_WORKER")
            or project.is_minimal
            or halt_of(project)
        ):
            return None
        task, stages = active_stages(project)
        stage = next((each for each in stages if each["ungated"]), None)
        if stage is None:
            return None
        with project.state.locked():
            run, due = project.state.read(self._run_name) or {}, f"{task} {stage['ungated']}"
            if run.get("reminded") == due:
                return None
            project.state.write(self._run_name, run | {"reminded": due})
            self._log("stop", due, rule="stage", verdict="deny")
        steps = f"`ros task submit {task} {stage['id']} FILE`, then `ros task gate {task} {stage['id']}`"
        return self._agent.keep_going(
            f"ros guard [stage]: The gate of {stage['id']} has not run. Run {steps}, or say why not."
        )

    def _percent_used(self) -> float | None:
        # A subagent has a context of its own, of which this transcript says nothing.
        if self._project.is_minimal or self._event.get("agent_id") or self._agent.is_gemini:
            return None
        return percent_used(self._event, self._project.policy["context"]["window"])

    def _warning(self, run: dict[str, Any], percent: float | None) -> str | None:
        """Once each time that the threshold is crossed."""
        thresholds = self._project.policy["context"]
        if percent is None:
            return None
        if percent < thresholds["warn"]:
            run.pop("warned", None)
        elif not run.get("warned"):
            run["warned"] = True
            until = f"From {thresholds['soft']:g}%, calls are held back."
            return f"ros guard [context]: The context is {percent:.0f}% full. {until} {HAND_OVER}"
        return None

    def _log(self, event: str, given: object, **members: str) -> None:
        log = AuditLog(self._project.state, self._project.audit_path)
        log.append(event, given, agent=self._agent.name, run=self._session[:12], **members)


def _how_to_grant(verdict: Verdict, call: Call) -> str:
    import shlex

    from ros_ordo.guard.shell.marks import is_known

    if verdict.rule == "context":
        return ""
    words = (
        verdict.words if verdict.words and is_known("".join(verdict.words)) else [(call.line or "").strip()]
    )
    what = f"--tool {shlex.quote(call.tool)}" if call.line is None else f"-- {shlex.join(words)}"
    what = what if what.isprintable() and len(what) <= _LONGEST_HINT else "-- COMMAND"
    return f" This agent cannot ask for it, so ask the person to do it, or to run: ros guard grant {what}"


def _cause(error: Exception) -> str:
    if isinstance(error, RosError):
        return str(error)
    if isinstance(error, KeyError) and error.args[0] in _REQUIRED:
        return f"the event has no {inert(str(error))}."
    return inert(f"{error}." if isinstance(error, ValueError) else f"{error!r}.")
