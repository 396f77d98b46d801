"""Notes all that is wrong with each file of a ledger, in whichever store."""

from contextlib import suppress
from typing import NamedTuple

from ros_ordo.digests import digest_named
from ros_ordo.errors import DamagedLedger, RosError, UnsupportedVersion
from ros_ordo.quoting import quoted
from ros_ordo.records.copies import TOMBSTONE, Copies, Disagreement, Examination, Mismatch, examine
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import AMENDMENT, RESOLUTION, SEAL, JsonObject, Kind
from ros_ordo.store import documents
from ros_ordo.store.base import Store
from ros_ordo.store.findings import Finding, finding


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

        # The path of each assessment, with the id of its resolution.
        self.references: list[tuple[str, str]] = []

    def absorb(self, part: Inspection, store: Store) -> None:
        self.findings += part.findings
        self.digests |= part.digests
        self.rebuildable += part.rebuildable
        self.amendments += part.amendments
        self.tombstones += part.tombstones
        self.record_count += part.record_count
        for path, resolution_id in part.references:
            if not self._is_ingested(store, file_name(resolution_id)):
                problem = f"it assesses resolution {quoted(resolution_id)}, which is not in the ledger."
                self.findings.append(finding("dangling", path, problem))

    def note_record(self, kind: Kind, name: str, copies: Copies) -> Examination:
        path, raw_path = f"{kind.folder}/{name}", f"raw/{kind.folder}/{name}"
        examination = examine(kind, name, copies)
        facts, _, raw_fault, fault, _ = examination
        code = _code(fault) if fault else None
        if copies.raw == TOMBSTONE:
            self.tombstones.append(path)
        elif facts and kind == AMENDMENT and copies.normalized is not None and not fault:
            self.amendments.append(facts)
        if facts and (copies.normalized is None or code == "unreadable"):
            problem = str(fault or "it is missing, though its raw copy is there.")
            self.rebuildable.append(Rebuildable(kind, name, facts, copies.normalized, problem))
        elif code:
            self.findings.append(finding(code, path, str(fault)))
        if raw_fault:
            self.findings.append(finding(_code(raw_fault), raw_path, str(raw_fault)))
        # The original keeps raw copies of resolutions, and of nothing else.
        if copies.raw is None and copies.normalized is not None and kind == RESOLUTION:
            problem = "it is missing, though its resolution is there."
            self.findings.append(finding("missing-raw", raw_path, problem))
        if facts and kind.reference:
            self.references.append((path, facts[kind.reference]))
        return examination

    def note_document(self, kind: Kind, name: str, data: bytes) -> JsonObject | None:
        try:
            document = documents.parse(kind, name, data)
        except RosError as error:
            code = "broken-seal" if kind == SEAL and isinstance(error, Mismatch) else _code(error)
            self.findings.append(finding(code, f"{kind.folder}/{name}", str(error)))
            return None
        (self.seals if kind == SEAL else self.recordings)[digest_named(name)] = document
        return document

    def _is_ingested(self, store: Store, name: str) -> bool:
        if f"{RESOLUTION.folder}/{name}" in self.digests:
            return True
        # It may have been written since the resolutions were listed.
        with suppress(OSError, DamagedLedger):
            raw, normalized = store.copies(RESOLUTION, name)
            return normalized is not None or raw == TOMBSTONE
        return False


def _code(fault: RosError) -> str:
    if isinstance(fault, Mismatch):
        return "copies-disagree" if isinstance(fault, Disagreement) else "misnamed"
    return "unsupported-version" if isinstance(fault, UnsupportedVersion) else "unreadable"
