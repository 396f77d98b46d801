"""Writes amendments, each at most once however often its command is repeated."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from ros_ordo.errors import DamagedLedger
from ros_ordo.ledger.intake import write_one
from ros_ordo.ledger.receipts import Receipt
from ros_ordo.projections.standing import Standing, subject_digest
from ros_ordo.records.codec import encode
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import AMENDMENT, CALLED, EFFECT, RECORDING, JsonObject, Kind
from ros_ordo.store.base import Store


class Amender:
    def __init__(self, store: Store) -> None:
        self.store = store
        # A killed run may have left its amendment half written, under an id that only the file knows.
        store.finish_all(AMENDMENT)
        self._amendments = self._readable(AMENDMENT)
        self.standing = Standing(self._amendments)

    def issue(self, action: str, kind: Kind, identity: str | None, reason: str, **members: Any) -> Receipt:
        amendment = {
            "schema": AMENDMENT.schema,
            "schemaVersion": AMENDMENT.version,
            "amendmentId": f"amendment-{os.urandom(12).hex()}",
            "action": action,
            "kind": CALLED[kind],
            "recordId": identity,
            "reason": reason,
            "amendedAt": datetime.now(UTC).isoformat(),
            **members,
        }
        receipt = write_one(self.store, AMENDMENT, None, encode(amendment))
        self._amendments += self.store.read_all(AMENDMENT, [file_name(receipt.identity)])
        self.standing = Standing(self._amendments)
        return Receipt(receipt.status, receipt.identity)

    def repeat(self, amendment: JsonObject) -> Receipt:
        self.store.make_durable(AMENDMENT, [file_name(amendment["amendmentId"])])
        return Receipt("already-present", amendment["amendmentId"])

    def replace(
        self,
        action: str,
        kind: Kind,
        replaced: JsonObject,
        reason: str,
        former: Collection[str],
        kept: Collection[str],
        other_side: str | None = None,
        is_spent: Callable[[JsonObject], bool] = lambda amendment: False,
    ) -> Receipt:
        """Account for a record's files getting other bytes. A spent amendment was for an earlier time."""
        identity = replaced[kind.identity]
        digests = {"formerDigests": sorted(former), "keptDigests": sorted(kept)}
        for earlier in self.standing.of(kind, file_name(identity), action):
            if digests.items() <= earlier.items() and not is_spent(earlier):
                return self.repeat(earlier)
        trace = self.traces_of(kind, replaced) if action == "merge" else {}
        return self.issue(action, kind, identity, reason, **digests, otherSide=other_side, **trace)

    def traces_of(self, kind: Kind, facts: JsonObject) -> JsonObject:
        """What must outlive a record: that an effect was attempted, and that a handoff replaced others."""
        if kind is EFFECT:
            return {
                "subjectDigest": subject_digest(facts["effectId"]),
                "attemptedAt": facts["attemptedAt"],
                "reconciliations": sorted(map(subject_digest, self._reconciliations(facts["effectId"]))),
            }
        if kind is RECORDING:
            name = facts["name"]
            return {
                "subjectDigest": None if name is None else subject_digest(name),
                "replaces": facts["replaces"],
            }
        return {}

    def _reconciliations(self, effect_id: str) -> Iterator[str]:
        """Those made so far. Their times cannot say so, since a wrong time may be the very mistake."""
        try:
            observed = self.store.referring_to(EFFECT, "effectId", effect_id)
        except DamagedLedger:
            observed = self._readable(EFFECT)
        for facts in observed:
            if facts["effectId"] == effect_id and facts["reconciledAt"]:
                yield facts["observationId"]

    def _readable(self, kind: Kind) -> list[JsonObject]:
        found = []
        for name in self.store.fetched(kind, self.store.names(kind)):
            # Damage must not block the way out of it.
            with suppress(DamagedLedger):
                found += self.store.read_all(kind, [name])
        return found
