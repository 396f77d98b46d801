"""Removes a record's content from everything that the store holds."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from ros_ordo.digests import digest, digest_named
from ros_ordo.errors import DamagedLedger, HistoryUnavailable, RosError
from ros_ordo.git.history import Repository
from ros_ordo.ledger.amending.amender import Amender
from ros_ordo.ledger.amending.retracting import absent
from ros_ordo.ledger.receipts import Receipt
from ros_ordo.projections.seals import held_for
from ros_ordo.projections.standing import name_in, subject_digest, target_of
from ros_ordo.records.copies import TOMBSTONE, Copies, examine
from ros_ordo.records.identity import NAME_PATTERN, file_name
from ros_ordo.records.kinds import AMENDABLE, AMENDMENT, EFFECT, RECORDING, JsonObject, Kind
from ros_ordo.store import documents
from ros_ordo.store.layout import IN_ROOT, paths_of

# All that an amendment does, without its words.
_EFFECTIVE = ("formerDigests", "keptDigests", "subjectDigest", "attemptedAt", "replaces", "reconciliations")
_IF_UNREADABLE = {
    EFFECT: "it could not be read, so the effect wrapper does not know of its attempt. If that may have gone "
    "through, record the effect as unknown with `ros ordo observe-effect`.",
    AMENDMENT: "it could not be read, so whatever it did is undone. If it was a retraction, make that again.",
    RECORDING: "it could not be read, so any handoff that it replaced is the latest again.",
}


def redact(amender: Amender, kind: Kind, word: str, reason: str) -> list[Receipt]:
    """`word` is an id, a handoff's name, or the file name of a record whose id is lost or is the secret."""
    redactor = Redactor(amender, reason)
    receipts = [redactor.redact(kind, identity, name) for identity, name in redactor.meant_by(kind, word)]
    amender.store.empty_cache()
    return receipts


class Redactor:
    def __init__(self, amender: Amender, reason: str) -> None:
        self._amender, self._reason = amender, reason
        self._store = amender.store
        self._seals = list(self._store.sound_seals())

    def meant_by(self, kind: Kind, word: str) -> list[tuple[str | None, str]]:
        """Each record's id, unless that is to stay unsaid, and its file name."""
        if self._is_known(kind, name_in(kind, word)):
            return [(word, name_in(kind, word))]
        name = word.replace(os.sep, "/").rpartition("/")[2]
        if re.fullmatch(NAME_PATTERN, name) and self._is_known(kind, name):
            return [(digest_named(name) if kind is RECORDING else None, name)]
        if kind is RECORDING and (names := self._recorded_as(word)):
            return [(digest_named(name), name) for name in names]
        raise absent(self._amender, kind, word)

    def redact(self, kind: Kind, identity: str | None, name: str, words: str | None = None) -> Receipt:
        """An amendment that is redacted keeps its effect, with `words` or else our reason as its own."""
        amender, target = self._amender, (kind.folder, name)
        earlier = [
            each
            for each in amender.standing.of(kind, name, "redact")
            if identity is not None or each["recordId"] is None
        ]
        copies = self._copies(kind, name)
        facts = _facts_in(kind, name, copies)
        if not facts and not amender.standing.of(kind, name, "redact"):
            copies = self._as_added(kind, name)
            facts = _facts_in(kind, name, copies)
        if facts and kind is AMENDMENT and not earlier:
            self._reissue(facts, words or self._reason)
        if earlier and (not facts or is_among(copies, earlier)):
            receipt = amender.repeat(earlier[0])
        else:
            receipt = self.declare(kind, identity, name, facts, copies)
        self._store.erase(kind, name)
        for each in amender.standing.all:
            # The side that lost a merge is likely to hold the same secret, and so may be the id.
            is_telling = identity is None and each["recordId"] is not None
            if target_of(each) == target and (is_telling or each["otherSide"] is not None):
                own_id, own_words = each["amendmentId"], None if is_telling else each["reason"]
                self.redact(AMENDMENT, own_id, file_name(own_id), own_words)
        self._finish_earlier(kind)
        return receipt

    def declare(
        self, kind: Kind, identity: str | None, name: str, facts: JsonObject | None, copies: Copies
    ) -> Receipt:
        """Write the amendment alone, for copies that may come from elsewhere."""
        is_first = not self._amender.standing.of(kind, name, "redact")
        members = self._amender.traces_of(kind, facts) if facts else {}
        digests = self._digests(kind, name) | {digest(data) for data in copies if data}
        members |= {"fileName": name if identity is None else None, "formerDigests": sorted(digests)}
        receipt = self._amender.issue("redact", kind, identity, self._reason, **members)
        is_lossy = is_first and not facts and kind in _IF_UNREADABLE
        return receipt._replace(warnings=(_IF_UNREADABLE[kind],)) if is_lossy else receipt

    def _finish_earlier(self, kind: Kind) -> None:
        """A kill may have come after the tombstone of a merge, which hides what is left of it."""
        for folder, name in self._amender.standing.redactions() if kind is not AMENDMENT else ():
            if folder == AMENDMENT.folder and self._store.copies(AMENDMENT, name).raw == TOMBSTONE:
                self._store.erase(AMENDMENT, name)

    def _reissue(self, amendment: JsonObject, reason: str) -> None:
        """Redacting an amendment takes away its text, and must not undo what it did."""
        standing, kind = self._amender.standing, AMENDABLE[amendment["kind"]]
        name, identity = target_of(amendment)[1], amendment["recordId"]
        if any(each["recordId"] is None for each in standing.of(kind, name, "redact")):
            identity = None
        kept = {member: amendment[member] for member in _EFFECTIVE} | {
            "fileName": name if identity is None else None,
            "amendedAt": amendment["amendedAt"],
        }
        reissued = kept | {member: amendment[member] for member in ("action", "kind")}
        reissued |= {"recordId": identity, "reason": reason, "otherSide": None}
        twins = [each for each in standing.all if each != amendment and reissued.items() <= each.items()]
        if (amendment in standing.in_force or kind is AMENDMENT) and not twins:
            self._amender.issue(amendment["action"], kind, identity, reason, **kept)

    def _is_known(self, kind: Kind, name: str) -> bool:
        paths = paths_of(kind, name)
        return bool(
            any(map(self._store.has_file, paths))
            or held_for(self._seals, paths)
            or self._amender.standing.of(kind, name, "redact")
            or self._is_replaced(kind, name)
            or any(self._as_added(kind, name))
        )

    def _is_replaced(self, kind: Kind, name: str) -> bool:
        return kind is RECORDING and any(
            digest_named(name) in facts["replaces"] for facts in self._recordings().values()
        )

    def _recorded_as(self, name: str) -> list[str]:
        redactions = self._amender.standing.redactions().items()
        subject = subject_digest(name)
        done = [
            file
            for (folder, file), each in redactions
            if folder == RECORDING.folder and each["subjectDigest"] == subject
        ]
        return sorted({*done, *(file for file, facts in self._recordings().items() if facts["name"] == name)})

    def _recordings(self) -> dict[str, JsonObject]:
        found = (
            (n, _facts_in(RECORDING, n, self._copies(RECORDING, n))) for n in self._store.names(RECORDING)
        )
        return {name: facts for name, facts in found if facts}

    def _copies(self, kind: Kind, name: str) -> Copies:
        with suppress(DamagedLedger):
            return self._store.copies(kind, name)
        return Copies(None, None)

    def _as_added(self, kind: Kind, name: str) -> Copies:
        """What git's history has of a record that is damaged or gone."""
        with suppress(HistoryUnavailable):
            repository = Repository(self._store.layout.root)
            *raw, normalized = (repository.as_added(f"{IN_ROOT}/{p}") for p in paths_of(kind, name))
            return Copies(raw[0] if raw else None, normalized)
        return Copies(None, None)

    def _digests(self, kind: Kind, name: str) -> set[str]:
        paths = paths_of(kind, name) + self._store.set_aside(kind, name)
        digests = held_for(self._seals, paths)
        for path in paths:
            with suppress(DamagedLedger):
                if (data := self._store.read_file(path)) is not None and data != TOMBSTONE:
                    digests.add(digest(data))
        return digests


def is_among(copies: Copies, redactions: Iterable[JsonObject]) -> bool:
    """Whether these are the bytes that were redacted, and not another record under the same id."""
    redacted = {then for each in redactions for then in each["formerDigests"]}
    return any(data and digest(data) in redacted for data in copies)


def _facts_in(kind: Kind, name: str, copies: Copies) -> JsonObject | None:
    if kind.identity:
        return examine(kind, name, copies).facts
    with suppress(RosError):
        return documents.parse(kind, name, copies.normalized or b"")
    return None
