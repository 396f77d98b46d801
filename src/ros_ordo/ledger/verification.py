"""Verifying, repairing and sealing."""

import os
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ros_ordo.digests import PREFIX, is_digest, name_of
from ros_ordo.errors import DamagedLedger, UsageError
from ros_ordo.ledger import repairing
from ros_ordo.projections import seals
from ros_ordo.projections.standing import Standing, described, target_of
from ros_ordo.quoting import indented, inert, quoted
from ros_ordo.records.kinds import AMENDABLE, RECORDING, SEAL, JsonObject
from ros_ordo.records.timestamps import instant
from ros_ordo.store.base import Store
from ros_ordo.store.findings import Finding, finding, in_database
from ros_ordo.store.inspection import Inspection
from ros_ordo.store.layout import IN_ROOT, SET_ASIDE, set_aside_prefix


class Verification(NamedTuple):
    """What `verify` found. The ledger is intact if `findings` is empty."""

    findings: tuple[Finding, ...]
    repaired: tuple[str, ...]
    records: int
    seals: int
    unsealed_files: int
    amendments: tuple[JsonObject, ...] = ()


class Sealing(NamedTuple):
    """`seal` is the digest that covers the whole ledger, or None if there is nothing in it."""

    seal: str | None
    sealed_files: int


def verify(
    store: Store, since: str | None, anchors: Sequence[str], repair: bool, allow_amendments: bool
) -> Verification:
    layout = store.layout
    if not store.is_shared and not os.path.isdir(layout.root):
        raise UsageError(f"the root {inert(layout.root)} does not exist, so there is nothing to verify.")
    anchors = [_as_digest(anchor) for anchor in anchors]
    bases = []
    if since is not None:
        from ros_ordo.ledger import history

        bases = history.merge_bases(layout, since)
    found = store.inspect()
    repaired = repairing.repair(store, found) if repair else []
    if repaired:
        found = store.inspect()
    findings = _findings(found)
    for anchor in anchors:
        if anchor not in found.seals:
            problem = f"the ledger holds no intact seal {anchor}."
            findings.append(finding("unknown-seal", f"{SEAL.folder}/{name_of(anchor)}", problem))
    for base in bases:
        findings += history.changes_since(layout, base, Standing(found.amendments), allow_amendments)
    if store.is_shared:
        findings = list(map(in_database, findings))
    unsealed = len(seals.unsealed(found.seals, found.digests))
    amendments = sorted(found.amendments, key=lambda each: (instant(each["amendedAt"]), each["amendmentId"]))
    return Verification(
        tuple(sorted(findings)),
        tuple(repaired),
        found.record_count,
        len(found.seals),
        unsealed,
        tuple(amendments),
    )


def require_intact(store: Store, refusal: str, tolerated: Collection[str] = ()) -> Inspection:
    found = store.inspect()
    if findings := sorted(fault for fault in _findings(found) if fault.code not in tolerated):
        lines = [f"{inert(fault.path)}: {fault.problem.splitlines()[0]}" for fault in findings]
        raise DamagedLedger(
            f"{refusal}:\n{indented(lines)}\n`ros ordo verify` gives each remedy.",
            store.locate(findings[0].path.removeprefix(f"{IN_ROOT}/")),
        )
    return found


def seal(store: Store) -> Sealing:
    found = require_intact(store, "a damaged ledger is not sealed")
    parents, paths = seals.heads(found.seals), sorted(seals.unsealed(found.seals, found.digests))
    with store.writing():
        # A seal must not outlive, in a power cut, the files that it names.
        store.sync([*paths, *(f"{SEAL.folder}/{name_of(parent)}" for parent in parents)])
        # With no new file, a seal is still needed to join the chains that a merge left.
        for at in range(0, len(paths) or int(len(parents) > 1), seals.FILES_IN_A_SEAL):
            document = seals.next_seal(parents, paths[at : at + seals.FILES_IN_A_SEAL], found.digests)
            parents = [store.publish_document(SEAL, document)]
    return Sealing(parents[0] if parents else None, len(paths))


def _as_digest(text: str) -> str:
    candidate = PREFIX + text.strip().lower().removeprefix(PREFIX)
    if not is_digest(candidate):
        raise UsageError(f"{quoted(text)} is not a seal's digest, which is {PREFIX} and 64 hex digits.")
    return candidate


def _findings(found: Inspection) -> list[Finding]:
    standing = Standing(found.amendments)
    findings = found.findings + [
        finding("broken-seal", *breach) for breach in seals.breaches(found.seals, found.digests, standing)
    ]
    findings += _of_redactions(found, standing)
    for own_digest, recording in found.recordings.items():
        for earlier in recording["replaces"]:
            if (path := f"{RECORDING.folder}/{name_of(earlier)}") not in found.digests and not standing.of(
                RECORDING, name_of(earlier), "redact"
            ):
                findings.append(
                    finding(
                        "dangling", path, f"recording {own_digest} replaces it, but it is gone.", "unreadable"
                    )
                )
    for record in found.rebuildable:
        code = "unfinished" if record.damaged is None else "unreadable"
        remedy = "unfinished" if record.damaged is None else "rebuildable"
        remedy = remedy if repairing.is_trusted(record, found, standing) else "unreadable"
        findings.append(finding(code, record.path, record.problem, remedy))
    return findings


def _of_redactions(found: Inspection, standing: Standing) -> Iterator[Finding]:
    redactions, tombstones = standing.redactions(), set(found.tombstones)
    preserving = {target_of(each) for each in found.amendments if each["otherSide"] is not None}
    set_aside = [path for path in found.digests if path.startswith(SET_ASIDE)] if redactions else []
    for (folder, name), redaction in redactions.items():
        kind, path = AMENDABLE[redaction["kind"]], f"{folder}/{name}"
        if (
            path in found.digests
            or (kind.identity and path not in tombstones)
            or (folder, name) in preserving
            or any(aside.startswith(f"{SET_ASIDE}/{set_aside_prefix(kind, name)}") for aside in set_aside)
        ):
            problem = f"{described(redaction)}, but that is not finished here."
            yield finding("unredacted", path, problem, identity=redaction["recordId"])
    for path in tombstones.difference(map("/".join, redactions)):
        yield finding(
            "dangling", f"raw/{path}", "it is a tombstone, but no amendment redacts it.", "unreadable"
        )
