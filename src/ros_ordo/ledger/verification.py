"""Verifying, repairing and sealing."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ros_ordo import durable
from ros_ordo.errors import DamagedLedger, UsageError
from ros_ordo.projections import seals
from ros_ordo.quoting import indented, inert, quoted
from ros_ordo.records.codec import encode
from ros_ordo.records.digests import PREFIX, digest, is_digest, name_of
from ros_ordo.records.kinds import KINDS, RECORDING, SEAL
from ros_ordo.store import documents, writing
from ros_ordo.store.findings import Finding, finding
from ros_ordo.store.inspection import Inspection, Rebuildable, inspect
from ros_ordo.store.layout import IN_ROOT, SET_ASIDE, Layout

_REBUILT_AT_ONCE = 10_000


class Verification(NamedTuple):
    """What `verify` found. The ledger is intact if `findings` is empty."""

    findings: tuple[Finding, ...]
    repaired: tuple[str, ...]
    records: int
    seals: int
    unsealed_files: int


class Sealing(NamedTuple):
    """`seal` is the digest that covers the whole ledger, or None if there is nothing in it."""

    seal: str | None
    sealed_files: int


def verify(layout: Layout, since: str | None, anchors: Sequence[str], repair: bool) -> Verification:
    if not os.path.isdir(layout.root):
        raise UsageError(f"the root {inert(layout.root)} does not exist, so there is nothing to verify.")
    anchors = [_as_digest(anchor) for anchor in anchors]
    bases = []
    if since is not None:
        from ros_ordo.ledger import history

        bases = history.merge_bases(layout, since)
    found = inspect(layout)
    repaired = _repair(layout, found) if repair else []
    if repaired:
        found = inspect(layout)
    findings = _findings(found)
    for anchor in anchors:
        if anchor not in found.seals:
            problem = f"the ledger holds no intact seal {anchor}."
            findings.append(finding("unknown-seal", f"{SEAL.folder}/{name_of(anchor)}", problem))
    for base in bases:
        findings += history.rewritten_since(layout, base)
    unsealed = len(seals.unsealed(found.seals, found.digests))
    return Verification(
        tuple(sorted(findings)), tuple(repaired), found.record_count, len(found.seals), unsealed
    )


def seal(layout: Layout) -> Sealing:
    found = inspect(layout)
    if findings := sorted(_findings(found)):
        lines = [f"{inert(fault.path)}: {fault.problem.splitlines()[0]}" for fault in findings]
        raise DamagedLedger(
            f"a damaged ledger is not sealed:\n{indented(lines)}\n`ros ordo verify` gives each remedy.",
            os.path.join(layout.root, findings[0].path),
        )
    parents, paths = seals.heads(found.seals), sorted(seals.unsealed(found.seals, found.digests))
    # A seal must not outlive, in a power cut, the files that it names.
    writing.sync_paths(layout, [*paths, *(f"{SEAL.folder}/{name_of(parent)}" for parent in parents)])
    # With no new file, a seal is still needed to join the chains that a merge left.
    for at in range(0, len(paths) or int(len(parents) > 1), seals.FILES_IN_A_SEAL):
        document = seals.next_seal(parents, paths[at : at + seals.FILES_IN_A_SEAL], found.digests)
        parents = [documents.publish(layout, SEAL, document)]
    return Sealing(parents[0] if parents else None, len(paths))


def _as_digest(text: str) -> str:
    candidate = PREFIX + text.strip().lower().removeprefix(PREFIX)
    if not is_digest(candidate):
        raise UsageError(f"{quoted(text)} is not a seal's digest, which is {PREFIX} and 64 hex digits.")
    return candidate


def _findings(found: Inspection) -> list[Finding]:
    findings = found.findings + [
        finding("broken-seal", *breach) for breach in seals.breaches(found.seals, found.digests)
    ]
    for own_digest, recording in found.recordings.items():
        for earlier in recording["replaces"]:
            if (path := f"{RECORDING.folder}/{name_of(earlier)}") not in found.digests:
                findings.append(
                    finding(
                        "dangling", path, f"recording {own_digest} replaces it, but it is gone.", "unreadable"
                    )
                )
    for record in found.rebuildable:
        code = "unfinished" if record.damaged is None else "unreadable"
        remedy = (
            ("unfinished" if record.damaged is None else "rebuildable")
            if _matches_seals(record, found)
            else "unreadable"
        )
        findings.append(finding(code, record.path, record.problem, remedy))
    return findings


def _repair(layout: Layout, found: Inspection) -> list[str]:
    """Rebuild normalized copies from sound raw ones. A kill leaves an unfinished write at worst."""
    records = [record for record in found.rebuildable if _matches_seals(record, found)]
    for record in records:
        if record.damaged is not None:
            label = f"{record.kind.folder}-{record.name[:16]}-{name_of(digest(record.damaged))[:32]}.damaged"
            writing.publish_file(layout, os.path.join(layout.ledger, SET_ASIDE), label, record.damaged)
            durable.remove(os.path.join(layout.ledger, record.path))
    for kind in KINDS:
        drafts = [
            writing.Draft(record.name, None, encode(record.facts))
            for record in records
            if record.kind == kind
        ]
        for at in range(0, len(drafts), _REBUILT_AT_ONCE):
            writing.publish(layout, kind, drafts[at : at + _REBUILT_AT_ONCE])
    return [f"{IN_ROOT}/{record.path}" for record in records]


def _matches_seals(record: Rebuildable, found: Inspection) -> bool:
    """Whether a rebuilt copy would be the one that was sealed. If not, the raw copy may be the edited one."""
    rebuilt = digest(encode(record.facts))
    return all(seal["files"].get(record.path, rebuilt) == rebuilt for seal in found.seals.values())
