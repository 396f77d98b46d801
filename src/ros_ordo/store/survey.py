"""Counts a kind's records and finds those that refer to a resolution, reading as few files as is safe.

A folder whose stamp the index knows needs no listing. In any other, only files with new stamps are read.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import compress, islice
from operator import not_
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from ros_ordo.records.copies import peek_reference, read_facts
from ros_ordo.records.kinds import Kind
from ros_ordo.store import stamps
from ros_ordo.store.layout import Layout
from ros_ordo.store.reading import blaming, damaged, read_file, read_with_status
from ros_ordo.store.scratch import cache_staging

if TYPE_CHECKING:
    from ros_ordo.store.index import Index, Row

# Below this, reading every file is as quick as opening an index.
INDEXED_FROM = 200
# Up to this many files, a scan also reads their raw copies, to catch an edit that moves a record elsewhere.
CROSS_CHECKED_UP_TO = 10_000


class _Look(NamedTuple):
    """The start of a fresh look at a folder. Without a `stage`, what it finds cannot be kept."""

    stage: str | None
    now: int
    folder_stamp: int


def count_records(layout: Layout, kind: Kind) -> int:
    folder = layout.normalized(kind)
    if not _is_worth_indexing(folder):
        return _count(folder)
    from ros_ordo.store.index import Index

    with closing(Index(layout.index(kind, "count"))) as index:
        if index.folder_stamp == stamps.stamp(os.stat(folder)):
            return index.record_count
        with _fresh_look(layout, folder) as look:
            count = _count(folder)
            if look.stage:
                index.replace(look.stage, look.folder_stamp, record_count=count)
    return count


def candidates(layout: Layout, kind: Kind, resolution_id: str) -> list[str]:
    """Name every file that refers to a resolution, and now and then one that does not."""
    folder, bucket = layout.normalized(kind), _bucket(resolution_id)
    if not _is_worth_indexing(folder):
        return [name for found, name, _ in _scan(layout, kind, _json_files(folder), 0) if found == bucket]
    from ros_ordo.store.index import Index

    with closing(Index(layout.index(kind, "references"), bucket)) as index:
        rows = index.rows
        if index.folder_stamp != stamps.stamp(os.stat(folder)):
            rows = [row for row in _catch_up(layout, kind, index) if row[0] == bucket]
    return [name for _, name, _ in rows]


def _catch_up(layout: Layout, kind: Kind, index: Index) -> list[Row]:
    """Renew the index. Return those of its loaded rows that still hold, and the rows of all files read."""
    folder = layout.normalized(kind)
    with _fresh_look(layout, folder) as look:
        unread, known = _json_files(folder), set(index.stamps())
        kept: list[int] = []
        if known:
            with suppress(FileNotFoundError):  # The scan that follows will name that file.
                present = stamps.stamp_all(folder, unread)
                is_known = list(map(known.__contains__, present))
                unread, kept = list(compress(unread, map(not_, is_known))), list(compress(present, is_known))
        gone = known
        gone.difference_update(kept)
        added = list(_scan(layout, kind, unread, look.now))
        rows = [row for row in index.rows if row[2] not in gone]
        if look.stage:
            kept += [stamp for _, _, stamp in added]
            index.replace(look.stage, look.folder_stamp, stamps=kept, gone=gone, added=added)
    return rows + added


@contextmanager
def _fresh_look(layout: Layout, folder: str) -> Iterator[_Look]:
    with ExitStack() as resources:
        stage, now = None, 0
        with suppress(OSError):
            stage = resources.enter_context(cache_staging(layout))
            now = stamps.file_system_time(stage)
        yield _Look(stage, now, stamps.settled_stamp(os.stat(folder), now))


def _scan(layout: Layout, kind: Kind, names: list[str], now: int) -> Iterator[Row]:
    """Read files to learn what each refers to. An unreadable one might refer to anything, so it is damage."""
    assert kind.reference
    folder, raw_folder = f"{layout.normalized(kind)}{os.sep}", f"{layout.raw(kind)}{os.sep}"
    cross_check = len(names) <= CROSS_CHECKED_UP_TO
    for name in names:
        try:
            data, status = read_with_status(folder + name)
        except FileNotFoundError:
            raise damaged(folder + name, "its name leads to no file.") from None
        reference = peek_reference(kind, data)
        if reference is None:
            with blaming(folder + name):
                reference = read_facts(kind, data)[kind.reference]
        stamp = stamps.settled_stamp(status, now)
        yield _bucket(reference), name, stamp
        if cross_check and (raw := read_file(raw_folder + name)):
            raw_reference = peek_reference(kind, raw)
            if raw_reference not in (None, reference):
                yield _bucket(raw_reference), name, stamp


def _bucket(resolution_id: str) -> int:
    return crc32(resolution_id.encode())


def _is_worth_indexing(folder: str) -> bool:
    try:
        with os.scandir(folder) as entries:
            return stamps.ARE_DISTINCT and len(list(islice(entries, INDEXED_FROM))) == INDEXED_FROM
    except FileNotFoundError:
        return False


def _json_files(folder: str) -> list[str]:
    """List all that could be a record. Hidden files belong to editors and file managers."""
    try:
        return [name for name in os.listdir(folder) if name[-5:] == ".json" and name[0] != "."]
    except FileNotFoundError:
        return []


def _count(folder: str) -> int:
    return sum(map(bool, map(re.compile(r"[0-9a-f]{64}\.json").fullmatch, _json_files(folder))))
