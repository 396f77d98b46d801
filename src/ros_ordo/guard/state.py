"""What the guard remembers. All worktrees of a clone share it, and git never sees it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ros_ordo import durable, locks
from ros_ordo.digests import PREFIX, digest
from ros_ordo.errors import StorageError
from ros_ordo.git.folders import common_folder
from ros_ordo.local import hide_from_git, local_path
from ros_ordo.quoting import inert

# Well within the hook's time limit, past which the agent would let the call through.
_SECONDS_TO_WAIT = 15


class State:
    def __init__(self, root: str) -> None:
        self._root, common = root, common_folder(root)
        self._is_in_git = bool(common and os.path.isdir(common))
        self.folder = (
            os.path.join(common, "ros", "guard") if common and self._is_in_git else local_path(root, "guard")
        )

    def path(self, name: str) -> str:
        return os.path.join(self.folder, *name.split("/"))

    def read(self, name: str) -> Any:
        try:
            with open(self.path(name), "rb") as file:
                # A power cut can leave a file empty that was not synced.
                return json.loads(file.read() or b"null")
        except FileNotFoundError:
            return None
        except ValueError:
            raise StorageError(f"{inert(self.path(name))} is damaged. Delete it.") from None

    def write(self, name: str, value: object, lasting: bool = False) -> None:
        """Only what a person ordered is `lasting`, and worth the wait for the disk."""
        path, data = self.path(name), json.dumps(value).encode()
        self._make(os.path.dirname(path))
        if lasting:
            durable.replace_whole(path, [data])
        else:
            staged = f"{path}.{os.urandom(4).hex()}"
            durable.write_new(staged, [data], flush=None)
            os.replace(staged, path)

    def forget(self, name: str) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self.path(name))

    @contextmanager
    def locked(self) -> Iterator[None]:
        def give_up(seconds: float) -> None:
            if seconds > _SECONDS_TO_WAIT:
                raise StorageError(f"another process keeps {inert(self.path('lock'))} locked. End it.")

        self._make(self.folder)
        with locks.holding(self.path("lock"), give_up):
            yield

    def _make(self, folder: str) -> None:
        os.makedirs(folder, exist_ok=True)
        if not self._is_in_git:
            hide_from_git(local_path(self._root))


def key_of(*parts: object) -> str:
    """A file's name for some values."""
    return digest(json.dumps(parts, sort_keys=True).encode()).removeprefix(PREFIX)[:32]
