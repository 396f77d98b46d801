"""A record's one trip: decode, version gate, validate, normalize, compare, publish.

Records take each stage together, so nothing is published until all of them have been judged.
"""

from ros_ordo.errors import RosError
from ros_ordo.ledger.lot import Lot
from ros_ordo.ledger.receipts import Progress
from ros_ordo.ledger.references import ingested
from ros_ordo.ledger.spool import Spool
from ros_ordo.ledger.tally import Place, Tally
from ros_ordo.quoting import inert
from ros_ordo.records.codec import encode
from ros_ordo.records.facts import misspelt_members
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import KINDS, RESOLUTION, Kind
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

    def _compare(self) -> None:
        done, total = 0, sum(len(lot.entries) for lot in self._lots.values())
        for lot in self._lots.values():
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
        if name not in resolutions.new and name not in resolutions.relied_on:
            ingested(self._store, resolution_id)
            resolutions.relied_on.add(name)

    def _step(self, stage: str, done: int, total: int | None) -> None:
        if done >= _PROGRESS_STEP and (done % _PROGRESS_STEP == 0 or done == total):
            self._progress(stage, done, total)
