"""A record's one trip: decode, version gate, validate, normalize, compare, publish.

Records take each stage together, so nothing is published until all of them have been judged.
"""

from contextlib import closing
from datetime import UTC, datetime

from ros_ordo.errors import RosError, reporting_io
from ros_ordo.ledger.lot import Lot
from ros_ordo.ledger.receipts import Progress, Receipt
from ros_ordo.ledger.references import ingested
from ros_ordo.ledger.spool import Spool
from ros_ordo.ledger.tally import Place, Tally
from ros_ordo.projections.standing import described, target_of
from ros_ordo.quoting import inert
from ros_ordo.records.codec import encode
from ros_ordo.records.core_schemas import TIMESTAMP_MEMBERS
from ros_ordo.records.facts import misspelt_members
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import AMENDABLE, AMENDMENT, KINDS, RESOLUTION, JsonObject, Kind
from ros_ordo.records.timestamps import TICKS_IN_A_DAY, instant, normalize_timestamp
from ros_ordo.records.validate import read_offered
from ros_ordo.store.files import FileStore

_PROGRESS_STEP = 1_000


class Intake:
    def __init__(self, store: FileStore, dry_run: bool, progress: Progress | None = None) -> None:
        self.tally = Tally(dry_run)
        self._store = store
        self._progress = progress or (lambda stage, done, total: None)
        self._spool = Spool()
        self._lots = {kind.name: Lot(kind, store, self._spool, self.tally) for kind in KINDS}
        self._now = normalize_timestamp(datetime.now(UTC).isoformat())
        self._redactions: list[tuple[Place, JsonObject]] = []

    def close(self) -> None:
        self._spool.close()

    def admit(self, expected: Kind | None, raw: bytes, place: Place) -> str | None:
        """Check a record on its own. Return its identity, or None if it is refused."""
        self._step("Checking", place.position + 1, None)
        try:
            kind, document, facts = read_offered(raw, expected, place.line or 1)
        except RosError as error:
            self.tally.refuse(place, error)
            return None
        for member, listed in misspelt_members(facts, document).items():
            self.tally.warn(
                place,
                f"{inert(member)} is not a listed member, so {listed} counts as absent. Names are exact.",
            )
        for member in TIMESTAMP_MEMBERS[kind.name]:
            # Text compares sooner, and no offset is as large as a day.
            if (
                (time := facts[member])
                and time > self._now
                and instant(time) - instant(self._now) > TICKS_IN_A_DAY
            ):
                self.tally.warn(
                    place, f"{member} {time} is over a day ahead. If that is a slip, see `ros ordo retract`."
                )
        if kind is AMENDMENT and facts["action"] == "redact":
            self._redactions.append((place, facts))
        identity: str = facts[kind.identity]
        reference = facts[kind.reference] if kind.reference else None
        self._lots[kind.name].entries.append(
            self._spool.add(place, file_name(identity), reference, raw, encode(facts))
        )
        return identity

    def settle(self, keep_going: bool = False) -> None:
        """Compare the admitted records with the ledger and each other, then publish them."""
        self._compare()
        done, total = 0, sum(len(lot.new) for lot in self._lots.values())
        if self.tally.refused and not keep_going:
            return
        for lot in self._lots.values():
            for published in lot.publish():
                done += published
                if total >= _PROGRESS_STEP and not self.tally.dry_run:
                    self._progress("Storing", done, total)
                if self.tally.refused and not keep_going:
                    return
            if lot.kind is AMENDMENT and not self.tally.dry_run:
                self._reserve_redacted()

    def _reserve_redacted(self) -> None:
        """A redaction that comes from elsewhere takes its record's id, but removes nothing."""
        for place, redaction in self._accepted_redactions():
            from ros_ordo.store.mending import reserve

            if not reserve(self._store.layout, AMENDABLE[redaction["kind"]], target_of(redaction)[1]):
                still_here = "but its content is still here. `ros ordo verify` says how to remove it."
                self.tally.warn(place, f"{described(redaction)}, {still_here}")

    def _accepted_redactions(self) -> list[tuple[Place, JsonObject]]:
        return [
            (place, facts) for place, facts in self._redactions if place.position not in self.tally.refused
        ]

    def _compare(self) -> None:
        done, total = 0, sum(len(lot.entries) for lot in self._lots.values())
        for lot in self._lots.values():
            targets = (target_of(redaction) for _, redaction in self._accepted_redactions())
            lot.redacted = {name for folder, name in targets if folder == lot.kind.folder}
            for entry in lot.entries:
                try:
                    if entry.reference is not None:
                        self._require_resolution(entry.reference)
                    lot.compare(entry)
                except RosError as error:
                    self.tally.refuse(entry.place, error)
                done += 1
                self._step("Comparing", done, total)
            lot.finish_others()

    def _require_resolution(self, resolution_id: str) -> None:
        resolutions, name = self._lots[RESOLUTION.name], file_name(resolution_id)
        if (
            name not in resolutions.new
            and name not in resolutions.relied_on
            and name not in resolutions.redacted
        ):
            ingested(self._store, resolution_id)
            resolutions.relied_on.add(name)

    def _step(self, stage: str, done: int, total: int | None) -> None:
        if done >= _PROGRESS_STEP and (done % _PROGRESS_STEP == 0 or done == total):
            self._progress(stage, done, total)


def write_one(store: FileStore, kind: Kind, file: str | None, raw: bytes, dry_run: bool = False) -> Receipt:
    with reporting_io("write to the ledger"), closing(Intake(store, dry_run)) as intake:
        identity = intake.admit(kind, raw, Place(0, file, None))
        intake.settle()
    tally = intake.tally
    if identity is None or tally.refused:
        raise tally.refusals()[0]
    return Receipt(tally.status, identity, tuple(tally.warnings))
