"""What the amendments say of the other records."""

import re
from collections.abc import Iterable
from hashlib import sha256

from ros_ordo.quoting import quoted
from ros_ordo.records.identity import NAME_PATTERN, file_name
from ros_ordo.records.kinds import AMENDABLE, AMENDMENT, RECORDING, JsonObject, Kind

WITHDRAWING = ("retract", "redact")
PARTICIPLES = {"retract": "retracted", "redact": "redacted", "merge": "merged", "reformat": "reformatted"}

# A record's folder and file name.
Target = tuple[str, str]

_KIND_IN = {kind.folder: kind for kind in AMENDABLE.values()}


def subject_digest(subject: str) -> str:
    """Stands for an effect's id or a handoff's name, either of which may be the secret that is redacted."""
    return f"sha256:{sha256(subject.encode()).hexdigest()}"


def name_in(kind: Kind, identity: str) -> str:
    """The file name of a record, or of a recording, whose id is its digest."""
    if kind is RECORDING and re.fullmatch("blake3:[0-9a-f]{64}", identity):
        return f"{identity.removeprefix('blake3:')}.json"
    return file_name(identity)


def record_at(path: str) -> tuple[Kind, str] | None:
    """The kind and file name of the record or recording of which a path in the ledger is a copy."""
    match = re.fullmatch(rf"(?:raw/)?([a-z-]+)/({NAME_PATTERN})", path)
    return (_KIND_IN[match[1]], match[2]) if match and match[1] in _KIND_IN else None


def target_of(amendment: JsonObject) -> Target:
    kind, identity = AMENDABLE[amendment["kind"]], amendment["recordId"]
    return kind.folder, amendment["fileName"] if identity is None else name_in(kind, identity)


def described(amendment: JsonObject) -> str:
    identity = amendment["recordId"]
    record = f"{amendment['kind']} {amendment['fileName'] if identity is None else quoted(identity)}"
    return f"{record} was {PARTICIPLES[amendment['action']]}: {quoted(amendment['reason'])}"


class Standing:
    """A retraction of a record can itself be retracted. No other amendment can be undone."""

    def __init__(self, amendments: Iterable[JsonObject]) -> None:
        self.all = list(amendments)
        self.undone = {each["recordId"] for each in self.all if _is_retraction(each, of_amendment=True)}
        self.in_force = [
            each
            for each in self.all
            if each["action"] != "retract"
            or (_is_retraction(each, of_amendment=False) and each["amendmentId"] not in self.undone)
        ]
        self._by_target: dict[Target, list[JsonObject]] = {}
        self._withdrawn: dict[str, set[str]] = {}
        for each in self.in_force:
            self._by_target.setdefault(target_of(each), []).append(each)
            if each["action"] in WITHDRAWING and each["recordId"] is not None:
                self._withdrawn.setdefault(AMENDABLE[each["kind"]].name, set()).add(each["recordId"])

    def withdrawn(self, kind: Kind) -> set[str]:
        """The ids that no view counts."""
        return self._withdrawn.get(kind.name, set())

    def identify(self, kind: Kind, identity: str) -> None:
        """Learn the id of a record that was redacted by its file's name."""
        self._withdrawn.setdefault(kind.name, set()).add(identity)

    def of(self, kind: Kind, name: str, *actions: str) -> list[JsonObject]:
        return [each for each in self._by_target.get((kind.folder, name), ()) if each["action"] in actions]

    def redactions(self) -> dict[Target, JsonObject]:
        return {target_of(each): each for each in self.in_force if each["action"] == "redact"}

    def accounts_for(self, path: str, then: str, now: str | None) -> bool:
        """Whether a file of the ledger may have had one digest, and now have another or be gone."""
        if not self._by_target:
            return False
        record = record_at(path)
        if record is None:
            return any(
                path.startswith(f"raw/set-aside/{folder}-{name[:16]}-") for folder, name in self.redactions()
            )
        amendments = self._by_target.get((record[0].folder, record[1]), ())
        replacing = [each for each in amendments if each["action"] not in WITHDRAWING]
        return any(each["action"] == "redact" for each in amendments) or (
            any(then in each["formerDigests"] for each in replacing)
            and any(now in each["keptDigests"] for each in replacing)
        )


def _is_retraction(amendment: JsonObject, of_amendment: bool) -> bool:
    is_named = amendment["recordId"] is not None and amendment["kind"] != "handoff"
    return (
        amendment["action"] == "retract"
        and is_named
        and (amendment["kind"] == AMENDMENT.name) == of_amendment
    )
