"""Locks on files. The system drops one with the last process that has it open, so none goes stale."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

if sys.platform == "win32":
    import msvcrt

    def _set(descriptor: int, held: bool) -> None:
        # A locked byte cannot be read, so lock one that is far past the end.
        os.lseek(descriptor, 2**30, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK if held else msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _set(descriptor: int, held: bool) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if held else fcntl.LOCK_UN)


def try_lock(descriptor: int) -> bool:
    try:
        _set(descriptor, held=True)
    except BlockingIOError, PermissionError:
        return False
    return True


def unlock(descriptor: int) -> None:
    _set(descriptor, held=False)


@contextmanager
def holding(path: str, while_waiting: Callable[[float], object] | None = None) -> Iterator[int]:
    """Yield the locked descriptor. `while_waiting` hears the seconds so far, and raises to give up."""
    descriptor, started, pause = _open(path), time.monotonic(), 0.001
    try:
        while not try_lock(descriptor):
            if while_waiting:
                while_waiting(time.monotonic() - started)
            time.sleep(pause)
            pause = min(2 * pause, 0.02)
        try:
            yield descriptor
        finally:
            unlock(descriptor)
    finally:
        os.close(descriptor)


def _open(path: str) -> int:
    """Another user's file in /tmp can be locked, but not opened with O_CREAT."""
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666)
    except FileExistsError:
        # NFS locks only a file that is open for writing.
        return os.open(path, os.O_RDWR if os.access(path, os.W_OK) else os.O_RDONLY)
    if sys.platform != "win32":
        os.fchmod(descriptor, 0o644)
    return descriptor
