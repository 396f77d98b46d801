"""Counts a kind's records and finds those that refer to a resolution, reading as few files as is safe.

A folder whose stamp the index knows needs no listing. In any other, only files with new stamps are read.
The index of references has these pieces:

- `folder`: the folder's stamp.
- `stamps`: the stamp of every file that it knows.
- A numbered shard for each group of resolution ids, with the rows of the files that refer to them.
"""

from __future__ import annotations

import json
import os
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import compress, islice
from operator import not_
from typing import TYPE_CHECKING, NamedTuple

from ros_ordo.records.kinds import Kind
from ros_ordo.store import scanning, stamps
from ros_ordo.store.layout import Layout
from ros_ordo.store.scanning import Row
from ros_ordo.store.scratch import cache_staging

if TYPE_CHECKING:
    from ros_ordo.store.index import Index

# Below this, reading every file is as quick as opening an index.
INDEXED_FROM = 200
_SHARDS = 1024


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

    with closing(Index(layout.index(kind, "count"))) as index:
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
    folder, bucket = layout.normalized(kind), scanning.bucket_of(resolution_id)
    if _is_worth_indexing(folder):
        rows = _indexed_shard(layout, kind, bucket % _SHARDS)
    else:
        rows = list(scanning.scan(layout, kind, scanning.json_files(folder), now=0))
    return [name for found, name, _ in rows if found == bucket]


def _indexed_shard(layout: Layout, kind: Kind, shard: int) -> list[Row]:
    from ros_ordo.store.index import Index, Unusable

    with closing(Index(layout.index(kind, "references"))) as index:
        with suppress(Unusable):
            if index.read("folder") == stamps.folder_stamp(layout.normalized(kind)):
                return _read_shard(index, shard)
            return _catch_up(layout, kind, index, shard, set(array("q", index.read("stamps"))))
        index.close()
        return _catch_up(layout, kind, index, shard, None)


def _catch_up(layout: Layout, kind: Kind, index: Index, wanted: int, known: set[int] | None) -> list[Row]:
    """Renew the index, from nothing if no stamps are `known`, and return the wanted shard."""
    folder = layout.normalized(kind)
    with _fresh_look(layout, folder) as look:
        unread, kept = scanning.json_files(folder), []
        if known:
            with suppress(FileNotFoundError):  # The scan that follows sorts that out.
                present = stamps.stamp_all(folder, unread)
                is_known = list(map(known.__contains__, present))
                unread, kept = list(compress(unread, map(not_, is_known))), list(compress(present, is_known))
        added = list(scanning.scan(layout, kind, unread, look.now))
        shards: dict[int, list[Row]]
        if known is None:
            shards = {number: [] for number in range(_SHARDS)}
        else:
            known.difference_update(kept)
            gone = known
            touched = range(_SHARDS) if gone else {wanted, *(row[0] % _SHARDS for row in added)}
            shards = {n: [row for row in _read_shard(index, n) if row[2] not in gone] for n in touched}
        for row in added:
            shards[row[0] % _SHARDS].append(row)
        if look.stage:
            pieces = {str(number): json.dumps(rows).encode() for number, rows in shards.items()}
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
