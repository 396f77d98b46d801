"""The only code that changes or removes a stored file. Each use follows an amendment, or a git conflict."""

import os
import shutil
from contextlib import suppress

from ros_ordo import durable
from ros_ordo.records.codec import encode
from ros_ordo.records.copies import TOMBSTONE, examine
from ros_ordo.records.kinds import Kind
from ros_ordo.store import scanning, writing
from ros_ordo.store.layout import Layout, paths_of
from ros_ordo.store.reading import listed, read_copies
from ros_ordo.store.scratch import STAGING_PREFIX, staging


def overwrite(layout: Layout, path: str, data: bytes) -> None:
    """Replace a file in one step. It is staged in the cache, where a kill leaves nothing stray."""
    target = layout.path(path)
    durable.make_folder(os.path.dirname(target))
    with staging(layout) as stage:
        durable.write_new(os.path.join(stage, "file"), [data])
        os.replace(os.path.join(stage, "file"), target)
    durable.sync([os.path.dirname(target)])


def erase(layout: Layout, kind: Kind, name: str, set_aside: list[str]) -> None:
    """The tombstone goes first: from then on readers see no record, and writers cannot finish one."""
    *raw, normalized = paths_of(kind, name)
    for path in raw:
        overwrite(layout, path, TOMBSTONE)
    durable.remove(layout.path(normalized))
    for path in set_aside:
        durable.remove(layout.path(path))


def reserve(layout: Layout, kind: Kind, name: str) -> bool:
    if os.path.lexists(layout.path(paths_of(kind, name)[-1])):
        return False
    if kind.identity:
        writing.publish_file(layout, layout.raw(kind), name, TOMBSTONE)
    return read_copies(layout, kind, name).raw in (None, TOMBSTONE)


def empty_cache(layout: Layout) -> None:
    """Indexes hold records' text, and so may what a killed writer staged."""
    leftovers = [os.path.join(layout.cache, name) for name in listed(layout.cache) if name != ".gitignore"]
    if os.path.islink(layout.cache):
        leftovers = []  # No index is ever kept through a link, and what lies behind it is not ours.
    leftovers += [layout.path(name) for name in listed(layout.ledger) if name.startswith(STAGING_PREFIX)]
    for path in leftovers:
        with suppress(FileNotFoundError):
            if os.path.isdir(path) and not os.path.islink(path):
                shutil.rmtree(path)
            else:
                os.unlink(path)
    durable.sync([layout.cache])


def finish_all(layout: Layout, kind: Kind) -> None:
    names = set(scanning.json_files(layout.raw(kind))).difference(
        scanning.json_files(layout.normalized(kind))
    )
    records = ((name, examine(kind, name, read_copies(layout, kind, name)).facts) for name in sorted(names))
    if drafts := [writing.Draft(name, None, encode(facts)) for name, facts in records if facts]:
        writing.publish(layout, kind, drafts)
