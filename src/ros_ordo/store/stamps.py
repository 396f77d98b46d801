"""A stamp sums up a file's or a folder's status, so that a change shows without reading it.

Adding, removing or replacing a file changes its folder's stamp too.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from operator import attrgetter
from zlib import crc32

# Stands for a status too recent to be trusted. It equals no stamp.
RECENT = 0
# Stamps are hashes, and 32 bits would be too few to tell a large ledger's files apart.
ARE_DISTINCT = sys.hash_info.width >= 64

_WITNESSES = 16

# Unlike the modification time, the change time cannot be set back. Windows does not report one.
_CHANGE_TIME = "st_mtime_ns" if sys.platform == "win32" else "st_ctime_ns"
_fields = attrgetter("st_ino", "st_size", "st_mtime_ns", _CHANGE_TIME)
_changed_at = attrgetter(_CHANGE_TIME)


def stamp(name: str, status: os.stat_result) -> int:
    if status.st_ino:
        return hash(_fields(status))
    # With no inode numbers, only the name tells apart two files of one size and tick. Python's hash of text
    # differs between processes, and that of integers does not.
    return hash((crc32(name.encode(errors="replace")), _fields(status)))


def settled_stamp(name: str, status: os.stat_result, now: int) -> int:
    """A stamp fit to keep. Clocks tick coarsely, so what changed in this tick may change again unseen."""
    return stamp(name, status) if _changed_at(status) < now else RECENT


def of_both(normalized: int, raw: int | None) -> int:
    """One stamp for a record's two copies, of which the raw one may be absent."""
    return normalized if raw is None else RECENT if RECENT in (normalized, raw) else hash((normalized, raw))


def folder_stamp(folders: Sequence[str], settled_before: int | None = None) -> bytes:
    """Stamp folders with their first few files, since `cp -r` over one changes those but not the folder."""
    statuses = []
    for folder in folders:
        with suppress(FileNotFoundError), os.scandir(folder) as entries:
            statuses.append(os.stat(folder))
            statuses += [os.lstat(entry.path) for entry in islice(entries, _WITNESSES)]
    if settled_before is not None and max(map(_changed_at, statuses), default=0) >= settled_before:
        return b"recent"
    return b"%d" % hash(tuple(map(_fields, statuses)))


def stamp_all(folder: str, names: list[str]) -> list[int]:
    """Stamp many files. This is most of a view's time after a write, so no path is walked twice."""
    if os.stat not in os.supports_dir_fd or not os.stat(folder).st_ino:
        return [stamp(name, os.stat(f"{folder}{os.sep}{name}")) for name in names]
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        return [hash(_fields(os.stat(name, dir_fd=descriptor))) for name in names]
    finally:
        os.close(descriptor)


def file_system_time(empty_folder: str) -> int:
    """The time as the file system would stamp it, or 0 where a new file leaves its folder's time alone."""
    long_ago = 1_000_000_000
    os.utime(empty_folder, (long_ago, long_ago))
    os.close(os.open(os.path.join(empty_folder, "probe"), os.O_WRONLY | os.O_CREAT))
    status = os.stat(empty_folder)
    return 0 if status.st_mtime == long_ago else int(_changed_at(status))
