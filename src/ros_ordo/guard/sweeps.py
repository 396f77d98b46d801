"""Commands that reach a file of credentials through its folder, without naming it.

A file that git tracks is left out: the repository shows it already, and most such files are for tests.
"""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice
from typing import NamedTuple

from ros_ordo.git.running import ask
from ros_ordo.guard.shell.marks import is_known
from ros_ordo.roots import repository_of

# A hook has no time for a whole tree, and credentials lie near its top.
_MOST_ENTRIES = 1000
_PASSED_OVER = (".git", ".ros", "node_modules", ".venv", "venv", "__pycache__")
_MOST_BYTES = 256 * 1024


class Search(NamedTuple):
    """Prints the lines that match. With no pattern, it may print any."""

    places: Sequence[str]
    patterns: Sequence[str]
    ignores_case: bool = False
    only: Sequence[str] = ()
    but: Sequence[str] = ()
    takes_hidden: bool = True
    takes_ignored: bool = True

    def harm(self) -> str:
        return "the search would print from it. Exclude that file, or list only the files that match"

    def takes(self, folder: str, path: str) -> bool:
        inside = os.path.relpath(path, folder).split(os.sep)
        if _is_named(inside, self.but) or (self.only and not _is_named(inside, self.only)):
            return False
        if not (self.takes_hidden or all(name[0] != "." for name in inside)) or not os.access(path, os.R_OK):
            return False
        with open(path, "rb") as file:
            text = file.read(_MOST_BYTES).decode(errors="replace")
        fold = str.lower if self.ignores_case else str
        wanted = [words for pattern in self.patterns or [""] for words in _alternatives(fold(pattern))]
        return any(
            all(word in line for word in words) for line in fold(text).splitlines() for words in wanted
        )


class Staging(NamedTuple):
    places: Sequence[str]
    but: Sequence[str]
    takes_ignored: bool

    def harm(self) -> str:
        return "git would add it. Put it in .gitignore, or name the files to add"

    def takes(self, folder: str, path: str) -> bool:
        is_same_repository = repository_of(os.path.dirname(path)) == repository_of(folder) is not None
        return is_same_repository and not _is_named(os.path.relpath(path, folder).split(os.sep), self.but)


Sweep = Search | Staging


def first_reached(sweep: Sweep, holds_credentials: Callable[[str], bool]) -> str | None:
    by_repository: dict[str | None, list[str]] = {}
    for folder, path in islice(_files_under(sweep.places), _MOST_ENTRIES):
        if path and holds_credentials(path) and sweep.takes(folder, path):
            by_repository.setdefault(repository_of(os.path.dirname(path)), []).append(path)
    for top, paths in by_repository.items():
        if found := untracked(top, paths, sweep.takes_ignored) if top else paths:
            return found[0]
    return None


def untracked(top: str, paths: Sequence[str], with_ignored: bool) -> list[str]:
    # A monitor is a program that the repository names, and judging a command runs none.
    listing = ["-c", "core.fsmonitor=", "ls-files", "-z", "--others"]
    answer = ask(top, [*listing, *["--exclude-standard"] * (not with_ignored), "--", *paths])
    if answer.code:
        return list(paths)
    return [os.path.join(top, path) for path in os.fsdecode(answer.output).split("\0")[:-1]]


def _files_under(places: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    """The nearest first, each with the folder that led to it. What is no file counts too, as None."""
    folders = {
        os.path.realpath(each.removesuffix("*")): each.endswith("*") for each in places if is_known(each)
    }
    waiting = deque((folder, folder) for folder in filter(os.path.isdir, folders))
    while waiting:
        start, folder = waiting.popleft()
        if os.access(folder, os.R_OK | os.X_OK):
            with os.scandir(folder) as entries:
                # A shell's `*` stands for no hidden file.
                for entry in (each for each in entries if not (folders.get(folder) and each.name[0] == ".")):
                    if entry.is_dir(follow_symlinks=False) and entry.name not in _PASSED_OVER:
                        waiting.append((start, entry.path))
                    yield start, entry.path if entry.is_file(follow_symlinks=False) else None


def _is_named(inside: list[str], globs: Sequence[str]) -> bool:
    return any(
        fnmatchcase(name, glob.removeprefix("./").removeprefix("**/").rstrip("/"))
        for glob in globs
        for name in (*inside, "/".join(inside))
    )


def _alternatives(pattern: str) -> Iterator[list[str]]:
    """The words that a matching line must have. Every dialect agrees on those, and none can backtrack."""
    literal = re.sub(
        r"\\[A-Za-z]|\[(\[:\w+:\]|[^]])*\]|\{[\d,\\]*\}|\w(?=\\?[?*])|\(\?[\w<=!:]", " ", pattern
    )
    for alternative in re.split(r"[|\n]", literal):
        is_plain = alternative in pattern and not re.search(r"[.^$\\]", alternative)
        yield re.findall(r"\w+", alternative) or [alternative.strip()] * is_plain
