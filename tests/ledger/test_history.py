import shutil

import pytest

from ros_ordo import HistoryUnavailable, Ledger
from tests.support.processes import commit, git, ordo, posix_only, refusal, ros
from tests.support.records import FIXTURES, paths, resolution


@pytest.fixture(autouse=True)
def branch(ledger, root, repository):
    ledger.import_records([resolution(), resolution("res-2")])
    commit(root)
    git(root, "switch", "--create", "work")


def rewritten(ledger, since="main"):
    return {
        ledger.root / finding.path
        for finding in ledger.verify(since=since).findings
        if finding.code == "rewritten"
    }


@pytest.mark.parametrize("where", ["working tree", "hidden from git", "commit", "commit alone"])
def test_a_consistent_edit_is_caught_wherever_it_is(ledger, root, where):
    pair = paths(root, "resolution", "res-1")
    for path in pair:
        path.write_bytes(path.read_bytes().replace(b"ship", b"hold"))
    if where == "hidden from git":
        git(root, "update-index", "--assume-unchanged", *pair)
    if where.startswith("commit"):
        commit(root)
        commit(root)
    if where == "commit alone":
        git(root, "restore", "--source", "main", ".")
    assert ledger.verify().findings == ()
    assert rewritten(ledger) == set(pair)


def test_removing_the_whole_ledger_is_caught(ledger, root):
    shutil.rmtree(root / ".ros")
    assert len(rewritten(ledger)) == 5


def test_additions_on_either_side_are_no_rewriting(ledger, root):
    for name in ("main", "work"):
        git(root, "switch", name)
        ledger.ingest(resolution(name))
        commit(root)
    assert rewritten(ledger) == set()


def test_a_ledger_in_a_subfolder_with_converted_line_ends(root, tmp_path):
    shutil.copytree(FIXTURES / "ledgers/original", root / "sub")
    commit(root)
    git(tmp_path, "clone", "--config", "core.autocrlf=true", root, "clone")
    ledger = Ledger(tmp_path / "clone/sub")
    assert b"\r\n" in paths(ledger.root, "assessment", "asm-1")[1].read_bytes()
    ledger.ingest(resolution("new"))
    git(ledger.root, "add", "--renormalize", ".")
    commit(ledger.root)
    assert rewritten(ledger, "HEAD~1") == set()
    paths(ledger.root, "assessment", "asm-1")[1].unlink()
    assert rewritten(ledger, "HEAD~1") == {paths(ledger.root, "assessment", "asm-1")[1]}


@pytest.mark.parametrize(
    "reference", ["mian", "--output=planted", "--all", "^main", "main..work", "HEAD:.ros", "HEAD@{99}"]
)
def test_what_names_no_commit_is_never_a_pass(root, reference):
    assert "names no commit" in refusal(ordo(root, "verify", "--since", reference), "history-unavailable")
    assert not (root / "planted").exists()


def test_with_no_repository_no_git_or_no_shared_history_it_fails(root, tmp_path):
    refusal(
        ordo(tmp_path, "verify", "--since", "main", env={"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)}),
        "history-unavailable",
    )
    assert "PATH" in refusal(ordo(root, "verify", "--since", "main", env={"PATH": ""}), "history-unavailable")
    git(root, "checkout", "--orphan", "apart")
    git(root, "commit", "--message", "Start again")
    assert "no history" in refusal(ordo(root, "verify", "--since", "main"), "history-unavailable")


@posix_only
def test_a_ledger_that_git_does_not_see_into_is_no_pass(root):
    (root / "sub").mkdir()
    (root / "sub/.ros").symlink_to("../.ros")
    with pytest.raises(HistoryUnavailable, match="link"):
        Ledger(root / "sub").verify(since="main")


@pytest.mark.parametrize("branches", ["--single-branch", "--no-single-branch"])
def test_a_shallow_clone_fails_and_prints_a_fix_that_works(root, tmp_path, branches):
    commit(root)
    git(tmp_path, "clone", "--depth=1", branches, root.as_uri(), "clone")
    message = refusal(ordo(tmp_path / "clone", "verify", "--since", "origin/main"), "history-unavailable")
    git(tmp_path / "clone", *message.split("`")[1].replace("'", "").split()[1:])
    assert ordo(tmp_path / "clone", "verify", "--since", "origin/main").returncode == 0


@pytest.mark.parametrize("trick", ["remove the nearest ledger", "add a nearer one"])
def test_a_branch_cannot_change_which_ledger_is_checked(root, trick):
    Ledger(root / "service").ingest(resolution())
    (root / "service/app").mkdir()
    commit(root)
    shutil.rmtree(root / "service/.ros")
    if trick == "add a nearer one":
        Ledger(root / "service/app").ingest(resolution())
    commit(root)
    done = ros("ordo", "verify", "--since", "HEAD~1", cwd=root / "service/app")
    assert (done.returncode, done.stdout.count(b"it was removed")) == (3, 3)


def test_a_branch_that_follows_the_remedies_passes(ledger, root):
    paths(root, "resolution", "res-1")[1].write_text("")
    (root / ".ros/ordo/notes.txt").touch()
    commit(root)
    (root / ".ros/ordo/notes.txt").unlink()
    ledger.verify(repair=True)
    commit(root)
    assert ledger.verify(since="HEAD~1").findings == ()
