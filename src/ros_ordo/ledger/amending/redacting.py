"""Removes a record's content from everything under the ledger's folder."""

import os
import re
from contextlib import suppress

from ros_ordo.errors import DamagedLedger, RosError
from ros_ordo.ledger.amending.amender import Amender, traces_of
from ros_ordo.ledger.amending.retracting import absent
from ros_ordo.ledger.receipts import Receipt
from ros_ordo.projections.seals import held_for
from ros_ordo.projections.standing import name_in, subject_digest, target_of
from ros_ordo.records.copies import TOMBSTONE, examine
from ros_ordo.records.digests import digest, digest_named
from ros_ordo.records.identity import NAME_PATTERN, file_name
from ros_ordo.records.kinds import AMENDABLE, AMENDMENT, RECORDING, JsonObject, Kind
from ros_ordo.store import mending
from ros_ordo.store.reading import read_file

# All that an amendment does, without its words.
_EFFECTIVE = ("fileName", "formerDigests", "keptDigests", "subjectDigest", "attemptedAt", "replaces")


def redact(amender: Amender, kind: Kind, word: str, reason: str) -> list[Receipt]:
    """`word` is an id, a handoff's name, or the file name of a record whose id is lost or is the secret."""
    redactor = _Redactor(amender, reason)
    receipts = [redactor.redact(kind, identity, name) for identity, name in redactor.meant_by(kind, word)]
    mending.empty_cache(amender.store.layout)
    return receipts


class _Redactor:
    def __init__(self, amender: Amender, reason: str) -> None:
        self._amender, self._reason = amender, reason
        self._store, self._layout = amender.store, amender.store.layout
        self._seals = list(mending.sound_seals(self._layout))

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

    def redact(self, kind: Kind, identity: str | None, name: str) -> Receipt:
        amender = self._amender
        if earlier := amender.standing.of(kind, name, "redact"):
            receipt = amender.repeat(earlier[0])
        else:
            facts = self._facts(kind, name)
            if facts and kind is AMENDMENT:
                self._reissue(facts)
            members = {
                "fileName": name if identity is None else None,
                "formerDigests": self._digests(kind, name),
            }
            members |= traces_of(kind, facts) if facts else {}
            receipt = amender.issue("redact", kind, identity, self._reason, **members)
        mending.erase(self._layout, kind, name)
        # The side that lost a merge is likely to hold the same secret.
        for each in amender.standing.all:
            if each["otherSide"] is not None and target_of(each) == (kind.folder, name):
                self.redact(AMENDMENT, each["amendmentId"], file_name(each["amendmentId"]))
        self._finish_earlier(kind)
        return receipt

    def _finish_earlier(self, kind: Kind) -> None:
        """A kill may have come after the tombstone of a merge, which hides what is left of it."""
        for folder, name in self._amender.standing.redactions() if kind is not AMENDMENT else ():
            if folder == AMENDMENT.folder and self._store.copies(AMENDMENT, name).raw == TOMBSTONE:
                mending.erase(self._layout, AMENDMENT, name)

    def _reissue(self, amendment: JsonObject) -> None:
        """Redacting an amendment takes away its text, and must not undo what it did."""
        standing = self._amender.standing
        is_effective = amendment in standing.in_force or amendment["kind"] == AMENDMENT.name
        members = {name: amendment[name] for name in ("action", "kind", "recordId", *_EFFECTIVE)}
        reissued = members | {"reason": self._reason, "otherSide": None}
        twins = [each for each in standing.all if each != amendment and reissued.items() <= each.items()]
        if is_effective and not twins:
            action, kind = amendment["action"], AMENDABLE[amendment["kind"]]
            kept = {name: amendment[name] for name in (*_EFFECTIVE, "amendedAt")}
            self._amender.issue(action, kind, amendment["recordId"], self._reason, **kept)

    def _is_known(self, kind: Kind, name: str) -> bool:
        paths = mending.paths_of(kind, name)
        return bool(
            any(os.path.lexists(self._layout.path(path)) for path in paths)
            or held_for(self._seals, paths)
            or self._amender.standing.of(kind, name, "redact")
            or self._is_replaced(kind, name)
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
        return {
            name: facts for name in self._store.names(RECORDING) if (facts := self._facts(RECORDING, name))
        }

    def _facts(self, kind: Kind, name: str) -> JsonObject | None:
        with suppress(RosError):
            if kind is RECORDING:
                return self._store.read_document(kind, name)
            return examine(kind, name, self._store.copies(kind, name)).facts
        return None

    def _digests(self, kind: Kind, name: str) -> list[str]:
        paths = mending.paths_of(kind, name) + mending.set_aside(self._layout, kind, name)
        digests = held_for(self._seals, paths)
        for path in paths:
            with suppress(DamagedLedger):
                if (data := read_file(self._layout.path(path))) is not None:
                    digests.add(digest(data))
        return sorted(digests)
