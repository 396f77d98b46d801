"""Adds to a store, byte for byte, what another ledger has and it lacks."""

import marshal
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import NamedTuple, Protocol

from ros_ordo.digests import digest, digest_named
from ros_ordo.errors import Conflict, DamagedLedger, RosError, StorageError
from ros_ordo.ledger.amending.amender import Amender
from ros_ordo.ledger.amending.redacting import Redactor, is_among
from ros_ordo.ledger.lot import groups
from ros_ordo.ledger.references import standing_of
from ros_ordo.ledger.spool import Entry, Queue, Spool
from ros_ordo.projections import seals
from ros_ordo.projections.standing import Standing, described, record_at
from ros_ordo.quoting import indented, inert, quoted
from ros_ordo.records.codec import encode
from ros_ordo.records.copies import TOMBSTONE, Copies, examine
from ros_ordo.records.facts import differences
from ros_ordo.records.identity import NAME_PATTERN
from ros_ordo.records.kinds import AMENDABLE, AMENDMENT, EFFECT, KINDS, RECORDING, SEAL, JsonObject, Kind
from ros_ordo.store import documents
from ros_ordo.store.base import Store
from ros_ordo.store.layout import SET_ASIDE, paths_of
from ros_ordo.store.writing import Draft


class Transfer(NamedTuple):
    """What was added."""

    records: int
    handoffs: int
    seals: int
    warnings: tuple[str, ...] = ()


class Source(Protocol):
    """A store is one. Another may leave out of `listed` the files that the target is known to have."""

    def listed(self, folder: str) -> list[str]: ...

    def read_file(self, path: str) -> bytes | None: ...

    def copies(self, kind: Kind, name: str) -> Copies: ...

    def fetched(self, kind: Kind, names: Iterable[str]) -> Iterator[str]: ...


def transfer(source: Source, store: Store, keep_going: bool) -> tuple[Transfer, list[RosError]]:
    """Also return the refusals. If there are any, nothing is added without `keep_going`."""
    with closing(Spool()) as spool, store.writing(alone=True):
        plan = _Plan(source, store, spool)
        return Transfer(0, 0, 0) if plan.refusals and not keep_going else plan.carry_out(), plan.refusals


def refusal(doing: str, refusals: list[RosError], outcome: str) -> RosError:
    lines = indented([line for error in refusals for line in str(error).splitlines()])
    return type(refusals[0])(f"cannot {doing}:\n{lines}\n{outcome}")


class _Plan:
    def __init__(self, source: Source, store: Store, spool: Spool) -> None:
        self._source, self._store, self._spool = source, store, spool
        self._drafts = {kind: Queue(spool) for kind in KINDS}
        self._recordings: dict[str, bytes] = {}
        # Records under a redacted id that are not the one which was redacted.
        self._unlike: list[tuple[Kind, str, JsonObject, Copies, JsonObject]] = []
        self._standing = standing_of(store)
        self.refusals: list[RosError] = []
        # In reverse order of publishing, so that nothing comes without what it rests on.
        self._names = {kind: self._listed(kind) for kind in (SEAL, RECORDING, *reversed(KINDS))}
        arriving = self._consider_all(AMENDMENT)
        # What either side has redacted stays out.
        self._standing = Standing([*self._standing.all, *arriving])
        for kind in AMENDABLE.values():
            if kind is not AMENDMENT:
                self._consider_all(kind)

    def carry_out(self) -> Transfer:
        """In the order of any write, with the seals last, so that a kill leaves nothing broken."""
        store, records, warnings = self._store, 0, []
        for kind, entries in self._drafts.items():
            for group in groups(e for e in entries if not self._standing.of(kind, e.name, "redact")):
                drafts = [Draft(e.name, *marshal.loads(self._spool.read(e.offset, e.size))) for e in group]
                if store.publish(kind, drafts):
                    raise Conflict("another writer stored some of these records meanwhile. Run this again.")
                records += len(group)
            for (_, name), redaction in self._standing.redactions().items() if kind is AMENDMENT else ():
                if not store.reserve(AMENDABLE[redaction["kind"]], name):
                    warnings.append(
                        f"{described(redaction)}, but its content is still in {inert(store.place)}."
                        " Run `ros ordo verify` on that."
                    )
        for kind, name, facts, copies, redaction in self._unlike:
            warnings.append(f"{described(redaction)}. Another record under that id is left out.")
            if kind is EFFECT:
                redactor = Redactor(Amender(store), "another attempt was recorded under a redacted id")
                redactor.declare(kind, redaction["recordId"], name, facts, copies)
        for name, recording in self._recordings.items():
            store.publish_file(f"{RECORDING.folder}/{name}", recording)
        for name in self._source.listed(SET_ASIDE):
            path = f"{SET_ASIDE}/{name}"
            is_wanted = re.fullmatch(r"[\w.-]+\.damaged", name, re.ASCII)
            if is_wanted and not self._standing.accounts_for(path, "", None):
                store.publish_file(path, self._source.read_file(path) or b"")
        added_seals, left_out = self._add_seals()
        if left_out:
            warnings.append(f"seals left out, because they would not hold here: {left_out}.")
        return Transfer(records, len(self._recordings), added_seals, tuple(warnings))

    def _listed(self, kind: Kind) -> list[str]:
        names = {name for path in paths_of(kind, "") for name in self._source.listed(path.rstrip("/"))}
        return sorted(filter(re.compile(NAME_PATTERN).fullmatch, names))

    def _consider_all(self, kind: Kind) -> list[JsonObject]:
        """Plan for each record of a kind, and return the amendments among those that are to be added."""
        names = self._store.fetched(kind, self._source.fetched(kind, self._names.pop(kind)))
        return [facts for name in names if (facts := self._consider(kind, name)) and kind is AMENDMENT]

    def _consider(self, kind: Kind, name: str) -> JsonObject | None:
        path = f"{kind.folder}/{name}"
        if redactions := self._standing.of(kind, name, "redact"):
            self._note_if_unlike(kind, name, redactions)
            return None
        try:
            if kind.identity:
                return self._consider_record(kind, name)
            if not self._store.has_file(path) and (data := self._source.read_file(path)) is not None:
                documents.parse(kind, name, data)
                self._recordings[name] = data
        except StorageError:
            raise
        except Conflict as conflict:
            self.refusals.append(conflict)
        except RosError as error:
            self.refusals.append(DamagedLedger(f"{inert(path)}: {error}"))
        return None

    def _note_if_unlike(self, kind: Kind, name: str, redactions: list[JsonObject]) -> None:
        if kind.identity and (copies := self._source.copies(kind, name)) != self._store.copies(kind, name):
            facts = examine(kind, name, copies).facts
            if facts and not is_among(copies, redactions):
                self._unlike.append((kind, name, facts, copies, redactions[-1]))

    def _consider_record(self, kind: Kind, name: str) -> JsonObject | None:
        ours, theirs = self._store.copies(kind, name), self._source.copies(kind, name)
        if (
            TOMBSTONE in (ours.raw, theirs.raw)
            or theirs == (None, None)
            or (ours == theirs and ours.normalized)
        ):
            return None
        held = self._store.read(kind, name, ours)
        facts, given, raw_fault, fault, _ = examine(kind, name, theirs)
        if problem := fault or raw_fault:
            if held and held.finished:
                return None
            raise problem
        assert facts
        if held and (found := differences(kind, held.facts, facts)):
            is_settled = all(
                then is None or self._standing.accounts_for(path, digest(then), digest(now or b""))
                for path, then, now in zip(paths_of(kind, name), theirs, ours, strict=True)
            )
            if is_settled:
                return None
            lines = [difference.describe("here", "there") for difference in found]
            raise Conflict(
                f"{kind.name} {quoted(facts[kind.identity])} has other facts there:\n{indented(lines)}"
            )
        # A database changes no row, not even to add the raw copy that the original did not keep.
        gains_raw = ours.raw is None and theirs.raw is not None and not self._store.is_shared
        if held and held.finished and not gains_raw:
            return None
        normalized = theirs.normalized or encode(facts)
        given = given or examine(kind, name, Copies(theirs.raw, normalized)).given or facts
        draft = None if ours.raw else theirs.raw, normalized, self._store.summarize(kind, facts, given)
        self._drafts[kind].append(Entry(name, None, *self._spool.add(marshal.dumps(draft))))
        return facts

    def _add_seals(self) -> tuple[int, int]:
        """Each that holds and whose parents are here, the parents first. Also count those left out."""
        present, waiting = set(map(digest_named, self._store.names(SEAL))), {}
        lacking = [name for name in self._names[SEAL] if digest_named(name) not in present]
        for name in lacking:
            data = self._source.read_file(f"{SEAL.folder}/{name}") or b""
            if (seal := _parsed_seal(name, data)) and self._holds(seal):
                waiting[name] = seal["parents"], data
        added = 0
        while ready := [name for name, (parents, _) in waiting.items() if present.issuperset(parents)]:
            for name in ready:
                self._store.publish_file(f"{SEAL.folder}/{name}", waiting.pop(name)[1])
                present.add(digest_named(name))
                added += 1
        return added, len(lacking) - added

    def _holds(self, seal: JsonObject) -> bool:
        digests = {path: digest(data) for path, data in self._files(seal["files"]) if data is not None}
        return not any(seals.breaches({"": seal | {"parents": []}}, digests, self._standing))

    def _files(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
        """Only the ledger's own files are opened, whatever paths a seal may name."""
        store, names = self._store, {kind: set[str]() for kind in AMENDABLE.values()}
        for kind, name in filter(None, map(record_at, paths)):
            names[kind].add(name)
        for kind, of_kind in names.items():
            for name in store.fetched(kind, of_kind):
                raw, normalized = store.copies(kind, name)
                yield from ((f"raw/{kind.folder}/{name}", raw), (f"{kind.folder}/{name}", normalized))
        for path in {f"{SET_ASIDE}/{label}" for label in store.listed(SET_ASIDE)}.intersection(paths):
            yield path, store.read_file(path)


def _parsed_seal(name: str, data: bytes) -> JsonObject | None:
    with suppress(RosError):
        return documents.parse(SEAL, name, data)
    return None
