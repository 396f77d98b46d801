"""What a caller may ask of a table's rows."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import orjson

# Looking for more values than this in a column's bytes takes longer than parsing it.
_MOST_TRACES = 4


class Condition(NamedTuple):
    column: str
    holds: Callable[[Any], object]
    # A column's JSON has one of these in it if any row matches, so that most of it need not be parsed.
    traces: tuple[bytes, ...] = (b"",)
    # The column `text` has all of these in it, each inside some word, if any row matches.
    words: tuple[bytes, ...] = ()
    # Where they are known, all the values that match, or the least and the most.
    values: Collection[Any] | None = None
    bounds: tuple[int, int] | None = None


def among(column: str, values: Collection[Any]) -> Condition:
    traces = tuple(map(orjson.dumps, values)) if len(values) <= _MOST_TRACES else (b"",)
    return Condition(column, frozenset(values).__contains__, traces, values=values)


def outside(column: str, values: Collection[Any]) -> Condition:
    excluded = frozenset(values)
    return Condition(column, lambda value: value not in excluded)


def between(column: str, least: int, most: int) -> Condition:
    return Condition(column, lambda value: least <= value <= most, bounds=(least, most))


def containing(column: str, part: str | int) -> Condition:
    """A column of text has this text in it, or a column of lists has this item."""
    trace = orjson.dumps(part)
    if isinstance(part, int):
        return Condition(column, lambda value: part in value, (trace,))
    words = tuple(part.encode().split()) if column == "text" else ()
    return Condition(column, lambda value: part in value, (trace[1:-1],), words)
