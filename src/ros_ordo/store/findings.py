"""What `verify` can find, each with its way out."""

from typing import NamedTuple

from ros_ordo.store.layout import IN_ROOT

_RESTORE = "Run `git restore --source COMMIT PATH` with the commit that added it"

_REMEDIES = {
    "unreadable": f"{_RESTORE}, or restore it from a backup.",
    "rebuildable": "Run `ros ordo verify --repair`, which sets it aside and rebuilds it from its raw copy.",
    "unsupported-version": "Upgrade ros-ordo, or if the version was edited, restore the file from git.",
    "misnamed": f"{_RESTORE}. If it is only a copy, move it out of the ledger.",
    "stray": "Move it out of the ledger.",
    "copies-disagree": "Find which copy was edited with `git log` and `git diff`, and restore that one.",
    "missing-raw": f"{_RESTORE}. If it is lost and unsealed, copy the normalized file here.",
    "unfinished": "Run `ros ordo verify --repair`, or repeat the command that was interrupted.",
    "dangling": "Restore that resolution from git, or ingest it.",
    "broken-seal": f"{_RESTORE}, or restore it from a backup.",
    "unknown-seal": "Fetch or check out the history that was sealed. If this is that history, it was rolled "
    "back or rewritten: restore it from the commit that holds the seal.",
    "rewritten": "Run `git restore --source COMMIT PATH` with that commit, and commit the result.",
}


class Finding(NamedTuple):
    """One fault. `path` is relative to the root, and `code` is stable."""

    code: str
    path: str
    problem: str
    remedy: str


def finding(code: str, path_in_ledger: str, problem: str, remedy: str | None = None) -> Finding:
    return Finding(code, f"{IN_ROOT}/{path_in_ledger}", problem, _REMEDIES[remedy or code])
