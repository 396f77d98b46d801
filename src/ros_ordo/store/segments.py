"""Keeps a table's rows in order, in segments, so that a change rewrites few and a query reads few.

Each column of a segment is one piece, `NUMBER/COLUMN`, which holds a JSON array. The piece `segments` lists
the segments in order, each with the key of its first row. `NUMBER/words` has each distinct word of the column
`text`, which is far less to read through for a word that is not there.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any

import orjson

from ros_ordo.records.identity import sort_key

# A row's key, its file's stamp, and its other values as JSON, which takes a third of their memory.
Row = tuple[int, int, str, int, bytes]

LEADING_COLUMNS = ("at", "then", "id", "stamp")
ROWS_IN_A_SEGMENT = 1_000


def packed(at: int, then: int, identity: str, stamp: int, *values: object) -> Row:
    return at, then, identity, stamp, _dumped(values)


def numbers(read: Callable[[str], bytes]) -> list[int]:
    return [number for number, _ in orjson.loads(read("segments"))]


def revise(
    read: Callable[[str], bytes], columns: Sequence[str], added: Iterable[Row], gone: set[int]
) -> dict[str, bytes]:
    """The pieces that change when rows are added and those with some stamps go. Empty ones are to go."""
    listing = orjson.loads(read("segments"))
    starts = [row_key(first) for _, first in listing[1:]]
    arrivals: list[list[Row]] = [[] for _ in range(len(starts) + 1)]
    for row in added:
        arrivals[bisect_right(starts, row_key(row)) if starts else 0].append(row)
    unused = count(max((number for number, _ in listing), default=0) + 1)
    pieces: dict[str, bytes] = {}
    revised = []
    for (number, first), rows in zip(listing or [(None, None)], arrivals, strict=True):
        if number is not None:
            if not rows and (not gone or gone.isdisjoint(orjson.loads(read(f"{number}/stamp")))):
                revised.append((number, first))
                continue
            held = zip(*(orjson.loads(read(f"{number}/{column}")) for column in columns), strict=True)
            rows.extend(packed(*row) for row in held if row[3] not in gone)
            pieces |= {f"{number}/{column}": b"" for column in (*columns, "words")}
        rows.sort(key=row_key)
        for part in _divided(rows):
            revised.append((next(unused), part[0][:3]))
            for column, values in zip(columns, _unpacked(part), strict=True):
                pieces[f"{revised[-1][0]}/{column}"] = _dumped(values)
                if column == "text":
                    pieces[f"{revised[-1][0]}/words"] = _words(values)
    return pieces | {"segments": orjson.dumps(revised)}


def _dumped(values: Sequence[object]) -> bytes:
    # A copy, since orjson's own result holds on to a buffer several times its size.
    return bytes(memoryview(orjson.dumps(values)))


def _unpacked(rows: list[Row]) -> list[Sequence[Any]]:
    *leading, others = zip(*rows, strict=True)
    return [*leading, *zip(*map(orjson.loads, others), strict=True)]


def _words(texts: Iterable[str]) -> bytes:
    return b" ".join(set(" ".join(texts).encode().split())) + b"\n"


def row_key(row: Sequence[Any]) -> tuple[int, int, bytes]:
    return row[0], row[1], sort_key(row[2])


def _divided(rows: list[Row]) -> Iterator[list[Row]]:
    """Take equal parts off the list, so that rows which arrive one at a time do not each get a segment."""
    for parts_left in range(-(-len(rows) // ROWS_IN_A_SEGMENT), 0, -1):
        part = rows[: len(rows) // parts_left]
        del rows[: len(part)]
        yield part
