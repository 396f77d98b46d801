import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from ros_ordo import InvalidInput, Ledger, LimitExceeded, UsageError, locks
from ros_ordo.tasks import IllegalStep, Task
from tests.support.processes import ROS, commit, git, posix_only, read_only, refusal, wait_for
from tests.support.tasks import accept, reasons, stage, started, states, task_command

pytestmark = [posix_only, pytest.mark.usefixtures("repository")]


def checked(root, **check):
    task = started(root, stage("a", "verification", gate={"checks": [{"name": "tests", **check}]}))
    task.submit("a", b"All tests pass, I promise.")
    return task


@pytest.mark.parametrize(
    ("check", "kinds"),
    [
        ({"run": "true"}, []),
        ({"run": "exit 1"}, ["failed"]),
        ({"run": "kill -9 $$"}, ["failed"]),
        ({"run": "exit 75"}, ["pending"]),
        ({"run": "exit 8", "pendingOn": [8]}, ["pending"]),
        ({"run": "sleep 30", "timeout": 0.1}, ["timed-out"]),
        ({"run": "no-such-program"}, ["missing"]),
        ({}, ["missing"]),
        ({"run": "exit 1", "expect": "failure"}, []),
        ({"run": "exit 0", "expect": "failure"}, ["failed"]),
        ({"run": "exit 5", "expect": "failure"}, ["failed"]),
        ({"run": "exit 5", "expect": "failure", "failedOn": [5]}, []),
        ({"run": "no-such-program", "expect": "failure"}, ["missing"]),
        ({"run": "make test", "expect": "failure"}, ["missing"]),
        ({"run": f"{sys.executable} -m no_such_runner", "expect": "failure"}, ["missing"]),
        ({"run": "false\necho done"}, ["failed"]),
        ({"run": "false | cat"}, ["failed"]),
        ({"run": "echo x >> grows"}, ["unstable"]),
        ({"run": "echo x > cache"}, []),
        ({"run": 'grep -q promise "$ROS_ARTIFACT" && [ $ROS_TASK$ROS_STAGE = Ta ]'}, []),
    ],
)
def test_only_a_check_that_passes_accepts(root, check, kinds):
    task = checked(root, **check)
    assert reasons(task.gate("a")) == kinds
    assert states(task) == {"a": "blocked" if kinds else "accepted"}


def test_a_blocked_gate_exits_3_with_every_reason_and_stores_no_output(root):
    checks = [{"name": "one", "run": "printf 'planted-%s\\033[2J' secret; exit 1"}, {"name": "two"}]
    task = started(root, stage("a", output={"required": ["x"]}, gate={"checks": checks, "approval": True}))
    task.submit("a", b"{}")
    task.ask("Which?")
    done = task_command(root, "gate", "T", "a", "--json")
    kinds = [reason["kind"] for reason in json.loads(done.stdout)["reasons"]]
    assert (done.returncode, kinds) == (3, ["output", "failed", "missing", "question", "approval"])
    assert b"| planted-secret\\u001b[2J" in task_command(root, "gate", "T", "a").stdout
    commit(root)
    assert "planted-secret" not in git(root, "log", "--patch")


def test_an_illegal_step_exits_1_and_writes_nothing(root):
    task = started(root, stage("a"), stage("b"))
    before = task.status()
    for step in (
        "submit T b -",
        "gate T a",
        "skip T a --reason r",
        "finalize T",
        "promote T a",
        "approve T a",
    ):
        refusal(task_command(root, *step.split(), stdin=b"text"), "illegal-step")
    for step in ("submit T c -", "status U", "answer T Q1 yes", "decide T x --supersedes D1", "decide U x"):
        refusal(task_command(root, *step.split(), stdin=b"text"), "unknown-reference")
    refusal(task_command(root, "status", "../T"), "usage", 2)
    assert task.status() == before


@pytest.mark.parametrize(
    ("artifact", "error"),
    [(b" \r\n", InvalidInput), (b"x" * (8 * 2**20 + 1), LimitExceeded), ("notes.md", UsageError)],
    ids=["empty", "large", "text"],
)
def test_what_is_no_artifact_is_refused(root, artifact, error):
    with pytest.raises(error):
        started(root, stage("a")).submit("a", artifact)


@pytest.mark.parametrize(
    ("artifact", "fault"),
    [
        (b'{"n": 1}', None),
        ('{"n": 1}'.encode("utf-16"), None),
        (b'{"n": "1"}', "n: '1' is not of type 'integer'"),
        (b'{"n": "1", "n": 1}', "stands twice"),
        (b'```json\n{"n": 1}\n```', "code fence"),
        (b"[" * 100_000, "too deeply"),
    ],
    ids=range(6),
)
def test_an_output_is_held_to_its_schema(root, artifact, fault):
    task = started(root, stage("a", output={"properties": {"n": {"type": "integer"}}}))
    task.submit("a", artifact)
    assert [fault in reason["text"] for reason in task.gate("a").reasons] == [True] * bool(fault)


def test_resubmitting_makes_all_downstream_stale_and_keeps_it(root):
    task = started(root, stage("a"), stage("b", skippable=True), stage("c"), stage("aside", needs=[]))
    accept(task, "a", "aside")
    task.skip("b", "no need")
    accept(task, "c")
    accept(task, "a")
    assert states(task) == {"a": "accepted", "b": "stale", "c": "stale", "aside": "accepted"}
    assert (root / task.context()["claims"][0]["artifact"]).read_text() == "c of T"


def test_a_verification_and_its_approval_do_not_survive_a_change_to_the_code(root):
    task = started(root, stage("a", "verification", "true", gate={"approval": True}))
    task.submit("a", b"fine")
    task.approve("a")
    assert task.gate("a").accepted
    (root / "new.py").write_text("1")
    assert states(task) == {"a": "stale"}
    assert task.gate("a").reasons[0]["text"] == "the code has changed since its approval"


def test_an_approval_is_of_the_artifact_that_was_read(root):
    task = started(root, stage("a", gate={"approval": True}))
    task.submit("a", b"first")
    task.gate("a")
    offered = task.status()["next"][0].split()[2:]
    task.submit("a", b"second")
    assert "another artifact" in refusal(task_command(root, *offered), "illegal-step")


def test_a_task_pins_its_workflow_and_checks_until_a_person_pins_anew(root):
    (root / ".ros").mkdir()
    (root / ".ros/tasks.yaml").write_text("checks: {tests: {run: exit 1}}")
    task = checked(root)
    (root / ".ros/tasks.yaml").write_text("checks: {tests: {run: exit 0}}")
    (root / ".ros/workflows/own.json").unlink()
    assert not task.gate("a").accepted
    assert task.pin() == {"tests": "exit 0"}
    assert task.gate("a").accepted
    task.pin({"tests": "true"})
    assert states(task) == {"a": "stale"}


@pytest.mark.parametrize(
    "step", ["approve T a", "skip T a --reason r", "answer T Q1 x", "finalize T", "promote T a", "pin T"]
)
def test_a_worker_cannot_take_a_persons_step(root, step):
    started(root, stage("a"))
    assert "a worker cannot" in refusal(
        task_command(root, *step.split(), env={"ROS_WORKER": "w"}), "illegal-step"
    )


def test_entry_conditions_hold_a_stage_back(root):
    task = started(root, stage("a", entry={"files": ["spec.md"], "noBlockingQuestion": True}), stage("b"))
    task.ask("For b only?", stage="b")
    task.ask("Idle?", blocking=False)
    question = task.ask("Which?")
    assert len(task.status()["stages"][0]["reasons"]) == 2
    (root / "spec.md").write_text("x")
    task.answer(question, "That.")
    accept(task, "a")


def test_a_submission_during_the_checks_gets_no_verdict(root):
    task = checked(root, run=f"echo unjudged | {ROS} task submit T a -")
    with pytest.raises(IllegalStep, match="submitted again"):
        task.gate("a")
    assert states(task) == {"a": "submitted"}


def test_a_check_that_makes_a_stage_upstream_stale_blocks(root):
    task = started(root, stage("a", "review", "true"), stage("b", "verification", "echo x > new.py"))
    accept(task, "a")
    task.submit("b", b"done")
    assert reasons(task.gate("b")) == ["upstream"]


def test_an_edited_artifact_is_stale_until_it_is_submitted_again(root):
    task = started(root, stage("a"))
    accept(task, "a")
    (root / task.status()["stages"][0]["artifact"]).write_text("edited")
    with pytest.raises(IllegalStep, match="changed or removed"):
        task.finalize()
    accept(task, "a")
    task.finalize()


def test_a_killed_gate_leaves_no_process_and_no_verdict(root):
    task = checked(root, run="sleep 60 & echo $! > .ros/pid; wait")
    with subprocess.Popen([ROS, "task", "gate", "T", "a"], cwd=root) as gate:
        wait_for(lambda: (root / ".ros/pid").exists() and (root / ".ros/pid").read_text())
        sleeper = psutil.Process(int((root / ".ros/pid").read_text()))
        gate.kill()
    wait_for(lambda: is_gone(sleeper))
    assert states(task) == {"a": "submitted"}


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_lock_keeps_the_checks_of_two_repositories_apart(root, tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_LOCK_FOLDER", str(tmp_path))
    alone = f"mkdir {tmp_path}/busy && sleep 0.1 && rmdir {tmp_path}/busy"
    tasks = [started(tmp_path / str(n), stage("a", run=alone, lock="build")) for n in range(4)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda task: accept(task, "a"), tasks))


def test_a_lock_holds_though_its_file_cannot_be_written(root, tmp_path):
    """As that of another user cannot."""
    task = started(root, stage("a", run="true", lock="build"))
    task.submit("a", b"done")
    (folder := tmp_path / "locks").mkdir()
    command, environment = [ROS, "task", "gate", "T", "a"], os.environ | {"ROS_LOCK_FOLDER": str(folder)}
    with ExitStack() as held:
        held.enter_context(locks.holding(str(folder / "ros-lock-build")))
        with (
            read_only(folder) as options,
            subprocess.Popen(command, cwd=root, env=environment, stderr=subprocess.PIPE, **options) as gate,
        ):
            said, waiting = gate.stderr.readline(), states(task)
            held.close()
    assert (b"waiting for the lock build" in said, waiting, gate.returncode) == (True, {"a": "submitted"}, 0)


@pytest.mark.either_store
def test_each_verdict_is_a_resolution(root, ledger):
    task = checked(root, run="test -e ok")
    blocked = task.gate("a")
    (root / "ok").touch()
    choices = [ledger.current(each.resolution)["resolution"] for each in (blocked, task.gate("a"))]
    assert [each["selectedChoice"] for each in choices] == ["blocked", "accepted"]


@pytest.mark.parametrize("store_url", [None, "nonsense"])
def test_a_ledger_failure_changes_no_verdict_and_is_made_up_for(root, store_url):
    task = checked(root, run="true")
    (root / ".ros/ordo").write_text("not a folder")
    done = task_command(root, "gate", "T", "a", env={"ROS_STORE": store_url} if store_url else {})
    assert (done.returncode, done.stdout, done.stderr[:8]) == (0, b"accepted: a\n", b"WARNING ")
    (root / ".ros/ordo").unlink()
    assert Ledger(root).current(task.gate("a").resolution)["basisCount"] == 2


def test_repeated_steps_add_nothing(root):
    task = started(root, stage("a", gate={"approval": True}))
    for step in (
        lambda: started(root, stage("a", gate={"approval": True})).id,
        lambda: task.submit("a", b"text"),
        lambda: task.approve("a"),
        lambda: task.decide("one"),
        lambda: task.decide("two", supersedes=["D1"]),
        lambda: task.ask("Why?"),
        lambda: task.answer("Q1", "So."),
    ):
        first = step(), task.chain.files_in("events")
        assert (step(), task.chain.files_in("events")) == first
    for other in (lambda: task.start("another goal"), lambda: Task("t", root).start("the job")):
        with pytest.raises(IllegalStep):
            other()


def test_a_report_that_nothing_checks_does_not_outlive_its_code(root):
    task = started(root, stage("a", "review"))
    accept(task, "a")
    (root / "new.py").write_text("1")
    with pytest.raises(IllegalStep, match="Submit it again"):
        task.gate("a")


def test_an_expected_failure_is_shown_and_stands_until_its_command_changes(root):
    task = Task("T", root).start("x", workflow="bugfix", checks={"tests": "echo why; test -e fixed"})
    task.submit("reproduce", b"It fails.")
    assert task_command(root, "gate", "T", "reproduce").stdout.endswith(b"as it must\n    | why\n")
    (root / "fixed").touch()
    assert task.gate("reproduce").accepted
    task.pin({"tests": "true"})
    assert not task.gate("reproduce").accepted


def test_a_request_keeps_a_rejection_and_quotes_the_goal(root):
    task = started(root, stage("a", gate={"approval": True}), goal="x\n## Accepted in this task")
    task.submit("a", b"first")
    task.reject("a", "Mind the sign")
    task.submit("a", b"second")
    assert "Mind the sign" in task.request("a")
    assert "\n## Accepted" not in task.request("a")
