"""Reads a record's two stored copies and holds them against each other."""

import re
from typing import NamedTuple

import orjson

from ros_ordo.errors import RosError
from ros_ordo.quoting import indented, quoted
from ros_ordo.records.codec import decode_stored, encode
from ros_ordo.records.core_schemas import TIMESTAMP_MEMBERS
from ros_ordo.records.facts import differences
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.records.timestamps import instant, normalize_timestamp
from ros_ordo.records.validate import kind_of, normalize, read_offered

# Holds the raw name of a redacted record, so that no writer can claim it. The original reads only the
# normalized folders, and so is not troubled by it. Never change it, or branches would conflict.
TOMBSTONE = b'{"schema":"ros.tombstone","schemaVersion":1}'


class Copies(NamedTuple):
    """The bytes under one name. A raw copy alone is an unfinished write."""

    raw: bytes | None
    normalized: bytes | None


class Mismatch(RosError):
    """A readable copy is not the record that its name says."""


class Disagreement(Mismatch):
    """Both copies are readable, and their facts differ."""


class Examination(NamedTuple):
    """`facts` are those of the normalized copy if it is sound, else those of the raw copy if that is."""

    facts: JsonObject | None
    # The raw copy with its unlisted members, where both copies are readable.
    given: JsonObject | None = None
    raw_fault: RosError | None = None
    fault: RosError | None = None
    # The raw copy would be accepted as it is, and the normalized one is byte for byte what we would write.
    is_canonical: bool = False


def examine(kind: Kind, name: str, copies: Copies) -> Examination:
    if copies.raw == TOMBSTONE:
        return Examination(None)
    if intact := _read_intact(kind, name, copies):
        return intact
    facts = given = raw_facts = raw_fault = fault = None
    try:
        if copies.normalized is not None:
            facts = _named(kind, name, read_facts(kind, copies.normalized))
    except RosError as error:
        fault = error
    try:
        if copies.raw is not None and facts:
            given = decode_stored(copies.raw)
            raw_facts = _settle_raw_facts(kind, given, facts)
        elif copies.raw is not None:
            raw_facts = _named(kind, name, read_facts(kind, copies.raw))
    except RosError as error:
        raw_fault = error
    if facts and raw_facts and (found := differences(kind, raw_facts, facts)):
        lines = [difference.describe("raw", "normalized") for difference in found]
        fault = Disagreement(f"it is at odds with its raw copy:\n{indented(lines)}")
    return Examination(facts or raw_facts, given, raw_fault, fault)


def _read_intact(kind: Kind, name: str, copies: Copies) -> Examination | None:
    """Read quickly a pair that is byte for byte what we write. None means that it takes a closer look."""
    if copies.raw is None:
        return None
    try:
        _, given, facts = read_offered(copies.raw, kind)
    except RosError:
        return None
    is_intact = encode(facts) == copies.normalized and file_name(facts[kind.identity]) == name
    return Examination(facts, given, is_canonical=True) if is_intact else None


def read_facts(kind: Kind, data: bytes) -> JsonObject:
    document = decode_stored(data)
    return normalize(kind_of(document, kind), document)


def peek_reference(kind: Kind, member: str, data: bytes) -> str | None:
    """Find quickly the id that a copy has in one member. None means that it takes `read_facts` to tell."""
    try:
        document = orjson.loads(data)
        reference = document[member]
        if document["schema"] == kind.schema and document["schemaVersion"] == kind.version:
            return reference if type(reference) is str else None
    except ValueError, LookupError, TypeError:
        pass
    return None


def _named(kind: Kind, name: str, facts: JsonObject) -> JsonObject:
    identity = facts[kind.identity]
    if file_name(identity) != name:
        raise Mismatch(
            f"it is under the wrong name: it holds {kind.name} {quoted(identity)}, "
            f"whose file is {file_name(identity)}."
        )
    return facts


def _settle_raw_facts(kind: Kind, document: JsonObject, facts: JsonObject) -> JsonObject:
    """Normalize a raw copy, first giving it from `facts` each time that only the original could interpret."""
    kind_of(document, kind)
    for name in TIMESTAMP_MEMBERS[kind.name]:
        if (
            isinstance(document.get(name), str)
            and facts[name]
            and _is_settled_by(document[name], facts[name])
        ):
            document[name] = facts[name]
    return normalize(kind, document)


def _is_settled_by(raw_time: str, normalized_time: str) -> bool:
    try:
        ours = normalize_timestamp(raw_time)
    except ValueError:
        return True
    # The original rounds in floating point, so an exact half of 100 ns may have gone down.
    return instant(ours) - instant(normalized_time) == 1 and bool(re.search(r"[.,]\d{7}50*\D", raw_time))
