"""Where each stage stands, given the events and the files as they are now. Every rule reads it from here."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from ros_ordo.quoting import indented, quoted
from ros_ordo.tasks.errors import IllegalStep
from ros_ordo.tasks.history import History, is_bound_to_code

if TYPE_CHECKING:
    from ros_ordo.tasks.chain import Event
    from ros_ordo.tasks.shapes import Reason

State = Literal["waiting", "ready", "submitted", "blocked", "rejected", "stale", "accepted", "skipped"]
Step = Literal["submit", "gate", "approve", "answer"]

# Reasons of these kinds are worked out afresh at every look. The others take a run of the gate.
FOR_A_PERSON = ("approval", "question")


class Files(Protocol):
    def code(self) -> str: ...

    def is_intact(self, submission: Event) -> bool: ...

    def exists(self, path: str) -> bool: ...


class Position(NamedTuple):
    state: State
    reasons: tuple[str, ...] = ()
    # What would move the stage on. None if it is settled, or waits for something outside itself.
    step: Step | None = None

    @property
    def is_settled(self) -> bool:
        return self.state in ("accepted", "skipped")


class Standing:
    def __init__(self, history: History, files: Files) -> None:
        self.history, self.files = history, files
        self._positions: dict[str, Position] = {}

    def __getitem__(self, name: str) -> Position:
        if name not in self._positions:
            self.history.stage(name)
            self._positions[name] = self._position(name)
        return self._positions[name]

    def code_for(self, name: str) -> str | None:
        """The digest to which the stage's verdict and approval are bound. Finalizing stops the clock."""
        if not is_bound_to_code(self.history.stages[name]):
            return None
        finalization = self.history.finalization
        return finalization.facts["code"] if finalization else self.files.code()

    def unmet_needs(self, name: str) -> list[str]:
        needs = self.history.stage(name)["needs"] or ()
        return [
            f"it needs {need}, which is {self[need].state}" for need in needs if not self[need].is_settled
        ]

    def unmet_entry(self, name: str) -> list[str]:
        entry = self.history.stage(name)["entry"]
        absent = [path for path in entry["files"] if not self.files.exists(path)]
        return [
            *self.unmet_needs(name),
            *(f"it needs the file {quoted(path)}" for path in absent),
            *(self.open_questions(name) if entry["noBlockingQuestion"] else ()),
        ]

    def open_questions(self, name: str | None = None) -> list[str]:
        questions = self.history.blocking_questions(name).items()
        return [f"question {label} is open: {quoted(event.facts['text'])}" for label, event in questions]

    def awaited(self, name: str) -> Iterator[Reason]:
        """What the gate still needs from a person."""
        gate, review = self.history.stages[name]["gate"], self.history.progress[name].review
        for text in self.open_questions(name) if gate["noBlockingQuestion"] else ():
            yield {"kind": "question", "text": text, "check": None}
        if not gate["approval"]:
            return
        if review is None:
            text = "it needs a person's approval"
        elif review.facts["type"] == "rejected":
            text = f"it was rejected: {quoted(review.facts['reason'])}"
        elif review.facts["code"] != self.code_for(name):
            text = "the code has changed since its approval"
        else:
            return
        yield {"kind": "approval", "text": text, "check": None}

    def unusable(self, name: str) -> str | None:
        """Why the stage has no artifact that could be judged."""
        progress = self.history.progress.get(name)
        if progress is None:
            return "nothing was submitted"
        if progress.overtaken_by:
            return f"{progress.overtaken_by} has changed since. Submit {name} again"
        if progress.is_skipped:
            return "it was skipped"
        if not self.files.is_intact(progress.submission):
            return "its stored artifact was changed or removed. Restore it with git, or submit it again"
        if progress.submission.facts["code"] not in (None, self.code_for(name)):
            return "the code has changed since it was submitted. Submit it again"
        return None

    def require_open(self, doing: str) -> None:
        if self.history.finalization:
            self.refuse(doing, ["the task is finalized. Start another"])

    def require_judgeable(self, doing: str, name: str) -> Event:
        """Return the submission that a gate or a person is about to judge."""
        self.require_open(doing)
        self.refuse(doing, [*self.unmet_needs(name), *filter(None, [self.unusable(name)])])
        return self.history.progress[name].submission

    def unfinished(self) -> list[str]:
        """All that keeps the task from being finalized."""
        unsettled = [(name, self[name]) for name in self.history.stages if not self[name].is_settled]
        return [
            *(": ".join([f"{name} is {each.state}", *each.reasons[:1]]) for name, each in unsettled),
            *self.open_questions(),
        ]

    def refuse(self, doing: str, reasons: list[str]) -> None:
        """Raise, if there is any reason."""
        if reasons:
            raise IllegalStep(
                f"cannot {doing}:\n{indented(reasons)}\nSee `ros task status {self.history.task}`."
            )

    def _position(self, name: str) -> Position:
        progress, unmet = self.history.progress.get(name), tuple(self.unmet_needs(name))
        if progress and progress.is_skipped and not progress.overtaken_by:
            return Position("stale", unmet) if unmet else Position("skipped")
        if unusable := self.unusable(name):
            closed = tuple(self.unmet_entry(name))
            if progress is None:
                return Position("waiting", closed) if closed else Position("ready", (), "submit")
            return Position("stale", (unusable, *closed), None if closed else "submit")
        position = self._judged(name)
        if unmet:
            state = "stale" if position.is_settled else position.state
            return Position(state, (*position.reasons, *unmet))
        return position

    def _judged(self, name: str) -> Position:
        progress = self.history.progress[name]
        if progress.review and progress.review.facts["type"] == "rejected":
            closed = self.unmet_entry(name)
            reasons = tuple(reason["text"] for reason in self.awaited(name))
            return Position("rejected", reasons, None if closed else "submit")
        if progress.verdict is None:
            return Position("submitted", (), "gate")
        verdict, code = progress.verdict.facts, self.code_for(name)
        found = [reason["text"] for reason in verdict["reasons"] if reason["kind"] not in FOR_A_PERSON]
        if found:
            return Position("blocked", (*found, *(each["text"] for each in self.awaited(name))), "gate")
        if code and verdict["code"] != code:
            return Position("stale", ("the code has changed since its gate ran",), "gate")
        if [each["run"] for each in verdict["checks"]] != [each["run"] for each in self.history.checks(name)]:
            return Position("stale", ("other checks were pinned since its gate ran",), "gate")
        if not verdict["reasons"]:
            return Position("accepted")
        if awaited := list(self.awaited(name)):
            step: Step = "answer" if awaited[0]["kind"] == "question" else "approve"
            return Position("blocked", tuple(reason["text"] for reason in awaited), step)
        return Position("submitted", (), "gate")
