"""Each stage of a task, and what may happen next."""

from collections.abc import Iterator
from typing import Literal, TypedDict

from ros_ordo.tasks.base import short
from ros_ordo.tasks.chain import Chain, Event, hex_of
from ros_ordo.tasks.history import History
from ros_ordo.tasks.standing import Standing, State

TaskState = Literal["open", "finalized", "forked", "damaged"]


class StageStatus(TypedDict):
    id: str
    role: str
    state: State
    reasons: list[str]
    # Paths from the root: the latest artifact, the event that gave it its state, and the artifacts before.
    artifact: str | None
    evidence: str | None
    earlier: list[str]


class Decision(TypedDict):
    id: str
    text: str
    why: str | None
    supersededBy: str | None
    evidence: str


class Question(TypedDict):
    id: str
    text: str
    stage: str | None
    blocking: bool
    answer: str | None
    evidence: str


class Side(TypedDict):
    head: str
    steps: list[str]


class Status(TypedDict):
    """Of a forked task, it has the sides and no stage."""

    task: str
    goal: str
    workflow: str
    state: TaskState
    stages: list[StageStatus]
    decisions: list[Decision]
    questions: list[Question]
    sides: list[Side]
    next: list[str]


class Summary(TypedDict):
    task: str
    state: TaskState
    workflow: str | None
    goal: str | None


def status_of(chain: Chain, standing: Standing) -> Status:
    history = standing.history
    return {
        "task": history.task,
        "goal": history.goal,
        "workflow": history.workflow["name"],
        "state": "finalized" if history.finalization else "open",
        "stages": [_stage(chain, standing, name) for name in history.stages],
        "decisions": [
            {
                "id": name,
                "text": event.facts["text"],
                "why": event.facts["why"],
                "supersededBy": history.superseded.get(name),
                "evidence": event.path,
            }
            for name, event in history.decisions.items()
        ],
        "questions": [
            {
                "id": name,
                "text": event.facts["text"],
                "stage": event.facts["stage"],
                "blocking": event.facts["blocking"],
                "answer": history.answers[name].facts["text"] if name in history.answers else None,
                "evidence": history.answers.get(name, event).path,
            }
            for name, event in history.questions.items()
        ],
        "sides": [],
        "next": [f"ros task {step}" for step in _next_steps(standing)],
    }


def fork_status(sides: list[list[Event]]) -> Status:
    history = History(sides[0])
    shared = set.intersection(*({event.digest for event in side} for side in sides))
    return {
        "task": history.task,
        "goal": history.goal,
        "workflow": history.workflow["name"],
        "state": "forked",
        "stages": [],
        "decisions": [],
        "questions": [],
        "sides": [
            {"head": short(side[-1]), "steps": [_step(each) for each in side if each.digest not in shared]}
            for side in sides
        ],
        "next": [f"ros task settle {history.task} --keep {short(side[-1])}" for side in sides],
    }


def _step(event: Event) -> str:
    facts = event.facts
    outcome = ("blocked" if facts["reasons"] else "accepted") if "reasons" in facts else None
    words = (facts["at"][:19] + "Z", facts["type"], facts.get("stage"), outcome)
    return " ".join(filter(None, (*words, (facts.get("text") or facts.get("goal") or "")[:80])))


def _stage(chain: Chain, standing: Standing, name: str) -> StageStatus:
    history, position = standing.history, standing[name]
    progress = history.progress.get(name)
    paths = [
        chain.artifact_path(each) for each in history.of_type("submitted") if each.facts["stage"] == name
    ]
    artifact = paths[-1] if progress and not progress.is_skipped else None
    reasons = [progress.submission.facts["reason"]] if progress and position.state == "skipped" else []
    return {
        "id": name,
        "role": history.stages[name]["role"],
        "state": position.state,
        "reasons": [*reasons, *position.reasons],
        "artifact": artifact,
        "evidence": (progress.verdict or progress.review or progress.submission).path if progress else None,
        "earlier": [path for path in dict.fromkeys(paths) if path != artifact],
    }


def _next_steps(standing: Standing) -> Iterator[str]:
    history, task = standing.history, standing.history.task
    if history.finalization:
        promoted = {event.facts["stage"] for event in history.of_type("promoted")}
        accepted = (name for name in history.stages if standing[name].state == "accepted")
        yield from (f"promote {task} {name}" for name in accepted if name not in promoted)
        return
    yield from (f"answer {task} {name} TEXT" for name in history.blocking_questions())
    yield from (f"pin {task} --check {name}=COMMAND" for name in history.missing_checks())
    for name, stage in history.stages.items():
        position = standing[name]
        if position.step == "submit" or (position.step == "gate" and position.state == "blocked"):
            yield f"submit {task} {name} FILE"
        if position.step == "gate":
            yield f"gate {task} {name}"
        if position.step == "approve":
            artifact = hex_of(history.progress[name].submission.facts["artifact"])[:12]
            yield f"approve {task} {name} --artifact {artifact}"
            yield f"reject {task} {name} --reason TEXT"
        if stage["skippable"] and not position.is_settled and not standing.unmet_needs(name):
            yield f"skip {task} {name} --reason TEXT"
    if not standing.unfinished():
        yield f"finalize {task}"
