"""Accounts for every file in a search's scope: it was read, or it is counted as passed over."""

import os
import stat
from collections.abc import Sequence
from concurrent.futures import Executor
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


def coverage_of(tree: WorkingTree, pathspecs: Sequence[str], pool: Executor) -> Coverage:
    text_files = pool.submit(tree.text_files, pathspecs)
    others, untracked = (
        pool.submit(tree.untracked, pathspecs, with_ignored) for with_ignored in (True, False)
    )
    tracked, read = tree.tracked(pathspecs), set(text_files.result())
    fates: dict[str, list[str]] = {}
    for path, entry in tracked.items():
        is_plain = path in read and entry.tag in "HM"
        fates.setdefault(_SEARCHED if is_plain else _fate(os.path.join(tree.top, path), entry), []).append(
            path
        )
    searched, deleted, unreadable = (fates.pop(fate, []) for fate in (_SEARCHED, _DELETED, _UNREADABLE))
    # These names are in no commit, and must not get into one by way of the ledger.
    unnamed = {
        "untracked files": untracked.result(),
        "ignored files": sorted(set(others.result()).difference(untracked.result())),
    }
    return Coverage(
        searched,
        tracked.keys() - deleted,
        [f"{fate}: {len(paths)}" for fate, paths in unnamed.items() if paths]
        + [_named(fate, fates[fate]) for fate in sorted(fates)],
        [_named(_UNREADABLE, unreadable)] if unreadable else [],
        [_named(fate, paths) for fate, paths in unnamed.items() if paths],
    )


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
    except (FileNotFoundError, NotADirectoryError):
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
