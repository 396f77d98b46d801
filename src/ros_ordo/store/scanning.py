"""Lists a kind's folder, and skims its files for what an index keeps of each."""

import os
import re
from collections.abc import Iterator
from zlib import crc32

from ros_ordo.records.copies import Copies, peek_reference, read_facts
from ros_ordo.records.identity import NAME_PATTERN
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.store import stamps
from ros_ordo.store.layout import Layout
from ros_ordo.store.reading import Held, blaming, damaged, interpret, read_file, read_with_status

# Up to this many files, a scan also reads their raw copies, to catch an edit that moves a record elsewhere.
# Past it, that would add half to the first view in a fresh clone.
CROSS_CHECKED_UP_TO = 10_000

# The bucket of the id that a file refers to, the file's name, and its stamp.
Reference = tuple[int, str, int]


def bucket_of(reference: str) -> int:
    return crc32(reference.encode())


def json_files(folder: str) -> list[str]:
    """List all that could be a record. Hidden files belong to editors and file managers."""
    try:
        return [name for name in os.listdir(folder) if name[-5:] == ".json" and name[0] != "."]
    except FileNotFoundError:
        return []


def count(folder: str) -> int:
    return sum(map(bool, map(re.compile(NAME_PATTERN).fullmatch, json_files(folder))))


def references(layout: Layout, kind: Kind, member: str, names: list[str], now: int) -> Iterator[Reference]:
    """Read files to learn what each refers to. An unreadable one might refer to anything, so it is damage."""
    folder, raw_folder = f"{layout.normalized(kind)}{os.sep}", f"{layout.raw(kind)}{os.sep}"
    cross_check = len(names) <= CROSS_CHECKED_UP_TO
    for name, data, stamp in _files(folder, names, now):
        reference = peek_reference(kind, member, data)
        if reference is None:
            with blaming(folder + name):
                reference = read_facts(kind, data)[member]
        yield bucket_of(reference), name, stamp
        if cross_check and (raw := read_file(raw_folder + name)):
            raw_reference = peek_reference(kind, member, raw)
            if raw_reference not in (None, reference):
                yield bucket_of(raw_reference), name, stamp


def held_records(layout: Layout, kind: Kind, names: list[str], now: int) -> Iterator[tuple[Held, int]]:
    """Read and check both copies of records, and yield each with its stamp."""
    raw_folder = f"{layout.raw(kind)}{os.sep}"
    for name, data, stamp in _files(f"{layout.normalized(kind)}{os.sep}", names, now):
        raw = raw_stamp = None
        try:
            raw, status = read_with_status(raw_folder + name)
            raw_stamp = stamps.settled_stamp(name, status, now)
        except FileNotFoundError:
            pass  # The original keeps raw copies only of resolutions.
        if held := interpret(layout.path, kind, name, Copies(raw, data)):
            yield held, stamps.of_both(stamp, raw_stamp)


def documents(
    layout: Layout, kind: Kind, names: list[str], now: int
) -> Iterator[tuple[str, JsonObject, int]]:
    """Read and check files that are named by their digest, and yield each between its digest and stamp."""
    folder = f"{layout.normalized(kind)}{os.sep}"
    for name, data, stamp in _files(folder, names, now):
        from ros_ordo.digests import digest_named
        from ros_ordo.store.documents import parse

        with blaming(folder + name):
            document = parse(kind, name, data)
        yield digest_named(name), document, stamp


def _files(folder: str, names: list[str], now: int) -> Iterator[tuple[str, bytes, int]]:
    for name in names:
        try:
            data, status = read_with_status(folder + name)
        except FileNotFoundError:
            if os.path.islink(folder + name):
                raise damaged(folder + name, "its name leads to no file.") from None
            continue  # A checkout has removed it since the listing.
        yield name, data, stamps.settled_stamp(name, status, now)
