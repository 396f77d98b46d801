"""Builds resolutions and assessments from what a caller states, and stores them so that a retry is safe."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict, Unpack

from ros_ordo import Conflict, InvalidRecord, Ledger, Receipt, UsageError
from ros_ordo.capture.filling import UNSPECIFIED, file_digest, fingerprint, new_id, now
from ros_ordo.checks import filled_text, known_names, texts
from ros_ordo.errors import reporting_io
from ros_ordo.quoting import inert, quoted

Record = dict[str, Any]
StatePath = str | os.PathLike[str]

NO_STATE = {"stateFingerprint": UNSPECIFIED, "stateViewSchema": {"id": UNSPECIFIED, "version": 1}}

_REASONING = ("summary", "why", "rejected")


class DecisionFacts(TypedDict, total=False):
    outcome: str | None
    summary: str | None
    why: str | None
    rejected: Iterable[str]
    evidence: Iterable[str]
    confidence: float | None
    provenance: str | None
    contract: str | None
    contract_version: int | None
    mode: str | None
    correlation: str | None
    caused_by: str | None
    provider: str | None
    model: str | None
    model_version: str | None
    input_tokens: int | None
    output_tokens: int | None
    cached_input_tokens: int | None
    cost: str | None


def record_decision(
    choice: str | None = None,
    *,
    id: str | None = None,
    state: Iterable[StatePath] = (),
    ledger: Ledger | None = None,
    **facts: Unpack[DecisionFacts],
) -> Receipt:
    """Store a decision that was made just now. `state` names the files that it was made from."""
    ledger, time = ledger or Ledger(), now()
    # Nothing timed the decision, and `stats` must not read that as no time at all.
    untimed = {"startedAt": time, "completedAt": time, "durationMilliseconds": None}
    return store_decision(ledger, resolution(choice, id, facts) | state_members(ledger, state) | untimed)


def record_assessment(
    resolution_id: str,
    semantic: str,
    *,
    evidence: Iterable[str],
    operational: str | None = None,
    assessor: str | None = None,
    method: str | None = None,
    limitations: Iterable[str] = (),
    assessed_at: str | None = None,
    summary: str | None = None,
    why: str | None = None,
    id: str | None = None,
    ledger: Ledger | None = None,
) -> Receipt:
    """Store a verdict on an ingested resolution."""
    ledger, time = ledger or Ledger(), now()
    record = {
        "schema": "ros.resolution-assessment",
        "schemaVersion": 1,
        "assessmentId": new_id("asm") if id is None else filled_text("id", id),
        "resolutionId": resolution_id,
        "semantic": semantic,
        "operational": _or("outcome-unknown", operational),
        "assessor": _or(UNSPECIFIED, assessor),
        "assessedAt": _or(time, assessed_at),
        "recordedAt": time,
        "evidenceReferences": _evidence(evidence),
        "method": _or(UNSPECIFIED, method),
        "limitations": texts("limitations", limitations),
        **_reasoning({"summary": summary, "why": why}),
    }
    filled = ("recordedAt",) if assessed_at else ("assessedAt", "recordedAt")
    return _store(ledger, ledger.assess, "assessment", record, filled)


def resolution(choice: str | None, identity: str | None, facts: Mapping[str, Any]) -> Record:
    """All of a resolution but its state and times."""
    known_names(facts, DecisionFacts.__annotations__)
    stated = {name: value for name, value in facts.items() if value is not None}
    if choice is None and stated.get("outcome", "decided") == "decided":
        raise UsageError("a decision needs its choice, or an outcome such as insufficient-evidence.")
    if "provenance" in stated and "confidence" not in stated:
        raise UsageError("a provenance says where a confidence came from. Give the confidence too.")
    identity = new_id("res") if identity is None else filled_text("id", identity)
    provider = {
        "id": stated.get("provider", UNSPECIFIED),
        "model": stated.get("model"),
        "modelVersion": stated.get("model_version"),
        "adapterVersion": UNSPECIFIED,
    }
    confidence = {"magnitude": stated.get("confidence"), "provenance": stated.get("provenance", UNSPECIFIED)}
    return {
        "schema": "ordo.resolution-observation",
        "schemaVersion": 2,
        "resolutionId": identity,
        "correlationId": stated.get("correlation"),
        "causedBy": stated.get("caused_by"),
        "mode": stated.get("mode", "decide"),
        "contractId": stated.get("contract", "one-off"),
        "contractVersion": stated.get("contract_version", 1),
        "requestId": identity,
        "coverage": [],
        "provider": provider if stated.keys() & {"provider", "model", "model_version"} else None,
        "outcome": stated.get("outcome", "decided"),
        "selectedChoice": None if choice is None else filled_text("choice", choice),
        "confidence": confidence if "confidence" in stated else None,
        "evidenceUsed": _evidence(stated.get("evidence", ())),
        "escalation": [],
        "usage": {
            "inputTokens": stated.get("input_tokens"),
            "outputTokens": stated.get("output_tokens"),
            "cachedInputTokens": stated.get("cached_input_tokens"),
            "providerReportedCost": stated.get("cost"),
        },
        "transportRetries": 0,
        **_reasoning(stated),
    }


def state_members(ledger: Ledger, state: Iterable[StatePath]) -> Record:
    """Fingerprint files by their names under the root and their bytes. Their content is not kept."""
    paths = [state] if isinstance(state, str | os.PathLike) else list(state)
    if not paths:
        return NO_STATE
    root, digests = os.path.join(ledger.folder, ""), set()
    for path in [os.fspath(path) for path in paths]:
        if not os.path.isfile(path):
            raise UsageError(f"the state file '{inert(path)}' is not there, or is not a regular file.")
        place = os.path.realpath(path)
        # The folders of a file outside the root would say something about this machine.
        name = (
            place.removeprefix(root).replace(os.sep, "/")
            if place.startswith(root)
            else os.path.basename(place)
        )
        with reporting_io("read a state file"):
            digests.add((inert(name), file_digest(path)))
    return {
        "stateFingerprint": fingerprint(f"{digest} {name}" for name, digest in digests),
        "stateViewSchema": {"id": "ros.state-files", "version": 1},
        "stateFiles": sorted(name for name, _ in digests),
    }


def store_decision(ledger: Ledger, record: Record) -> Receipt:
    return _store(ledger, ledger.ingest, "resolution", record, ("startedAt", "completedAt"))


def _evidence(references: Iterable[str]) -> list[str]:
    return [filled_text("evidence", reference) for reference in texts("evidence", references)]


def _or(default: str, value: str | None) -> str:
    return default if value is None else value


def _reasoning(stated: Mapping[str, Any]) -> Record:
    said: Record = {
        name: filled_text(name, stated[name]) for name in ("summary", "why") if stated.get(name) is not None
    }
    return said | (
        {"rejected": rejected} if (rejected := texts("rejected", stated.get("rejected", ()))) else {}
    )


def _store(
    ledger: Ledger, write: Callable[[Record], Receipt], kind: str, record: Record, times: tuple[str, ...]
) -> Receipt:
    """A retry differs from the first try in the `times` that were filled in, and must differ in no more."""
    try:
        return write(record)
    except Conflict as conflict:
        if not conflict.members:
            raise  # It was redacted.
        first = json.loads(ledger.raw(conflict.identity, kind=kind))
        try:
            receipt = write(record | {name: first[name] for name in times})
        except InvalidRecord:
            raise conflict from None
    if differing := tuple(name for name in _REASONING if first.get(name) != record.get(name)):
        raise Conflict(
            f"{kind} {quoted(receipt.identity)} is already stored with another {' and '.join(differing)}.\n"
            "History is never rewritten. Record this under a new id.",
            receipt.identity,
            differing,
        )
    return receipt
