"""What `verify` can find, each with its way out."""

import re
from typing import NamedTuple

from ros_ordo.projections.standing import record_at
from ros_ordo.records.kinds import CALLED, SEAL
from ros_ordo.store.layout import IN_ROOT

_RESTORE = "Run `git restore --source COMMIT PATH` with the commit that added it"
_SETTLE = "If a merge replaced it, run `ros ordo resolve-merge --from COMMIT` with the side that lost."
_REDACT = "`ros ordo redact {} {} --reason TEXT`"

_REMEDIES = {
    "unreadable": f"{_RESTORE}, or restore it from a backup.",
    "conflicted": "During the merge, run `ros ordo resolve-merge`. If the markers were committed, run "
    "`git restore --source COMMIT PATH` for both copies with a parent of that merge.",
    "rebuildable": "Run `ros ordo verify --repair`, which sets it aside and rebuilds it from its raw copy.",
    "unsupported-version": "Upgrade ros-ordo, or if the version was edited, restore the file from git.",
    "misnamed": f"{_RESTORE}. If it is only a copy, move it out of the ledger.",
    "stray": "Move it out of the ledger.",
    "copies-disagree": "Find which copy was edited with `git log` and `git diff`, and restore that one.",
    "missing-raw": f"{_RESTORE}. If it is lost and unsealed, copy the normalized file here.",
    "unfinished": "Run `ros ordo verify --repair`, or repeat the command that was interrupted.",
    "dangling": "Run `ros ordo restore --from COMMIT` with a commit that has what is gone, or ingest it.",
    "broken-seal": f"{_RESTORE}, or `ros ordo restore --from COMMIT` for all that was removed. {_SETTLE}",
    "unknown-seal": "Fetch or check out the history that was sealed. If this is that history, it was rolled "
    "back or rewritten: run `ros ordo restore --from COMMIT` with the commit that holds the seal.",
    "rewritten": "Run `git restore --source COMMIT PATH` with that commit, and commit the result. " + _SETTLE,
    "unredacted": "Finish the redaction with {}.",
    "backup": "Check that this is the ledger that you meant, then restore the database from a backup.",
    "misindexed": "Copy the ledger to another name with `ros ordo copy`, and use that one.",
    "amended": "Have a person review it, then pass --allow-amendments.",
}
# These need no copy of what was lost.
_SELF_CONTAINED = (
    "rebuildable",
    "stray",
    "unfinished",
    "unknown-seal",
    "unredacted",
    "misindexed",
    "amended",
)


class Finding(NamedTuple):
    """One fault. `path` is relative to the root, and `code` is stable."""

    code: str
    path: str
    problem: str
    remedy: str


def finding(
    code: str, path_in_ledger: str, problem: str, remedy: str | None = None, identity: str | None = None
) -> Finding:
    remedy = remedy or ("conflicted" if code == "unreadable" and "conflict markers" in problem else code)
    redaction, text = _redaction_of(path_in_ledger, identity), _REMEDIES[remedy]
    if remedy in _SELF_CONTAINED:
        text = text.format(redaction)
    elif redaction:
        text += f" If it is lost for good, give it up with {redaction}."
    elif path_in_ledger.startswith(f"{SEAL.folder}/"):
        text += " If it is lost for good, remove it and each seal that follows it, and seal again."
    return Finding(code, f"{IN_ROOT}/{path_in_ledger}", problem, text)


def in_database(fault: Finding) -> Finding:
    """Git has no copy of what a database has lost."""
    if fault.code in ("unredacted", "misindexed", "unsupported-version"):
        return fault
    return finding(fault.code, fault.path.removeprefix(f"{IN_ROOT}/"), fault.problem, "backup")


def _redaction_of(path: str, identity: str | None) -> str | None:
    """Only an id that is safe to paste into a shell is named."""
    record = record_at(path)
    is_plain = identity and re.fullmatch(r"\w[\w.:-]*", identity, re.ASCII)
    return record and _REDACT.format(CALLED[record[0]], identity if is_plain else record[1])
