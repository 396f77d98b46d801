import json
import subprocess

import pytest

from ros_ordo import capture, flow
from ros_ordo.flow import MissingWorker
from tests.support.processes import ROS, posix_only, refusal, ros, wait_for
from tests.support.tasks import stage, started, states

pytestmark = [posix_only, pytest.mark.usefixtures("repository")]


def hire(root, script, settings=None, **top):
    logged = f"echo $ROS_STAGE >> .ros/calls; {script}"
    file = {"workers": {"agent": {"run": logged, **(settings or {})}}, **top}
    (root / ".ros/flow.yaml").write_text(json.dumps(file))


def calls(root):
    path = root / ".ros/calls"
    return path.read_text().split() if path.exists() else []


def test_a_retry_gets_the_gates_reasons_and_the_flow_stops_at_an_approval(root):
    task = started(
        root,
        stage("a", run="test -e ok || { echo 'create' 'ok'; exit 1; }"),
        stage("b", gate={"approval": True}),
    )
    hire(root, "grep -q 'create ok' && touch ok; echo done")
    assert not flow.run(task).done
    assert (calls(root), states(task)) == (["a", "a", "b"], {"a": "accepted", "b": "blocked"})
    events = task.chain.files_in("events")
    assert ros("flow", "run", "T", cwd=root).returncode == 3
    assert task.chain.files_in("events") == events
    task.reject("b", "Say more")
    hire(root, "grep 'Say more'")
    flow.run(task)
    task.approve("b")
    assert ros("flow", "run", "T", cwd=root).returncode == 0
    assert (calls(root)[3:], task.status()["next"]) == (["b"], ["ros task finalize T"])


@pytest.mark.parametrize("script", ["echo wrong", "echo half; exit 1", "true", "sleep 30"])
def test_attempts_are_bounded_and_other_stages_go_on(root, script):
    task = started(root, stage("a", run="false"), stage("aside", needs=[]))
    hire(root, f"[ $ROS_STAGE = aside ] && echo fine && exit; {script}", {"timeout": 3}, attempts=2)
    assert flow.run(task).halted == {"a": "it is not accepted after 2 attempts"}
    assert (calls(root), states(task)["aside"]) == (["a", "a", "aside"], "accepted")


@pytest.mark.parametrize("check", ["exit 75", "no-such-program"])
def test_the_worker_is_not_retried_for_what_it_cannot_mend(root, check):
    task = started(root, stage("a", run=check))
    hire(root, "echo done")
    assert [list(flow.run(task).halted) for _ in range(2)] == [["a"], ["a"]]
    assert calls(root) == ["a"]


@pytest.mark.parametrize("output", ["", "echo guess", None])
def test_a_workers_question_stops_it_and_the_answer_reaches_it(root, output):
    task = started(root, stage("a"))
    first = f"echo guess | {ROS} task submit T a -" if output is None else ":"
    hire(root, f"grep Blue && exit; {first}; {ROS} task ask T 'Which colour?' >&2; {output or ''}")
    assert flow.run(task).status["next"][0] == "ros task answer T Q1 TEXT"
    task.answer("Q1", "Blue")
    assert flow.run(task).done
    assert "Blue" in (root / task.status()["stages"][0]["artifact"]).read_text()


@pytest.mark.parametrize("script", ['echo real > "$ROS_OUTPUT"', f"echo real | {ROS} task submit T a -"])
def test_an_output_given_otherwise_counts_before_what_is_printed(root, script):
    task = started(root, stage("a"))
    hire(root, f"{script}; echo chatter")
    assert flow.run(task).done
    assert (root / task.status()["stages"][0]["artifact"]).read_text() == "real\n"


def test_task_text_is_never_part_of_a_command(root):
    goal = "$(touch hit) `touch hit`; touch hit \"' {{ stage }}"
    task = started(root, stage("a"), goal=goal)
    hire(root, 'cmp - "$ROS_REQUEST" && head -1 "$ROS_REQUEST"')
    flow.run(task)
    assert (root / task.status()["stages"][0]["artifact"]).read_text() == f"Do {goal}.\n"
    assert not (root / "hit").exists()


@pytest.mark.parametrize(
    ("file", "named"),
    [
        ("workers: {a: {run: echo hi}}\nstages: {b: reviewer}", "worker reviewer"),
        (
            "workers: {a: {run: no-such-agent -p}, b: {run: echo hi}}\nworker: a",
            "worker a runs no-such-agent",
        ),
        ("workers: {a: {run: 'X=1 exec no-such-agent'}}", "worker a runs no-such-agent"),
        ("workers: {a: {run: 'true; no-such-agent'}}", "worker a could not start"),
        ("workers: {a: {run: echo hi}}\nstages: {B: reviewer}", "this task's stage is b"),
        ("workers: {a: {run: echo hi}, b: {run: echo hi}}", "no worker for a"),
    ],
)
def test_a_missing_worker_fails_by_name(root, file, named):
    task = started(root, stage("a"), stage("b"))
    (root / ".ros/flow.yaml").write_text(file)
    with pytest.raises(MissingWorker, match=named):
        flow.run(task)
    assert states(task)["a"] == "ready"


def test_a_resume_token_goes_from_stage_to_stage_until_a_call_fails(root):
    task = started(root, stage("a"), stage("b"), stage("c"))
    resume = "echo warm-$ROS_TOKEN >> .ros/calls; [ $ROS_STAGE = b ] && echo done"
    hire(root, 'echo session > "$ROS_TOKEN_FILE"; echo done', {"resume": resume})
    assert flow.run(task).done
    assert calls(root) == ["a", "warm-session", "warm-session", "c"]


def test_a_stage_that_changes_verified_code_sends_it_through_its_gate_again(root):
    task = started(root, stage("a", "verification", "echo gate >> .ros/calls"), stage("b"))
    hire(root, "echo $ROS_STAGE > code; echo done")
    assert flow.run(task).done
    assert calls(root) == ["a", "gate", "b", "gate"]


def test_checks_that_undo_each_other_do_not_loop(root):
    task = started(root, stage("a", run="echo a > code"), stage("b", run="echo b > code"))
    hire(root, "echo done")
    assert "keeps changing" in "".join(flow.run(task).halted.values())


def killed_in(root, name):
    with subprocess.Popen([ROS, "flow", "run", "T"], cwd=root, stderr=subprocess.DEVNULL) as running:
        wait_for(lambda: name in calls(root))
        refusal(ros("flow", "run", "T", cwd=root), "flow-running")
        running.kill()


def test_a_killed_flow_resumes_without_redoing_accepted_work(root):
    task = started(root, stage("a"), stage("b"))
    hire(root, "[ $ROS_STAGE = a ] || sleep 60; echo done")
    killed_in(root, "b")
    hire(root, "echo done")
    assert flow.run(task).done
    assert calls(root) == ["a", "b", "b"]


@pytest.mark.either_store
@pytest.mark.parametrize("ending", ["kill", "exit 1"])
def test_an_unknown_effect_is_not_retried_until_it_is_reconciled(root, ledger, ending):
    task = started(root, stage("a"), stage("ship", external=True))
    hire(root, f"[ $ROS_STAGE = a ] || {'sleep 60' if ending == 'kill' else ending}; echo done")
    killed_in(root, "ship") if ending == "kill" else flow.run(task)
    hire(root, "echo done")
    task.submit("a", b"another")
    assert "ros capture reconcile --effect-id task/T/ship" in flow.run(task).halted["ship"]
    assert calls(root) == ["a", "ship"]
    capture.reconcile("task/T/ship", outcome="failed", result="not there", ledger=ledger)
    assert flow.run(task).done
    assert calls(root) == ["a", "ship", "ship"]


@pytest.mark.either_store
@pytest.mark.parametrize(("outcome", "reasons"), [("failed", []), ("succeeded", ["it has had its effect"])])
def test_status_shows_an_attempt_at_an_external_stage(root, ledger, outcome, reasons):
    def shown():
        status = task.status()
        return [each.partition(".")[0] for each in status["stages"][0]["reasons"]], status["next"][0][:21]

    task = started(root, stage("ship", external=True))
    assert shown() == ([], "ros task submit T shi")
    hire(root, "exit 1")
    flow.run(task)
    assert shown() == (["an attempt is under way, or may have had its effect"], "ros capture reconcile")
    capture.reconcile("task/T/ship", outcome=outcome, result="looked", ledger=ledger)
    assert shown() == (reasons, "ros task submit T shi")


def test_status_goes_on_without_the_ledger(root, tmp_path, monkeypatch):
    started(root, stage("ship", external=True))
    monkeypatch.setenv("ROS_STORE", f"postgresql:///none?host={tmp_path}")
    done = ros("task", "status", "T", cwd=root)
    assert (done.returncode, b"cannot say whether it was attempted" in done.stdout) == (0, True)


def test_an_effect_that_happened_is_not_repeated_for_its_gate(root):
    task = started(root, stage("ship", run="false", external=True))
    hire(root, "[ $ROS_ATTEMPT = 1 ] && exit 64; echo done", {"failedOn": [64]})
    assert "not repeated" in flow.run(task).halted["ship"]
    assert calls(root) == ["ship", "ship"]


def test_the_output_of_an_effect_survives_a_crash_before_its_submission(root, monkeypatch):
    task = started(root, stage("ship", external=True))
    hire(root, "echo shipped")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(task, "submit", lambda *_, **__: 1 / 0)
        flow.run(task)
    assert flow.run(task).done
    assert calls(root) == ["ship"]


def test_workers_take_turns_under_a_lock_and_may_ask_their_own_gate(root, tmp_path):
    for id in "ABC":
        started(root, stage("a", run="true", lock="build"), id=id)
    own = f"echo done | {ROS} task submit $ROS_TASK a - && {ROS} task gate $ROS_TASK a"
    hire(root, f"mkdir .ros/busy || exit; {own}; rmdir .ros/busy", attempts=1)
    environment = ["env", f"ROS_LOCK_FOLDER={tmp_path}"]
    flows = [subprocess.Popen([*environment, ROS, "flow", "run", id], cwd=root) for id in "ABC"]
    assert [each.wait(60) for each in flows] == [0, 0, 0]


def test_an_external_stage_that_was_done_by_hand_is_not_run(root):
    task = started(root, stage("ship", run="false", external=True))
    task.submit("ship", b"Done by hand.")
    hire(root, "echo done")
    assert "not repeated" in flow.run(task).halted["ship"]
    assert calls(root) == []


def test_an_external_worker_that_asks_has_not_succeeded(root):
    task = started(root, stage("ship", external=True))
    hire(root, f"{ROS} task ask T Where")
    assert "stopped at a question" in flow.run(task).halted["ship"]
    task.answer("Q1", "There")
    assert (flow.run(task).done, states(task)) == (False, {"ship": "ready"})


def test_a_worker_that_submits_and_then_fails_is_tried_again(root):
    task = started(root, stage("a"))
    hire(root, f"echo half | {ROS} task submit T a -; exit 9", attempts=2)
    assert (flow.run(task).done, calls(root)) == (False, ["a", "a"])
