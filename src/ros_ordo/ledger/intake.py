"""A record's one trip: decode, version gate, validate, normalize, compare, publish.

Records take each stage together, so nothing is published until all of them have been judged. A large
batch goes into a database in rounds while it is read, since no reader sees it before the commit.
"""

from collections.abc import Callable
from contextlib import ExitStack, closing

from ros_ordo.errors import reporting_io
from ros_ordo.ledger.admission import Admission, admit, unpacked
from ros_ordo.ledger.lot import Lot
from ros_ordo.ledger.receipts import Progress, Receipt
from ros_ordo.ledger.references import ingested
from ros_ordo.ledger.spool import Entry
from ros_ordo.ledger.tally import Place, Tally
from ros_ordo.projections.standing import described, target_of
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import AMENDABLE, AMENDMENT, KINDS, RESOLUTION, JsonObject, Kind
from ros_ordo.store.base import Store

ROUNDS_FROM = 5_000
RECORDS_IN_A_ROUND = 1_000
_PROGRESS_FROM = 1_000


class Intake(ExitStack):
    def __init__(
        self, store: Store, dry_run: bool, keep_going: bool = False, progress: Progress | None = None
    ) -> None:
        super().__init__()
        self.tally = Tally(dry_run)
        self.store, self.keep_going = store, keep_going
        # The records that were read, valid or not.
        self.seen = 0
        self._progress = progress or (lambda stage, done, total: None)
        self._lots = {kind.name: self.enter_context(closing(Lot(kind, store, self.tally))) for kind in KINDS}
        self._redactions: list[tuple[Place, JsonObject]] = []
        self._transaction = self.enter_context(ExitStack())
        self._undo: Callable[[], bool] | None = None

    @property
    def is_lost(self) -> bool:
        return bool(self.tally.refused) and not self.keep_going

    def take(self, admission: Admission) -> None:
        for kind, name, reference, packed in admission.records:
            self._lots[kind].add(name, reference, packed)
        for place, error in admission.refusals:
            self.tally.refuse(place, error)
        for place, warning in admission.warnings:
            self.tally.warn(place, warning)
        self._redactions += admission.redactions
        self.seen += len(admission.records) + len(admission.refusals)
        self._step("Checking", self.seen, None)
        # With `keep_going`, a record that a later one redacts could not be taken back alone.
        if self.store.is_shared and self.seen >= ROUNDS_FROM and not (self.tally.dry_run or self.keep_going):
            self._publish_rounds()

    def settle(self) -> None:
        """Compare the admitted records with the ledger and each other, then publish them."""
        total = sum(len(lot.entries) for lot in self._lots.values())
        with self._transaction:
            if total and self.tally.dry_run:
                self._transaction.enter_context(self.store.reading())
            elif total:
                self._begin(alone=total > 1)
            self._compare_all(total)
            self._publish()
            if self.is_lost and self._undo and self._undo():
                self.tally.undo()

    def _begin(self, alone: bool) -> None:
        """Two batches with the same ids in another order would wait for each other, so each goes `alone`."""
        self._undo = self._undo or self._transaction.enter_context(self.store.writing(alone))

    def _publish_rounds(self) -> None:
        for lot in self._lots.values():
            depends_on_others = lot.kind.reference or lot.kind is AMENDMENT
            if len(lot.entries) >= RECORDS_IN_A_ROUND and not depends_on_others and not self.is_lost:
                self._begin(alone=True)
                for page in lot.entries.pages():
                    self._compare(lot, page)
                lot.publish_round()

    def _publish(self) -> None:
        done, total = 0, sum(len(lot.new) for lot in self._lots.values())
        for lot in self._lots.values():
            for published in () if self.is_lost else lot.publish():
                done += published
                if total >= _PROGRESS_FROM and not self.tally.dry_run:
                    self._progress("Storing", done, total)
                if self.is_lost:
                    return
            if lot.kind is AMENDMENT and not self.tally.dry_run and not self.is_lost:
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

    def _compare_all(self, total: int) -> None:
        done = 0
        for lot in self._lots.values():
            targets = (target_of(redaction) for _, redaction in self._accepted_redactions())
            lot.exclude({name for folder, name in targets if folder == lot.kind.folder})
            for page in lot.entries.pages():
                self._compare(lot, page)
                done += len(page)
                self._step("Comparing", done, total)
            lot.finish_others()

    def _compare(self, lot: Lot, page: list[Entry]) -> None:
        resolutions = self._lots[RESOLUTION.name]
        self.store.prefetch(lot.kind, (entry.name for entry in page))
        if lot.kind.reference:
            named = (file_name(entry.reference or "") for entry in page)
            resolutions.relied_on.update(self.store.vouch_for(RESOLUTION, named))

        def compare(entry: Entry) -> None:
            if entry.reference is not None:
                self._require_resolution(entry.reference)
            lot.compare(entry)

        lot.judge_each(page, compare)
        lot.relieve()
        resolutions.relieve()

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
    with reporting_io("write to the ledger"), Intake(store, dry_run) as intake:
        intake.take(admission)
        intake.settle()
    tally = intake.tally
    if tally.refused:
        raise tally.refusals()[0]
    return Receipt(tally.status, unpacked(admission.records[0][-1]).identity, tuple(tally.warnings))
