"""The log: a line for each verdict, with the digest of the line before. An append reads only its end.

The count and the last digest are also kept apart, so that a log which was cut short does not pass for whole.
"""

import json
import os
import time
from collections import deque
from typing import Any, NamedTuple

from ros_ordo import durable
from ros_ordo.digests import digest
from ros_ordo.guard.state import State, key_of

_LONGEST_LINE = 4096
_LONGEST_NAME = 100


class Reading(NamedTuple):
    total: int
    # The latest ones.
    entries: list[dict[str, Any]]
    faults: list[str]


class AuditLog:
    def __init__(self, state: State, path: str) -> None:
        self._state, self.path, self._head = (
            state,
            path,
            f"head-{key_of(os.path.relpath(path, state.folder))}",
        )

    def append(self, event: str, given: object, **members: str | None) -> None:
        """Call it under the state's lock. Of `given`, only the digest is kept."""
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        descriptor = os.open(self.path, os.O_RDWR | os.O_CREAT | os.O_APPEND | durable.BINARY, 0o600)
        try:
            size = os.fstat(descriptor).st_size
            os.lseek(descriptor, max(0, size - _LONGEST_LINE), os.SEEK_SET)
            tail = os.read(descriptor, _LONGEST_LINE)
            last = tail.rstrip(b"\r\n").rpartition(b"\n")[2]
            number, previous = self._state.read(self._head) or (0, None)
            # A kill between the two writes leaves the log ahead.
            if (entry := _entry(last)) and entry["number"] > number:
                number, previous = entry["number"], digest(last)
            entry = {"number": number + 1, "at": utc(time.time()), "event": event}
            entry |= {name: value[:_LONGEST_NAME] for name, value in members.items() if value}
            entry |= {"input": digest_of(given), "previous": previous}
            line = json.dumps(entry, separators=(",", ":")).encode()
            data = b"\n" * (tail[-1:] not in b"\n") + line + b"\n"
            if os.write(descriptor, data) < len(data):
                os.ftruncate(descriptor, size)
                raise OSError(0, "the disk is full", self.path)
        finally:
            os.close(descriptor)
        self._state.write(self._head, (number + 1, digest(line)))

    def read(self, latest: int) -> Reading:
        head = self._state.read(self._head) or (0, None)
        entries: deque[dict[str, Any]] = deque(maxlen=latest or None)
        faults, total, previous, has_head = [], 0, None, not head[0]
        with open(self.path if os.path.exists(self.path) else os.devnull, "rb") as file:
            for total, line in enumerate((each.rstrip(b"\r\n") for each in file), 1):
                if (entry := _entry(line)) is None:
                    faults.append(f"line {total} is no entry")
                else:
                    entries.append(entry)
                    if entry.get("previous") != previous:
                        faults.append(f"before line {total}, an entry was changed or removed")
                previous = digest(line)
                has_head = has_head or previous == head[1]
        if not has_head:
            faults.append(f"entry {head[0]}, the last that was written, was changed or removed")
        return Reading(total, list(entries), faults)


def digest_of(given: object) -> str:
    return digest(json.dumps(given, sort_keys=True, separators=(",", ":")).encode())


def utc(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{int(seconds % 1 * 1e6):06}Z"


def _entry(line: bytes) -> dict[str, Any] | None:
    try:
        entry = json.loads(line)
    except ValueError:
        return None
    return entry if isinstance(entry, dict) and type(entry.get("number")) is int else None
