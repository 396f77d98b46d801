"""Checks records on their own. Nothing here touches the store, so a large batch does it on every core."""

import marshal
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from ros_ordo.errors import RosError
from ros_ordo.ledger.tally import Place
from ros_ordo.quoting import inert
from ros_ordo.records.codec import encode
from ros_ordo.records.core_schemas import TIMESTAMP_MEMBERS
from ros_ordo.records.facts import misspelt_members
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import AMENDMENT, JsonObject, Kind
from ros_ordo.records.timestamps import TICKS_IN_A_DAY, instant, normalize_timestamp
from ros_ordo.records.validate import read_offered

# A record's bytes, or why they could not be read, and then the members of its `Place`. Like the records of
# an `Admission` it is a plain tuple, which passes between processes in half the time.
Given = tuple[bytes | RosError, int, str | None, int | None]


class Offer(NamedTuple):
    """A valid record."""

    raw: bytes
    normalized: bytes
    summary: bytes
    identity: str
    whereabouts: tuple[int, str | None, int | None]

    @property
    def place(self) -> Place:
        return Place(*self.whereabouts)


class Admission(NamedTuple):
    # Of each valid record: its kind's name, its file name, the id that it refers to, and its `Offer`, packed.
    records: list[tuple[str, str, str | None, bytes]]
    refusals: list[tuple[Place, RosError]]
    warnings: list[tuple[Place, str]]
    redactions: list[tuple[Place, JsonObject]]


def admit(
    expected: Kind | None, summarize: Callable[[Kind, JsonObject, JsonObject], bytes], given: list[Given]
) -> Admission:
    admission, now = Admission([], [], [], []), normalize_timestamp(datetime.now(UTC).isoformat())
    for raw, position, file, line in given:
        whereabouts = position, file, line
        try:
            if isinstance(raw, RosError):
                raise raw
            kind, document, facts = read_offered(raw, expected, line or 1)
        except RosError as error:
            admission.refusals.append((Place(*whereabouts), error))
            continue
        for warning in _warnings(kind, document, facts, now):
            admission.warnings.append((Place(*whereabouts), warning))
        if kind == AMENDMENT and facts["action"] == "redact":
            admission.redactions.append((Place(*whereabouts), facts))
        identity, reference = facts[kind.identity], facts[kind.reference] if kind.reference else None
        offer = raw, encode(facts), summarize(kind, facts, document), identity, whereabouts
        admission.records.append((kind.name, file_name(identity), reference, marshal.dumps(offer)))
    return admission


def unpacked(packed: bytes) -> Offer:
    return Offer._make(marshal.loads(packed))


def _warnings(kind: Kind, document: JsonObject, facts: JsonObject, now: str) -> Iterator[str]:
    for member, listed in misspelt_members(facts, document).items():
        yield f"{inert(member)} is not a listed member, so {listed} counts as absent. Names are exact."
    for member in TIMESTAMP_MEMBERS[kind.name]:
        # Text compares sooner, and no offset is as large as a day.
        if (time := facts[member]) and time > now and instant(time) - instant(now) > TICKS_IN_A_DAY:
            yield f"{member} {time} is over a day ahead. If that is a slip, see `ros ordo retract`."
