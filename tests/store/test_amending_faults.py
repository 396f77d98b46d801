"""A kill at any step of a way out is mended by repeating it."""

import shutil
import subprocess
from itertools import count

import pytest

from ros_ordo import Ledger
from tests.support import faults
from tests.support.processes import commit, git, posix_only
from tests.support.records import assessment, holding, resolution

# The child only works on files and ends, so the threads of the test runner cannot hold it up.
pytestmark = [posix_only, pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")]

SECRET = "planted-5ecre7"


def diverge(ledger, root):
    git(root, "branch", "side")
    for branch in ("side", "main"):
        git(root, "switch", branch)
        ledger.ingest(resolution(selectedChoice=f"{branch} {SECRET}"))
        ledger.seal()
        commit(root)
    subprocess.run(["git", "merge", "side"], cwd=root, capture_output=True, check=False)


def to_retract(ledger, root):
    ledger.import_records([resolution(), assessment()])
    return (
        lambda ledger: ledger.retract("assessment", "asm-1", reason="r"),
        lambda ledger: ledger.current("res-1")["assessment"] is None,
        1,
    )


def to_redact(ledger, root):
    diverge(ledger, root)
    ledger.resolve_merge("ours")
    return (
        lambda ledger: ledger.redact("resolution", "res-1", reason="r"),
        lambda ledger: not holding(ledger.root, SECRET),
        3,
    )


def to_resolve(ledger, root):
    diverge(ledger, root)
    return (
        lambda ledger: ledger.resolve_merge("theirs"),
        lambda ledger: (
            b"side" in ledger.raw("res-1") and not {"?", "U"} & {*git(ledger.root, "status", "--short")}
        ),
        1,
    )


def to_restore(ledger, root):
    ledger.import_records([resolution(), assessment()])
    ledger.seal()
    ledger.redact("resolution", "res-1", reason="r")
    commit(root)
    shutil.rmtree(root / ".ros")
    return (
        lambda ledger: ledger.restore("HEAD"),
        lambda ledger: not git(ledger.root, "status", "--porcelain"),
        1,
    )


@pytest.mark.parametrize("prepare", [to_retract, to_redact, to_resolve, to_restore])
def test_a_repeat_finishes_the_job(ledger, root, repository, tmp_path, prepare):
    operate, is_done, amendments = prepare(ledger, root)
    for step in count(1):
        copy = Ledger(shutil.copytree(root, tmp_path / str(step)))
        if not faults.killed_at(step, operate, copy):
            break
        operate(copy)
        verification = copy.verify()
        assert (verification.findings, len(verification.amendments), is_done(copy)) == (
            (),
            amendments,
            True,
        ), step
    assert step > 10
