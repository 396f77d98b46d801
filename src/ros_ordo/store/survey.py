"""Counts a kind's records and finds those that refer to a resolution, reading as few files as is safe.

A *stamp* sums up a file's or folder's status. Adding, removing or replacing a file changes its folder's
stamp, so an unchanged folder needs no listing; in a changed one, only files with new stamps are read.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

from ros_ordo.records.copies import peek_reference, read_facts
from ros_ordo.records.kinds import Kind
from ros_ordo.store.layout import Layout
from ros_ordo.store.reading import blaming, damaged, read_file, read_with_status
from ros_ordo.store.scratch import cache_staging

# Below this, reading every file is as quick as opening an index.
INDEXED_FROM = 200
# Up to this many files, a scan also reads their raw copies, to catch an edit that moves a record elsewhere.
CROSS_CHECKED_UP_TO = 10_000

# Stands for a stamp that is too recent to be trusted. It matches nothing.
_RECENT = 0
_status_fields = attrgetter("st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")
_changed_at = attrgetter("st_mtime_ns" if sys.platform == "win32" else "st_ctime_ns")


class Survey(NamedTuple):
    record_count: int
    # Every file that refers to the resolution, and now and then one that does not.
    candidates: list[str]


def survey(layout: Layout, kind: Kind, resolution_id: str = "") -> Survey:
    folder, bucket = layout.normalized(kind), _bucket(resolution_id)
    # Stamps are hashes, and 32 bits would be too few to tell a large ledger's files apart.
    if _is_large(folder) and sys.hash_info.width >= 64:
        return _survey_with_index(layout, kind, bucket)
    names = _json_files(folder)
    rows = _scan(layout, kind, names, now=0) if kind.reference else ()
    return Survey(_count_records(names), [name for found, name, _ in rows if found == bucket])


def _survey_with_index(layout: Layout, kind: Kind, bucket: int) -> Survey:
    from ros_ordo.store.index import Index, Summary

    folder = layout.normalized(kind)
    with ExitStack() as resources:
        index = resources.enter_context(closing(Index(layout.index(kind), bucket)))
        if index.summary and index.summary.folder_stamp == _stamp(kind.folder, os.stat(folder)):
            return Survey(index.summary.record_count, [name for _, name, _ in index.rows])

        stage, now = None, 0
        with suppress(OSError):
            stage = resources.enter_context(cache_staging(layout))
            now = _file_system_time(stage)
        folder_stamp = _settled_stamp(kind.folder, os.stat(folder), now)
        names = _json_files(folder)
        summary = Summary(folder_stamp, _count_records(names))
        known = index.stamps()
        kept: set[int] = set()
        if known:
            stamps = _stamps(folder, names)
            kept = known.intersection(stamps)
            names = [name for name, stamp in zip(names, stamps, strict=True) if stamp not in kept]
        added = list(_scan(layout, kind, names, now)) if kind.reference else []
        rows = [*(row for row in index.rows if row[2] in kept), *(row for row in added if row[0] == bucket)]
        if stage:
            index.replace(stage, summary, [*kept, *(row[2] for row in added)], known - kept, added)
        return Survey(summary.record_count, [name for _, name, _ in rows])


def _scan(layout: Layout, kind: Kind, names: list[str], now: int) -> Iterator[tuple[int, str, int]]:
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
        stamp = _settled_stamp(name, status, now)
        yield _bucket(reference), name, stamp
        if cross_check and (raw := read_file(raw_folder + name)):
            raw_reference = peek_reference(kind, raw)
            if raw_reference not in (None, reference):
                yield _bucket(raw_reference), name, stamp


def _bucket(resolution_id: str) -> int:
    return crc32(resolution_id.encode())


def _stamp(name: str, status: os.stat_result) -> int:
    # Python's hash of text differs between processes; that of integers does not.
    return hash((crc32(name.encode(errors="replace")), _status_fields(status)))


def _settled_stamp(name: str, status: os.stat_result, now: int) -> int:
    # Clocks tick coarsely, so what changed in the tick in which we looked may change again unseen.
    return _stamp(name, status) if _changed_at(status) < now else _RECENT


def _stamps(folder: str, names: list[str]) -> list[int]:
    """Stamp every file. This is most of the time that a view takes after a write."""
    with ExitStack() as resources:
        statuses: Iterable[os.stat_result]
        if os.stat in os.supports_dir_fd:
            descriptor = os.open(folder, os.O_RDONLY)
            resources.callback(os.close, descriptor)
            statuses = map(partial(os.stat, dir_fd=descriptor), names)
        else:
            statuses = (os.stat(f"{folder}{os.sep}{name}") for name in names)
        return list(map(_stamp, names, statuses))


def _file_system_time(stage: str) -> int:
    """The time as the file system would stamp it, or 0 where a new file leaves its folder's time alone."""
    long_ago = 1_000_000_000
    os.utime(stage, (long_ago, long_ago))
    os.close(os.open(os.path.join(stage, "probe"), os.O_WRONLY | os.O_CREAT))
    status = os.stat(stage)
    return 0 if status.st_mtime == long_ago else int(_changed_at(status))


def _is_large(folder: str) -> bool:
    try:
        with os.scandir(folder) as entries:
            return sum(1 for _ in islice(entries, INDEXED_FROM)) == INDEXED_FROM
    except FileNotFoundError:
        return False


def _json_files(folder: str) -> list[str]:
    """List all that could be a record. Hidden files belong to editors and file managers."""
    try:
        return [name for name in os.listdir(folder) if name.endswith(".json") and name[0] != "."]
    except FileNotFoundError:
        return []


def _count_records(names: list[str]) -> int:
    return sum(map(bool, map(re.compile(r"[0-9a-f]{64}\.json").fullmatch, names)))
