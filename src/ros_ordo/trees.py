"""Ends a command with its descendants, whichever process groups they are in."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import psutil

# The time that processes have to clean up.
_GRACE_SECONDS = 5


def tree_of(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return _with_descendants([psutil.Process(pid)])
    return []


def end(processes: Sequence[psutil.Process]) -> None:
    tree, deadline = _with_descendants(processes), time.monotonic() + _GRACE_SECONDS
    _send(psutil.Process.terminate, tree)
    while (tree := _with_descendants(tree)) and time.monotonic() < deadline:
        time.sleep(0.02)
    _send(psutil.Process.kill, tree)


def _with_descendants(processes: Sequence[psutil.Process]) -> list[psutil.Process]:
    living = []
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living += [process, *process.children(recursive=True)]
    return list(dict.fromkeys(living))


def _send(signal: Callable[[psutil.Process], None], processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            signal(process)
