"""The one evaluator: a call and a policy give a verdict. It writes nothing."""

import os
import time
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from ros_ordo.guard.acts import Act
from ros_ordo.guard.calls import Call
from ros_ordo.guard.grants import granted
from ros_ordo.guard.paths import matches
from ros_ordo.guard.project import Project
from ros_ordo.guard.rules import RULES
from ros_ordo.guard.shell.marks import UNKNOWN, is_known, spelled
from ros_ordo.quoting import quoted

# Each look at a folder may start git, and past its time limit an agent would let the call through.
_MOST_SECONDS = 5
_ANSWERS = ("pass", "ask", "deny")
_PROTECTED = {"ledger": "the ledger", "own-rules": "the state of tasks, or the guard's own configuration"}


class Verdict(NamedTuple):
    answer: str
    rule: str
    reason: str = ""
    # The words of the command that it is about, if a grant for those would lift it.
    words: tuple[str, ...] = ()


def gravest(verdicts: Sequence[Verdict]) -> Verdict:
    return max(verdicts, key=lambda verdict: _ANSWERS.index(verdict.answer))


def evaluate(project: Project, call: Call) -> Verdict:
    grants = project.state.read("grants") or []
    objections, passes = [], [Verdict("pass", f"effect:{call.effect}")]
    deadline = time.monotonic() + _MOST_SECONDS
    for act in call.acts:
        for verdict in _of_act(project, act, deadline):
            if verdict.answer != "pass":
                if grant := granted(grants, project.root, call, act, verdict.rule, verdict.answer):
                    passes.append(Verdict("pass", f"grant:{grant}"))
                else:
                    objections.append(verdict)
    # A rule says more than an effect does.
    objections.sort(key=lambda verdict: verdict.rule.startswith("effect:"))
    return gravest([*objections, *_of_role(project, call), *_of_stage(project, call), passes[-1]])


def serves_handoff(project: Project, call: Call) -> bool:
    """Whether a call does no more than it takes to leave the work in order for a successor."""
    return all(
        (act.serves_handoff or (not act.words and call.line is not None))
        and not act.removals
        and all(
            _is_note(project, path)
            for path in [*act.writes, *(() if act.words[:1] == ("git",) else act.reads)]
        )
        for act in call.acts
    )


def _of_act(project: Project, act: Act, deadline: float) -> Iterator[Verdict]:
    for rule, what in (*act.alarms, *_of_paths(project, act, deadline), *_of_branches(project, act)):
        if (
            rule == "discard"
            and not os.path.exists(act.folder)
            and project.places.is_scratch_work(act.folder)
        ):
            continue  # The line itself makes this repository.
        yield Verdict(
            project.answer_to_rule(rule), rule, f"{what[0].upper()}{what[1:]}. {RULES[rule][1]}", act.words
        )
    answer = project.answer_to_effect(act.effect)
    named = f"`{act.label}` has" if act.label else "It has"
    advice = (
        "It needs the person's consent."
        if answer == "ask"
        else "The policy forbids that. Tell the person what you need."
    )
    yield Verdict(answer, f"effect:{act.effect}", f"{named} the effect {act.effect}. {advice}", act.words)


def _of_paths(project: Project, act: Act, deadline: float) -> Iterator[tuple[str, str]]:
    places = project.places

    def named(path: str) -> str:
        return quoted(spelled(path.removeprefix(os.path.join(act.folder, ""))))

    for path in act.removals:
        if path.removesuffix("*") == f"{UNKNOWN}/":
            yield "removal", f"if its variable is empty, removing {named(path)} would take every file"
        elif places.is_unknown_whole(path):
            yield "unreadable", f"only running it would tell what {named(path)} removes"
        elif loss := places.loss_by_removing(path):
            yield "removal", f"removing {named(path)} would take {loss}"
    for path in dict.fromkeys(act.reads):
        if project.credentials.are_in(path):
            yield "credentials", f"{named(path)} holds credentials"
    for sweep in () if project.answer_to_rule("credentials") == "pass" else act.sweeps:
        if time.monotonic() > deadline:
            yield "unreadable", "it searches or adds more folders than the guard has time to look into"
        elif reached := sweep.reached(project.credentials):
            yield "credentials", f"{named(reached)} holds credentials, and {sweep.harm(reached)}"
    for path in dict.fromkeys([*act.writes, *act.removals]):
        if project.credentials.are_in(path, is_write=True):
            yield "credentials", f"{named(path)} holds credentials"
        if rule := places.protector(path, with_contents=path in act.removals):
            yield rule, f"changing {named(path)} would change {_PROTECTED[rule]}"
        if places.is_system(path):
            yield "destructive", f"writing to {named(path)} would damage the machine"


def _of_branches(project: Project, act: Act) -> Iterator[tuple[str, str]]:
    for branch in act.rewrites:
        if not is_known(branch):
            yield "unreadable", "only running it would tell which branch it overwrites"
        elif any(fnmatchcase(branch, pattern) for pattern in project.policy["branches"]):
            yield "forced-push", f"it would overwrite or delete the shared branch {quoted(branch)}"


def _of_role(project: Project, call: Call) -> Iterator[Verdict]:
    if not project.policy["roles"]:
        return
    if call.is_from_worker and any(act.spawns for act in call.acts):
        yield Verdict(
            "deny", "role", "A worker cannot start a worker. Do the work, or report to the coordinator."
        )
    for path in () if call.is_from_worker else _changed_in_project(project, call):
        if not matches(path, project.policy["notes"]):
            yield Verdict(
                "deny", "role", f"A coordinator cannot write {quoted(path)}. Give that work to a subagent."
            )


def _of_stage(project: Project, call: Call) -> Iterator[Verdict]:
    if project.is_minimal or not (
        changed := [each for each in _changed_in_project(project, call) if not matches(each, [".ros"])]
    ):
        return
    from ros_ordo.guard.focus import active_stages

    task, stages = active_stages(project)
    if stages and all(stage["writes"] is not None for stage in stages):
        allowed = [pattern for stage in stages for pattern in stage["writes"] or ()]
        for path in changed:
            if not matches(path, allowed):
                where = ", ".join([*map(quoted, allowed), "drafts under .ros/"])
                names = " and ".join(stage["id"] for stage in stages)
                reason = f"Task {task} is at {names}, which may write only {where}, and not {quoted(path)}."
                yield Verdict("deny", "stage", f"{reason} Finish the stage first: `ros task status {task}`.")


def _changed_in_project(project: Project, call: Call) -> list[str]:
    paths = (project.places.in_project(path) for act in call.acts for path in (*act.writes, *act.removals))
    return [spelled(path) for path in paths if path is not None]


def _is_note(project: Project, path: str) -> bool:
    inside = project.places.in_project(path)
    return matches(os.path.basename(path) if inside is None else inside, project.policy["notes"])
