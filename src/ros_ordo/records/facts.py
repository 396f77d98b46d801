"""What makes two records the same, and what a record holds besides its facts."""

from collections.abc import Iterator
from itertools import takewhile, zip_longest
from operator import eq
from typing import Any, NamedTuple

from ros_ordo.quoting import member_path, quoted
from ros_ordo.records.core_schemas import TIMESTAMP_MEMBERS
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.records.timestamps import instant
from ros_ordo.records.validate import lookalike

Path = tuple[str | int, ...]

_ABSENT = object()
_CONTEXT = 40


class Difference(NamedTuple):
    member: str
    first: object
    second: object

    def describe(self, first_label: str, second_label: str) -> str:
        values = self[1:]
        if isinstance(self.first, str) and isinstance(self.second, str):
            # Long texts are cut short, and must not be cut before they part.
            skipped = sum(takewhile(bool, map(eq, self.first, self.second))) - _CONTEXT
            if skipped > _CONTEXT:
                values = (f"...{self.first[skipped:]}", f"...{self.second[skipped:]}")
        first, second = ("nothing" if value is _ABSENT else quoted(value) for value in values)
        return f"{self.member}: {first_label} {first}, {second_label} {second}"


def differences(kind: Kind, first: JsonObject, second: JsonObject) -> list[Difference]:
    """Compare normalized records: timestamps as instants, the rest as JSON values."""
    respelled = {
        name: first[name]
        for name in TIMESTAMP_MEMBERS[kind.name]
        if first[name] and second[name] and instant(first[name]) == instant(second[name])
    }
    return list(_compare(first, second | respelled, ()))


def _compare(first: Any, second: Any, path: Path) -> Iterator[Difference]:
    if isinstance(first, dict) and isinstance(second, dict):
        for name in first | second:
            yield from _compare(first.get(name, _ABSENT), second.get(name, _ABSENT), (*path, name))
    elif isinstance(first, list) and isinstance(second, list):
        for index, pair in enumerate(zip_longest(first, second, fillvalue=_ABSENT)):
            yield from _compare(*pair, (*path, index))
    elif first != second or isinstance(first, bool) != isinstance(second, bool):
        yield Difference(member_path(path), first, second)


def unstored_members(facts: JsonObject, offered: JsonObject, stored_raw: JsonObject) -> list[str]:
    """Name the unlisted members of a repeat that the stored raw copy lacks or has otherwise."""
    kept = _unlisted(stored_raw, facts)
    return [
        member_path(path)
        for path, value in _unlisted(offered, facts).items()
        if any(_compare(value, kept.get(path, _ABSENT), path))
    ]


def misspelt_members(facts: JsonObject, offered: JsonObject) -> dict[str, str]:
    """Map each unlisted member, such as `selected_choice`, to the absent listed one that it resembles."""
    misspelt = {}
    for path, given, normalized in _objects(offered, facts, ()):
        if (absent := normalized.keys() - given.keys()) and (unlisted := given.keys() - normalized.keys()):
            for listed in sorted(absent):
                if other := lookalike(listed, sorted(unlisted)):
                    misspelt[member_path((*path, other))] = listed
    return misspelt


def _unlisted(document: JsonObject, facts: JsonObject) -> dict[Path, Any]:
    return {
        (*path, name): value
        for path, given, normalized in _objects(document, facts, ())
        for name, value in given.items()
        if name not in normalized
    }


def _objects(given: Any, normalized: Any, path: Path) -> Iterator[tuple[Path, JsonObject, JsonObject]]:
    """Pair each object that normalizing changed with what it became."""
    if isinstance(given, dict):
        yield path, given, normalized
        for name, value in given.items():
            if type(value) in (dict, list) and value != normalized.get(name, value):
                yield from _objects(value, normalized[name], (*path, name))
    elif isinstance(given, list):
        for index, pair in enumerate(zip(given, normalized, strict=True)):
            yield from _objects(*pair, (*path, index))
