"""What the database keeps beside each record, so that a query need not read the record."""

import marshal

import orjson

from ros_ordo.projections.standing import target_of
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import (
    AMENDABLE,
    AMENDMENT,
    ASSESSMENT,
    EFFECT,
    RECORDING,
    RESOLUTION,
    JsonObject,
    Kind,
)
from ros_ordo.store.columns import TABLE_OF, TableSpec
from ros_ordo.store.layout import set_aside_prefix

# The one member of each kind by which the database can look records up.
LINKED_BY = {RESOLUTION.name: "causedBy", ASSESSMENT.name: "resolutionId", EFFECT.name: "effectId"}

_SPECS = {spec.kind.name: spec for spec in TABLE_OF.values()}


# A row's `at` and `link`; its `cells`, a JSON array of what `cell_names` names; and its `words`, which is the
# column `text` as JSON, kept apart since it is large and seldom needed.
Summary = tuple[int, int | None, bytes | None, bytes | None]


def cell_names(spec: TableSpec) -> tuple[str, ...]:
    return "at", "then", "id", *spec.columns[:-1]


def link_of(identity: str) -> int:
    """Stands for an id of any length. Two may share one, so the record has the last word."""
    return int(file_name(identity)[:15], 16)


def summarize(kind: Kind, facts: JsonObject, given: JsonObject, identity: str | None = None) -> bytes:
    """A `Summary`, packed."""
    spec = _SPECS[kind.name]
    order, (*values, text) = spec.order(facts), spec.values(facts, given)
    linked = facts[LINKED_BY[kind.name]] if kind.name in LINKED_BY else None
    if kind.name == AMENDMENT.name and facts["action"] == "redact":
        linked = set_aside_prefix(AMENDABLE[facts["kind"]], target_of(facts)[1])
    cells = orjson.dumps((*order, identity or facts[kind.identity], *values))
    return marshal.dumps((order[0], None if linked is None else link_of(linked), cells, orjson.dumps(text)))


def of_recording(name: str, data: bytes) -> bytes:
    from ros_ordo.digests import digest_named
    from ros_ordo.store.documents import parse

    recording = parse(RECORDING, name, data)
    return summarize(RECORDING, recording, recording, digest_named(name))


def unpacked(packed: bytes) -> Summary:
    return marshal.loads(packed) if packed else (0, None, None, None)
