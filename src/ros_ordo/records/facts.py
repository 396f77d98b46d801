"""What makes two records the same, and what a record holds besides its facts."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile, zip_longest
from operator import eq
from typing import Any, NamedTuple

from ros_ordo.quoting import member_path, quoted
from ros_ordo.records.codec import encode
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
            skipped = sum(takewhile(bool, map(eq, self.first, self.second, strict=False))) - _CONTEXT
            if skipped > _CONTEXT:
                values = (f"...{self.first[skipped:]}", f"...{self.second[skipped:]}")
        first, second = ("nothing" if value is _ABSENT else quoted(value) for value in values)
        return f"{self.member}: {first_label} {first}, {second_label} {second}"


def differences(kind: Kind, first: JsonObject, second: JsonObject) -> list[Difference]:
    """Compare normalized records: timestamps as instants, the rest as JSON values."""
    if encode(first) == encode(second):
        return []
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
    kept = dict(_unlisted(stored_raw, facts))
    return [
        member_path(path)
        for path, value in _unlisted(offered, facts)
        if any(_compare(value, kept.get(path, _ABSENT), path))
    ]


def unlisted_members(given: Any, facts: Any) -> Any:
    """What normalizing dropped, in the places where it stood. In a list, `{}` holds an item's place."""
    if isinstance(given, list):
        items = [unlisted_members(*pair) for pair in zip(given, facts, strict=True)]
        return items if any(items) else {}
    if not isinstance(given, dict) or given == facts:
        return {}
    return {
        name: nested if name in facts else value
        for name, value in given.items()
        if name not in facts or (value != facts[name] and (nested := unlisted_members(value, facts[name])))
    }


def misspelt_members(facts: JsonObject, offered: JsonObject) -> dict[str, str]:
    """Map each unlisted member, such as `selected_choice`, to the absent listed one that it resembles."""
    misspelt = dict(_misspelt(tuple(offered), tuple(facts)))
    for name, given in offered.items():
        if type(given) is dict and given != facts.get(name, given):
            misspelt |= {
                f"{name}.{other}": listed for other, listed in _misspelt(tuple(given), tuple(facts[name]))
            }
    return misspelt


# The records of a batch mostly have the same members.
@lru_cache(maxsize=64)
def _misspelt(given: tuple[str, ...], listed: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(other, name) for name in listed if name not in given and (other := lookalike(name, given))]


def _unlisted(given: Any, normalized: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield the path and value of each member that normalizing dropped."""
    if isinstance(given, dict):
        for name, value in given.items():
            if name not in normalized:
                yield (*path, name), value
            elif value != normalized[name]:
                yield from _unlisted(value, normalized[name], (*path, name))
    elif isinstance(given, list):
        for index, pair in enumerate(zip(given, normalized, strict=True)):
            yield from _unlisted(*pair, (*path, index))
