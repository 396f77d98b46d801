import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from ros_ordo import Ledger
from tests.support.processes import ROS, commit, git, posix_only, read_only, refusal, ros, wait_for
from tests.support.records import effect, paths, snapshot

pytestmark = [pytest.mark.either_store, posix_only, pytest.mark.usefixtures("repository")]

DEPLOY = ("sh", "-c", "echo deployed")
WRAPPER = ("capture", "effect", "--effect-id", "deploy")


def wrap(folder, *command, options=(), **more):
    return ros(*WRAPPER, *options, "--", *command, cwd=folder, **more)


def reconcile(folder, outcome, *options, result="looked"):
    return ros(
        "capture",
        "reconcile",
        "--effect-id",
        "deploy",
        "--outcome",
        outcome,
        "--result",
        result,
        *options,
        cwd=folder,
    )


def states(folder):
    return [attempt["state"] for attempt in Ledger(folder).effects()]


@pytest.fixture
def running(root):
    """Start a wrapper around a script, and return once the script has begun."""
    started = []

    def start(script, *options, **more):
        command = [ROS, *WRAPPER, *options, "--", "sh", "-c", script.replace("BEGUN", "touch begun")]
        started.append(subprocess.Popen(command, cwd=root, start_new_session=True, **more))
        wait_for((root / "begun").exists)
        return started[-1]

    yield start
    for process in started:
        subprocess.run(["sh", "-c", f"kill -9 -{process.pid}"], capture_output=True, check=False)
        process.wait()


def test_the_attempt_is_on_disk_first_and_everything_passes_through(root):
    reader, writer = os.pipe()
    script = f'"$0" ordo effects --json; cat >&2; echo "$1|$2|$MARK" > /dev/fd/{writer}'
    done = wrap(
        root, "sh", "-c", script, ROS, "--root", "a b*", stdin=b"\xff", env={"MARK": "m"}, pass_fds=[writer]
    )
    os.close(writer)
    with open(reader, "rb") as extra:
        assert (done.returncode, done.stderr, extra.read()) == (0, b"\xff", b"--root|a b*|m\n")
    assert [attempt["state"] for attempt in json.loads(done.stdout)["attempts"]] == ["unknown"]
    assert states(root) == ["succeeded"]


@pytest.mark.parametrize(
    ("command", "code", "state"),
    [
        (("sh", "-c", "exit 64"), 64, "failed"),
        (("sh", "-c", "exit 3"), 3, "failed"),
        (("sh", "-c", "exit 1"), 1, "unknown"),
        (("sh", "-c", "exit 127"), 127, "unknown"),
        (("sh", "-c", "kill -9 $$"), 137, "unknown"),
        (("no-such-program",), 127, "failed"),
        (("./.git/HEAD",), 126, "failed"),
    ],
)
def test_only_what_is_declared_counts_as_failed(root, command, code, state):
    done = wrap(root, *command, options=("--failed-on", "2, 64", "--failed-on", "3,137"))
    assert (done.returncode, states(root)) == (code, [state])
    assert (wrap(root, *DEPLOY).stdout == b"deployed\n") == (state == "failed")


RECONCILED = {"reconciliationResult": "text", "reconciledAt": "2026-10-05T09:00:00Z"}
EARLIER = {"attemptedAt": "2026-10-04T08:00:00Z"}
FREE = {"retryBlocked": False}


@pytest.mark.parametrize(
    ("earlier", "verdict"),
    [
        ([("failed", FREE), ("failed", FREE | EARLIER)], "runs"),
        ([("unknown", {"effectId": "deploy-2"})], "runs"),
        ([("succeeded", {})], "skips"),
        ([("succeeded", EARLIER), ("unknown", {})], "skips"),
        ([("unknown", FREE)], "refuses"),
        ([("unknown", FREE | EARLIER), ("failed", FREE)], "refuses"),
        ([("unknown", FREE | RECONCILED)], "refuses"),
        ([("failed", {"retryBlocked": True})], "refuses"),
        ([("failed", {"retryBlocked": True, "observedAt": "2062-01-01T00:00Z"})], "refuses"),
        ([("failed", FREE), ("succeeded", FREE)], "refuses"),
    ],
)
def test_the_published_table(ledger, root, earlier, verdict):
    ledger.import_records(effect(str(n), outcome=outcome) | more for n, (outcome, more) in enumerate(earlier))
    before, done = snapshot(root), wrap(root, *DEPLOY)
    assert (done.stdout == b"deployed\n", snapshot(root) != before) == (verdict == "runs",) * 2
    assert done.returncode == (verdict == "refuses")
    if verdict == "refuses":
        assert "ros capture reconcile --effect-id deploy" in refusal(done, "effect-unsettled")
        assert reconcile(root, "failed").returncode == 0
        assert wrap(root, *DEPLOY).stdout == b"deployed\n"


@pytest.mark.parametrize(
    "options",
    [
        *(("--failed-on", codes) for codes in ("0", "256", "x", "1,", "-1")),
        *(("--timeout", seconds) for seconds in ("0", "-1", "nan", "inf", "5m")),
        ("--persist", " "),
        ("--resolution-id", ""),
        ("--effect-id", "another"),
        ("--timeuot", "5"),
    ],
)
def test_a_bad_option_is_refused_before_anything_happens(root, options):
    refusal(wrap(root, *DEPLOY, options=options), "usage", exit_code=2)
    assert snapshot(root) == {}


def test_a_timeout_ends_the_commands_descendants_too(root):
    done = wrap(
        root, "sh", "-c", "sleep 600 & echo $!; wait", options=("--timeout", "2", "--failed-on", "124,143")
    )
    assert (done.returncode, states(root)) == (124, ["unknown"])
    pid = int(done.stdout)
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("name", ["TERM", "INT", "HUP", "USR1"])
def test_a_signal_reaches_the_command_and_an_exit_after_it_proves_nothing(root, running, name):
    def heed():
        signal.signal(signal.Signals[f"SIG{name}"], signal.SIG_DFL)

    wrapper = running(f"trap 'exit 0' {name}; BEGUN; while :; do sleep 0.02; done", preexec_fn=heed)
    wrapper.send_signal(signal.Signals[f"SIG{name}"])
    assert (wrapper.wait(20), states(root)) == (0, ["succeeded" if name == "USR1" else "unknown"])


@pytest.mark.skipif(sys.platform != "linux", reason="takes a terminal as Linux does")
def test_ctrl_c_at_a_terminal_reaches_the_command_once(root):
    keyboard, terminal = os.openpty()
    script = (
        "import signal, sys, time; heard = []; signal.signal(2, lambda *_: heard.append(1))\n"
        "open('begun', 'w')\nwhile not heard: time.sleep(0.001)\ntime.sleep(0.3); sys.exit(10 + len(heard))"
    )
    command = ["setsid", "--ctty", "env", "--default-signal", ROS, *WRAPPER, sys.executable, "-c", script]
    with subprocess.Popen(command, cwd=root, stdin=terminal) as wrapper:
        wait_for((root / "begun").exists)
        wrapper.send_signal(signal.SIGSTOP)  # So that a relayed signal could not merge with the terminal's.
        os.write(keyboard, b"\x03")
        time.sleep(0.1)
        wrapper.send_signal(signal.SIGCONT)
    for descriptor in (keyboard, terminal):
        os.close(descriptor)
    assert wrapper.returncode == 11


@pytest.mark.files_only
def test_nothing_is_settled_or_repeated_while_any_of_the_command_lives(root, running):
    wrapper = running("sleep 600 & BEGUN; wait")
    for attempt in (lambda: reconcile(root, "failed"), lambda: wrap(root, *DEPLOY)):
        refusal(attempt(), "effect-in-progress")
    wrapper.kill()
    wrapper.wait()
    refusal(reconcile(root, "failed"), "effect-in-progress")
    os.killpg(wrapper.pid, signal.SIGKILL)
    refusal(wrap(root, *DEPLOY), "effect-unsettled")
    assert (reconcile(root, "succeeded").returncode, states(root)) == (0, ["succeeded"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux passes SIGKILL on")
def test_the_command_dies_with_its_wrapper(root, running):
    running("BEGUN; exec sleep 600").kill()
    assert reconcile(root, "failed").returncode == 0


def test_cancelling_the_wrapper_leaves_no_part_of_the_command_running(root, running):
    wrapper = running("sleep 600 & echo $! > pid; BEGUN; wait")
    orphan = psutil.Process(int((root / "pid").read_text()))
    wrapper.terminate()
    assert (wrapper.wait(20), reconcile(root, "failed").returncode) == (143, 0)
    assert not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE


@pytest.mark.files_only
def test_what_a_killed_command_left_running_keeps_the_lock(root, running):
    assert running("sleep 600 & BEGUN; kill -9 $$").wait() == 137
    refusal(reconcile(root, "failed"), "effect-in-progress")


def test_a_success_is_overturned_only_by_naming_its_attempt(ledger, root):
    wrap(root, *DEPLOY)
    refusal(reconcile(root, "failed"), "usage", exit_code=2)
    reconcile(root, "failed", "--attempted-at", ledger.effects()[0]["attemptedAt"])
    assert wrap(root, *DEPLOY).stdout == b"deployed\n"


def test_a_daemon_that_the_command_started_does_not_keep_the_lock(root, running):
    assert running("sleep 600 & BEGUN; exit 1").wait() == 1
    assert reconcile(root, "failed").returncode == 0


@pytest.mark.parametrize("code", [0, 1])
def test_of_wrappers_racing_in_several_worktrees_exactly_one_runs(root, tmp_path, code):
    trees = [root, tmp_path / "second", tmp_path / "third"]
    for tree in trees[1:]:
        git(root, "worktree", "add", tree)
    command = [ROS, *WRAPPER, "sh", "-c", f"echo ran; exit {code}"]
    racers = [subprocess.Popen(command, cwd=tree, stdout=subprocess.PIPE) for tree in trees * 4]
    assert b"".join(racer.communicate()[0] for racer in racers) == b"ran\n"


def test_an_attempt_that_anyone_recorded_in_a_sibling_worktree_counts(root, tmp_path):
    git(root, "worktree", "add", tmp_path / "other")
    Ledger(tmp_path / "other").observe_effect(effect("by hand"))
    refusal(wrap(root, *DEPLOY), "effect-unsettled")
    assert reconcile(root, "succeeded").returncode == 0
    assert wrap(tmp_path / "other", *DEPLOY).stderr.startswith(b"Skipped")


@pytest.mark.files_only
def test_ledgers_in_two_folders_of_a_repository_are_apart(root):
    for name in ("a", "b"):
        assert wrap(root, *DEPLOY, options=("--root", name)).stdout == b"deployed\n"


@pytest.mark.parametrize("loss", ["clean -fdx", "stash --include-untracked", "worktree"])
@pytest.mark.files_only
def test_losing_the_records_does_not_deploy_again(root, tmp_path, loss):
    git(root, "worktree", "add", tmp_path / "other")
    wrap(tmp_path / "other", *DEPLOY)
    git(tmp_path / "other", *(("worktree", "remove", "--force", ".") if loss == "worktree" else loss.split()))
    assert states(tmp_path / "other") == []
    assert wrap(root, *DEPLOY).stderr.startswith(b"Skipped")


def test_it_works_outside_git(tmp_path):
    assert [wrap(tmp_path, *DEPLOY).stdout for _ in range(2)] == [b"deployed\n", b""]


@pytest.mark.skipif(sys.platform != "linux", reason="gives up a Linux capability")
@pytest.mark.files_only
def test_it_does_not_run_what_it_cannot_record_or_check(ledger, root):
    ledger.observe_effect(effect("other", "other"))
    with read_only(root / ".ros") as confined:
        refusal(wrap(root, *DEPLOY, **confined), "io-error")
    paths(root, "effect", "other")[1].write_bytes(b"<<<<<<< ours")
    refusal(wrap(root, *DEPLOY), "damaged-ledger")


@pytest.mark.files_only
def test_a_result_that_cannot_be_recorded_keeps_the_exit_code_and_stays_unknown(root):
    done = wrap(root, "sh", "-c", "mv .ros kept; touch .ros")
    assert (done.returncode, b"may still read as unknown" in done.stderr) == (0, True)
    (root / ".ros").unlink()
    refusal(wrap(root, *DEPLOY), "effect-unsettled")


@pytest.mark.files_only
def test_on_ci_the_attempt_needs_a_lasting_place(root):
    assert "--persist" in refusal(wrap(root, *DEPLOY, env={"CI": "true"}), "not-persisted")
    assert snapshot(root) == {}
    assert wrap(root, *DEPLOY, options=["--ephemeral"], env={"CI": "true"}).stdout == b"deployed\n"


@pytest.mark.files_only
def test_persist_follows_each_record_and_keeps_out_of_the_commands_streams(root):
    persist = "cat; ls .ros/ordo/effect-observations | wc -l"
    done = wrap(root, "cat", options=("--persist", persist), stdin=b"input", env={"CI": "1"})
    assert (done.stdout, done.stderr.split()) == (b"input", [b"1", b"2"])


def test_a_failed_persist_starts_nothing_and_may_be_retried(root):
    assert "not started" in refusal(wrap(root, *DEPLOY, options=("--persist", "false")), "not-persisted")
    done = wrap(root, *DEPLOY, options=("--persist", "mkdir once"))
    assert (done.returncode, done.stdout, b"WARNING" in done.stderr) == (0, b"deployed\n", True)
    assert states(root) == ["failed", "succeeded"]


def test_reconcile_picks_no_attempt_by_guessing_and_repeats_as_a_no_op(ledger, root):
    refusal(reconcile(root, "failed"), "unknown-reference")
    ledger.import_records([effect("late", compensationBlocked=True), effect("early", **EARLIER)])
    assert "2026-10-04T08:00" in refusal(reconcile(root, "failed"), "usage", exit_code=2)
    refusal(reconcile(root, "failed", "--attempted-at", "2026-10-04T08:00:00"), "unknown-reference")
    reconcile(root, "failed", "--attempted-at", "2026-10-04T17:00+09:00")
    attempt = json.loads(reconcile(root, "succeeded", "--json").stdout)
    assert (attempt["resolutionIds"], attempt["compensationBlocked"]) == (["res-1"], True)
    commit(root)
    assert reconcile(root, "succeeded").returncode == 0
    assert (states(root), git(root, "status", "--porcelain")) == (["failed", "succeeded"], "")
