"""The pull-request check: what git says the ledger held must still be there, unchanged."""

import hashlib
import os
import re
from collections.abc import Collection
from contextlib import suppress

from ros_ordo.digests import digest
from ros_ordo.errors import DamagedLedger, HistoryUnavailable, InvalidInput, LimitExceeded, UnknownReference
from ros_ordo.git.history import Repository
from ros_ordo.projections.standing import Standing, described
from ros_ordo.quoting import quoted
from ros_ordo.records.codec import decode_stored
from ros_ordo.records.identity import NAME_PATTERN, file_name
from ros_ordo.records.kinds import AMENDMENT, JsonObject
from ros_ordo.roots import is_repository
from ros_ordo.store.findings import Finding, finding
from ros_ordo.store.layout import IN_ROOT, SET_ASIDE, Layout
from ros_ordo.store.reading import read_file
from ros_ordo.store.scanning import json_files

# A stray file is no history, and removing it is the remedy that `verify` gives.
_HISTORY = re.compile(rf"\.ros/ordo/(?!cache/)(.+/{NAME_PATTERN}|{SET_ASIDE}/[^.].*|\.gitattributes)$")
_DEEPEN = (
    "This is a shallow clone. Fetch the history with `git fetch --unshallow origin "
    "'+refs/heads/*:refs/remotes/origin/*'`, or check out with `fetch-depth: 0`."
)


def merge_bases(layout: Layout, reference: str) -> list[str]:
    """Find where HEAD and a reference parted. Whatever leaves that in doubt is an error, never a pass."""
    repository = Repository(layout.root)
    other, head = repository.commit(reference), repository.commit("HEAD")
    is_shallow = repository.is_shallow()
    if other is None or head is None:
        missing = quoted("HEAD" if other else reference)
        way_out = _DEEPEN if is_shallow else "Check its spelling, or fetch it with `git fetch origin`."
        raise HistoryUnavailable(f"{missing} names no commit in this clone. {way_out}")
    bases = repository.merge_bases(other, head)
    # A shallow edge between the two may hide a later base than the one that git can see.
    is_cut_off = (
        is_shallow and not {other, head} & {*bases} and repository.has_root_commit([other, head], bases)
    )
    if not bases or is_cut_off:
        way_out = _DEEPEN if is_shallow else "They share no history; name the branch that this one came from."
        raise HistoryUnavailable(f"cannot find the merge base of HEAD and {quoted(reference)}. {way_out}")
    return bases


def ledger_at(repository: Repository, reference: str) -> dict[str, str]:
    """The path and object id of each file that the ledger has at a commit, which must have some."""
    commit = repository.commit(reference)
    if commit is None:
        raise HistoryUnavailable(f"{quoted(reference)} names no commit in this clone. Check it, or fetch it.")
    if files := repository.files(commit, IN_ROOT):
        return files
    raise UnknownReference(f"{quoted(reference)} has no ledger. Name a commit that holds the records.")


def changes_since(layout: Layout, base: str, standing: Standing, allow_amendments: bool) -> list[Finding]:
    """Hold the ledger at a commit against the one at HEAD and the one in the working tree."""
    repository = Repository(layout.root)
    # Removing a ledger, or adding one nearer the working folder, must not change which one is checked.
    ledgers = [
        os.path.relpath(Layout(root).ledger, layout.root).replace(os.sep, "/")
        for root in layout.possible_roots
    ]
    before = {path: blob for path, blob in repository.files(base, *ledgers).items() if _HISTORY.search(path)}
    is_nested = is_repository(layout.ledger) or is_repository(os.path.dirname(layout.ledger))
    if not before and (is_nested or os.path.realpath(layout.ledger) != layout.ledger):
        raise HistoryUnavailable(
            "the ledger is a link or a repository of its own, so this one has no history of it."
        )
    committed = repository.files("HEAD", *ledgers)
    suspects = [
        path
        for path, blob in before.items()
        if committed.get(path) != blob or not is_blob(layout, path, blob)
    ]
    findings = [] if allow_amendments else _new_amendments(layout, ledgers, before, committed, standing, base)
    # A merge that was settled before the base does not excuse another change.
    standing = Standing(
        each for each in standing.all if each["action"] == "redact" or _path(each) not in before
    )
    # Other bytes may yet be the same text with other line ends.
    blobs = repository.blobs([name for path in suspects for name in (before[path], committed.get(path, ""))])
    for path, old, new in zip(suspects, blobs[::2], blobs[1::2], strict=True):
        versions = (new.content if new else None, _working_file(layout, path))
        is_removed = None in versions
        if old:
            then, in_ledger = digest(old.content), path.removeprefix(f"{IN_ROOT}/")
            changes = {None if data is None else digest(data) for data in versions} - {then}
            if all(standing.accounts_for(in_ledger, then, now) for now in changes):
                continue
            if not is_removed and _was_unreadable(path, old.content):
                continue
        problem = f"it was {'removed' if is_removed else 'changed'} since commit {base[:12]}."
        findings.append(finding("rewritten", path.removeprefix(f"{IN_ROOT}/"), problem)._replace(path=path))
    return findings


def _new_amendments(
    layout: Layout,
    ledgers: list[str],
    before: Collection[str],
    committed: Collection[str],
    standing: Standing,
    base: str,
) -> list[Finding]:
    what = {_path(each): described(each) for each in standing.all}
    folders = tuple(f"{ledger}/{AMENDMENT.folder}/" for ledger in ledgers)
    paths = {folder + name for folder in folders for name in json_files(os.path.join(layout.root, folder))}
    paths.update(path for path in committed if path.startswith(folders) and _HISTORY.search(path))
    return [
        finding(
            "amended", "", f"since commit {base[:12]}, {what.get(path, 'this amendment was added')}."
        )._replace(path=path)
        for path in paths.difference(before)
    ]


def _path(amendment: JsonObject) -> str:
    return f"{IN_ROOT}/{AMENDMENT.folder}/{file_name(amendment['amendmentId'])}"


def _was_unreadable(path: str, content: bytes) -> bool:
    """Whether a file held no JSON at all. Mending it rewrites nothing, and must be able to pass the check."""
    try:
        return path.endswith(".json") and not decode_stored(content)
    except InvalidInput:
        return True
    except LimitExceeded:
        return False


def is_blob(layout: Layout, path: str, object_id: str) -> bool:
    # Hashed here, since git would trust its own cache of file times and any `assume-unchanged` flag.
    data = _working_file(layout, path)
    algorithm = hashlib.sha1 if len(object_id) == 40 else hashlib.sha256
    return data is not None and algorithm(b"blob %d\0%b" % (len(data), data)).hexdigest() == object_id


def _working_file(layout: Layout, path: str) -> bytes | None:
    with suppress(OSError, DamagedLedger):
        return read_file(f"{layout.root}{os.sep}{path}")
    return None
