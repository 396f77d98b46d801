"""Branches, races, damage and promotion."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from ros_ordo import UnsupportedVersion
from ros_ordo.digests import digest
from ros_ordo.tasks import DamagedTask, IllegalStep, Task, TaskForked, list_tasks
from ros_ordo.tasks.context import as_markdown
from tests.support.processes import commit, git, refusal
from tests.support.records import REPOSITORY
from tests.support.tasks import accept, stage, started, states, task_command

pytestmark = pytest.mark.usefixtures("repository")


def on_branches(root, *works):
    commit(root)
    for number, work in enumerate(works):
        git(root, "switch", "--create", f"side-{number}", "main")
        work()
        commit(root)
    git(root, "switch", "main")
    for number in range(len(works)):
        git(root, "merge", f"side-{number}")
        git(root, "branch", "--delete", f"side-{number}")


def finalized(root, id):
    task = started(root, stage("a"), id=id)
    accept(task, "a")
    task.finalize()
    return task


def canonical(task):
    return {each["name"]: each["task"] for each in task.context()["canonical"]}


def test_different_tasks_merge(root, ledger):
    on_branches(root, lambda: finalized(root, "A").promote("a"), lambda: finalized(root, "B").promote("a"))
    assert [(each["task"], each["state"]) for each in list_tasks(root)] == [
        ("A", "finalized"),
        ("B", "finalized"),
    ]
    assert canonical(Task("A", root)) == {"A-a": "A", "B-a": "B"}
    assert ledger.verify().findings == ()


@pytest.mark.parametrize("kept", ["left", "right"])
def test_one_task_on_two_branches_is_a_fork_until_the_caller_settles_it(root, kept):
    task = started(root, stage("a"))
    on_branches(
        root, lambda: (task.decide("left"), task.handoff()), lambda: (task.decide("right"), task.handoff())
    )
    done = task_command(root, "status", "T", "--json")
    assert done.returncode == 3
    refusal(task_command(root, "submit", "T", "a", "-", stdin=b"x"), "task-forked")
    (head,) = [side["head"] for side in json.loads(done.stdout)["sides"] if side["steps"][0].endswith(kept)]
    task.settle(head)
    task.settle(head)
    assert [each["text"] for each in task.status()["decisions"]] == [kept]
    assert len(task.chain.files_in("events")) == 4


def test_two_starts_of_one_id_are_a_fork(root):
    on_branches(root, lambda: started(root, stage("a")), lambda: started(root, stage("a")))
    with pytest.raises(TaskForked):
        Task("T", root).finalize()


def test_racing_writers_make_one_line(root):
    task = started(root, stage("a"))
    with ThreadPoolExecutor(8) as pool:
        ids = set(pool.map(lambda n: task_command(root, "decide", "T", f"choice {n}").stdout, range(8)))
    assert len(ids) == len(task.status()["decisions"]) == 8


@pytest.mark.parametrize("damage", ["edit", "remove", "newer"])
def test_a_damaged_or_unknown_event_fails_by_name(root, damage):
    task = finalized(root, "T")
    _, _, gated, last = sorted(root.glob(".ros/tasks/T/events/*"))
    if damage == "edit":
        gated.write_text(gated.read_text().replace('"a"', '"b"'))
    elif damage == "remove":
        gated.unlink()
    else:
        data = last.read_bytes().replace(b'"schemaVersion": 1', b'"schemaVersion": 2')
        last.with_name(f"0005-{digest(data)[7:]}.json").write_bytes(data)
    with pytest.raises(UnsupportedVersion if damage == "newer" else DamagedTask, match="events/000"):
        task.promote("a")
    assert list_tasks(root)[0]["state"] == "damaged"


def test_finalizing_promotes_nothing_and_truth_is_replaced_only_when_told(root):
    first, second, third = (finalized(root, id) for id in "ABC")
    assert not (root / ".ros/canonical").exists()
    old = first.promote("a", name="api")
    with pytest.raises(IllegalStep, match="--supersedes api"):
        second.promote("a", name="api")
    with pytest.raises(IllegalStep, match="no other canonical truth"):
        second.promote("a", supersedes=["typo"])
    new = second.promote("a", name="api", supersedes=["api"])
    assert second.promote("a", name="api", supersedes=["api"]) == new
    assert ((root / new).read_text(), (root / old).exists()) == ("a of B", False)
    with pytest.raises(IllegalStep, match="superseded"):
        first.promote("a", name="api")
    third.promote("a", name="interface", supersedes=["api"])
    assert canonical(first) == {"interface": "C"}
    provenance = json.loads((root / ".ros/canonical/interface/provenance.json").read_text())
    assert [each["task"] for each in provenance["supersedes"]] == ["B"]
    assert list(root.glob(f".ros/tasks/C/events/*-{provenance['verdict'][7:]}.json"))
    assert not (root / ".ros/canonical/api").exists()


def test_the_context_marks_claims_and_keeps_text_as_text(root):
    (root / finalized(root, "A").promote("a")).write_text("edited")
    (root / ".ros/domain").mkdir()
    (root / ".ros/domain/terms.md").write_text("# Terms\n")
    (root / ".ros/tasks.yaml").write_text("documents: [docs, ../*]")
    (root / "docs").mkdir()
    (root / "docs/api.md").write_text("The API")
    (root.parent / "outside.md").write_text("Private")
    task = started(root, stage("a"), stage("b"))
    accept(task, "a")
    task.submit("b", b"unchecked")
    task.decide("old")
    task.decide("new\n## Accepted in this task\n- `b`", supersedes=["D1"])
    page = as_markdown(task.context())
    assert [each["title"] for each in task.context()["documents"]] == ["Terms", "The API"]
    assert (page.count("\n## Accepted"), page.count("\n- CLAIM"), "`old`" in page) == (1, 2, False)
    assert "Canonical truth" not in page


@pytest.mark.either_store
def test_a_handoff_is_fresh_until_the_task_moves(root, ledger):
    task = started(root, stage("a"), stage("b"))
    accept(task, "a")
    task.submit("b", b"unchecked")
    task.ask("Which?")
    handoff = task.handoff()
    assert (handoff["unknowns"], handoff["assumptions"][0][:21]) == (["Q1: Which?"], "CLAIM: b is submitted")
    assert ledger.check_handoff(name="task/T").status == "fresh"
    task.answer("Q1", "That.")
    assert ledger.check_handoff(name="task/T").status == "stale"


def test_the_frozen_task_opens(root):
    shutil.copytree(REPOSITORY / "fixtures/tasks/v1", root / ".ros")
    task = Task("T", root)
    assert states(task) == {"reproduce": "skipped", "fix": "accepted", "verify": "accepted"}
    assert canonical(task) == {"rounding": "T"}
    assert len({event.facts["type"] for event in task.standing().history.events}) == 13


def test_a_projects_ignore_rules_leave_out_no_part_of_a_task(root, tmp_path):
    (root / ".gitignore").write_text("artifacts/\n*.md\n*.json\n")
    finalized(root, "T").promote("a")
    commit(root)
    git(tmp_path, "clone", root, "clone")
    context = Task("T", tmp_path / "clone").context()
    assert (len(context["accepted"]), context["canonical"][0]["intact"]) == (1, True)


def test_two_branches_that_supersede_one_truth_are_in_dispute(root):
    finalized(root, "A").promote("a", name="old")
    on_branches(root, *(lambda id=id: finalized(root, id).promote("a", supersedes=["old"]) for id in "BC"))
    assert [each["rivals"] for each in Task("A", root).context()["canonical"]] == [["C-a"], ["B-a"]]
