"""Decisions and questions. Repeating one of these steps adds nothing."""

from collections.abc import Iterable, Mapping

from ros_ordo.checks import texts
from ros_ordo.errors import UnknownReference
from ros_ordo.quoting import quoted
from ros_ordo.tasks.base import Base, optional_statement, require_caller, statement
from ros_ordo.tasks.chain import Event


class Commitments(Base):
    def decide(self, text: str, *, why: str | None = None, supersedes: Iterable[str] = ()) -> str:
        """Commit the task to something, and return the decision's id."""
        text, why = statement("the decision", text), optional_statement("why", why)
        with self._stepping() as standing:
            history = standing.history
            standing.require_open("decide")
            replaced = [
                self._known("decision", each, history.decisions) for each in texts("supersedes", supersedes)
            ]
            said = {"text": text, "why": why, "supersedes": list(dict.fromkeys(replaced))}
            if repeat := _same(said, history.decisions, history.superseded):
                return repeat
            gone = [each for each in replaced if each in history.superseded]
            standing.refuse(
                "decide", [f"{each} was superseded by {history.superseded[each]}" for each in gone]
            )
            self._append(standing, "decided", **said)
            return next(reversed(history.decisions))

    def ask(self, text: str, *, stage: str | None = None, blocking: bool = True) -> str:
        """Raise a question, and return its id. A blocking one holds up the stage's gate, or every gate."""
        said = {"text": statement("the question", text), "stage": stage, "blocking": bool(blocking)}
        with self._stepping() as standing:
            history = standing.history
            standing.require_open("ask")
            if stage is not None:
                history.stage(stage)
            if repeat := _same(said, history.questions, history.answers):
                return repeat
            self._append(standing, "asked", **said)
            return next(reversed(history.questions))

    def answer(self, question: str, text: str) -> None:
        text = statement("the answer", text)
        require_caller("answer a question")
        with self._stepping() as standing:
            standing.require_open("answer")
            question = self._known("question", question, standing.history.questions)
            if (earlier := standing.history.answers.get(question)) is None:
                self._append(standing, "answered", question=question, text=text)
            elif earlier.facts["text"] != text:
                answered = f"its answer is {quoted(earlier.facts['text'])}. To depart from that, decide"
                standing.refuse(f"answer {question}", [answered])

    def _known(self, called: str, name: str, known: Mapping[str, Event]) -> str:
        if str(name).upper() not in known:
            raise UnknownReference(f"task {self.id} has no {called} {quoted(name)}.")
        return name.upper()


def _same(said: Mapping[str, object], events: Mapping[str, Event], ended: Mapping[str, object]) -> str | None:
    current = (name for name in events if name not in ended)
    return next((name for name in current if all(events[name].facts[m] == said[m] for m in said)), None)
