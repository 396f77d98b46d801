"""Tasks as text for a terminal."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ros_ordo.quoting import inert
from ros_ordo.render.columns import aligned, table

if TYPE_CHECKING:
    from ros_ordo.tasks.status import Status, Summary
    from ros_ordo.tasks.verdicts import Verdict

_LONGEST_TEXT = 200


def status(of: Status) -> Iterator[str]:
    yield f"{of['task']} ({of['workflow']}) is {of['state']}: {_clipped(of['goal'])}"
    rows = aligned([(stage["id"], stage["state"], stage["artifact"] or "") for stage in of["stages"]], "  ")
    for stage, row in zip(of["stages"], rows, strict=True):
        yield row
        # That each stage waits for the one above goes without saying.
        told = (each for each in stage["reasons"] if stage["state"] != "waiting" or ", which is " not in each)
        yield from (f"    {inert(reason)}" for reason in told)
    for decision in of["decisions"]:
        if not decision["supersededBy"]:
            yield f"  {decision['id']} decided: {_clipped(decision['text'])}"
    for question in of["questions"]:
        if not question["answer"]:
            state = "open, blocking" if question["blocking"] else "open"
            yield f"  {question['id']} {state}: {_clipped(question['text'])}"
    for side in of["sides"]:
        yield f"  side {side['head']}"
        yield from (f"    {inert(step)}" for step in side["steps"])
    if of["next"]:
        yield "Next:"
        yield from (f"  {step}" for step in of["next"])


def verdict(of: Verdict) -> Iterator[str]:
    yield f"{'accepted' if of.accepted else 'blocked'}: {of.stage}"
    said = [(reason["check"], reason["text"]) for reason in of.reasons]
    said += ((check, f"check {check} failed, as it must") for check in of.output if check not in dict(said))
    for check, text in said:
        yield f"  {inert(text)}"
        printed = of.output.get(check or "", "")
        yield from (f"    | {inert(line.expandtabs())}".rstrip() for line in printed.splitlines())


def summaries(tasks: Sequence[Summary]) -> Iterator[str]:
    rows = [
        (each["task"], each["state"], each["workflow"] or "", _clipped(each["goal"] or "")) for each in tasks
    ]
    yield from table(("task", "state", "workflow", "goal"), rows) if rows else ["No task was started here."]


def _clipped(text: str) -> str:
    return inert(text[:_LONGEST_TEXT]) + "..." * (len(text) > _LONGEST_TEXT)
