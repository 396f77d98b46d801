"""A record's one trip: decode, version gate, validate, normalize, compare, publish.

Records take each stage together, so nothing is published until all of them have been judged.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ros_ordo.errors import Conflict, RosError, located
from ros_ordo.ledger.receipts import Status
from ros_ordo.ledger.references import ingested
from ros_ordo.ledger.spool import Spool
from ros_ordo.quoting import abridged, indented, quoted
from ros_ordo.records.codec import decode_stored, encode
from ros_ordo.records.copies import Copies, read_facts
from ros_ordo.records.facts import differences, misspelt_members, unstored_members
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import KINDS, RESOLUTION, JsonObject, Kind
from ros_ordo.records.validate import read_offered
from ros_ordo.store.files import FileStore
from ros_ordo.store.writing import Draft

# A group shares its syncs. Its size bounds the memory used and what a kill can leave unfinished.
_GROUP_RECORDS = 10_000
_GROUP_BYTES = 32 * 1024 * 1024


class Place(NamedTuple):
    """Where a record stands in the input. `position` counts records across all inputs."""

    position: int
    file: str | None
    line: int | None

    def __str__(self) -> str:
        return located(self.file or "input", self.line, "").removesuffix(": ")


class _Entry(NamedTuple):
    """A valid record, whose two copies wait in the spool."""

    place: Place
    name: str
    reference: str | None
    offset: int
    raw_size: int
    size: int


class _Lot:
    """The records of one kind, sorted by what the ledger already holds."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.entries: list[_Entry] = []
        self.new: dict[str, _Entry] = {}
        # Later entries with the same facts as a new one.
        self.echoes: dict[str, list[_Entry]] = {}
        # Names of records in the store on which the answer rests, and which must therefore be durable.
        self.relied_on: set[str] = set()
        self.unfinished: set[str] = set()


class Intake:
    def __init__(self, store: FileStore, dry_run: bool) -> None:
        self._store = store
        self._dry_run = dry_run
        self._spool = Spool()
        self._lots = {kind.name: _Lot(kind) for kind in KINDS}
        self._refusals: list[tuple[int, RosError]] = []
        self.warnings: list[str] = []
        self.stored = 0
        self.already_present = 0

    @property
    def status(self) -> Status:
        if not self.stored:
            return "already-present"
        return "would-store" if self._dry_run else "stored"

    @property
    def refusals(self) -> list[RosError]:
        return [error for _, error in sorted(self._refusals, key=lambda refusal: refusal[0])]

    def close(self) -> None:
        self._spool.close()

    def admit(self, expected: Kind | None, raw: bytes, place: Place) -> str | None:
        """Check a record on its own. Return its identity, or None if it is refused."""
        try:
            kind, document, facts = read_offered(raw, expected)
        except RosError as error:
            self.refuse(place, error)
            return None
        for member, listed in misspelt_members(facts, document).items():
            self._warn(
                place, f"{member} is not a listed member, so {listed} counts as absent. Names are exact."
            )
        identity: str = facts[kind.identity]
        copies = raw + encode(facts)
        reference = facts[kind.reference] if kind.reference else None
        self._lots[kind.name].entries.append(
            _Entry(place, file_name(identity), reference, self._spool.append(copies), len(raw), len(copies))
        )
        return identity

    def refuse(self, place: Place, error: RosError) -> None:
        error.file, error.line = place.file, place.line
        # A traceback would keep each refused record's bytes alive.
        error.__context__ = None
        self._refusals.append((place.position, error.with_traceback(None)))

    def settle(self, keep_going: bool = False) -> None:
        """Compare the admitted records with the ledger and each other, then publish them."""
        for lot in self._lots.values():
            self._sort(lot, lot.entries)
        for lot in self._lots.values():
            if self._refusals and not keep_going:
                return
            self._confirm(lot)
            for group in _groups(lot.new.values()):
                self._publish(lot, group)
                if self._refusals and not keep_going:
                    return

    def _sort(self, lot: _Lot, entries: Iterable[_Entry]) -> None:
        for entry in entries:
            try:
                if entry.reference is not None:
                    self._require_resolution(entry.reference)
                if first := lot.new.get(entry.name):
                    self._compare(lot.kind, entry, self._copies(first), first.place)
                    lot.echoes.setdefault(entry.name, []).append(entry)
                elif not self._is_held(lot, entry):
                    lot.new[entry.name] = entry
            except RosError as error:
                self.refuse(entry.place, error)
        self._finish(lot)

    def _require_resolution(self, resolution_id: str) -> None:
        resolutions, name = self._lots[RESOLUTION.name], file_name(resolution_id)
        if name not in resolutions.new and name not in resolutions.relied_on:
            ingested(self._store, resolution_id)
            resolutions.relied_on.add(name)

    def _is_held(self, lot: _Lot, entry: _Entry) -> bool:
        copies = self._store.copies(lot.kind, entry.name)
        if copies == (None, None):
            return False
        if copies != self._copies(entry):
            held = self._store.read(lot.kind, entry.name, copies)
            assert held
            if not held.finished:
                lot.unfinished.add(entry.name)
            self._compare(lot.kind, entry, copies, None, held.facts)
        # A dry run finishes nothing, and must not call a record present that readers cannot see.
        if self._dry_run and copies.normalized is None and entry.name not in lot.relied_on:
            self.stored += 1
        else:
            self.already_present += 1
        lot.relied_on.add(entry.name)
        return True

    def _compare(
        self, kind: Kind, entry: _Entry, first: Copies, origin: Place | None, facts: JsonObject | None = None
    ) -> None:
        """Raise a conflict unless the entry repeats `first`, which is stored or stands at `origin`."""
        raw, normalized = self._copies(entry)
        assert raw and normalized
        if raw == first.raw:
            return
        offered = read_facts(kind, normalized)
        if found := differences(kind, facts or read_facts(kind, first.normalized or b""), offered):
            identity = offered[kind.identity]
            where, label = (f"given at {origin}", "first") if origin else ("stored", "stored")
            raise Conflict(
                f"{kind.name} {quoted(identity)} is already {where} with other facts:\n"
                f"{indented([difference.describe(label, 'offered') for difference in found])}\n"
                f"History is never rewritten. Record these facts under a new {kind.identity}.",
                identity,
                tuple(difference.member for difference in found),
            )
        if unstored := unstored_members(offered, decode_stored(raw), decode_stored(first.raw or b"{}")):
            self._warn(
                entry.place,
                f"a repeat writes nothing, so these unlisted members are not stored: "
                f"{', '.join(abridged(unstored))}",
            )

    def _finish(self, lot: _Lot) -> None:
        """Complete the writes that others began, whatever becomes of our own records."""
        if lot.unfinished and not self._dry_run:
            records = {name: self._store.read(lot.kind, name) for name in sorted(lot.unfinished)}
            self._store.publish(
                lot.kind, [Draft(name, None, encode(held.facts)) for name, held in records.items() if held]
            )
        lot.unfinished.clear()

    def _confirm(self, lot: _Lot) -> None:
        if lot.relied_on and not self._dry_run:
            self._store.make_durable(lot.kind, lot.relied_on)
        lot.relied_on.clear()

    def _publish(self, lot: _Lot, group: list[_Entry]) -> None:
        lost: set[str] = set()
        if not self._dry_run:
            lost = self._store.publish(lot.kind, [Draft(e.name, *self._spooled(e)) for e in group])
        for entry in group:
            echoes = lot.echoes.get(entry.name, ())
            if entry.name not in lost:
                self.stored += 1
                self.already_present += len(echoes)
                continue
            for outraced in (entry, *echoes):
                try:
                    self._is_held(lot, outraced)
                except RosError as error:
                    self.refuse(outraced.place, error)
        self._finish(lot)
        self._confirm(lot)

    def _spooled(self, entry: _Entry) -> tuple[bytes, bytes]:
        data = self._spool.read(entry.offset, entry.size)
        return data[: entry.raw_size], data[entry.raw_size :]

    def _copies(self, entry: _Entry) -> Copies:
        return Copies(*self._spooled(entry))

    def _warn(self, place: Place, message: str) -> None:
        self.warnings.append(located(place.file, place.line, message))


def _groups(entries: Iterable[_Entry]) -> Iterator[list[_Entry]]:
    group: list[_Entry] = []
    size = 0
    for entry in entries:
        group.append(entry)
        size += entry.size
        if len(group) == _GROUP_RECORDS or size >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
