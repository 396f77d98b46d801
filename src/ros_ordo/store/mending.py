"""The only code that changes or removes a stored file. Each use follows an amendment, or a git conflict."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress

from ros_ordo import durable
from ros_ordo.errors import RosError
from ros_ordo.records.codec import encode
from ros_ordo.records.copies import TOMBSTONE, examine
from ros_ordo.records.kinds import SEAL, JsonObject, Kind
from ros_ordo.store import documents, scanning, writing
from ros_ordo.store.layout import SET_ASIDE, Layout
from ros_ordo.store.reading import read_copies
from ros_ordo.store.scratch import STAGING_PREFIX, staging


def paths_of(kind: Kind, name: str) -> list[str]:
    """A record's copies, the raw one first, or a document's one file."""
    return [f"raw/{kind.folder}/{name}"] * bool(kind.identity) + [f"{kind.folder}/{name}"]


def set_aside_prefix(kind: Kind, name: str) -> str:
    return f"{kind.folder}-{name[:16]}-"


def overwrite(layout: Layout, path: str, data: bytes) -> None:
    """Replace a file in one step. It is staged in the cache, where a kill leaves nothing stray."""
    target = layout.path(path)
    durable.make_folder(os.path.dirname(target))
    with staging(layout) as stage:
        durable.write_new(os.path.join(stage, "file"), [data])
        os.replace(os.path.join(stage, "file"), target)
    durable.sync([os.path.dirname(target)])


def erase(layout: Layout, kind: Kind, name: str) -> None:
    """The tombstone goes first: from then on readers see no record, and writers cannot finish one."""
    *raw, normalized = paths_of(kind, name)
    for path in raw:
        overwrite(layout, path, TOMBSTONE)
    durable.remove(layout.path(normalized))
    for path in set_aside(layout, kind, name):
        durable.remove(layout.path(path))


def set_aside(layout: Layout, kind: Kind, name: str) -> list[str]:
    labels = _listed(layout.path(SET_ASIDE))
    return [f"{SET_ASIDE}/{label}" for label in labels if label.startswith(set_aside_prefix(kind, name))]


def reserve(layout: Layout, kind: Kind, name: str) -> bool:
    """Put a tombstone where there is no record, and say whether that was so. Nothing is removed."""
    if os.path.lexists(layout.path(paths_of(kind, name)[-1])):
        return False
    if kind.identity:
        writing.publish_file(layout, layout.raw(kind), name, TOMBSTONE)
    return read_copies(layout, kind, name).raw in (None, TOMBSTONE)


def empty_cache(layout: Layout) -> None:
    """Indexes hold records' text, and so may what a killed writer staged."""
    leftovers = [os.path.join(layout.cache, name) for name in _listed(layout.cache) if name != ".gitignore"]
    if os.path.islink(layout.cache):
        leftovers = []  # No index is ever kept through a link, and what lies behind it is not ours.
    leftovers += [layout.path(name) for name in _listed(layout.ledger) if name.startswith(STAGING_PREFIX)]
    for path in leftovers:
        with suppress(FileNotFoundError):
            if os.path.isdir(path) and not os.path.islink(path):
                shutil.rmtree(path)
            else:
                os.unlink(path)
    durable.sync([layout.cache])


def finish_all(layout: Layout, kind: Kind) -> None:
    """Complete the unfinished writes of a kind."""
    names = set(scanning.json_files(layout.raw(kind))).difference(
        scanning.json_files(layout.normalized(kind))
    )
    records = ((name, examine(kind, name, read_copies(layout, kind, name)).facts) for name in sorted(names))
    if drafts := [writing.Draft(name, None, encode(facts)) for name, facts in records if facts]:
        writing.publish(layout, kind, drafts)


def sound_seals(layout: Layout) -> Iterator[JsonObject]:
    for name in scanning.json_files(layout.normalized(SEAL)):
        with suppress(RosError):
            yield documents.read(layout, SEAL, name)


def _listed(folder: str) -> list[str]:
    with suppress(FileNotFoundError, NotADirectoryError):
        return os.listdir(folder)
    return []
