"""Brings back, byte for byte, the ledger's files that a commit has and the working tree lacks."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from ros_ordo.errors import Conflict, DamagedLedger, RosError
from ros_ordo.git.history import Repository
from ros_ordo.ledger.amending.amender import Amender
from ros_ordo.ledger.amending.redacting import Redactor, is_among
from ros_ordo.ledger.history import is_blob, ledger_at
from ros_ordo.ledger.references import standing_of
from ros_ordo.projections import seals
from ros_ordo.projections.standing import Standing, described, record_at
from ros_ordo.quoting import indented, inert, quoted
from ros_ordo.records.codec import encode
from ros_ordo.records.copies import TOMBSTONE, Copies, examine
from ros_ordo.records.digests import digest, digest_named
from ros_ordo.records.facts import differences
from ros_ordo.records.kinds import AMENDABLE, AMENDMENT, EFFECT, KINDS, RECORDING, SEAL, JsonObject, Kind
from ros_ordo.store import documents, mending, writing
from ros_ordo.store.files import FileStore
from ros_ordo.store.layout import IN_ROOT, SET_ASIDE
from ros_ordo.store.reading import read_file
from ros_ordo.store.writing import Draft

_AT_ONCE = 10_000


class Restoration(NamedTuple):
    records: int
    handoffs: int
    seals: int
    warnings: tuple[str, ...] = ()


def restore(store: FileStore, reference: str, keep_going: bool) -> Restoration:
    repository = Repository(store.layout.root)
    files = ledger_at(repository, reference)
    differing = [path for path, blob in files.items() if not is_blob(store.layout, path, blob)]
    contents = repository.blobs([files[path] for path in differing])
    theirs = {
        p.removeprefix(f"{IN_ROOT}/"): blob.content
        for p, blob in zip(differing, contents, strict=True)
        if blob
    }
    plan = _Plan(store, theirs, {path.removeprefix(f"{IN_ROOT}/") for path in files})
    if plan.refusals and not keep_going:
        raise plan.refusal(reference, "Nothing was restored; --keep-going restores the rest.")
    restoration = plan.carry_out()
    if plan.refusals:
        raise plan.refusal(reference, f"The rest is restored: {restoration.records} records.")
    return restoration


class _Plan:
    def __init__(self, store: FileStore, theirs: Mapping[str, bytes], all_of_theirs: set[str]) -> None:
        """`theirs` has the files that differ from ours. The others in `all_of_theirs` equal ours."""
        self._store, self._layout = store, store.layout
        self._theirs, self._all_of_theirs = theirs, all_of_theirs
        self._drafts: dict[Kind, list[Draft]] = {kind: [] for kind in KINDS}
        self._recordings: dict[str, bytes] = {}
        # Records under a redacted id that are not the one which was redacted.
        self._unlike: list[tuple[Kind, str, JsonObject, Copies, JsonObject]] = []
        self._standing = standing_of(store)
        self.refusals: list[RosError] = []
        targets = sorted({target for path in theirs if (target := record_at(path))})
        arriving = [self._consider(kind, name) for kind, name in targets if kind is AMENDMENT]
        # What either side has redacted stays out.
        self._standing = Standing([*self._standing.all, *filter(None, arriving)])
        self._drafts[AMENDMENT] = [
            d for d in self._drafts[AMENDMENT] if not self._standing.of(AMENDMENT, d.name, "redact")
        ]
        for kind, name in targets:
            if kind is not AMENDMENT:
                self._consider(kind, name)

    def refusal(self, reference: str, outcome: str) -> RosError:
        lines = indented([line for error in self.refusals for line in str(error).splitlines()])
        return type(self.refusals[0])(f"cannot restore from {quoted(reference)}:\n{lines}\n{outcome}")

    def carry_out(self) -> Restoration:
        """In the order of any write, with the seals last, so that a kill leaves nothing broken."""
        layout, warnings = self._layout, []
        for kind, drafts in self._drafts.items():
            for at in range(0, len(drafts), _AT_ONCE):
                if writing.publish(layout, kind, drafts[at : at + _AT_ONCE]).lost:
                    raise Conflict("another writer stored some of these records meanwhile. Run this again.")
            for (_, name), redaction in self._standing.redactions().items() if kind is AMENDMENT else ():
                if not mending.reserve(layout, AMENDABLE[redaction["kind"]], name):
                    warnings.append(
                        f"{described(redaction)}, but its content is still here. See `ros ordo verify`."
                    )
        for kind, name, facts, copies, redaction in self._unlike:
            warnings.append(f"{described(redaction)}. Another record under that id is not restored.")
            if kind is EFFECT:
                redactor = Redactor(Amender(self._store), "another attempt was recorded under a redacted id")
                redactor.declare(kind, redaction["recordId"], name, facts, copies)
        for name, data in self._recordings.items():
            writing.publish_file(layout, layout.normalized(RECORDING), name, data)
        for path, data in self._theirs.items():
            folder, _, name = path.rpartition("/")
            is_wanted = folder == SET_ASIDE and name.endswith(".damaged") and "\\" not in name
            if is_wanted and not self._standing.accounts_for(path, "", None):
                writing.publish_file(layout, layout.path(folder), name, data)
        restored_seals, left_out = self._restore_seals()
        if left_out:
            warnings.append(f"seals left out, because they would not hold here: {left_out}.")
        records = sum(map(len, self._drafts.values()))
        return Restoration(records, len(self._recordings), restored_seals, tuple(warnings))

    def _consider(self, kind: Kind, name: str) -> JsonObject | None:
        """Plan for one record, and return its facts if it is to be added."""
        paths = mending.paths_of(kind, name)
        if redactions := self._standing.of(kind, name, "redact"):
            self._note_if_unlike(kind, name, redactions)
            return None
        try:
            if kind.identity:
                return self._consider_record(kind, name, paths)
            if paths[0] in self._theirs and not os.path.lexists(self._layout.path(paths[0])):
                documents.parse(kind, name, self._theirs[paths[0]])
                self._recordings[name] = self._theirs[paths[0]]
        except Conflict as conflict:
            self.refusals.append(conflict)
        except RosError as error:
            self.refusals.append(DamagedLedger(f"{inert(paths[-1])}: {error}"))
        return None

    def _note_if_unlike(self, kind: Kind, name: str, redactions: list[JsonObject]) -> None:
        if kind.identity:
            copies = Copies(*map(self._theirs.get, mending.paths_of(kind, name)))
            if (facts := examine(kind, name, copies).facts) and not is_among(copies, redactions):
                self._unlike.append((kind, name, facts, copies, redactions[-1]))

    def _consider_record(self, kind: Kind, name: str, paths: list[str]) -> JsonObject | None:
        ours = self._store.copies(kind, name)
        theirs = Copies(
            *(
                self._theirs.get(p, mine if p in self._all_of_theirs else None)
                for p, mine in zip(paths, ours, strict=True)
            )
        )
        if TOMBSTONE in (ours.raw, theirs.raw):
            return None
        held = self._store.read(kind, name, ours)
        facts, _, raw_fault, fault, _ = examine(kind, name, theirs)
        if problem := fault or raw_fault:
            if held and held.finished:
                return None
            raise problem
        assert facts
        if held and (found := differences(kind, held.facts, facts)):
            is_settled = all(
                then is None or self._standing.accounts_for(path, digest(then), digest(now or b""))
                for path, then, now in zip(paths, theirs, ours, strict=True)
            )
            if is_settled:
                return None
            lines = [difference.describe("here", "there") for difference in found]
            raise Conflict(
                f"{kind.name} {quoted(facts[kind.identity])} has other facts there:\n{indented(lines)}"
            )
        if held is None or not held.finished or (ours.raw is None and theirs.raw is not None):
            self._drafts[kind].append(
                Draft(name, None if ours.raw else theirs.raw, theirs.normalized or encode(facts))
            )
            return facts
        return None

    def _restore_seals(self) -> tuple[int, int]:
        """Each that holds and whose parents are here, the parents first."""
        waiting = {}
        for path, data in self._theirs.items():
            folder, _, name = path.rpartition("/")
            if folder == SEAL.folder and not os.path.lexists(self._layout.path(path)):
                with suppress(RosError):
                    waiting[name] = documents.parse(SEAL, name, data), data
        present, restored = set(map(digest_named, self._store.names(SEAL))), 0
        holding = {name: seal for name, seal in waiting.items() if self._holds(seal[0])}
        while ready := [name for name, (seal, _) in holding.items() if present.issuperset(seal["parents"])]:
            for name in ready:
                writing.publish_file(self._layout, self._layout.normalized(SEAL), name, holding.pop(name)[1])
                present.add(digest_named(name))
                restored += 1
        return restored, len(waiting) - restored

    def _holds(self, seal: JsonObject) -> bool:
        # Only the ledger's own files are opened, whatever paths a seal may name.
        ours = {p: read_file(self._layout.path(p)) for p in seal["files"] if p in self._all_of_theirs}
        digests = {path: digest(data) for path, data in ours.items() if data is not None}
        return not any(seals.breaches({"": seal | {"parents": []}}, digests, self._standing))
