"""Finds the handoff that a caller means, and judges it against the ledger and the repository as they are."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, cast

from ros_ordo.digests import digest
from ros_ordo.errors import RosError, UnknownReference
from ros_ordo.git.history import Repository
from ros_ordo.ledger.attempts import AttemptKey, Attempts
from ros_ordo.ledger.catalog import Catalog
from ros_ordo.ledger.handoffs.artifacts import Artifacts
from ros_ordo.ledger.handoffs.basis import Basis, read_basis
from ros_ordo.ledger.handoffs.recordings import Recordings, path_of
from ros_ordo.ledger.handoffs.revision import amendments_at, note_on_commits, reasons_by_revision
from ros_ordo.ledger.inputs import Input, read_one
from ros_ordo.projections import freshness
from ros_ordo.projections.freshness import HandoffCheck, Reason, doubt, staleness, status_of
from ros_ordo.projections.standing import WITHDRAWING, described
from ros_ordo.quoting import abridged, quoted
from ros_ordo.records.codec import decode
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import ASSESSMENT, HANDOFF, RECORDING, RESOLUTION, JsonObject
from ros_ordo.records.validate import kind_of, normalize

if TYPE_CHECKING:
    from ros_ordo.projections.shapes import Attempt, Handoff

_OTHER_ATTEMPTS_NAMED = 5


class Judged(NamedTuple):
    handoff: Handoff
    # The recording or the input file that holds it.
    origin: str
    basis: Basis
    reasons: list[Reason]
    notes: list[str]


class Verdict(NamedTuple):
    """`sides` has one handoff, or one for each side of a fork."""

    check: HandoffCheck
    sides: list[Judged]
    # The latest open attempts that are not the handoff's own, and how many there are in all.
    other_open: list[Attempt]
    other_open_count: int


class Judge:
    def __init__(self, catalog: Catalog, counts_commits: bool) -> None:
        """Counting the commits since a handoff starts git twice, and gives only a note."""
        self._catalog, self._store, self._counts_commits = catalog, catalog.store, counts_commits
        self._repository = Repository(catalog.store.layout.root)
        self._recordings = Recordings(catalog)
        self._attempts = Attempts(catalog)

    def by_name(self, name: str) -> Verdict:
        names = self._recordings.names()
        if name not in names:
            known = (
                f"The names are {', '.join(abridged(list(map(quoted, names))))}."
                if names
                else "None has a name."
            )
            raise UnknownReference(f"no handoff is recorded as {quoted(name)}. {known}")
        sides = [self._recorded(recording, alone=False) for recording in names[name]]
        if len(sides) == 1:
            return self._verdict(sides, sides[0].reasons)
        # Whichever side was meant, it is stale if all are.
        reason = staleness if all(status_of(side.reasons) == "stale" for side in sides) else doubt
        fork = (
            f"the name {quoted(name)} has forked: {' and '.join(side.origin for side in sides)} do not "
            "replace each other. Record a handoff under this name to replace them all."
        )
        texts = [f"side {number}: {text}" for number, side in enumerate(sides, 1) for _, text in side.reasons]
        return self._verdict(sides, list(map(reason, [fork, *texts])))

    def by_input(self, source: Input) -> Verdict:
        file, handoff, own_digest = _read_handoff(source)
        recordings, judged = self._recordings.of(handoff), []
        for recording in [own_digest] if own_digest in recordings else recordings:
            judged.append(self._recorded(recording, alone=True))
            if not judged[-1].reasons:
                break
        if not judged:
            basis = read_basis(self._catalog, self._attempts, handoff, ())
            reasons = [
                *self._authority(handoff, basis),
                *self._amended_since_revision(handoff, basis),
                *reasons_by_revision(self._store, self._repository, handoff, basis, self._attempts),
            ]
            judged.append(Judged(handoff, file or "the input", basis, reasons, []))
        best = min(judged, key=lambda side: ("fresh", "unknown", "stale").index(status_of(side.reasons)))
        return self._verdict([best], best.reasons)

    def _recorded(self, recording: str, alone: bool) -> Judged:
        recorded = self._recordings.read(recording)
        handoff, artifacts = recorded["handoff"], Artifacts(self._store.layout.root)
        basis = read_basis(self._catalog, self._attempts, handoff, recorded["effectIds"])
        reasons = [
            staleness(f"{quoted(path)} {'has changed' if now else 'is gone'}.")
            for path, then in recorded["files"].items()
            if (now := artifacts.digest(path)) != then
        ]
        reasons += self._authority(handoff, basis)
        known = recorded.get("amendmentIds", ())
        reasons += [_amended(each) for each in basis.amendments if each["amendmentId"] not in known]
        rested_on = [recorded["assessment"]["assessmentId"]] if recorded["assessment"] else []
        reasons += list(map(_amended, self._withdrawals(rested_on))) or freshness.changed_assessment(
            recorded["assessment"], basis.assessment_note()
        )
        reasons += freshness.changed_attempts(recorded["attempts"], basis.attempts)
        notes, name = [], quoted(recorded["name"])
        if self._recordings.is_replaced(recording):
            notes.append(f"a later handoff named {name} has replaced this one.")
        if alone and self._recordings.is_forked(recording):
            notes.append(f"its name {name} has forked, so another handoff claims that name too.")
        return Judged(handoff, path_of(recording), basis, reasons, notes)

    def _withdrawals(self, assessment_ids: Iterable[str]) -> list[JsonObject]:
        standing = self._catalog.standing
        return [each for i in assessment_ids for each in standing.of(ASSESSMENT, file_name(i), *WITHDRAWING)]

    def _amended_since_revision(self, handoff: Handoff, basis: Basis) -> list[Reason]:
        """With no recording, only git can say that the author knew of an amendment."""
        resolution_id = handoff["resolutionId"]
        if resolution_id is None or not self._catalog.standing.in_force:
            return []
        assessments = self._store.referring_to(ASSESSMENT, "resolutionId", resolution_id)
        amendments = basis.amendments + self._withdrawals(facts["assessmentId"] for facts in assessments)
        known = (
            amendments_at(self._repository, handoff["authority"]["repositoryRevision"]) if amendments else ()
        )
        return [
            _amended(each)
            for each in amendments
            if file_name(each["amendmentId"]) not in known
            or (each["kind"] == RESOLUTION.name and each["action"] in WITHDRAWING)
        ]

    def _authority(self, handoff: Handoff, basis: Basis) -> Iterator[Reason]:
        resolution_id = handoff["resolutionId"]
        if resolution_id is None:
            return
        resolution = f"resolution {quoted(resolution_id)}"
        if basis.resolution is None:
            if not self._catalog.standing.of(RESOLUTION, file_name(resolution_id), "redact"):
                yield doubt(f"{resolution} is not in this ledger.")
        elif basis.resolution["stateFingerprint"] != handoff["authority"]["stateFingerprint"]:
            yield staleness(f"its state fingerprint disagrees with that of {resolution}.")
        for recording in self._recordings.superseding(resolution_id)[:1]:
            successor = quoted(self._recordings.read(recording)["handoff"]["resolutionId"])
            yield staleness(f"{resolution} was declared superseded by {successor}, in {path_of(recording)}.")

    def _verdict(self, sides: list[Judged], reasons: list[Reason]) -> Verdict:
        own: set[AttemptKey] = {key for side in sides for key in side.basis.attempt_keys}
        others = sorted((key for key in self._attempts.open() if key not in own), key=lambda key: key[::-1])
        named = self._attempts.read(others[-_OTHER_ATTEMPTS_NAMED:])
        notes = [note for side in sides for note in side.notes]
        if len(sides) == 1 and self._counts_commits:
            notes += note_on_commits(self._repository, sides[0].handoff["authority"]["repositoryRevision"])
        own_open = [attempt for side in sides for attempt in side.basis.attempts if attempt["open"]]
        for whose, count, attempts in (("its own", len(own_open), own_open), ("other", len(others), named)):
            if count:
                ids = ", ".join(
                    dict.fromkeys(quoted(seen["effectId"]) for seen in attempts[-_OTHER_ATTEMPTS_NAMED:])
                )
                notes.append(f"open attempts at {whose} effects: {count}, the latest at {ids}.")
        check = HandoffCheck(status_of(reasons), tuple(reason.text for reason in reasons), tuple(notes))
        return Verdict(check, sides, named, len(others))


def _amended(amendment: JsonObject) -> Reason:
    return staleness(f"{described(amendment)}.")


def _read_handoff(source: Input) -> tuple[str | None, Handoff, str]:
    file, raw = read_one(source)
    try:
        document = decode(raw)
        # A recording stands for its handoff, which is how one side of a fork is asked about.
        if document.get("schema") == RECORDING.schema:
            return file, normalize(kind_of(document, RECORDING), document)["handoff"], digest(raw)
        return file, cast("Handoff", normalize(kind_of(document, HANDOFF), document)), digest(raw)
    except RosError as error:
        error.file = file
        raise
