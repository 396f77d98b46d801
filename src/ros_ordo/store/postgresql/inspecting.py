"""Reads every row of a ledger for an inspection, and holds what was derived against the records."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import orjson

from ros_ordo.digests import digest
from ros_ordo.records.copies import Copies
from ros_ordo.records.kinds import KINDS, RECORDING, SEAL, Kind
from ros_ordo.store.cores import on_every_core
from ros_ordo.store.findings import finding
from ros_ordo.store.inspection import Inspection
from ros_ordo.store.layout import SET_ASIDE
from ros_ordo.store.postgresql.summaries import of_recording, summarize, unpacked

if TYPE_CHECKING:
    from ros_ordo.store.postgresql.store import DatabaseStore

_DERIVED = ("at", "link", "cells")


def inspect(store: DatabaseStore) -> Inspection:
    found = Inspection()
    for kind in (SEAL, RECORDING):
        for rows in store.tasks(kind, store.names(kind), _DERIVED):
            for name, _, data, *summary in rows:
                is_sound = found.note_document(kind, name, data)
                if kind is RECORDING:
                    found.digests[path := f"{kind.folder}/{name}"] = digest(data)
                    if is_sound:
                        _compare(found, path, tuple(summary), of_recording(name, data))
    for path in (f"{SET_ASIDE}/{label}" for label in store.listed(SET_ASIDE)):
        found.digests[path] = digest(store.read_file(path) or b"")
    for part in on_every_core(_inspect_rows, _tasks(store, found)):
        found.absorb(part, store)
    return found


def _tasks(store: DatabaseStore, found: Inspection) -> Iterator[tuple[Kind, list[Any]]]:
    for kind in KINDS:
        names = store.listed(kind.folder)
        if (counted := store.count(kind)) != len(names):
            problem = f"the database counts {counted} records here, but has {len(names)}."
            found.findings.append(finding("misindexed", kind.folder, problem))
        names = sorted({*names, *store.listed(f"raw/{kind.folder}")})
        yield from ((kind, rows) for rows in store.tasks(kind, names, _DERIVED))


def _inspect_rows(task: tuple[Kind, list[Any]]) -> Inspection:
    found, (kind, rows) = Inspection(), task
    for name, raw, normalized, *summary in rows:
        path = f"{kind.folder}/{name}"
        for place, data in ((path, normalized), (f"raw/{path}", raw)):
            if data is not None:
                found.digests[place] = digest(data)
        found.record_count += normalized is not None
        facts, given, raw_fault, fault, _ = found.note_record(kind, name, Copies(raw, normalized))
        if facts and normalized and not (fault or raw_fault):
            _compare(found, path, tuple(summary), summarize(kind, facts, given or facts))
    return found


def _compare(found: Inspection, path: str, kept: tuple[Any, ...], packed: bytes) -> None:
    due = unpacked(packed)
    if kept[:3] != due[:3] and (kept[:2] != due[:2] or _settled(kept[2]) != _settled(due[2])):
        problem = "what the database keeps for queries does not match it, so a view may miss or misplace it."
        found.findings.append(finding("misindexed", path, problem))


def _settled(cells: bytes | None) -> object:
    """Without what may differ between releases of Python: the spelling of numbers, and case past ASCII."""
    try:
        return [
            ... if type(cell) is str and not cell.isascii() else cell for cell in orjson.loads(cells or b"")
        ]
    except ValueError, TypeError:
        return None
