"""Records as CSV, in which no text can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from ros_ordo.projections.stats import PLAIN_NUMBER
from ros_ordo.quoting import visible
from ros_ordo.records.codec import compact
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.records.members import flat_paths

# Spreadsheets skip white space before a formula, and some take the full-width signs too. An apostrophe is
# marked as well, so that dropping the first one always gives the text back.
_STARTS_A_FORMULA = re.compile(r"\s*[-=+@\uff0d\uff1d\uff0b\uff20]|['\t\r\n]")
_is_number = re.compile(PLAIN_NUMBER).fullmatch


def header(kind: Kind) -> bytes:
    return _written([[".".join(path) for path in _columns(kind)]])


def rows(kind: Kind, entries: Iterable[JsonObject]) -> bytes:
    columns = _columns(kind)
    return _written([_cell(entry, path) for path in columns] for entry in entries)


@cache
def _columns(kind: Kind) -> list[tuple[str, ...]]:
    return [path for path in flat_paths(kind) if path[0] not in ("schema", "schemaVersion")] + [
        ("retracted",),
        ("unlisted",),
    ]


def _cell(value: Any, path: tuple[str, ...]) -> object:
    for step in path:
        value = value[step]
        if value is None:
            return None
    if type(value) is str:
        text = visible(value)
        return f"'{text}" if _STARTS_A_FORMULA.match(text) and not _is_number(text) else text
    return value if type(value) in (int, float) else visible(compact(value).decode())


def _written(table: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(table)
    return text.getvalue().encode()
