"""What a line of events adds up to. Nothing here reads a file or a clock."""

from typing import TYPE_CHECKING, Any

from ros_ordo.errors import UnknownReference
from ros_ordo.quoting import quoted

if TYPE_CHECKING:
    from ros_ordo.tasks.chain import Event
    from ros_ordo.tasks.shapes import Check, NamedCheck, Stage, Workflow

_CHECK_DEFAULTS = {
    "timeout": 1800.0,
    # EX_TEMPFAIL of sysexits.h.
    "pendingOn": [75],
    # As most test runners, make and cargo report a failed test. With 5, pytest says that it found none.
    "failedOn": [1, 2, 101],
}


class Progress:
    """A stage's latest submission or skip, and what was said of that very one."""

    def __init__(self, submission: Event) -> None:
        self.submission = submission
        self.is_skipped = submission.facts["type"] == "skipped"
        # The stage upstream that was submitted again since.
        self.overtaken_by: str | None = None
        self.verdict: Event | None = None
        self.review: Event | None = None


class History:
    def __init__(self, events: list[Event]) -> None:
        start = events[0].facts
        self.events: list[Event] = []
        self.task: str = start["task"]
        self.goal: str = start["goal"]
        self.workflow: Workflow = start["workflow"]
        self.pinned: dict[str, NamedCheck] = start["checks"]
        self.stages: dict[str, Stage] = {stage["id"]: stage for stage in self.workflow["stages"]}
        self.upstream: dict[str, set[str]] = {}
        for name, stage in self.stages.items():
            needs = stage["needs"] or []
            self.upstream[name] = set(needs).union(*(self.upstream[need] for need in needs))
        self.progress: dict[str, Progress] = {}
        # The reasons given since each stage was last approved.
        self.rejections: dict[str, list[str]] = {}
        self.decisions: dict[str, Event] = {}
        self.superseded: dict[str, str] = {}
        self.questions: dict[str, Event] = {}
        self.answers: dict[str, Event] = {}
        self.finalization: Event | None = None
        for event in events:
            self.apply(event)

    @property
    def head(self) -> Event:
        return self.events[-1]

    def apply(self, event: Event) -> None:
        self.events.append(event)
        facts: Any = event.facts
        match facts["type"]:
            case "submitted" | "skipped":
                self.progress[facts["stage"]] = Progress(event)
                for name, progress in self.progress.items():
                    if facts["stage"] in self.upstream[name]:
                        progress.overtaken_by = progress.overtaken_by or facts["stage"]
            case "gated":
                self.progress[facts["stage"]].verdict = event
            case "approved":
                self.progress[facts["stage"]].review = event
                self.rejections.pop(facts["stage"], None)
            case "rejected":
                self.progress[facts["stage"]].review, self.progress[facts["stage"]].verdict = event, None
                self.rejections.setdefault(facts["stage"], []).append(facts["reason"])
            case "pinned":
                self.pinned = facts["checks"]
            case "decided":
                name = f"D{len(self.decisions) + 1}"
                self.decisions[name] = event
                self.superseded |= dict.fromkeys(facts["supersedes"], name)
            case "asked":
                self.questions[f"Q{len(self.questions) + 1}"] = event
            case "answered":
                self.answers[facts["question"]] = event
            case "finalized":
                self.finalization = event

    def stage(self, name: str) -> Stage:
        if name not in self.stages:
            raise UnknownReference(
                f"task {self.task} has no stage {quoted(name)}. Its stages are {', '.join(self.stages)}."
            )
        return self.stages[name]

    def of_type(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.facts["type"] == kind]

    def effect_id(self, stage: str) -> str:
        """Of an external stage. It is the same for every try, whatever was submitted upstream."""
        return f"task/{self.task}/{stage}"

    def missing_checks(self) -> list[str]:
        checks = (check for name in self.stages for check in self.checks(name))
        return list(dict.fromkeys(check["name"] for check in checks if not check["run"]))

    def basis(self, name: str) -> list[str]:
        """Changes whenever a stage upstream is submitted again."""
        upstream = (self.progress.get(each) for each in sorted(self.upstream[name]))
        return [progress.submission.digest for progress in upstream if progress]

    def blocking_questions(self, stage: str | None = None) -> dict[str, Event]:
        """The open ones. That of one stage does not hold up another."""
        return {
            name: event
            for name, event in self.questions.items()
            if event.facts["blocking"]
            and name not in self.answers
            and (stage is None or event.facts["stage"] in (None, stage))
        }

    def predates_an_answer(self, stage: str) -> bool:
        """Whether a question that blocked the stage was answered after its artifact, as yet unaccepted."""
        progress = self.progress[stage]
        if progress.review or (progress.verdict and not progress.verdict.facts["reasons"]):
            return False
        return any(
            asked["blocking"]
            and asked["stage"] in (None, stage)
            and progress.submission.facts["sequence"] < answer.facts["sequence"]
            for name, answer in self.answers.items()
            for asked in [self.questions[name].facts]
        )

    def checks(self, name: str) -> list[Check]:
        """A stage's checks, filled in from those that the task pinned. One with no `run` is missing."""
        filled: list[Check] = []
        for check in self.stages[name]["gate"]["checks"]:
            merged: Any = dict(check)
            for layer in (_CHECK_DEFAULTS, {} if check["run"] else self.pinned.get(check["name"], {}), check):
                merged |= {member: value for member, value in layer.items() if value is not None}
            filled.append(merged)
        return filled


def is_bound_to_code(stage: Stage) -> bool:
    judges_code = stage["role"] in ("verification", "review") or bool(stage["gate"]["checks"])
    return judges_code and not stage["gate"]["survivesCodeChanges"]


def rests_on_its_report(stage: Stage) -> bool:
    """With no check and no person to look again, only a new artifact can speak for other code."""
    return is_bound_to_code(stage) and not (stage["gate"]["checks"] or stage["gate"]["approval"])
