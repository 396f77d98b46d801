"""Compares the offered records of one kind with the ledger and each other, and publishes the new ones."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from ros_ordo.errors import Conflict, RosError, StorageError
from ros_ordo.ledger.admission import Offer, unpacked
from ros_ordo.ledger.spool import MOST_NAMES_IN_MEMORY, Directory, Entry, Queue, Spool
from ros_ordo.ledger.tally import Place, Tally
from ros_ordo.quoting import abridged, indented, quoted
from ros_ordo.records.codec import decode_stored, encode
from ros_ordo.records.copies import TOMBSTONE, read_facts
from ros_ordo.records.facts import differences, unstored_members
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.store.base import Store
from ros_ordo.store.cores import batched
from ros_ordo.store.writing import Draft

# A group shares its syncs. Its size bounds the memory used and what a kill can leave unfinished.
GROUP_RECORDS = 10_000
_GROUP_BYTES = 32 * 1024 * 1024


class Lot:
    def __init__(self, kind: Kind, store: Store, tally: Tally) -> None:
        self.kind, self._store, self._tally = kind, store, tally
        self._spool = Spool()
        self._begin_round()
        # Where each record stood that an earlier round published.
        self._published = Directory()
        # Stored records on which the answer rests, and which must therefore be durable.
        self.relied_on: set[str] = set()
        # Names that an amendment of the same batch redacts.
        self._redacted: set[str] = set()
        # Entries whose name has a raw copy alone.
        self._unfinished: dict[str, Entry] = {}

    def _begin_round(self) -> None:
        self._spool.clear()
        self.entries, self.new = Queue(self._spool), Queue(self._spool)
        self._new_by_name = Directory()
        # Later entries with the same facts as a new one.
        self._echoes = Queue(self._spool)

    def close(self) -> None:
        for holder in (self._spool, self._new_by_name, self._published):
            holder.close()

    def add(self, name: str, reference: str | None, packed: bytes) -> None:
        self.entries.append(Entry(name, reference, *self._spool.add(packed)))

    def publish_round(self) -> None:
        """Publish what was compared so far, and forget its bytes."""
        for _ in self.publish(remembering=True):
            pass
        self._begin_round()

    def exclude(self, redacted: set[str]) -> None:
        self._redacted = redacted
        for name in redacted:
            if whereabouts := self._published.find(name):
                identity = self._store.read_all(self.kind, [name])[0][self.kind.identity]
                self._tally.refuse(Place(*whereabouts), self._was_redacted(identity))

    def offer(self, entry: Entry) -> Offer:
        return unpacked(self._spool.read(entry.offset, entry.size))

    def knows(self, name: str) -> bool:
        """Whether others may refer to a name, without a look at the store."""
        return name in self.relied_on or name in self._redacted or bool(self._new_by_name.find(name))

    def judge_each(self, entries: Iterable[Entry], check: Callable[[Entry], object]) -> None:
        """Refuse the entries for which a check raises. A failure of the store is no entry's fault."""
        for entry in entries:
            try:
                check(entry)
            except StorageError:
                raise
            except RosError as error:
                self._tally.refuse(self.offer(entry).place, error)

    def compare(self, entry: Entry) -> None:
        """Take an entry as new or as a repeat, or raise its conflict."""
        if earlier := self._new_by_name.find(entry.name):
            offer, first = self.offer(entry), unpacked(self._spool.read(*earlier))
            if offer.raw != first.raw:
                self._require_repeat(offer, first.raw, read_facts(self.kind, first.normalized), first.place)
            self._echoes.append(entry)
        elif not self._repeats_stored(entry):
            self.new.append(entry)
            self._new_by_name.add(entry.name, entry[2:])

    def relieve(self) -> None:
        """Keep the names that are relied on from filling the memory."""
        if len(self.relied_on) > MOST_NAMES_IN_MEMORY:
            self._sync_relied_on()

    def finish_others(self) -> None:
        """Complete the writes that others began, whatever becomes of our own records."""
        for group in () if self._tally.dry_run else groups(self._unfinished.values()):
            records = ((entry.name, self._store.read(self.kind, entry.name)) for entry in group)
            self._store.publish(
                self.kind, [Draft(name, None, encode(held.facts)) for name, held in records if held]
            )
        self._unfinished.clear()

    def publish(self, remembering: bool = False) -> Iterator[int]:
        """Store the new records a group at a time, yielding each group's size once it is published."""
        self._sync_relied_on()
        echoes = len(self._echoes)
        for group in groups(self.new):
            drafts = self._drafts(group, remembering)
            lost = set() if self._tally.dry_run else self._store.publish(self.kind, drafts)
            self._tally.stored += len(group) - len(lost)
            if lost:
                outraced = [entry for entry in chain(group, self._echoes) if entry.name in lost]
                echoes -= len(outraced) - len(lost)
                self._compare_with_winners(outraced)
            yield len(group)
        self._tally.already_present += echoes
        self._tally.echoes += echoes

    def _drafts(self, group: list[Entry], remembering: bool) -> Iterator[Draft]:
        for entry in group:
            raw, normalized, summary, _, whereabouts = self.offer(entry)
            if remembering:
                self._published.add(entry.name, whereabouts)
            yield Draft(entry.name, raw, normalized, summary)

    def _compare_with_winners(self, outraced: list[Entry]) -> None:
        self.judge_each(outraced, self._repeats_stored)
        self.finish_others()
        self._sync_relied_on()

    def _sync_relied_on(self) -> None:
        if self.relied_on and not self._tally.dry_run:
            self._store.make_durable(self.kind, self.relied_on)
        self.relied_on.clear()

    def _repeats_stored(self, entry: Entry) -> bool:
        copies = self._store.copies(self.kind, entry.name)
        if copies == (None, None) and entry.name not in self._redacted:
            return False
        offer = self.offer(entry)
        if copies.raw == TOMBSTONE or copies == (None, None):
            raise self._was_redacted(offer.identity)
        origin = self._published.find(entry.name)
        first_place = Place(*origin) if origin and origin != offer.whereabouts else None
        if copies != offer[:2]:
            held = self._store.read(self.kind, entry.name, copies)
            assert held
            if not held.finished:
                self._unfinished[entry.name] = entry
            if offer.raw != copies.raw:
                self._require_repeat(offer, copies.raw, held.facts, first_place)
        # A dry run finishes nothing, and must not call a record present that readers cannot see.
        if self._tally.dry_run and copies.normalized is None and entry.name not in self.relied_on:
            self._tally.stored += 1
        else:
            self._tally.already_present += 1
            self._tally.echoes += first_place is not None
        self.relied_on.add(entry.name)
        return True

    def _was_redacted(self, identity: str) -> Conflict:
        return Conflict(
            f"{self.kind.name} {quoted(identity)} was redacted, and its id cannot be used again.\n"
            f"Record what should be kept under a new {self.kind.identity}.",
            identity,
        )

    def _require_repeat(
        self, offer: Offer, first_raw: bytes | None, first: JsonObject, origin: Place | None
    ) -> None:
        """Hold a record against the first of its name, which is stored or stands at `origin`."""
        kind = self.kind
        offered = read_facts(kind, offer.normalized)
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
        if unstored := unstored_members(offered, decode_stored(offer.raw), decode_stored(first_raw or b"{}")):
            members = ", ".join(abridged(unstored))
            self._tally.warn(
                offer.place, f"a repeat writes nothing, so these unlisted members are not stored: {members}"
            )


def groups(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    return batched(entries, lambda entry: entry.size, GROUP_RECORDS, _GROUP_BYTES)
