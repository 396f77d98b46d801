"""Checks records on their own. Nothing here touches the store, so a large batch does it on every core."""

import marshal
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import batched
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
from ros_ordo.records.validate import normalize, open_offered

# A record's bytes, or why they could not be read, and then the members of its `Place`. Like the records of
# an `Admission` it is a plain tuple, which passes between processes in half the time.
Given = tuple[bytes | RosError, int, str | None, int | None]
_Opened = tuple[bytes, tuple[int, str | None, int | None], Kind, JsonObject]

_RECORDS_IN_A_STAGE = 100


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
    # Each stage takes many records in turn. Its code then stays in the processor's caches, which can save a
    # third of the time.
    for group in batched(given, _RECORDS_IN_A_STAGE, strict=False):
        valid = _valid(admission, _opened(admission, expected, group))
        for _, whereabouts, kind, document, facts in valid:
            for warning in _warnings(kind, document, facts, now):
                admission.warnings.append((Place(*whereabouts), warning))
            if kind is AMENDMENT and facts["action"] == "redact":
                admission.redactions.append((Place(*whereabouts), facts))
        summaries = [summarize(kind, facts, document) for _, _, kind, document, facts in valid]
        for (raw, whereabouts, kind, _, facts), summary in zip(valid, summaries, strict=True):
            identity, reference = facts[kind.identity], facts[kind.reference] if kind.reference else None
            offer = raw, encode(facts), summary, identity, whereabouts
            admission.records.append((kind.name, file_name(identity), reference, marshal.dumps(offer)))
    return admission


def _opened(admission: Admission, expected: Kind | None, given: Iterable[Given]) -> list[_Opened]:
    opened = []
    for raw, position, file, line in given:
        try:
            if isinstance(raw, RosError):
                raise raw
            opened.append((raw, (position, file, line), *open_offered(raw, expected, line or 1)))
        except RosError as error:
            admission.refusals.append((Place(position, file, line), error))
    return opened


def _valid(admission: Admission, opened: list[_Opened]) -> list[tuple[*_Opened, JsonObject]]:
    valid = []
    for raw, whereabouts, kind, document in opened:
        try:
            valid.append((raw, whereabouts, kind, document, normalize(kind, document, offered=True)))
        except RosError as error:
            admission.refusals.append((Place(*whereabouts), error))
    return valid


def unpacked(packed: bytes) -> Offer:
    return Offer._make(marshal.loads(packed))


def _warnings(kind: Kind, document: JsonObject, facts: JsonObject, now: str) -> Iterator[str]:
    for member, listed in misspelt_members(facts, document).items():
        yield f"{inert(member)} is not a listed member, so {listed} counts as absent. Names are exact."
    for member in TIMESTAMP_MEMBERS[kind.name]:
        # Text compares sooner, and no offset is as large as a day.
        if (time := facts[member]) and time > now and instant(time) - instant(now) > TICKS_IN_A_DAY:
            yield f"{member} {time} is over a day ahead. If that is a slip, see `ros ordo retract`."
