"""Reads every file under a ledger's folder, with no index, for an inspection."""

import os
import re
from collections.abc import Callable
from functools import partial

from ros_ordo.digests import digest
from ros_ordo.errors import DamagedLedger
from ros_ordo.records.copies import Copies
from ros_ordo.records.identity import NAME_PATTERN
from ros_ordo.records.kinds import KINDS, RECORDING, SEAL, Kind
from ros_ordo.store.base import Store
from ros_ordo.store.cores import in_tasks, on_every_core
from ros_ordo.store.findings import finding
from ros_ordo.store.inspection import Inspection
from ros_ordo.store.layout import SET_ASIDE, Layout
from ros_ordo.store.reading import read_file

# What file managers leave behind, and the staging folder of a writer that could not use the cache.
_LITTER = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|\.staging-[0-9a-f]+")
_NOT_HISTORY = ("cache", ".gitattributes")


def inspect(store: Store) -> Inspection:
    layout, found = store.layout, Inspection()
    folders = [kind.folder for kind in KINDS]
    _listing(
        layout,
        found,
        "",
        lambda name: name in (*folders, "raw", SEAL.folder, RECORDING.folder, *_NOT_HISTORY),
    )
    _listing(layout, found, "raw/", lambda name: name in folders or f"raw/{name}" == SET_ASIDE)
    # Seals first, so that one made meanwhile cannot name files that we did not list.
    _read_documents(layout, found, SEAL)
    found.digests.clear()
    _read_documents(layout, found, RECORDING)
    for name in _listing(layout, found, f"{SET_ASIDE}/", lambda name: not _LITTER.fullmatch(name)):
        _read(layout, found, f"{SET_ASIDE}/{name}")
    tasks = []
    for kind in KINDS:
        names = sorted(
            {*_record_names(layout, found, kind.folder), *_record_names(layout, found, f"raw/{kind.folder}")}
        )
        tasks += [(kind, part) for part in in_tasks(names)]
    for part in on_every_core(partial(_inspect_records, layout), tasks):
        found.absorb(part, store)
    return found


def _inspect_records(layout: Layout, task: tuple[Kind, list[str]]) -> Inspection:
    found, (kind, names) = Inspection(), task
    for name in names:
        path, raw_path = f"{kind.folder}/{name}", f"raw/{kind.folder}/{name}"
        normalized = _read(layout, found, path)
        copies = Copies(_read(layout, found, raw_path), normalized)
        found.record_count += normalized is not None
        if "" not in (found.digests.get(path), found.digests.get(raw_path)):
            found.note_record(kind, name, copies)
    return found


def _read_documents(layout: Layout, found: Inspection, kind: Kind) -> None:
    for name in _record_names(layout, found, kind.folder):
        if (data := _read(layout, found, f"{kind.folder}/{name}")) is not None:
            found.note_document(kind, name, data)


def _read(layout: Layout, found: Inspection, path: str) -> bytes | None:
    place = f"{layout.ledger}{os.sep}{path}"
    try:
        data = read_file(place)
        if data is not None:
            found.digests[path] = digest(data)
        if data is not None or not os.path.islink(place):
            return data
        problem = "its name leads to no file."
    except DamagedLedger:
        problem = "it is not a regular file."
    except OSError as error:
        problem = f"it cannot be read: {error.strerror}."
    found.digests[path] = ""
    found.findings.append(finding("unreadable", path, problem))
    return None


def _record_names(layout: Layout, found: Inspection, folder: str) -> list[str]:
    return _listing(layout, found, f"{folder}/", re.compile(NAME_PATTERN).fullmatch)


def _listing(layout: Layout, found: Inspection, folder: str, belongs: Callable[[str], object]) -> list[str]:
    """List what belongs in a folder, and report the rest."""
    try:
        names = os.listdir(os.path.join(layout.ledger, folder))
    except FileNotFoundError:
        return []
    except OSError as error:
        found.findings.append(
            finding("unreadable", folder, f"the folder cannot be listed: {error.strerror}.")
        )
        return []
    belonging = list(filter(belongs, names))
    for name in set(names).difference(belonging) if len(belonging) < len(names) else ():
        if not _LITTER.fullmatch(name):
            found.findings.append(
                finding("stray", folder + name, "the ledger keeps nothing under such a name.")
            )
    return belonging
