"""Publishes records. The order of the steps is what gives the guarantees.

1. Both copies are staged and synced, so no name ever leads to half a file.
2. The raw name is claimed. That step alone decides a race, and its bytes decide the facts.
3. The raw name is synced, so a normalized copy never outlives its raw one in a power cut.
4. The normalized name is claimed and synced. Only now do readers see the record.
"""

import os
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from ros_ordo import durable
from ros_ordo.records.kinds import Kind
from ros_ordo.store.layout import Layout
from ros_ordo.store.scratch import staging

# Two branches may each add this file, and git merges them only while they are equal. Never change it.
GITATTRIBUTES = b"* text eol=lf\nraw/** -text\n"


class Draft(NamedTuple):
    """A record to publish. Without `raw`, that copy is in place already, or the original kept none."""

    name: str
    raw: bytes | None
    normalized: bytes
    # From the store's `summarize`. Files need none.
    summary: bytes = b""


class Published(NamedTuple):
    # Names whose raw copy another writer claimed first. Nothing of ours is there.
    lost: set[str]
    # Names whose normalized copy somebody else supplied.
    overtaken: set[str]


def publish(layout: Layout, kind: Kind, drafts: Sequence[Draft]) -> Published:
    raw_folder, normalized_folder = layout.raw(kind), layout.normalized(kind)
    durable.make_folder(raw_folder)
    durable.make_folder(normalized_folder)
    with staging(layout) as stage, closing(durable.SharedSyncs(stage, len(drafts))) as syncs:
        _add_gitattributes(layout, stage)
        staged = [(draft, f"{stage}{os.sep}{number}") for number, draft in enumerate(drafts)]
        for draft, path in staged:
            if draft.raw is not None:
                syncs.write_new(f"{path}.raw", draft.raw)
            syncs.write_new(path, draft.normalized)
        syncs.sync()
        lost = {
            draft.name
            for draft, path in staged
            if draft.raw is not None and not durable.claim(f"{path}.raw", f"{raw_folder}{os.sep}{draft.name}")
        }
        others_raw = [f"{raw_folder}{os.sep}{draft.name}" for draft in drafts if draft.raw is None]
        syncs.sync(others_raw, [*layout.shared_folders(), raw_folder])
        overtaken = {
            draft.name
            for draft, path in staged
            if draft.name not in lost and not durable.claim(path, f"{normalized_folder}{os.sep}{draft.name}")
        }
        syncs.sync(folders=[normalized_folder])
    return Published(lost, overtaken)


def sync_paths(layout: Layout, paths: Sequence[str]) -> None:
    """Sync files, named relative to the ledger's folder, and the folders above them."""
    if paths:
        folders = [
            os.path.join(layout.ledger, folder)
            for folder in dict.fromkeys(p.rpartition("/")[0] for p in paths)
        ]
        with closing(durable.SharedSyncs(layout.ledger, len(paths) // 2)) as syncs:
            syncs.sync(
                (f"{layout.ledger}{os.sep}{path}" for path in paths), [*layout.shared_folders(), *folders]
            )


def publish_file(layout: Layout, folder: str, name: str, data: bytes) -> bool:
    """Store one file durably, unless its name is taken. Then that file is made durable instead."""
    durable.make_folder(folder)
    target = os.path.join(folder, name)
    with staging(layout) as stage:
        _add_gitattributes(layout, stage)
        durable.write_new(os.path.join(stage, "file"), [data])
        is_ours = durable.claim(os.path.join(stage, "file"), target)
    durable.sync([target, *layout.shared_folders(), folder])
    return is_ours


def _add_gitattributes(layout: Layout, stage: str) -> None:
    target = os.path.join(layout.ledger, ".gitattributes")
    if not os.path.lexists(target):
        staged = os.path.join(stage, "gitattributes")
        durable.write_new(staged, [GITATTRIBUTES])
        durable.claim(staged, target)
