"""Accounts for every file in a search's scope: it was read, or it is counted as passed over."""

import os
import re
import stat
from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import suppress
from typing import NamedTuple

from ros_ordo.git.worktree import Tracked, WorkingTree
from ros_ordo.quoting import abridged, inert

_MOST_NAMED = 5
_SUBMODULE = "160000"
_SEARCHED, _DELETED, _UNREADABLE = "searched", "deleted", "unreadable files"


class Coverage(NamedTuple):
    searched: list[str]
    # The tracked files, but for those that were deleted.
    present: set[str]
    exclusions: list[str]
    errors: list[str]
    remarks: list[str]


def coverage_of(tree: WorkingTree, pathspecs: Sequence[str], needs_utf8: bool, pool: Executor) -> Coverage:
    in_lfs, not_utf8 = pool.submit(tree.in_lfs), pool.submit(tree.not_utf8, pathspecs) if needs_utf8 else None
    text_files = pool.submit(tree.text_files, pathspecs)
    others, untracked = (
        pool.submit(tree.untracked, pathspecs, with_ignored) for with_ignored in (True, False)
    )
    tracked, read = tree.tracked(pathspecs), set(text_files.result())
    misread = dict.fromkeys(not_utf8.result() if not_utf8 else (), "files that are not UTF-8")
    misread |= {
        path: "Git LFS pointers" for path in in_lfs.result() if path in read and _is_pointer(tree, path)
    }
    submodules, nested = _repositories_under_patterns(tree, pathspecs)
    fates: dict[str, list[str]] = {}
    for path, entry in (tracked | submodules).items():
        is_plain = path in read and entry.tag in "HM"
        fate = misread.get(path, _SEARCHED) if is_plain else _fate(os.path.join(tree.top, path), entry)
        fates.setdefault(fate, []).append(path)
    searched, deleted, unreadable = (fates.pop(fate, []) for fate in (_SEARCHED, _DELETED, _UNREADABLE))
    # These names are in no commit, and must not get into one by way of the ledger.
    unnamed = {
        "untracked files": sorted({*untracked.result(), *nested}),
        "ignored files": sorted(set(others.result()).difference(untracked.result(), nested)),
    }
    return Coverage(
        searched,
        tracked.keys() - deleted,
        [f"{fate}: {len(paths)}" for fate, paths in unnamed.items() if paths]
        + [_named(fate, fates[fate]) for fate in sorted(fates)],
        [_named(_UNREADABLE, unreadable)] if unreadable else [],
        [_named(fate, paths) for fate, paths in unnamed.items() if paths],
    )


def _repositories_under_patterns(
    tree: WorkingTree, pathspecs: Sequence[str]
) -> tuple[dict[str, Tracked], list[str]]:
    """The submodules and other repositories that `*.py` does not name, though files in them might match."""
    folders = [
        os.path.dirname(match[0]) or "."
        for path in pathspecs
        if (match := re.match(r"[^*?[]*(?=[*?[])", path))
    ]
    if not folders:
        return {}, []
    submodules = {path: entry for path, entry in tree.tracked(folders).items() if entry.mode == _SUBMODULE}
    return submodules, [path for path in tree.untracked(folders, with_ignored=True) if path.endswith("/")]


def _is_pointer(tree: WorkingTree, path: str) -> bool:
    with suppress(OSError), open(os.path.join(tree.top, path), "rb") as file:
        return bool(re.match(rb"version \S+\s+oid sha256:", file.read(200)))
    return False


def _fate(place: str, entry: Tracked) -> str:
    """Why `git grep` gave no sign of reading a tracked file from the working tree."""
    if entry.mode == _SUBMODULE:
        return "submodules"
    if entry.tag in "Ss":
        return "files outside the sparse checkout"
    if entry.tag.islower():
        return "files that git assumes unchanged"
    try:
        status = os.lstat(place)
    except FileNotFoundError, NotADirectoryError:
        return _DELETED
    except OSError:
        return _UNREADABLE
    if not stat.S_ISREG(status.st_mode) or not stat.S_ISREG(int(entry.mode, 8)):
        return "links and other special files"
    if not os.access(place, os.R_OK):
        return _UNREADABLE
    return "binary files" if status.st_size else _SEARCHED


def _named(fate: str, paths: Sequence[str]) -> str:
    return f"{fate}: {len(paths)} ({', '.join(map(inert, abridged(paths, _MOST_NAMED)))})"
