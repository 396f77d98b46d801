"""Guarantee 3: after a kill or an I/O error at any step, repeating the command finishes the job."""

import itertools
import os
import signal
import subprocess
import sys
import time

import pytest

from ros_ordo import Conflict, Ledger, UnknownReference
from ros_ordo.store import changes
from tests.support import faults
from tests.support.processes import git, ordo, posix_only, refusal
from tests.support.records import KIND_NAMED, as_bytes, assessment, paths, record, resolution, snapshot, write


def faulty_runs(tmp_path, fault, arguments, prepare, stdin=b"", env=None):
    """Yield a fresh root and the command's result, with the fault at each step in turn."""
    for step in itertools.count(1):
        root = tmp_path / str(step)
        root.mkdir()
        prepare(root)
        command = [
            sys.executable,
            "-P",
            faults.__file__,
            fault,
            str(step),
            "--root",
            root,
            "ordo",
            *arguments,
        ]
        done = subprocess.run(
            command, input=stdin, env=os.environ | (env or {}), capture_output=True, check=False
        )
        if done.returncode == faults.NEVER_REACHED:
            assert step > 5
            return
        if fault == "kill":
            assert done.returncode == -signal.SIGKILL
        elif done.returncode:
            assert "repeat is safe" in refusal(done, "io-error")
        yield root, done


@posix_only
@pytest.mark.parametrize(
    ("fault", "name", "env"),
    [
        ("kill", "resolution", None),
        ("kill", "resolution", {"WITHOUT_HARD_LINKS": "1"}),
        ("ENOSPC", "resolution", None),
        ("EIO", "assessment", None),
    ],
)
def test_a_repeat_finishes_a_write_that_broke_at_any_step(tmp_path, root, fault, name, env):
    def prepare(folder):
        if name == "assessment":
            Ledger(folder).ingest(resolution())

    document = record(name)
    prepare(root)
    write(Ledger(root), document)
    whole, states = snapshot(root), set()
    arguments = [KIND_NAMED[name].command, "--input", "-"]
    for folder, done in faulty_runs(tmp_path, fault, arguments, prepare, as_bytes(document), env):
        left = snapshot(folder)
        assert left.items() <= whole.items()
        assert done.returncode or left == whole
        states.add(tuple(path.exists() for path in paths(folder, name, document[KIND_NAMED[name].identity])))
        write(Ledger(folder), document)
        assert snapshot(folder) == whole
        assert (folder / ".ros/ordo/cache/.gitignore").read_text().split() == ["*"]
    assert states == {(False, False), (True, False), (True, True)}


@posix_only
@pytest.mark.parametrize("fault", ["kill", "ENOSPC"])
def test_an_output_file_is_all_old_or_all_new(tmp_path, root, fault):
    arguments = ["handoff", "--revision", "r", "--source", "s"]
    new = ordo(root, *arguments).stdout
    runs = faulty_runs(
        tmp_path, fault, [*arguments, "--output", "out"], lambda f: (f / "out").write_bytes(b"old")
    )
    assert {(folder / "out").read_bytes() for folder, _ in runs} == {b"old", new}


@posix_only
@pytest.mark.parametrize("fault", ["kill", "EIO"])
def test_a_repeat_finishes_a_batch_that_broke_at_any_step(tmp_path, ledger, root, fault):
    batch = [assessment(of="b"), resolution("a"), resolution("b")]
    ledger.import_records(batch)
    whole = snapshot(root)
    for folder, _ in faulty_runs(
        tmp_path, fault, ["import", "--input", "-"], lambda f: None, as_bytes(batch)
    ):
        assert snapshot(folder).items() <= whole.items()
        assert (
            paths(folder, "resolution", "b")[1].exists()
            or not paths(folder, "assessment", "asm-1")[0].exists()
        )
        receipt = Ledger(folder).import_records(batch)
        assert (receipt.stored + receipt.already_present, snapshot(folder)) == (3, whole)


@posix_only
@pytest.mark.parametrize("fault", ["kill", "ENOSPC"])
def test_a_fault_while_indexing_changes_no_later_answer(tmp_path, ledger, root, fault, monkeypatch):
    monkeypatch.setattr(changes, "INDEXED_FROM", 1)
    batch = [resolution(), assessment()]
    ledger.import_records(batch)
    arguments = ["current", "--resolution-id", "res-1"]
    expected = ordo(root, *arguments).stdout
    runs = faulty_runs(
        tmp_path, fault, arguments, lambda f: Ledger(f).import_records(batch), env={"INDEX_ALL": "1"}
    )
    for folder, done in runs:
        assert done.stdout in (b"", expected)
        assert Ledger(folder).current("res-1") == ledger.current("res-1")


@posix_only
@pytest.mark.parametrize(
    "arguments",
    [
        ["seal"],
        ["verify", "--repair"],
        ["handoff", "--revision", "r", "--source", "STATE.md", "--record", "--name", "n"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_repeat_finishes_a_seal_repair_or_recording_that_was_killed(tmp_path, root, arguments):
    def prepare(folder):
        Ledger(folder).ingest(resolution())
        (folder / "STATE.md").write_text("state")
        if "--repair" in arguments:
            paths(folder, "resolution", "res-1")[1].write_text("evidence")

    prepare(root)
    assert ordo(root, *arguments).returncode == 0
    for folder, _ in faulty_runs(tmp_path, "kill", arguments, prepare):
        assert ordo(folder, *arguments).returncode == 0
        assert snapshot(folder) == snapshot(root)


def test_the_next_writer_finishes_an_unfinished_write_before_it_compares(ledger, root):
    ledger.ingest(resolution())
    whole = snapshot(root)
    paths(root, "resolution", "res-1")[1].unlink()
    with pytest.raises(UnknownReference, match="finish the write"):
        ledger.assess(assessment())
    assert ledger.ingest(resolution(), dry_run=True).status == "would-store"
    assert snapshot(root) != whole
    with pytest.raises(Conflict):
        ledger.ingest(resolution(mode="compute"))
    assert snapshot(root) == whole


def test_what_a_killed_writer_staged_is_hidden_from_git_and_swept_up_a_day_later(ledger, root):
    git(root, "init")
    ledger.ingest(resolution())
    recent, old = (root / ".ros/ordo/cache" / name for name in (".staging-recent", ".staging-old"))
    for folder in (recent, old):
        folder.mkdir()
        (folder / "half").write_text("{")
    os.utime(old, (0, time.time() - 25 * 3600))
    assert "cache" not in git(root, "status", "--porcelain", "--untracked-files=all")
    ledger.assess(assessment())
    assert (recent.exists(), old.exists()) == (True, False)


def test_writing_does_not_need_the_cache(ledger, root):
    (root / ".ros/ordo").mkdir(parents=True)
    (root / ".ros/ordo/cache").write_text("not a folder")
    assert ledger.ingest(resolution()).status == "stored"
    assert sorted(os.listdir(root / ".ros/ordo")) == [".gitattributes", "cache", "raw", "resolutions"]
