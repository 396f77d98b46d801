"""Reads records from their files, and refuses to pass on damage."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ros_ordo.durable import BINARY
from ros_ordo.errors import DamagedLedger, RosError, UnsupportedVersion
from ros_ordo.quoting import inert
from ros_ordo.records.copies import (
    Copies,
    check_agreement,
    check_name,
    read_facts,
    read_intact,
    read_raw_facts,
)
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
    """A sound record in the store."""

    facts: JsonObject
    copies: Copies

    @property
    def finished(self) -> bool:
        return self.copies.normalized is not None


def read_file(path: str) -> bytes | None:
    try:
        return read_with_status(path)[0]
    except FileNotFoundError:
        return None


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


def interpret(layout: Layout, kind: Kind, name: str, copies: Copies) -> Held | None:
    """Turn the bytes under one name into a record, or raise an error that names the file at fault."""
    if facts := read_intact(kind, name, copies):
        return Held(facts, copies)
    raw_path = f"{layout.raw(kind)}{os.sep}{name}"
    path, leading = f"{layout.normalized(kind)}{os.sep}{name}", copies.normalized
    if leading is None:
        path, leading = raw_path, copies.raw
    if leading is None:
        return None
    with blaming(path):
        facts = read_facts(kind, leading)
        check_name(kind, name, facts)
    if copies.raw is not None and copies.normalized is not None:
        with blaming(raw_path):
            raw_facts = read_raw_facts(kind, copies.raw, facts)
        with blaming(path, partner=raw_path):
            check_agreement(kind, facts, raw_facts)
    return Held(facts, copies)


@contextmanager
def blaming(path: str, partner: str | None = None) -> Iterator[None]:
    try:
        yield
    except RosError as error:
        raise blame(path, error, partner) from None


def blame(path: str, error: RosError, partner: str | None = None) -> RosError:
    """Reword a record's fault as that of the ledger file which holds it."""
    if isinstance(error, UnsupportedVersion):
        return UnsupportedVersion(f"the ledger file {inert(path)} cannot be read: {error}")
    return damaged(path, f"{error}\nThe raw copy is {inert(partner)}" if partner else str(error))


def damaged(path: str, reason: str) -> DamagedLedger:
    return DamagedLedger(
        f"the ledger file {inert(path)} is damaged: {reason}\n"
        "Restore it from git or a backup. If it is no record, move it out of the ledger.",
        path,
    )
