"""The index never changes an answer."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from ros_ordo import BatchRefused, DamagedLedger, Ledger, UnknownReference
from ros_ordo.records.codec import encode
from ros_ordo.records.validate import read_offered
from ros_ordo.store import changes, index, scanning, segments, stamps
from tests.support.processes import commit, git, ordo, posix_only, read_only
from tests.support.records import as_bytes, assessment, paths, resolution

RESOLUTIONS = ("r1", "r2", "r3")
# Few ids of one length, so that branches give one id other facts in a file of the same size.
new_records = st.builds(resolution, st.sampled_from(RESOLUTIONS)) | st.builds(
    assessment, st.sampled_from("abcd"), st.sampled_from(RESOLUTIONS[:2])
)
GIT_COMMANDS = [
    "checkout --force main",
    "checkout --force other",
    "reset --hard HEAD~1",
    "stash --include-untracked",
    "stash pop",
    "pull --no-rebase --no-edit --strategy-option=theirs . other",
    "checkout other -- .",
]


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def edit(path, statement):
    with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=0)) as database:
        database.executescript(statement)


HARMS = {
    "removed": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "garbage": lambda path: overwrite(path, 0, b"garbage" * 100),
    "a page lost": lambda path: overwrite(path, 16384, bytes(16384)),
    "rows lost": lambda path: edit(path, "DELETE FROM pieces WHERE name != 'folder'"),
    "rows changed": lambda path: edit(
        path, "UPDATE pieces SET data = CAST('[]' AS BLOB) WHERE name != 'folder'"
    ),
    "another layout": lambda path: edit(path, "DROP TABLE pieces; CREATE TABLE other (a)"),
}


def answers(ledger, indexed_from):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(changes, "INDEXED_FROM", indexed_from)
        patch.setattr(segments, "ROWS_IN_A_SEGMENT", 2)
        views = [ledger.stats(), ledger.list_records("assessments", text="R1")]
        views += [
            ledger.list_records("resolutions", unassessed=unassessed, limit=2) for unassessed in (True, False)
        ]
        for identity in RESOLUTIONS:
            with suppress(UnknownReference):
                views.append(ledger.current(identity))
        return views


class LedgerInGit(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.resources = ExitStack()
        self.root = Path(self.resources.enter_context(tempfile.TemporaryDirectory(prefix="odd %41#")))
        self.cache = self.root / ".ros/ordo/cache"
        self.ledger = Ledger(self.root)

    def teardown(self):
        self.resources.close()

    @initialize(coarse_clock=st.booleans())
    def two_branches_that_disagree(self, coarse_clock):
        if coarse_clock:
            # As on a file system with no inode numbers, whose times move twenty times a second.
            patch = self.resources.enter_context(pytest.MonkeyPatch.context())
            patch.setattr(stamps, "_changed_at", lambda status: status.st_ctime_ns // 50_000_000)
            patch.setattr(stamps, "_fields", lambda status: (status.st_size, stamps._changed_at(status)))
            patch.setattr(stamps, "stamp", lambda name, status: hash((name, stamps._fields(status))))
            patch.setattr(os, "supports_dir_fd", set())
        git(self.root, "init")
        self.ledger.import_records([resolution("r1"), resolution("r2"), assessment("0", "r1")])
        commit(self.root)
        git(self.root, "branch", "other")
        for branch, of in (("other", "r1"), ("main", "r2")):
            git(self.root, "checkout", branch)
            self.ledger.assess(assessment("a", of))
            commit(self.root)

    @rule(document=new_records, committed=st.booleans())
    def write(self, document, committed):
        with suppress(BatchRefused):
            self.ledger.import_records(document)
        if committed:
            commit(self.root)

    @rule(document=new_records)
    def write_as_the_original_does(self, document):
        kind, _, facts = read_offered(as_bytes(document))
        raw, normalized = paths(self.root, kind.name, facts[kind.identity])
        if not raw.exists() and not normalized.exists():
            normalized.parent.mkdir(exist_ok=True)
            normalized.write_bytes(encode(facts))

    @rule(command=st.sampled_from(GIT_COMMANDS))
    def use_git(self, command):
        done = subprocess.run(["git", *command.split()], cwd=self.root, capture_output=True, check=False)
        if done.returncode:
            git(self.root, "reset", "--hard")

    @rule(harm=st.sampled_from(list(HARMS)))
    def harm_the_index(self, harm):
        for path in self.cache.glob("*.sqlite"):
            HARMS[harm](path)

    @rule()
    def lock_the_index(self):
        for path in self.cache.glob("*.sqlite"):
            with suppress(sqlite3.Error):
                self.resources.enter_context(closing(sqlite3.connect(path, timeout=0))).execute(
                    "BEGIN EXCLUSIVE"
                )

    @rule()
    def block_or_free_the_cache(self):
        if self.cache.is_file():
            self.cache.unlink()
        else:
            shutil.rmtree(self.cache, ignore_errors=True)
            self.cache.touch()

    @rule()
    def let_the_clock_tick(self):
        time.sleep(0.05)

    @invariant()
    def the_index_changes_no_answer(self):
        try:
            unindexed = answers(self.ledger, indexed_from=10**9)
        except DamagedLedger:
            return  # Git has paired one branch's raw copy with the original's record on another.
        assert answers(self.ledger, indexed_from=1) == unindexed


TestLedgerInGit = posix_only(LedgerInGit.TestCase)
TestLedgerInGit.settings = settings(max_examples=40, stateful_step_count=20)


@pytest.fixture
def large(ledger):
    """A ledger past the size at which indexing starts, with a warm index."""
    numbers = range(changes.INDEXED_FROM)
    ledger.import_records(
        [*(resolution(str(n)) for n in numbers), *(assessment(str(n), str(n)) for n in numbers)]
    )
    time.sleep(0.05)
    ledger.current("0")
    return ledger


def test_a_warm_view_lists_nothing_and_a_write_costs_one_file(large, listings, monkeypatch):
    scanned, read = [], scanning.read_with_status
    monkeypatch.setattr(scanning, "read_with_status", lambda path: scanned.append(Path(path)) or read(path))
    assert large.current("7")["assessment"]["assessmentId"] == "7"
    assert (listings, scanned) == ([], [])
    large.assess(assessment("new", "7"))
    assert large.current("7")["assessment"]["assessmentId"] == "new"
    assert scanned == [paths(large.root, "assessment", "new")[1]]


@pytest.fixture
def listings(monkeypatch):
    listed, json_files = [], scanning.json_files
    monkeypatch.setattr(scanning, "json_files", lambda folder: listed.append(folder) or json_files(folder))
    return listed


@pytest.mark.parametrize("harm", [*HARMS, "another version"])
def test_a_harmed_index_is_not_believed_and_is_built_again(large, root, harm, listings, monkeypatch):
    expected = large.current("7")
    if harm in HARMS:
        for path in root.glob(".ros/ordo/cache/*.sqlite"):
            HARMS[harm](path)
    else:
        monkeypatch.setattr(index, "_VERSION", 99)
    assert large.current("7") == large.current("7") == expected
    assert len(listings) == 2


@pytest.mark.parametrize("piece", ["segments", "%/id", "%/semantic", "%/words"])
def test_a_table_that_fails_midway_is_built_again(large, root, piece, listings):
    def ask():
        return large.list_records("assessments", semantic="confirmed", text="199")

    expected = ask()
    edit(
        root / ".ros/ordo/cache/assessment-table-1.sqlite",
        f"UPDATE pieces SET data = x'5b5d' WHERE name LIKE '{piece}'",
    )
    listings.clear()
    assert ask() == ask() == expected
    assert (len(expected.records), len(listings)) == (1, 1)


def test_a_table_takes_in_one_write_by_reading_one_record(large, root, monkeypatch):
    large.stats()
    scanned, read = [], scanning.read_with_status
    monkeypatch.setattr(scanning, "read_with_status", lambda path: scanned.append(Path(path)) or read(path))
    large.ingest(resolution("new"))
    paths(root, "resolution", "7")[1].unlink()
    (group,) = large.stats()
    assert (group["resolutions"], group["unassessed"]) == (changes.INDEXED_FROM, 1)
    assert sorted(scanned) == sorted(paths(root, "resolution", "new"))


def test_a_checkout_that_changes_only_unlisted_members_is_noticed(large, root):
    git(root, "init")
    commit(root)
    for fruit in ("apple", "pear"):
        git(root, "switch", "--create", fruit, "main")
        large.ingest(resolution("z", summary=fruit))
        commit(root)
    for fruit in ("pear", "apple"):
        git(root, "switch", fruit)
        time.sleep(0.05)
        found = [text for text in ("apple", "pear") if large.list_records("resolutions", text=text).records]
        assert found == [fruit]


def test_no_wrong_byte_in_the_index_changes_an_answer(large, root):
    path, choose = root / ".ros/ordo/cache/assessment-by-resolutionId.sqlite", random.Random(1)
    sound = path.read_bytes()
    large.assess(assessment("new", "8"))
    large.current("7")
    for content in (sound, path.read_bytes()):
        name = content.index(paths(root, "assessment", "7")[1].name.encode())
        places = [*range(name - 20, name + 3), *range(16, 110, 3), *range(16384 - 120, 16384 + 12, 3)]
        for place in places:
            path.write_bytes(content)
            overwrite(path, place, bytes([content[place] ^ 1 << choose.randrange(8)]))
            assert large.current("7")["assessment"]["assessmentId"] == "7"


def test_copying_another_ledger_over_this_one_is_noticed(large, root, tmp_path):
    numbers = [str(number) for number in range(changes.INDEXED_FROM)]
    Ledger(tmp_path / "backup").import_records([resolution("7"), *(assessment(n, "7") for n in numbers)])
    for folder in (".ros/ordo/assessments", ".ros/ordo/raw/assessments"):
        for path in (tmp_path / "backup" / folder).iterdir():
            shutil.copyfile(path, root / folder / path.name)
    assert large.current("7")["assessment"]["assessmentId"] == "99"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_not_unicode_is_indexed_like_any_other(large, root):
    path = paths(root, "assessment", "8")[1]
    shutil.copy(path, path.with_name(os.fsdecode(b"copi\xe9.json")))
    assert large.current("7")["assessment"]["assessmentId"] == "7"
    with pytest.raises(DamagedLedger, match="wrong name"):
        large.current("8")


def test_a_file_replaced_by_one_of_the_same_inode_size_and_time_is_read_again(large, root):
    for path in paths(root, "assessment", "8"):
        status = path.stat()
        path.write_bytes(path.read_bytes().replace(b'"resolutionId": "8"', b'"resolutionId": "7"'))
        path.rename(path.with_suffix(".moved")).rename(path)
        if os.name == "posix":
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert large.current("7")["assessment"]["assessmentId"] == "8"


def test_a_warm_index_serves_no_record_itself(large, root):
    paths(root, "assessment", "7")[1].write_bytes(b"")
    with pytest.raises(DamagedLedger, match="empty"):
        large.current("7")


@posix_only
@pytest.mark.parametrize("state", ["warm", "stale", "missing"])
def test_a_read_only_tree_answers_whatever_its_index(large, root, state):
    if state != "warm":
        large.import_records([resolution("new"), assessment("new", "7")])
    if state == "missing":
        shutil.rmtree(root / ".ros/ordo/cache")
    with read_only(root) as confined:
        done = ordo(root, "current", "--resolution-id", "7", **confined)
    assert json.loads(done.stdout) == large.current("7")


def test_an_index_built_in_a_fresh_clone_is_hidden_from_git(large, root, tmp_path):
    git(root, "init")
    commit(root)
    git(tmp_path, "clone", root, "clone")
    assert Ledger(tmp_path / "clone").current("7") == large.current("7")
    assert len(list(tmp_path.glob("clone/.ros/ordo/cache/*.sqlite"))) == 2
    assert git(tmp_path / "clone", "status", "--porcelain") == ""


def test_where_folders_keep_no_time_no_stamp_is_trusted(tmp_path):
    (tmp_path / "live").mkdir()
    assert stamps.file_system_time(str(tmp_path / "live")) > 0
    (tmp_path / "frozen").mkdir()
    (tmp_path / "frozen/probe").touch()  # Opening it again leaves the folder's time alone, as FAT would.
    now = stamps.file_system_time(str(tmp_path / "frozen"))
    assert stamps.settled_stamp("name", os.stat(tmp_path), now) == stamps.RECENT
