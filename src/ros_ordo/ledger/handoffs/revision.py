"""Judges a handoff that was never recorded by the only thing that it offers: its revision."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ros_ordo.digests import digest
from ros_ordo.errors import HistoryUnavailable, RosError
from ros_ordo.git.history import Repository
from ros_ordo.ledger.attempts import Attempts
from ros_ordo.ledger.handoffs.artifacts import Artifacts
from ros_ordo.ledger.handoffs.basis import Basis, named_files
from ros_ordo.projections.freshness import Reason, doubt, staleness
from ros_ordo.quoting import quoted
from ros_ordo.records.codec import decode_stored
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import AMENDMENT, ASSESSMENT, EFFECT, RESOLUTION, Kind
from ros_ordo.store.base import Store
from ros_ordo.store.layout import IN_ROOT, Layout

if TYPE_CHECKING:
    from ros_ordo.projections.shapes import Handoff

_UNRECORDED = "the handoff was not recorded, and"


def pinned_commit(repository: Repository, revision: str) -> str | None:
    """The commit that a revision spells out. A name such as HEAD may have meant any commit back then."""
    commit = repository.commit(revision) if _is_hex(revision) else None
    return commit if commit and commit.startswith(revision.lower()) else None


def note_on_commits(repository: Repository, revision: str) -> list[str]:
    with suppress(HistoryUnavailable):
        if (commit := pinned_commit(repository, revision)) and (count := repository.commits_since(commit)):
            return [f"{count} commit{' was' if count == 1 else 's were'} made since revision {revision}."]
    return []


def amendments_at(repository: Repository, revision: str) -> set[str]:
    """Their file names, or none if the revision cannot be looked up."""
    with suppress(HistoryUnavailable):
        if commit := pinned_commit(repository, revision):
            return {path.rpartition("/")[2] for path in repository.files(commit, _path(AMENDMENT, ""))}
    return set()


def reasons_by_revision(
    store: Store, repository: Repository, handoff: Handoff, basis: Basis, attempts: Attempts
) -> list[Reason]:
    revision = handoff["authority"]["repositoryRevision"]
    try:
        commit = pinned_commit(repository, revision)
        if commit is None:
            fault = "is no commit in this clone" if _is_hex(revision) else "is symbolic, not a commit id"
            return [doubt(f"{_UNRECORDED} its revision {quoted(revision)} {fault}.")]
        reasons = list(_changed_files(store.layout, repository, commit, handoff))
        if changed := _changed_records(store, repository, commit, handoff, basis, attempts):
            more = f" and {len(changed) - 1} more" if len(changed) > 1 else ""
            why = f"its records changed since its revision: {changed[0]}{more}."
            if store.is_shared:
                why = "git cannot say what a database held at its revision. Make handoffs with --record."
            reasons.append(doubt(f"{_UNRECORDED} {why}"))
    except HistoryUnavailable as error:
        return [doubt(f"{_UNRECORDED} its revision cannot be looked up: {error}")]
    return reasons


def _is_hex(revision: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-fA-F]{4,64}", revision))


def _changed_files(layout: Layout, repository: Repository, commit: str, handoff: Handoff) -> Iterator[Reason]:
    artifacts = Artifacts(layout.root)
    paths = {path: artifacts.portable(path) for path in named_files(handoff)}
    blobs = repository.blobs([f"{commit}:./{portable}" if portable else "" for portable in paths.values()])
    for (path, portable), blob in zip(paths.items(), blobs, strict=True):
        if portable is None:
            yield doubt(f"{quoted(path)} leads outside the repository, so it was not read.")
        elif blob is None:
            yield doubt(f"{_UNRECORDED} {quoted(path)} is no file at its revision.")
        elif (now := artifacts.digest(portable)) is None:
            yield staleness(f"{quoted(path)} is gone.")
        elif now != digest(blob.content) and repository.object_id_of(portable) != blob.object_id:
            yield staleness(f"{quoted(path)} has changed.")


def _changed_records(
    store: Store, repository: Repository, commit: str, handoff: Handoff, basis: Basis, attempts: Attempts
) -> list[str]:
    """The files of the handoff's resolution, assessments and effects that were added, changed or removed."""
    resolution_id = handoff["resolutionId"]
    if resolution_id is None:
        return []
    then = repository.files(commit, _path(ASSESSMENT, ""), _path(EFFECT, ""))
    resolution = _path(RESOLUTION, file_name(resolution_id))
    own = [
        *(_path(ASSESSMENT, file_name(assessment["assessmentId"])) for assessment in basis.assessments),
        *(_path(EFFECT, name) for name in attempts.file_names(basis.attempt_keys)),
    ]
    blobs = repository.blobs([f"{commit}:./{resolution}", *(then.get(path, "") for path in own)])
    changed = [
        path
        for path, blob in zip([resolution, *own], blobs, strict=True)
        if not blob
        or digest(blob.content) != digest(store.read_file(path.removeprefix(f"{IN_ROOT}/")) or b"")
    ]
    for kind in (ASSESSMENT, EFFECT) if then else ():
        folder = _path(kind, "")
        for name in store.listed(kind.folder):
            then.pop(folder + name, None)
    effect_ids = [effect_id for effect_id, _ in basis.attempt_keys]
    for removed, blob in zip(then, repository.blobs(list(then.values())), strict=True):
        with suppress(RosError):
            facts = decode_stored(blob.content if blob else b"")
            if facts.get("resolutionId") == resolution_id or facts.get("effectId") in effect_ids:
                changed.append(removed)
    return changed


def _path(kind: Kind, name: str) -> str:
    return f"{IN_ROOT}/{kind.folder}/{name}"
