"""The methods of `Ledger` that get out of a mistake."""

from collections.abc import Collection
from typing import TYPE_CHECKING, cast

from ros_ordo import checks
from ros_ordo.errors import UsageError, reporting_io
from ros_ordo.ledger.base import Base
from ros_ordo.ledger.references import standing_of
from ros_ordo.projections.standing import subject_digest
from ros_ordo.quoting import quoted
from ros_ordo.records.kinds import AMENDABLE, EFFECT, Kind

if TYPE_CHECKING:
    from ros_ordo.ledger.amending.amender import Amender
    from ros_ordo.ledger.amending.merging import Clash
    from ros_ordo.ledger.amending.transferring import Transfer
    from ros_ordo.ledger.receipts import Receipt
    from ros_ordo.records.shapes import Amendment


class Amending(Base):
    def retract(self, kind: str, identity: str, *, reason: str) -> Receipt:
        """Stop counting a record, which stays in the ledger. The receipt is that of the amendment."""
        from ros_ordo.ledger.amending.retracting import retract

        target = _kind(kind, [name for name in AMENDABLE if name != "handoff"])
        identity, reason = checks.text("the id", identity), checks.filled_text("the reason", reason)
        with reporting_io("retract the record"), self._store.writing(alone=True):
            return retract(self._amender(), target, identity, reason)

    def redact(self, kind: str, identity: str, *, reason: str) -> list[Receipt]:
        """Remove a record's content for good. A handoff's name stands for every recording under it."""
        from ros_ordo.ledger.amending.redacting import redact

        target = _kind(kind, AMENDABLE)
        identity, reason = checks.text("the id", identity), checks.filled_text("the reason", reason)
        with reporting_io("redact the record"), self._store.writing(alone=True):
            return redact(self._amender(), target, identity, reason)

    def resolve_merge(
        self,
        keep: str | None = None,
        identity: str | None = None,
        *,
        reason: str | None = None,
        reference: str | None = None,
    ) -> list[Clash]:
        """Settle the records that are in a git conflict, or that differ between HEAD and `reference`.

        Those whose facts differ wait for `keep`.
        """
        from ros_ordo.ledger.amending.merging import SIDES, resolve

        self._require_files("resolve-merge settles conflicts in git")
        if keep not in (None, *SIDES):
            raise UsageError(f"--keep must be ours or theirs, not {quoted(keep)}.")
        identity = None if identity is None else checks.text("the id", identity)
        reason = None if reason is None else checks.filled_text("the reason", reason)
        reference = None if reference is None else checks.filled_text("the ref", reference)
        with reporting_io("resolve the merge"):
            return resolve(self._amender(), keep, identity, reason, reference)

    def restore(self, reference: str, *, keep_going: bool = False) -> Transfer:
        """Add what the ledger held at a git ref and lacks now. Nothing is changed or removed."""
        from ros_ordo.ledger.amending.restoring import restore

        with reporting_io("restore the records"):
            return restore(self._store, checks.filled_text("the ref", reference), keep_going)

    def copy_to(self, target: Base) -> Transfer:
        """Add to another ledger all that this one has and it lacks. On a conflict, nothing is added."""
        from ros_ordo.ledger.amending.copying import copy

        if not isinstance(target, Base):
            raise UsageError(f"the target must be a Ledger, not {type(target).__name__}.")
        with reporting_io("copy the ledger"):
            return copy(self._store, target._store)

    def withdrawals(self, effect_id: str) -> list[Amendment]:
        """The amendments in force that took away an observation of an effect, which may yet have happened."""
        subject = subject_digest(checks.text("effect_id", effect_id))
        with self._reading():
            standing = standing_of(self._store)
            observed = (
                self._store.referring_to(EFFECT, "effectId", effect_id) if standing.withdrawn(EFFECT) else []
            )
            # One that was written by hand says nothing of the attempt, but its record does.
            attempts = {facts["observationId"]: facts["attemptedAt"] for facts in observed}
            found = [
                each | {"attemptedAt": each["attemptedAt"] or attempts.get(each["recordId"])}
                for each in standing.in_force
                if each["kind"] == EFFECT.name
                and each["action"] != "reformat"
                and (
                    each["subjectDigest"] == subject
                    or (each["action"] != "merge" and each["recordId"] in attempts)
                )
            ]
        return cast("list[Amendment]", [each for each in found if each["attemptedAt"]])

    def _amender(self) -> Amender:
        from ros_ordo.ledger.amending.amender import Amender

        return Amender(self._store)


def _kind(kind: str, allowed: Collection[str]) -> Kind:
    from ros_ordo.ledger.insight.vocabulary import singular

    return AMENDABLE[singular(kind, allowed)]
