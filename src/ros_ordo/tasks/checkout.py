"""The files around a task, as they are at one moment."""

import os
from functools import cached_property

from ros_ordo.digests import digest, digest_of_file
from ros_ordo.roots import repository_of
from ros_ordo.tasks.chain import Chain, Event


class Checkout:
    def __init__(self, chain: Chain) -> None:
        self._chain = chain

    @cached_property
    def files(self) -> dict[str, str]:
        """The code: the whole repository, or without one the root, but nothing in a `.ros` folder."""
        root = self._chain.root
        if top := repository_of(root):
            from ros_ordo.git.snapshot import is_ignored, snapshot

            # A home folder may be a repository that ignores all but a few files.
            if top == root or not is_ignored(top, root):
                return snapshot(top)
        return _walk(root)

    @cached_property
    def _code(self) -> str:
        return digest(os.fsencode("".join(f"\0{path}\0{self.files[path]}" for path in sorted(self.files))))

    def code(self) -> str:
        return self._code

    def is_intact(self, submission: Event) -> bool:
        return self._chain.artifact(submission) is not None

    def exists(self, path: str) -> bool:
        return os.path.exists(self._chain.place(path))


def _walk(folder: str, prefix: str = "") -> dict[str, str]:
    files = {}
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_symlink():
                files[prefix + entry.name] = f"link {os.readlink(entry)}"
            elif entry.is_file():
                files[prefix + entry.name] = digest_of_file(entry.path)
            elif entry.is_dir() and entry.name not in (".ros", ".git"):
                files |= _walk(entry.path, f"{prefix}{entry.name}/")
    return files
