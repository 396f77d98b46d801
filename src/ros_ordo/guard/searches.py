"""Whether a search of a folder would print a secret from a file that it does not name."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from glob import iglob
from itertools import islice
from typing import NamedTuple

from ros_ordo.git.probing import matches_in, untracked
from ros_ordo.guard.credentials import Credentials, is_secret_name
from ros_ordo.guard.paths import matches
from ros_ordo.guard.shell.marks import is_known
from ros_ordo.quoting import quoted
from ros_ordo.roots import repository_of

# A hook has no time for a whole tree, and credentials lie near its top.
_MOST_ENTRIES = 1000
_PASSED_OVER = (".git", ".ros", "node_modules", ".venv", "venv", "__pycache__")
_MOST_BYTES = 256 * 1024
# A comment without a setting, the frame of a key, a name alone, and a setting with a plain word or address.
_HARMLESS = r"""(?x) \#[^=:]* | -----[A-Z ]+----- | [A-Z_]*=?
  | (export\ )? (?P<name>[A-Z][A-Z_\d]*) = ["']? ([a-z]{0,12} | [\d.]{1,15} | https?://[\w.:-]+/?) ["']?"""


class Search(NamedTuple):
    places: Sequence[str]
    patterns: Sequence[str]
    # How to read the patterns, as options of `git grep`.
    flags: Sequence[str]
    # As in `.gitignore`. One that starts with `!` leaves files out.
    globs: Sequence[str]
    # How the program is told to leave a file out.
    excluding: str
    takes_hidden: bool = True
    takes_ignored: bool = True
    shows_context: bool = False

    def harm(self, path: str) -> str:
        option = quoted(self.excluding + os.path.basename(path))
        return f"the search would print from it. Leave it out, with {option}"

    def reached(self, credentials: Credentials) -> str | None:
        """What git tracks is left out: the repository shows it already, and most of it is for tests."""
        found = {
            os.path.realpath(path): (folder, path)
            for folder, path in islice(_entries_under(self.places), _MOST_ENTRIES)
            if credentials.is_credential(path) and self._takes(os.path.relpath(path, folder), path)
        }
        if not found:
            return None
        given = [word for pattern in self.patterns for word in ("-e", pattern)]
        printed = matches_in(list(found), [*self.flags, *given])
        by_repository: dict[str | None, list[str]] = {}
        for target, (folder, path) in found.items():
            if printed is None or any(map(self._gives_away, printed.get(target, ()))):
                # Only the outer repository knows whether it ignores an inner one.
                outer = None if self.takes_ignored else repository_of(folder)
                by_repository.setdefault(outer or repository_of(os.path.dirname(path)), []).append(path)
        for top, paths in by_repository.items():
            left = untracked(top, paths, self.takes_ignored) if top else None
            if left != []:
                return (left or paths)[0]
        return None

    def _takes(self, inside: str, path: str) -> bool:
        inside = inside.replace(os.sep, "/")
        only = _unbraced([each for each in self.globs if each[:1] != "!"])
        but = _unbraced([each[1:] for each in self.globs if each[:1] == "!"])
        is_wanted = (not only or matches(inside, only)) and not matches(inside, but)
        if is_wanted and (self.takes_hidden or "/." not in f"/{inside}"):
            with suppress(OSError):
                return os.path.isfile(path) and os.path.getsize(path) <= _MOST_BYTES
        return False

    def _gives_away(self, line: str) -> bool:
        harmless = re.fullmatch(_HARMLESS, line.strip().removeprefix("\ufeff"))
        return self.shows_context or not harmless or is_secret_name(harmless["name"] or "")


def _entries_under(places: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The nearest first, each with the folder that led to it."""
    waiting: deque[tuple[str, str]] = deque()
    for place in filter(is_known, places):
        for each in [place] if os.path.exists(place) else islice(iglob(place), _MOST_ENTRIES):
            if os.path.isdir(each) and (each == place or os.path.basename(each) not in _PASSED_OVER):
                waiting.append((os.path.realpath(each),) * 2)
    while waiting:
        start, folder = waiting.popleft()
        # The search could not read it either. A watcher may remove a folder at any time.
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False) and entry.name not in _PASSED_OVER:
                    waiting.append((start, entry.path))
                yield start, entry.path


def _unbraced(globs: Sequence[str]) -> list[str]:
    return [
        f"{parts[0]}{choice}{parts[2]}"
        for glob in globs
        for parts in [(*re.split(r"\{([^{}]*)\}", glob, maxsplit=1), "", "")]
        for choice in parts[1].split(",")
    ]
