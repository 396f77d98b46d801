"""Whether `git add` would take a file of credentials that it does not name."""

import os
from collections.abc import Sequence
from glob import glob
from typing import NamedTuple

from ros_ordo.git.probing import to_be_added
from ros_ordo.guard.credentials import Credentials
from ros_ordo.guard.paths import matches
from ros_ordo.guard.shell.marks import is_known
from ros_ordo.roots import repository_of


class Staging(NamedTuple):
    folder: str
    pathspecs: Sequence[str]
    takes_ignored: bool
    # What the line may have ignored by the time that it adds.
    but: Sequence[str]

    def harm(self, path: str) -> str:
        way = "Leave out --force" if self.takes_ignored else "Put it in .gitignore"
        return f"git would add it. {way}, or, if it holds none, ask the person to list it in `notCredentials`"

    def reached(self, credentials: Credentials) -> str | None:
        if not os.path.isdir(self.folder):
            return None
        folder = os.path.realpath(self.folder)
        # A file that is named has been judged by its name.
        if all(os.path.isfile(os.path.join(folder, each)) for each in self.pathspecs):
            return None
        # The shell expands a pattern that has matches, and leaves any other to git.
        pathspecs = [
            each
            for given in filter(is_known, self.pathspecs)
            for each in glob(given, root_dir=folder) or [given]
        ]
        top = repository_of(folder)
        for path in (pathspecs and to_be_added(folder, pathspecs, self.takes_ignored, top is None)) or ():
            is_new_secret = (
                credentials.is_credential(path) and os.path.isfile(path) and not os.path.islink(path)
            )
            if is_new_secret and not matches(os.path.relpath(path, top or folder), self.but):
                return path
        return None
