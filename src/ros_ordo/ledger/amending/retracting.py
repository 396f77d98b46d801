"""Withdraws a record from every view, and leaves it in the ledger."""

from ros_ordo.errors import UnknownReference, UsageError
from ros_ordo.ledger.amending.amender import Amender
from ros_ordo.ledger.receipts import Receipt
from ros_ordo.projections.standing import target_of
from ros_ordo.quoting import inert, quoted
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import AMENDMENT, CALLED, EFFECT, Kind


def retract(amender: Amender, kind: Kind, identity: str, reason: str) -> Receipt:
    store, name = amender.store, file_name(identity)
    for earlier in amender.standing.all:
        is_same = earlier["action"] in ("retract", "redact") and target_of(earlier) == (kind.folder, name)
        if is_same and (kind is AMENDMENT or earlier in amender.standing.in_force):
            warnings = ("that amendment redacts the record.",) * (earlier["action"] == "redact")
            return amender.repeat(earlier)._replace(warnings=warnings)
    found = store.read_all(kind, [name])
    if not found:
        raise absent(amender, kind, identity)
    if kind is AMENDMENT and (found[0]["action"] != "retract" or found[0]["kind"] == AMENDMENT.name):
        raise UsageError("of amendments, only the retraction of a record can be retracted.")
    return amender.issue("retract", kind, identity, reason, **amender.traces_of(kind, found[0]))


def absent(amender: Amender, kind: Kind, identity: str) -> UnknownReference:
    hint = " Give the id of one observation: `ros ordo list effects --effect-id ID` shows them." * (
        kind is EFFECT
    )
    return UnknownReference(
        f"no {CALLED[kind]} in {inert(amender.store.place)} has the id {quoted(identity)}.{hint}"
    )
