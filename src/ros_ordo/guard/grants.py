"""A person's "always allow": for one command or tool, in one checkout, until a set time."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict

from ros_ordo.guard.audit import utc
from ros_ordo.guard.rules import PROTECTING
from ros_ordo.guard.shell.marks import is_known

if TYPE_CHECKING:
    from ros_ordo.guard.acts import Act
    from ros_ordo.guard.calls import Call


class Grant(TypedDict):
    id: str
    root: str
    # A command's words, or a whole shell line as one.
    words: list[str]
    prefix: bool
    tool: str | None
    # The denials that it lifts. It always lifts an ask.
    rules: list[str]
    until: str


def in_force(grants: Sequence[Grant]) -> list[Grant]:
    now = utc(time.time())
    return [grant for grant in grants if now < grant["until"]]


def granted(grants: Sequence[Grant], root: str, call: Call, act: Act, rule: str, answer: str) -> str | None:
    """The id of a grant that lifts a verdict."""
    for grant in in_force(grants) if rule not in PROTECTING else ():
        if grant["root"] == root and (answer == "ask" or rule in grant["rules"]) and _fits(grant, call, act):
            return grant["id"]
    return None


def _fits(grant: Grant, call: Call, act: Act) -> bool:
    if call.line is None:
        return grant["tool"] == str(call.tool)
    words = list(act.words[: len(grant["words"])] if grant["prefix"] else act.words)
    return grant["words"] == [call.line.strip()] or (
        bool(words) and words == grant["words"] and is_known("".join(words))
    )
