"""Counts a kind's records and finds those that refer to an id, reading as few files as is safe.

A folder whose stamp the index knows needs no listing. In any other, only files with new stamps are read.
An index of references has these pieces:

- `folder`: the folder's stamp.
- `stamps`: the stamp of every file that it knows.
- Numbered shards of rows, spread by that id.
"""

import json
from array import array
from collections.abc import Sequence
from contextlib import closing, suppress

from ros_ordo.records.kinds import Kind
from ros_ordo.store import changes, scanning, stamps
from ros_ordo.store.index import Index, Unusable
from ros_ordo.store.layout import Layout
from ros_ordo.store.scanning import Reference

_SHARDS = 1024


def count_records(layout: Layout, kind: Kind) -> int:
    folder = layout.normalized(kind)
    if not changes.is_worth_indexing(folder):
        return scanning.count(folder)
    with closing(Index(layout.index(f"{kind.name}-count"))) as index:
        with suppress(Unusable):
            if index.read("folder") == stamps.folder_stamp([folder]):
                return int(index.read("count"))
        index.close()
        with changes.fresh_look(layout, [folder]) as look:
            count = scanning.count(folder)
            if look.stage:
                index.replace(look.stage, {"folder": look.folder_stamp, "count": b"%d" % count})
    return count


def candidates(layout: Layout, kind: Kind, member: str, reference: str) -> list[str]:
    """Name every file that has this id in a member, and now and then one that does not."""
    bucket = scanning.bucket_of(reference)
    return [name for found, name, _ in _references(layout, kind, member, bucket % _SHARDS) if found == bucket]


def _references(layout: Layout, kind: Kind, member: str, shard: int) -> list[Reference]:
    """At least the rows of one shard."""
    folder = layout.normalized(kind)
    if not changes.is_worth_indexing(folder):
        return list(scanning.references(layout, kind, member, scanning.json_files(folder), 0))
    with closing(Index(layout.index(f"{kind.name}-by-{member}"))) as index:
        with suppress(Unusable):
            if index.read("folder") == stamps.folder_stamp([folder]):
                return _read_shard(index, shard)
            return _catch_up(layout, kind, member, index, shard, array("q", index.read("stamps")))
        index.close()
        return _catch_up(layout, kind, member, index, shard, None)


def _catch_up(
    layout: Layout, kind: Kind, member: str, index: Index, wanted: int, known: Sequence[int] | None
) -> list[Reference]:
    """Renew the index, from nothing if no stamps are `known`, and return the wanted shard."""
    folder = layout.normalized(kind)
    with changes.fresh_look(layout, [folder]) as look:
        unread, kept, gone = changes.since(folder, known or ())
        added = list(scanning.references(layout, kind, member, unread, look.now))
        shards: dict[int, list[Reference]]
        if known is None:
            shards = {number: [] for number in range(_SHARDS)}
        else:
            touched = range(_SHARDS) if gone else {wanted, *(row[0] % _SHARDS for row in added)}
            shards = {n: [row for row in _read_shard(index, n) if row[2] not in gone] for n in touched}
        for row in added:
            shards[row[0] % _SHARDS].append(row)
        if look.stage:
            pieces = {str(n): json.dumps(rows, separators=(",", ":")).encode() for n, rows in shards.items()}
            all_stamps = array("q", kept + [row[2] for row in added]).tobytes()
            index.replace(look.stage, pieces | {"folder": look.folder_stamp, "stamps": all_stamps})
    return shards[wanted]


def _read_shard(index: Index, number: int) -> list[Reference]:
    rows: list[Reference] = json.loads(index.read(str(number)))
    return rows
