"""Reads every file of a ledger, with no index, and notes all that is wrong with each."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ros_ordo.errors import DamagedLedger, RosError, UnsupportedVersion
from ros_ordo.quoting import quoted
from ros_ordo.records.copies import TOMBSTONE, Copies, Disagreement, Mismatch, examine
from ros_ordo.records.digests import digest
from ros_ordo.records.identity import NAME_PATTERN, file_name
from ros_ordo.records.kinds import AMENDMENT, KINDS, RECORDING, RESOLUTION, SEAL, JsonObject, Kind
from ros_ordo.store import documents
from ros_ordo.store.cores import in_tasks, on_every_core
from ros_ordo.store.findings import Finding, finding
from ros_ordo.store.layout import SET_ASIDE, Layout
from ros_ordo.store.reading import read_file

# What file managers leave behind, and the staging folder of a writer that could not use the cache.
_LITTER = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|\.staging-[0-9a-f]+")
_NOT_HISTORY = ("cache", ".gitattributes")


class Rebuildable(NamedTuple):
    """A record whose raw copy is sound, and whose normalized copy is missing or unreadable."""

    kind: Kind
    name: str
    facts: JsonObject
    damaged: bytes | None
    problem: str

    @property
    def path(self) -> str:
        return f"{self.kind.folder}/{self.name}"


class Inspection:
    """Paths are relative to the ledger's folder. `findings` leaves out what is `rebuildable`."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        # Every file that a seal should cover. One that cannot be read has an empty digest.
        self.digests: dict[str, str] = {}
        self.seals: dict[str, JsonObject] = {}
        self.recordings: dict[str, JsonObject] = {}
        self.rebuildable: list[Rebuildable] = []
        self.amendments: list[JsonObject] = []
        self.tombstones: list[str] = []
        self.record_count = 0

    def absorb(self, part: "Inspection") -> None:
        self.findings += part.findings
        self.digests |= part.digests
        self.rebuildable += part.rebuildable
        self.amendments += part.amendments
        self.tombstones += part.tombstones
        self.record_count += part.record_count


def inspect(layout: Layout) -> Inspection:
    found = Inspection()
    folders = [kind.folder for kind in KINDS]
    _listing(
        layout,
        found,
        "",
        lambda name: name in (*folders, "raw", SEAL.folder, RECORDING.folder, *_NOT_HISTORY),
    )
    _listing(layout, found, "raw/", lambda name: name in folders or f"raw/{name}" == SET_ASIDE)
    # Seals first, so that one made meanwhile cannot name files that we did not list.
    found.seals = _read_documents(layout, found, SEAL)
    found.digests.clear()
    found.recordings = _read_documents(layout, found, RECORDING)
    for name in _listing(layout, found, f"{SET_ASIDE}/", lambda name: not _LITTER.fullmatch(name)):
        _read(layout, found, f"{SET_ASIDE}/{name}")
    tasks = []
    for kind in KINDS:
        names = sorted(
            {*_record_names(layout, found, kind.folder), *_record_names(layout, found, f"raw/{kind.folder}")}
        )
        tasks += [(kind, part) for part in in_tasks(names)]
    for part in on_every_core(partial(_inspect_records, layout), tasks):
        found.absorb(part)
    return found


def _inspect_records(layout: Layout, task: tuple[Kind, list[str]]) -> Inspection:
    found, (kind, names) = Inspection(), task
    for name in names:
        path, raw_path = f"{kind.folder}/{name}", f"raw/{kind.folder}/{name}"
        normalized = _read(layout, found, path)
        copies = Copies(_read(layout, found, raw_path), normalized)
        found.record_count += normalized is not None
        if "" in (found.digests.get(path), found.digests.get(raw_path)):
            continue
        facts, _, raw_fault, fault, _ = examine(kind, name, copies)
        code = _code(fault) if fault else None
        if copies.raw == TOMBSTONE:
            found.tombstones.append(path)
        elif facts and kind == AMENDMENT and normalized is not None and not fault:
            found.amendments.append(facts)
        if facts and (normalized is None or code == "unreadable"):
            problem = str(fault or "it is missing, though its raw copy is there.")
            found.rebuildable.append(Rebuildable(kind, name, facts, normalized, problem))
        elif code:
            found.findings.append(finding(code, path, str(fault)))
        if raw_fault:
            found.findings.append(finding(_code(raw_fault), raw_path, str(raw_fault)))
        # The original keeps raw copies of resolutions, and of nothing else.
        if copies.raw is None and normalized is not None and kind == RESOLUTION:
            found.findings.append(
                finding("missing-raw", raw_path, "it is missing, though its resolution is there.")
            )
        if facts and kind.reference and not _is_ingested(layout, facts[kind.reference]):
            problem = f"it assesses resolution {quoted(facts[kind.reference])}, which is not in the ledger."
            found.findings.append(finding("dangling", path, problem))
    return found


def _is_ingested(layout: Layout, resolution_id: str) -> bool:
    name = file_name(resolution_id)
    if os.access(f"{layout.normalized(RESOLUTION)}{os.sep}{name}", os.F_OK):
        return True
    with suppress(OSError, DamagedLedger):
        return read_file(f"{layout.raw(RESOLUTION)}{os.sep}{name}") == TOMBSTONE
    return False


def _read_documents(layout: Layout, found: Inspection, kind: Kind) -> dict[str, JsonObject]:
    readable = {}
    for name in _record_names(layout, found, kind.folder):
        path = f"{kind.folder}/{name}"
        if (data := _read(layout, found, path)) is not None:
            try:
                readable[found.digests[path]] = documents.parse(kind, name, data)
            except RosError as error:
                code = "broken-seal" if kind == SEAL and isinstance(error, Mismatch) else _code(error)
                found.findings.append(finding(code, path, str(error)))
    return readable


def _code(fault: RosError) -> str:
    if isinstance(fault, Mismatch):
        return "copies-disagree" if isinstance(fault, Disagreement) else "misnamed"
    return "unsupported-version" if isinstance(fault, UnsupportedVersion) else "unreadable"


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
