"""A gate's verdict, as its caller and as the ledger get it."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from ros_ordo import BatchRefused, Ledger
from ros_ordo.supervised import tail_of
from ros_ordo.tasks.chain import Chain, Event, hex_of
from ros_ordo.tasks.history import History

if TYPE_CHECKING:
    from ros_ordo.tasks.shapes import Reason


class Verdict(NamedTuple):
    stage: str
    accepted: bool
    reasons: list[Reason]
    # The end of what each check that failed printed. It may hold secrets, so no event has it.
    output: dict[str, str]
    # The id of its resolution in the ledger, and why that could not be written, if so.
    resolution: str
    warning: str | None = None


def verdict_of(chain: Chain, event: Event, warning: str | None = None) -> Verdict:
    stage, reasons = event.facts["stage"], event.facts["reasons"]
    checks = [reason["check"] for reason in reasons if reason["check"]]
    checks += (check["name"] for check in event.facts["checks"] if check["expect"] == "failure")
    tails = {check: tail for check in checks if (tail := tail_of(chain.local(stage, f"check-{check}.log")))}
    return Verdict(stage, not reasons, reasons, tails, resolution_id(event), warning)


def resolution_id(event: Event) -> str:
    return f"task/{event.facts['task']}/{event.facts['stage']}/{hex_of(event.digest)[:16]}"


def observe(ledger: Ledger, history: History) -> None:
    """Write every verdict, and so make up for any that an earlier failure or a kill left out."""
    records = [_resolution(history, event) for event in history.of_type("gated")]
    # The same event always gives the same record, so a refusal can only be of one that was redacted.
    with suppress(BatchRefused):
        ledger.import_records(records, keep_going=True)


def _resolution(history: History, event: Event) -> dict[str, Any]:
    facts, workflow = event.facts, history.workflow
    return {
        "schema": "ordo.resolution-observation",
        "schemaVersion": 2,
        "resolutionId": resolution_id(event),
        "correlationId": f"task/{history.task}",
        "mode": "compute",
        "contractId": "ros.task-gate",
        "contractVersion": 1,
        "requestId": f"task/{history.task}/{facts['stage']}",
        "stateFingerprint": event.digest,
        "stateViewSchema": {"id": facts["schema"], "version": facts["schemaVersion"]},
        "coverage": [],
        "startedAt": min(facts["startedAt"], facts["at"]),
        "completedAt": facts["at"],
        "outcome": "decided",
        "selectedChoice": "blocked" if facts["reasons"] else "accepted",
        "evidenceUsed": list(filter(None, [event.path, facts["artifact"], facts["code"]])),
        "escalation": [],
        "policy": {"id": workflow["name"], "version": workflow["version"], "experimental": False},
        "usage": {},
        "transportRetries": 0,
        "summary": f"the gate of {facts['stage']} in task {history.task}",
        **({"why": [reason["text"] for reason in facts["reasons"]]} if facts["reasons"] else {}),
    }
