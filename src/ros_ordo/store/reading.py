"""Reads records from their files, and refuses to pass on damage."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from ros_ordo.durable import BINARY
from ros_ordo.errors import DamagedLedger, RosError, UnsupportedVersion
from ros_ordo.quoting import inert
from ros_ordo.records.codec import decode_stored
from ros_ordo.records.copies import Copies, Disagreement, examine
from ros_ordo.records.facts import unlisted_members
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.store.layout import Layout

# Opening a pipe that stands where a record should be must not wait for a writer.
_OPEN_TO_READ = os.O_RDONLY | BINARY | getattr(os, "O_NONBLOCK", 0)

if sys.platform == "win32":
    import time

    def _open(path: str, flags: int) -> int:
        # Windows denies access for the moment in which a writer renames the file, or a scanner holds it.
        for pause in (0.001, 0.01, 0.05, 0.2, 1):
            try:
                return os.open(path, flags)
            except PermissionError:
                time.sleep(pause)
        return os.open(path, flags)

else:
    _open = os.open


class Held(NamedTuple):
    """A sound record in the store. `given` is its raw copy parsed, or its facts if it has none."""

    facts: JsonObject
    copies: Copies
    given: JsonObject
    is_canonical: bool

    @property
    def finished(self) -> bool:
        return self.copies.normalized is not None

    def entry(self) -> JsonObject:
        """The facts, and `unlisted` for the other members."""
        unlisted = unlisted_members(self.given, self.facts)
        if self.copies.raw and not all(map(_is_exact, unlisted.values())):
            unlisted = unlisted_members(decode_stored(self.copies.raw), self.facts)
        return self.facts | {"unlisted": unlisted}


def _is_exact(value: object) -> bool:
    """Whether a value is surely no number past 64 bits, which only `decode_stored` keeps."""
    return (
        value is None or isinstance(value, str) or (isinstance(value, int | float) and 0 < abs(value) < 2**63)
    )


def read_file(path: str) -> bytes | None:
    try:
        return read_with_status(path)[0]
    except FileNotFoundError:
        return None


def listed(folder: str) -> list[str]:
    with suppress(FileNotFoundError, NotADirectoryError):
        return os.listdir(folder)
    return []


def read_with_status(path: str) -> tuple[bytes, os.stat_result]:
    descriptor = _open(path, _OPEN_TO_READ)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise damaged(path, "it is not a regular file.")
        data = os.read(descriptor, status.st_size)
        while len(data) < status.st_size and (rest := os.read(descriptor, status.st_size - len(data))):
            data += rest
        return data, status
    finally:
        os.close(descriptor)


def read_copies(layout: Layout, kind: Kind, name: str) -> Copies:
    # The reverse of the order of writing, so that a racing writer's record never seems to lack its raw copy.
    normalized = read_file(f"{layout.normalized(kind)}{os.sep}{name}")
    return Copies(read_file(f"{layout.raw(kind)}{os.sep}{name}"), normalized)


def interpret(locate: Callable[[str], str], kind: Kind, name: str, copies: Copies) -> Held | None:
    """Turn the bytes under one name into a record, or raise an error that names the file at fault."""
    facts, given, raw_fault, fault, is_canonical = examine(kind, name, copies)
    if fault or raw_fault:
        raw_path = locate(f"raw/{kind.folder}/{name}")
        if isinstance(fault, Disagreement):
            fault = Disagreement(f"{fault}\nThe raw copy is {inert(raw_path)}")
        if fault:
            raise _blame(locate(f"{kind.folder}/{name}"), fault)
        assert raw_fault
        raise _blame(raw_path, raw_fault)
    return Held(facts, copies, given or facts, is_canonical) if facts else None


@contextmanager
def blaming(path: str) -> Iterator[None]:
    try:
        yield
    except RosError as error:
        raise _blame(path, error) from None


def _blame(path: str, error: RosError) -> RosError:
    """Reword a record's fault as that of the ledger file which holds it."""
    if isinstance(error, UnsupportedVersion):
        return UnsupportedVersion(f"the ledger file {inert(path)} cannot be read: {error}")
    return damaged(path, str(error))


def damaged(path: str, reason: str) -> DamagedLedger:
    return DamagedLedger(
        f"the ledger file {inert(path)} is damaged: {reason}\n"
        "Restore it from git or a backup, or run `ros ordo verify` for the remedy.",
        path,
    )
