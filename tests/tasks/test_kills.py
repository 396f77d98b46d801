"""A kill at any step of a write is mended by repeating it."""

import shutil
from itertools import count

import pytest

from ros_ordo.tasks import Task
from tests.support import faults
from tests.support.processes import posix_only
from tests.support.tasks import accept, stage, started, states

# The child only works on files and ends, so the threads of the test runner cannot hold it up.
pytestmark = [posix_only, pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")]

STEPS = {
    "start": lambda root: Task("new", root).start("a goal"),
    "submit": lambda root: Task("open", root).submit("a", b"again"),
    "decide": lambda root: Task("open", root).decide("this"),
    "promote in place": lambda root: Task("second", root).promote("a", name="api", supersedes=["api"]),
    "promote elsewhere": lambda root: Task("second", root).promote("a", name="other", supersedes=["api"]),
}


def outcome(root):
    files = [path for path in root.glob(".ros/[tc]*/**/*") if path.is_file()]
    # The name of an event depends on its time.
    names = sorted(str(path.relative_to(root)).partition("events/")[0] for path in files)
    return names, states(Task("open", root)), Task("open", root).context()["canonical"]


@pytest.mark.parametrize("name", STEPS)
def test_a_repeat_finishes_the_step(root, tmp_path, name):
    for id in ("first", "second", "open"):
        accept(started(root, stage("a"), id=id), "a")
    for id in ("first", "second"):
        Task(id, root).finalize()
    Task("first", root).promote("a", name="api")
    undisturbed = shutil.copytree(root, tmp_path / "undisturbed")
    STEPS[name](undisturbed)
    for step in count(1):
        copy = shutil.copytree(root, tmp_path / str(step))
        if not faults.killed_at(step, STEPS[name], copy):
            break
        assert [truth["intact"] for truth in outcome(copy)[2]] == [True]
        STEPS[name](copy)
        assert outcome(copy) == outcome(undisturbed)
    assert step > 3
