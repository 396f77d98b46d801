"""Counts, finds and summarizes a kind's records, reading as few files as is safe.

A folder whose stamp the index knows needs no listing. In any other, only files with new stamps are read.
An index of rows has these pieces:

- `folder`: the folder's stamp.
- `stamps`: the stamp of every file that it knows.
- Numbered shards of rows. References are spread over many by resolution id; summaries are all in one.
"""

from __future__ import annotations

import json
import os
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import compress, islice
from operator import not_
from typing import TYPE_CHECKING, Any, NamedTuple

from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.store import scanning, stamps
from ros_ordo.store.layout import Layout
from ros_ordo.store.scanning import Row
from ros_ordo.store.scratch import cache_staging

if TYPE_CHECKING:
    from ros_ordo.store.index import Index

# Below this, reading every file is as quick as opening an index.
INDEXED_FROM = 200
_SHARDS = 1024


class _Skim(NamedTuple):
    """One index: its name, the folder that it covers, and how its rows are made."""

    name: str
    folder: str
    shards: int
    scan: scanning.Scan


class _Look(NamedTuple):
    """The start of a fresh look at a folder. Without a `stage`, what it finds cannot be kept."""

    stage: str | None
    now: int
    folder_stamp: bytes


def count_records(layout: Layout, kind: Kind) -> int:
    folder = layout.normalized(kind)
    if not _is_worth_indexing(folder):
        return scanning.count(folder)
    from ros_ordo.store.index import Index, Unusable

    with closing(Index(layout.index(f"{kind.name}-count"))) as index:
        with suppress(Unusable):
            if index.read("folder") == stamps.folder_stamp(folder):
                return int(index.read("count"))
        index.close()
        with _fresh_look(layout, folder) as look:
            count = scanning.count(folder)
            if look.stage:
                index.replace(look.stage, {"folder": look.folder_stamp, "count": b"%d" % count})
    return count


def candidates(layout: Layout, kind: Kind, resolution_id: str) -> list[str]:
    """Name every file that refers to a resolution, and now and then one that does not."""
    bucket = scanning.bucket_of(resolution_id)
    skim = _Skim(
        f"{kind.name}-references",
        layout.normalized(kind),
        _SHARDS,
        partial(scanning.references, layout, kind),
    )
    return [name for found, name, _ in _rows(layout, skim, bucket % _SHARDS) if found == bucket]


def summaries(layout: Layout, kind: Kind, summarize: Callable[[JsonObject], Any]) -> list[Row]:
    """A summary of every record, in no order. Whoever changes what `summarize` returns renames it."""
    scan = partial(scanning.summaries, layout, kind, summarize)
    return _rows(layout, _Skim(summarize.__name__.strip("_"), layout.normalized(kind), 1, scan), 0)


def _rows(layout: Layout, skim: _Skim, shard: int) -> list[Row]:
    """At least the rows of one shard."""
    if not _is_worth_indexing(skim.folder):
        return list(skim.scan(scanning.json_files(skim.folder), 0))
    from ros_ordo.store.index import Index, Unusable

    with closing(Index(layout.index(skim.name))) as index:
        with suppress(Unusable):
            if index.read("folder") == stamps.folder_stamp(skim.folder):
                return _read_shard(index, shard)
            return _catch_up(layout, skim, index, shard, array("q", index.read("stamps")))
        index.close()
        return _catch_up(layout, skim, index, shard, None)


def _catch_up(
    layout: Layout, skim: _Skim, index: Index, wanted: int, known: Sequence[int] | None
) -> list[Row]:
    """Renew the index, from nothing if no stamps are `known`, and return the wanted shard."""
    with _fresh_look(layout, skim.folder) as look:
        unread, kept = scanning.json_files(skim.folder), []
        if known:
            with suppress(FileNotFoundError):  # The scan that follows sorts that out.
                present = stamps.stamp_all(skim.folder, unread)
                is_known = list(map(set(known).__contains__, present))
                unread, kept = list(compress(unread, map(not_, is_known))), list(compress(present, is_known))
        added = list(skim.scan(unread, look.now))
        homes = [row[0] % skim.shards if skim.shards > 1 else 0 for row in added]
        shards: dict[int, list[Row]]
        if known is None:
            shards = {number: [] for number in range(skim.shards)}
        else:
            gone = set() if len(kept) == len(known) else set(known).difference(kept)
            touched = range(skim.shards) if gone else {wanted, *homes}
            shards = {n: [row for row in _read_shard(index, n) if row[2] not in gone] for n in touched}
        for home, row in zip(homes, added, strict=True):
            shards[home].append(row)
        if look.stage:
            pieces = {str(n): json.dumps(rows, separators=(",", ":")).encode() for n, rows in shards.items()}
            all_stamps = array("q", kept + [row[2] for row in added]).tobytes()
            index.replace(look.stage, pieces | {"folder": look.folder_stamp, "stamps": all_stamps})
    return shards[wanted]


def _read_shard(index: Index, number: int) -> list[Row]:
    rows: list[Row] = json.loads(index.read(str(number)))
    return rows


@contextmanager
def _fresh_look(layout: Layout, folder: str) -> Iterator[_Look]:
    with ExitStack() as resources:
        stage, now = None, 0
        with suppress(OSError):
            stage = resources.enter_context(cache_staging(layout))
            now = stamps.file_system_time(stage)
        yield _Look(stage, now, stamps.folder_stamp(folder, settled_before=now))


def _is_worth_indexing(folder: str) -> bool:
    try:
        with os.scandir(folder) as entries:
            return stamps.ARE_DISTINCT and len(list(islice(entries, INDEXED_FROM))) == INDEXED_FROM
    except FileNotFoundError:
        return False
