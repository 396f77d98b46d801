"""Runs `git grep`, and records the search with all that it did not see."""

import os
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from ros_ordo import Ledger, UsageError
from ros_ordo.capture.coverage import Coverage, coverage_of
from ros_ordo.capture.filling import file_digest, fingerprint, new_id, now
from ros_ordo.checks import filled_text, text, texts
from ros_ordo.git.worktree import Match, WorkingTree
from ros_ordo.quoting import inert, quoted


class SearchResult(NamedTuple):
    """Only `record` is stored. `matches` name their files from the top of the repository, `top`."""

    record: dict[str, Any]
    matches: list[Match]
    top: str
    # What git said and which untracked files were passed over, neither of which belongs in the ledger.
    remarks: list[str]


def search(
    target: str,
    pattern: str,
    paths: Iterable[str] = (),
    *,
    ignore_case: bool = False,
    fixed_strings: bool = False,
    folder: str | os.PathLike[str] = ".",
    ledger: Ledger | None = None,
) -> SearchResult:
    """Search the tracked files under `paths`, which start from `folder`, for a Perl-style pattern."""
    ledger, target, pattern = (
        ledger or Ledger(),
        filled_text("the target", target),
        text("the pattern", pattern),
    )
    if "" in pattern.split("\n") or "\0" in pattern:
        raise UsageError("the pattern is empty, or has an empty line or a NUL. Give one to look for.")
    if not os.path.isdir(folder):
        raise UsageError(f"the folder '{inert(os.fspath(folder))}' is not there.")
    tree, pathspecs = WorkingTree(os.fspath(folder)), texts("paths", paths) or ["."]
    scopes = [_from_top(tree, os.path.realpath(folder), path) for path in pathspecs]
    flags = ["--fixed-strings" if fixed_strings else "--perl-regexp", *["--ignore-case"] * ignore_case]
    # Literal ASCII is found in any file of text. A class or a dot stops at a foreign byte.
    needs_utf8 = not (
        pattern.isascii() and (fixed_strings or re.fullmatch(r"(?:[\w ,:=/|-]|\\\W)+", pattern))
    )
    with ThreadPoolExecutor(8) as pool:
        found = pool.submit(tree.grep, pattern, flags, pathspecs)
        state = pool.submit(_state, tree, pathspecs)
        coverage = coverage_of(tree, pathspecs, needs_utf8, pool)
        _require_files(tree, coverage, pathspecs, scopes)
        matches = found.result()
    errors = coverage.errors or ["git could not read part of the scope"] * bool(tree.complaints)
    record = {
        "schema": "ros.search-observation",
        "schemaVersion": 1,
        "observationId": new_id("search"),
        "target": target,
        "scope": ", ".join(map(inert, dict.fromkeys(scopes))),
        "method": f"git grep {' '.join(flags)}",
        "query": pattern,
        "stateReference": state.result(),
        "coverage": "partial" if coverage.exclusions or errors else "complete",
        "coverageEvidenceIds": [f"files:{fingerprint(coverage.searched)}"],
        "exclusions": coverage.exclusions,
        "errors": errors,
        "outcome": "found" if matches else "searched-not-found",
        "observedAt": now(),
        "filesSearched": len(coverage.searched),
        "matchingLines": len(matches),
    }
    ledger.observe_search(record)
    return SearchResult(record, matches, tree.top, [*coverage.remarks, *tree.complaints])


def _from_top(tree: WorkingTree, folder: str, path: str) -> str:
    if not path or path.startswith(":") or "\0" in path:
        raise UsageError(f"the path {quoted(path)} is not a file, a folder or a pattern such as '*.py'.")
    place = os.path.normpath(os.path.join(folder, path))
    # An absolute path may reach the repository through a link.
    for candidate in (place, os.path.realpath(place)):
        if os.path.join(candidate, "").startswith(os.path.join(tree.top, "")):
            return os.path.relpath(candidate, tree.top).replace(os.sep, "/")
    raise UsageError(f"the path {quoted(path)} is outside the repository.")


def _require_files(
    tree: WorkingTree, coverage: Coverage, pathspecs: Sequence[str], scopes: Sequence[str]
) -> None:
    """A mistyped path must not turn into a miss."""
    for path, scope in zip(pathspecs, scopes, strict=True):
        if scope in coverage.present:
            continue
        if coverage.present.isdisjoint(tree.tracked([path]) if len(pathspecs) > 1 else coverage.present):
            raise UsageError(
                f"the path {quoted(path)} matches no tracked file outside .ros, so nothing is recorded. "
                "Check its spelling; a new file needs `git add` first."
            )


def _state(tree: WorkingTree, pathspecs: Sequence[str]) -> str:
    changes = []
    for path in tree.changed(pathspecs):
        place = os.path.join(tree.top, path)
        is_readable = os.path.isfile(place) and not os.path.islink(place) and os.access(place, os.R_OK)
        changes.append(f"{file_digest(place) if is_readable else 'none'} {path}")
    return f"commit:{tree.last_commit() or 'none'}" + (f"+dirty:{fingerprint(changes)}" if changes else "")
