"""The files that a handoff names. Nothing outside the repository is read."""

import os

from ros_ordo.digests import digest_of_file
from ros_ordo.roots import repository_of


class Artifacts:
    def __init__(self, root: str) -> None:
        self._root, self._top = root, repository_of(root) or root

    def portable(self, path: str) -> str | None:
        """Spell a path relative to the root, as every clone can. None if it leads out of the repository."""
        if "\0" in path or not self._holds(os.path.realpath(os.path.join(self._root, path))):
            return None
        place = os.path.abspath(os.path.join(self._root, path))
        if ".." in path or not self._holds(place):
            # Only the system knows where `..` leads after a link, or how an outside name gets in.
            folder, name = os.path.split(os.path.join(self._root, path))
            place = os.path.normpath(os.path.join(os.path.realpath(folder), name))
        return os.path.relpath(place, self._root).replace(os.sep, "/") if self._holds(place) else None

    def digest(self, path: str) -> str | None:
        """The digest of a file in the repository, or None if there is none by that name."""
        place = os.path.join(self._root, path)
        if self.portable(path) is None or not os.path.isfile(place):
            return None
        return digest_of_file(place)

    def _holds(self, place: str) -> bool:
        return os.path.normcase(os.path.join(place, "")).startswith(
            os.path.normcase(os.path.join(self._top, ""))
        )
