"""Guarantees 5 and 6: reading changes nothing, and branches merge."""

import json

import pytest

from ros_ordo import Ledger
from tests.support.processes import commit, git, ordo, posix_only, read_only, refusal, ros
from tests.support.records import as_bytes, assessment, paths, record, resolution, snapshot

pytestmark = pytest.mark.usefixtures("repository")


def test_the_ledger_makes_no_commit_and_reading_changes_nothing_that_git_sees(ledger, root):
    own_files = snapshot(root / ".git")
    ledger.ingest(resolution())
    assert snapshot(root / ".git") == own_files
    commit(root)
    assert len(git(root, "ls-files").split()) == 3
    ledger.current("res-1")
    ledger.handoff(revision="r", source="s", resolution_id="res-1")
    assert git(root, "status", "--porcelain") == ""


@posix_only
def test_a_read_only_tree_answers_and_refuses_only_new_records(ledger, root):
    ledger.ingest(resolution())
    ledger.assess(assessment())
    with read_only(root) as confined:
        current = ordo(root, "current", "--resolution-id", "res-1", **confined)
        repeat = ordo(root, "ingest", "--input", "-", stdin=as_bytes(resolution()), **confined)
        new = ordo(root, "ingest", "--input", "-", stdin=as_bytes(resolution("new")), **confined)
    assert json.loads(current.stdout) == ledger.current("res-1")
    assert repeat.stdout == b'{"status":"already-present"}\n'
    assert "Permission denied" in refusal(new, "io-error")


def test_branches_that_each_start_a_ledger_merge_without_conflict(ledger, root):
    for branch in ("left", "right"):
        git(root, "switch", "--create", branch, "main")
        ledger.ingest(resolution(branch))
        ledger.assess(assessment(branch, of=branch))
        ledger.observe_effect(record("effect", observationId=branch))
        commit(root)
    git(root, "merge", "left")
    view = ledger.current("left", superseded=["right"])
    assert (view["basisCount"], view["assessment"]["assessmentId"]) == (2, "left")


def test_a_worktree_has_its_own_ledger_even_inside_the_main_one(ledger, root):
    ledger.ingest(resolution())
    git(root, "worktree", "add", "trees/agent")
    deep = root / "trees/agent/src"
    deep.mkdir()
    done = ros("ordo", "ingest", "--input", "-", cwd=deep, stdin=as_bytes(resolution("mine")))
    assert done.returncode == 0
    assert paths(root / "trees/agent", "resolution", "mine")[1].exists()
    assert ledger.current("res-1")["basisCount"] == 1


def test_a_clone_with_autocrlf_keeps_every_byte(ledger, root, tmp_path):
    git(root, "config", "core.autocrlf", "true")
    (root / ".gitattributes").write_text("*.json text eol=crlf\n")
    for identity, line_end, encoding in (
        ("lf", "\n", "utf-8"),
        ("crlf", "\r\n", "utf-8"),
        ("wide", "\r\n", "utf-16"),
    ):
        ledger.ingest(json.dumps(resolution(identity), indent=2).replace("\n", line_end).encode(encoding))
    commit(root)
    clone = tmp_path / "clone"
    git(tmp_path, "clone", "--config", "core.autocrlf=true", root, clone)
    assert (clone / ".gitattributes").read_bytes().endswith(b"\r\n")
    assert snapshot(clone / ".ros") == snapshot(root / ".ros")
    assert Ledger(clone).current("wide", superseded=["lf", "crlf"]) == ledger.current(
        "wide", superseded=["lf", "crlf"]
    )
