"""A disk that remembers only what was synced, to show what a power cut can leave."""

import os
from pathlib import Path

from ros_ordo import durable


class VolatileDisk:
    def __init__(self, root, patch):
        self.root = Path(root)
        self._contents = {}
        self._listings = {}
        # Keeping every inode open stops the system from reusing its number for another file.
        self._pinned = {}
        patch.setattr(os, "fsync", lambda descriptor: self.persist(os.fstat(descriptor).st_ino))
        patch.setattr(durable, "_syncfs", lambda descriptor: self.persist())

    def close(self):
        for file in self._pinned.values():
            file.close()

    def persist(self, inode=None):
        """Put one file or folder on disk as it is now, or all of them."""
        for path in [self.root, *self.root.rglob("*")]:
            number = path.stat().st_ino
            if inode in (None, number) and path.is_dir():
                self._listings[path] = self._listing(path)
            elif inode in (None, number):
                self._contents[self._pin(path)] = path.read_bytes()

    def outcomes(self):
        """What may be found afterwards: only what was synced, that plus one folder's names, or all names."""
        folders = [self.root, *(path for path in self.root.rglob("*") if path.is_dir())]
        lucky_sets = [[], *([folder] for folder in folders), folders]
        return {frozenset(self._files(self.root, lucky)) for lucky in lucky_sets}

    def _files(self, folder, lucky):
        listing = self._listing(folder) if folder in lucky else self._listings.get(folder, {})
        for path, inode in listing.items():
            if inode is None:
                yield from self._files(path, lucky)
            elif "cache" not in path.relative_to(self.root).parts:
                yield path.relative_to(self.root).as_posix(), self._contents.get(inode, b"")

    def _listing(self, folder):
        return {path: None if path.is_dir() else self._pin(path) for path in folder.iterdir()}

    def _pin(self, path):
        inode = path.stat().st_ino
        if inode not in self._pinned:
            self._pinned[inode] = path.open("rb")
        return inode
