"""What has changed in a folder since an index last saw it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import compress, islice
from operator import not_
from typing import NamedTuple

from ros_ordo.store import scanning, stamps
from ros_ordo.store.layout import Layout
from ros_ordo.store.scratch import cache_staging

# Below this, reading every file is as quick as opening an index.
INDEXED_FROM = 200


class Look(NamedTuple):
    """The start of a fresh look at a folder. Without a `stage`, what it finds cannot be kept."""

    stage: str | None
    now: int
    folder_stamp: bytes


def is_worth_indexing(folder: str) -> bool:
    try:
        with os.scandir(folder) as entries:
            return stamps.ARE_DISTINCT and len(list(islice(entries, INDEXED_FROM))) == INDEXED_FROM
    except FileNotFoundError:
        return False


@contextmanager
def fresh_look(layout: Layout, folders: Sequence[str]) -> Iterator[Look]:
    with ExitStack() as resources:
        stage, now = None, 0
        with suppress(OSError):
            stage = resources.enter_context(cache_staging(layout))
            now = stamps.file_system_time(stage)
        yield Look(stage, now, stamps.folder_stamp(folders, settled_before=now))


def since(
    folder: str, known: Sequence[int], raw_folder: str | None = None
) -> tuple[list[str], list[int], set[int]]:
    """The names that must be read, the known stamps that still stand, and those that are gone."""
    unread, kept = scanning.json_files(folder), []
    if known:
        with suppress(FileNotFoundError):  # The scan that follows sorts that out.
            present = stamps.stamp_all(folder, unread)
            if raw_folder and (raw_names := scanning.json_files(raw_folder)):
                raw = dict(zip(raw_names, stamps.stamp_all(raw_folder, raw_names), strict=True))
                present = list(map(stamps.of_both, present, map(raw.get, unread), strict=True))
            is_known = list(map(set(known).__contains__, present))
            unread, kept = list(compress(unread, map(not_, is_known))), list(compress(present, is_known))
    return unread, kept, set() if len(kept) == len(known) else set(known).difference(kept)
