"""One file for each effect, which is its lock and a second copy of what this clone saw of it.

The ledger's files come and go with branches, stashes and worktrees. The journal stays, so that none of those
makes an effect look as if it had never been tried.
"""

import hashlib
import json
import os
import sys
from contextlib import suppress
from typing import Any

from ros_ordo import durable, locks

_TO_APPEND = os.O_RDWR | os.O_CREAT | os.O_APPEND | durable.BINARY

if sys.platform == "win32":

    def _open(path: str) -> int:
        return os.open(path, _TO_APPEND, 0o666)

else:
    import fcntl

    def _open(path: str) -> int:
        # The command inherits this, and must not take it for one of the low numbers that it writes to.
        low = os.open(path, _TO_APPEND, 0o666)
        try:
            return fcntl.fcntl(low, fcntl.F_DUPFD_CLOEXEC, 100)
        finally:
            os.close(low)


class Journal:
    def __init__(self, shared: str, key: str) -> None:
        folder = os.path.join(shared, "effects")
        durable.make_folder(folder)
        self.path = os.path.join(folder, f"{hashlib.sha256(os.fsencode(key)).hexdigest()}.jsonl")
        self.descriptor = _open(self.path)
        self._is_locked = False

    def try_lock(self) -> bool:
        """Take the lock, unless another holds it. The system drops it with the last process that has it."""
        self._is_locked = locks.try_lock(self.descriptor)
        return self._is_locked

    def leave_lock_to_others(self) -> None:
        """From now on, closing leaves the lock with whatever processes inherited it."""
        self._is_locked = False

    def close(self) -> None:
        try:
            # Closing alone would leave the lock with any daemon that the command started.
            if self._is_locked:
                locks.unlock(self.descriptor)
        finally:
            os.close(self.descriptor)

    def observations(self) -> list[Any]:
        found = []
        with open(self.path, "rb") as file:
            for line in file:
                with suppress(ValueError):  # A line that a crash cut short was never relied on.
                    found.append(json.loads(line))
        return found

    def add(self, observation: dict[str, Any]) -> None:
        durable.append(self.descriptor, self.path, f"\n{json.dumps(observation)}".encode())
