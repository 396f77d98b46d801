"""A record's one trip: decode, version gate, validate, normalize, compare, publish.

Records take each stage together, so nothing is published until all of them have been judged.
"""

from contextlib import closing

from ros_ordo.errors import RosError, StorageError, reporting_io
from ros_ordo.ledger.admission import Admission, admit, unpacked
from ros_ordo.ledger.lot import Lot
from ros_ordo.ledger.receipts import Progress, Receipt
from ros_ordo.ledger.references import ingested
from ros_ordo.ledger.spool import Entry, Spool
from ros_ordo.ledger.tally import Place, Tally
from ros_ordo.projections.standing import described, target_of
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import AMENDABLE, AMENDMENT, KINDS, RESOLUTION, JsonObject, Kind
from ros_ordo.store.base import Store

_PROGRESS_FROM = 1_000


class Intake:
    def __init__(self, store: Store, dry_run: bool, progress: Progress | None = None) -> None:
        self.tally = Tally(dry_run)
        self.store = store
        # The records that were read, valid or not.
        self.seen = 0
        self._progress = progress or (lambda stage, done, total: None)
        self._spool = Spool()
        self._lots = {kind.name: Lot(kind, store, self._spool, self.tally) for kind in KINDS}
        self._redactions: list[tuple[Place, JsonObject]] = []

    def close(self) -> None:
        self._spool.close()
        for lot in self._lots.values():
            lot.close()

    def take(self, admission: Admission) -> None:
        for kind, name, reference, packed in admission.records:
            self._lots[kind].entries.append(Entry(name, reference, *self._spool.add(packed)))
        for place, error in admission.refusals:
            self.tally.refuse(place, error)
        for place, warning in admission.warnings:
            self.tally.warn(place, warning)
        self._redactions += admission.redactions
        self.seen += len(admission.records) + len(admission.refusals)
        self._step("Checking", self.seen, None)

    def settle(self, keep_going: bool = False) -> None:
        """Compare the admitted records with the ledger and each other, then publish them."""
        total = sum(len(lot.entries) for lot in self._lots.values())
        if total and self.tally.dry_run:
            with self.store.reading():
                self._compare(total)
                self._publish(keep_going)
        elif total:
            # Two batches with the same ids in another order would each wait for the other.
            with self.store.writing(alone=total > 1) as undo:
                self._compare(total)
                self._publish(keep_going)
                if self.tally.refused and not keep_going and undo():
                    self.tally.stored = 0

    def _publish(self, keep_going: bool) -> None:
        done, total = 0, sum(len(lot.new) for lot in self._lots.values())
        if self.tally.refused and not keep_going:
            return
        for lot in self._lots.values():
            for published in lot.publish():
                done += published
                if total >= _PROGRESS_FROM and not self.tally.dry_run:
                    self._progress("Storing", done, total)
                if self.tally.refused and not keep_going:
                    return
            if self.tally.refused and not keep_going:
                return
            if lot.kind is AMENDMENT and not self.tally.dry_run:
                self._reserve_redacted()

    def _reserve_redacted(self) -> None:
        """A redaction that comes from elsewhere takes its record's id, but removes nothing."""
        for place, redaction in self._accepted_redactions():
            if not self.store.reserve(AMENDABLE[redaction["kind"]], target_of(redaction)[1]):
                still_here = "but its content is still here. `ros ordo verify` says how to remove it."
                self.tally.warn(place, f"{described(redaction)}, {still_here}")

    def _accepted_redactions(self) -> list[tuple[Place, JsonObject]]:
        return [
            (place, facts) for place, facts in self._redactions if place.position not in self.tally.refused
        ]

    def _compare(self, total: int) -> None:
        done, resolutions = 0, self._lots[RESOLUTION.name]
        for lot in self._lots.values():
            targets = (target_of(redaction) for _, redaction in self._accepted_redactions())
            lot.redacted = {name for folder, name in targets if folder == lot.kind.folder}
            for page in lot.entries.pages():
                self.store.prefetch(lot.kind, (entry.name for entry in page))
                if lot.kind.reference:
                    named = (file_name(entry.reference or "") for entry in page)
                    resolutions.relied_on.update(self.store.vouch_for(RESOLUTION, named))
                for entry in page:
                    self._compare_one(lot, entry)
                lot.relieve()
                resolutions.relieve()
                done += len(page)
                self._step("Comparing", done, total)
            lot.finish_others()

    def _compare_one(self, lot: Lot, entry: Entry) -> None:
        try:
            if entry.reference is not None:
                self._require_resolution(entry.reference)
            lot.compare(entry)
        except StorageError:
            raise
        except RosError as error:
            self.tally.refuse(lot.offer(entry).place, error)

    def _require_resolution(self, resolution_id: str) -> None:
        resolutions, name = self._lots[RESOLUTION.name], file_name(resolution_id)
        if not resolutions.knows(name):
            ingested(self.store, resolution_id)
            resolutions.relied_on.add(name)

    def _step(self, stage: str, done: int, total: int | None) -> None:
        if done >= _PROGRESS_FROM:
            self._progress(stage, done, total)


def write_one(store: Store, kind: Kind, file: str | None, raw: bytes, dry_run: bool = False) -> Receipt:
    admission = admit(kind, store.summarize, [(raw, 0, file, None)])
    with reporting_io("write to the ledger"), closing(Intake(store, dry_run)) as intake:
        intake.take(admission)
        intake.settle()
    tally = intake.tally
    if tally.refused:
        raise tally.refusals()[0]
    return Receipt(tally.status, unpacked(admission.records[0][-1]).identity, tuple(tally.warnings))
