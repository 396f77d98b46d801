"""Compares the offered records of one kind with the ledger and each other, and publishes the new ones."""

from collections.abc import Iterable, Iterator

from ros_ordo.errors import Conflict, RosError
from ros_ordo.ledger.spool import Entry, Spool
from ros_ordo.ledger.tally import Place, Tally
from ros_ordo.quoting import abridged, indented, quoted
from ros_ordo.records.codec import decode_stored, encode
from ros_ordo.records.copies import TOMBSTONE, read_facts
from ros_ordo.records.facts import differences, unstored_members
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.store.files import FileStore
from ros_ordo.store.writing import Draft

# A group shares its syncs. Its size bounds the memory used and what a kill can leave unfinished.
GROUP_RECORDS = 10_000
_GROUP_BYTES = 32 * 1024 * 1024


class Lot:
    def __init__(self, kind: Kind, store: FileStore, spool: Spool, tally: Tally) -> None:
        self.kind, self._store, self._spool, self._tally = kind, store, spool, tally
        self.entries: list[Entry] = []
        self.new: dict[str, Entry] = {}
        # Stored records on which the answer rests, and which must therefore be durable.
        self.relied_on: set[str] = set()
        # Names that an amendment of the same batch redacts.
        self.redacted: set[str] = set()
        # Later entries with the same facts as a new one.
        self._echoes: dict[str, list[Entry]] = {}
        # Entries whose name has a raw copy alone.
        self._unfinished: dict[str, Entry] = {}

    def compare(self, entry: Entry) -> None:
        """Take an entry as new or as a repeat, or raise its conflict."""
        if first := self.new.get(entry.name):
            raw, normalized = self._spool.copies(first)
            self._require_repeat(entry, raw, read_facts(self.kind, normalized), first.place)
            self._echoes.setdefault(entry.name, []).append(entry)
        elif not self._repeats_stored(entry):
            self.new[entry.name] = entry

    def finish_others(self) -> None:
        """Complete the writes that others began, whatever becomes of our own records."""
        for group in () if self._tally.dry_run else _groups(self._unfinished.values()):
            records = ((entry.name, self._store.read(self.kind, entry.name)) for entry in group)
            self._store.publish(
                self.kind, [Draft(name, None, encode(held.facts)) for name, held in records if held]
            )
        self._unfinished.clear()

    def publish(self) -> Iterator[int]:
        """Store the new records a group at a time, yielding each group's size once it is durable."""
        self._sync_relied_on()
        for group in _groups(self.new.values()):
            drafts = (Draft(entry.name, *self._spool.copies(entry)) for entry in group)
            lost = set() if self._tally.dry_run else self._store.publish(self.kind, list(drafts))
            for entry in group:
                echoes = self._echoes.get(entry.name, ())
                if entry.name in lost:
                    self._compare_with_winner([entry, *echoes])
                else:
                    self._tally.stored += 1
                    self._tally.already_present += len(echoes)
            self.finish_others()
            self._sync_relied_on()
            yield len(group)

    def _compare_with_winner(self, outraced: list[Entry]) -> None:
        for entry in outraced:
            try:
                self._repeats_stored(entry)
            except RosError as error:
                self._tally.refuse(entry.place, error)

    def _sync_relied_on(self) -> None:
        if self.relied_on and not self._tally.dry_run:
            self._store.make_durable(self.kind, self.relied_on)
        self.relied_on.clear()

    def _repeats_stored(self, entry: Entry) -> bool:
        copies = self._store.copies(self.kind, entry.name)
        if copies.raw == TOMBSTONE or (entry.name in self.redacted and copies == (None, None)):
            identity = read_facts(self.kind, self._spool.copies(entry)[1])[self.kind.identity]
            raise Conflict(
                f"{self.kind.name} {quoted(identity)} was redacted, and its id cannot be used again.\n"
                f"Record what should be kept under a new {self.kind.identity}.",
                identity,
            )
        if copies == (None, None):
            return False
        if copies != self._spool.copies(entry):
            held = self._store.read(self.kind, entry.name, copies)
            assert held
            if not held.finished:
                self._unfinished[entry.name] = entry
            self._require_repeat(entry, copies.raw, held.facts, None)
        # A dry run finishes nothing, and must not call a record present that readers cannot see.
        if self._tally.dry_run and copies.normalized is None and entry.name not in self.relied_on:
            self._tally.stored += 1
        else:
            self._tally.already_present += 1
        self.relied_on.add(entry.name)
        return True

    def _require_repeat(
        self, entry: Entry, first_raw: bytes | None, first: JsonObject, origin: Place | None
    ) -> None:
        """Hold an entry against the first record of its name, which is stored or stands at `origin`."""
        raw, normalized = self._spool.copies(entry)
        if raw == first_raw:
            return
        kind = self.kind
        offered = read_facts(kind, normalized)
        if found := differences(kind, first, offered):
            where, label = (
                (f"given at {origin.file}:{origin.line or 1}", "first") if origin else ("stored", "stored")
            )
            raise Conflict(
                f"{kind.name} {quoted(offered[kind.identity])} is already {where} with other facts:\n"
                f"{indented([difference.describe(label, 'offered') for difference in found])}\n"
                f"History is never rewritten. Record these facts under a new {kind.identity}.",
                offered[kind.identity],
                tuple(difference.member for difference in found),
            )
        if unstored := unstored_members(offered, decode_stored(raw), decode_stored(first_raw or b"{}")):
            members = ", ".join(abridged(unstored))
            self._tally.warn(
                entry.place, f"a repeat writes nothing, so these unlisted members are not stored: {members}"
            )


def _groups(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    group: list[Entry] = []
    size = 0
    for entry in entries:
        group.append(entry)
        size += entry.size
        if len(group) == GROUP_RECORDS or size >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
