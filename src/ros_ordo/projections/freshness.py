"""Whether a handoff still holds, from the reasons against it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from ros_ordo.quoting import quoted
from ros_ordo.records.kinds import JsonObject
from ros_ordo.records.timestamps import instant

if TYPE_CHECKING:
    from ros_ordo.projections.shapes import Attempt

Freshness = Literal["fresh", "stale", "unknown"]


class HandoffCheck(NamedTuple):
    """`reasons` say why it is not fresh. `notes` are worth knowing, but are no staleness."""

    status: Freshness
    reasons: tuple[str, ...]
    notes: tuple[str, ...]


class Reason(NamedTuple):
    status: Freshness
    text: str


def staleness(text: str) -> Reason:
    return Reason("stale", text)


def doubt(text: str) -> Reason:
    return Reason("unknown", text)


def status_of(reasons: Sequence[Reason]) -> Freshness:
    """One thing known to have changed outweighs any number that cannot be judged."""
    if any(reason.status == "stale" for reason in reasons):
        return "stale"
    return "unknown" if reasons else "fresh"


def changed_assessment(before: JsonObject | None, now: JsonObject | None) -> Iterator[Reason]:
    if now is not None and now != before:
        yield staleness(
            f"the resolution has been assessed anew, in assessment {quoted(now['assessmentId'])}."
        )
    elif before is not None and now is None:
        yield staleness(f"assessment {quoted(before['assessmentId'])}, on which it rested, is gone.")


def changed_attempts(before: Iterable[JsonObject], now: Iterable[Attempt]) -> Iterator[Reason]:
    old = {
        (seen["effectId"], instant(seen["attemptedAt"])): (seen["attemptedAt"], seen["state"])
        for seen in before
    }
    new = {
        (seen["effectId"], instant(seen["attemptedAt"])): (seen["attemptedAt"], seen["state"]) for seen in now
    }
    for key, (attempted_at, _) in (old | new).items():
        was, now_is = (states[key][1] if key in states else None for states in (old, new))
        if was != now_is:
            change = (
                f"went from {was} to {now_is}"
                if was and now_is
                else f"is new and {now_is}"
                if now_is
                else "is gone"
            )
            yield staleness(f"the attempt at effect {quoted(key[0])} of {attempted_at} {change}.")
