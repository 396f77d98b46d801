"""Settles the ledger's part of a git conflict. Git's index holds both sides until the last step."""

from collections.abc import Iterable
from typing import NamedTuple

from ros_ordo import durable
from ros_ordo.digests import digest
from ros_ordo.errors import DamagedLedger, UnknownReference
from ros_ordo.git.history import Repository
from ros_ordo.ledger.amending.amender import Amender
from ros_ordo.ledger.amending.redacting import Redactor, is_among
from ros_ordo.ledger.history import ledger_at
from ros_ordo.projections.seals import held_for
from ros_ordo.projections.standing import record_at, target_of
from ros_ordo.quoting import inert, quoted
from ros_ordo.records.codec import as_text, encode
from ros_ordo.records.copies import TOMBSTONE, Copies, examine
from ros_ordo.records.facts import differences
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import AMENDABLE, AMENDMENT, KINDS, JsonObject, Kind
from ros_ordo.store import mending
from ros_ordo.store.layout import IN_ROOT, paths_of

SIDES = ("ours", "theirs")


class Clash(NamedTuple):
    """`kept` is `ours`, `theirs` or `redaction`, or None while it waits for a choice."""

    kind: str
    identity: str
    differences: tuple[str, ...]
    kept: str | None
    amendment: str | None = None


class _Side(NamedTuple):
    facts: JsonObject
    raw: bytes
    normalized: bytes


def resolve(
    amender: Amender, keep: str | None, only: str | None, reason: str | None, reference: str | None
) -> list[Clash]:
    merger = _Merger(amender, reason or "two branches used one id", reference)
    targets = merger.targets()
    if only is not None:
        name = file_name(only)
        is_settled = any(amender.standing.of(kind, name, "merge", "reformat", "redact") for kind in KINDS)
        if not is_settled and name not in [each for _, each in targets]:
            raise UnknownReference(
                f"no record with the id {quoted(only)} is in conflict. Run it with no id to list them."
            )
    clashes = [
        merger.settle(kind, name, keep if only is None or name == file_name(only) else None)
        for kind, name in targets
    ]
    return clashes + merger.finish(keep if only is None else None)


class _Merger:
    def __init__(self, amender: Amender, reason: str, reference: str | None) -> None:
        self._amender, self._reason, self._layout = amender, reason, amender.store.layout
        self._repository = Repository(self._layout.root)
        # Where git has the files that are not in conflict.
        self._agreed = ":0" if reference is None else "HEAD"
        conflicts = self._repository.conflicts(IN_ROOT) if reference is None else self._unlike(reference)
        wanted = [(path, side, ids[side]) for path, ids in conflicts.items() for side in SIDES if side in ids]
        self._versions: dict[str, dict[str, bytes]] = {
            path.removeprefix(f"{IN_ROOT}/"): {} for path in conflicts
        }
        for (path, side, _), blob in zip(
            wanted, self._repository.blobs([each[2] for each in wanted]), strict=True
        ):
            if blob:
                self._versions[path.removeprefix(f"{IN_ROOT}/")][side] = blob.content
        self._seals = list(amender.store.sound_seals()) if conflicts else []
        self._settled: list[str] = []

    def _unlike(self, reference: str) -> dict[str, dict[str, str]]:
        """The records' files that HEAD and another commit both have, with other bytes."""
        ours, theirs = (ledger_at(self._repository, commit) for commit in ("HEAD", reference))
        return {
            path: {"ours": ours[path], "theirs": theirs[path]}
            for path in ours.keys() & theirs.keys()
            if ours[path] != theirs[path] and record_at(path.removeprefix(f"{IN_ROOT}/"))
        }

    def targets(self) -> list[tuple[Kind, str]]:
        found = {target for path in self._versions if (target := record_at(path)) and target[0].identity}
        return sorted(found, key=lambda target: (KINDS.index(target[0]), target[1]))

    def settle(self, kind: Kind, name: str, keep: str | None) -> Clash:
        paths = paths_of(kind, name)
        sides = {side: found for side in SIDES if (found := self._side(kind, name, side))}
        identity = next((side.facts[kind.identity] for side in sides.values()), name)
        if self._amender.standing.of(kind, name, "redact"):
            return Clash(kind.name, identity, self._keep_redacted(kind, name, sides.values()), "redaction")
        if not sides:
            raise DamagedLedger(
                f"neither side holds a sound {kind.name} in {inert(self._layout.path(paths[-1]))}. "
                f"Give it up with `ros ordo redact {kind.name} {name} --reason TEXT`, and run this again.",
                self._layout.path(paths[-1]),
            )
        differing = differences(kind, *(side.facts for side in sides.values())) if len(sides) > 1 else []
        described = tuple(difference.describe(*SIDES) for difference in differing)
        if differing and keep is None:
            return Clash(kind.name, identity, described, None)
        choice = keep if keep in sides else next(iter(sides))
        kept, amendment = sides.pop(choice), None
        for other in sides.values():
            kept_digests = {digest(kept.raw), digest(kept.normalized)}
            former = {digest(other.raw), digest(other.normalized)} | held_for(self._seals, paths)
            if former := former - kept_digests:
                action = "merge" if differing else "reformat"
                amendment = self._amender.replace(
                    action,
                    kind,
                    other.facts,
                    self._reason,
                    former,
                    kept_digests,
                    as_text(other.raw),
                    self._is_spent,
                ).identity
                self._settled += paths_of(AMENDMENT, file_name(amendment))
        for path, data in zip(paths, (kept.raw, kept.normalized), strict=True):
            mending.overwrite(self._layout, path, data)
        self._settled += paths
        return Clash(kind.name, identity, described, choice, amendment)

    def _keep_redacted(self, kind: Kind, name: str, sides: Iterable[_Side]) -> tuple[str, ...]:
        redactions = self._amender.standing.of(kind, name, "redact")
        identity = redactions[0]["recordId"]
        redactor, notes = Redactor(self._amender, self._reason), []
        for facts, raw, normalized in sides:
            if not is_among(copies := Copies(raw, normalized), redactions):
                redactor.declare(kind, identity, name, facts, copies)
                notes.append("one side had another record under this id, which only git's history now holds")
        redactor.redact(kind, identity, name)
        mending.empty_cache(self._layout)
        for each in self._amender.standing.all:
            is_cascade = each["action"] == "redact" and each["kind"] == AMENDMENT.name
            if is_cascade or target_of(each) == (kind.folder, name):
                self._settled += paths_of(AMENDMENT, file_name(each["amendmentId"]))
                self._settled += paths_of(AMENDABLE[each["kind"]], target_of(each)[1])
        return tuple(notes)

    def _is_spent(self, amendment: JsonObject) -> bool:
        """If git has it already, it is of an earlier merge, and not of a run that was killed."""
        path = paths_of(AMENDMENT, file_name(amendment["amendmentId"]))[-1]
        return any(self._repository.blobs([f"{self._agreed}:./{IN_ROOT}/{path}"]))

    def finish(self, keep: str | None) -> list[Clash]:
        """Other files are named by their content, so that sides differ only where one was edited."""
        clashes = []
        for path, versions in self._versions.items():
            if (target := record_at(path)) and target[0].identity:
                continue
            if not versions or self._amender.standing.accounts_for(path, "", None):
                durable.remove(self._layout.path(path))
            else:
                choice = keep if keep in versions else next(iter(versions))
                mending.overwrite(self._layout, path, versions[choice])
                clashes.append(Clash("file", f"{IN_ROOT}/{path}", (), choice))
            self._settled.append(path)
        if self._settled:
            self._repository.stage([f"{IN_ROOT}/{path}" for path in self._settled])
        return clashes

    def _side(self, kind: Kind, name: str, side: str) -> _Side | None:
        paths = paths_of(kind, name)
        own = [self._versions.get(path, {}).get(side) for path in paths]
        if not any(own) or own[0] == TOMBSTONE:
            return None
        # A copy that is not in conflict belongs to this side only if it agrees with the one that is.
        shared = (
            self._repository.blobs([f"{self._agreed}:./{IN_ROOT}/{path}" for path in paths])
            if None in own
            else [None, None]
        )
        raw, normalized = (mine or (blob and blob.content) for mine, blob in zip(own, shared, strict=True))
        for copies in (Copies(raw, normalized), Copies(*own)):
            facts, _, raw_fault, fault, _ = examine(kind, name, copies)
            if facts and not fault and not raw_fault:
                normalized = copies.normalized or encode(facts)
                return _Side(facts, copies.raw or normalized, normalized)
        return None
