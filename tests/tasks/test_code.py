"""What counts as a change to the code."""

import subprocess

import pytest

from ros_ordo.tasks import Task
from tests.support.processes import commit, git, posix_only
from tests.support.tasks import accept, stage, started, states

pytestmark = posix_only

SET_UP = r"""
git init -q; git init -q inner; echo 1 > inner/f; git -C inner add f; git -C inner commit -qm one
echo 1 > tracked; echo 1 > hidden; ln -s tracked link; echo build > .gitignore
echo '*.txt text' > .gitattributes
git add -A 2> /dev/null; git commit -qm one; git update-index --assume-unchanged hidden
printf 'a\r\n' > crlf.txt; echo 1 > "$(printf '"odd\nname \303\251')"; ln -s nowhere loose; echo 2 >> tracked
"""


def shell(root, script):
    subprocess.run(["bash", "-ec", script], cwd=root, check=True)


def verified(root):
    task = started(root, stage("a", "verification"))
    accept(task, "a")
    return task


@pytest.mark.parametrize(
    ("change", "state"),
    [
        ("echo 3 > tracked", "stale"),
        ("git checkout -q tracked", "stale"),
        ("rm tracked", "stale"),
        ("git mv tracked moved", "stale"),
        ("chmod +x tracked", "stale"),
        ("echo 2 > hidden", "stale"),
        ("echo 2 > inner/f", "stale"),
        ("ln -sf hidden link", "stale"),
        ("mkdir new; echo 1 > new/file", "stale"),
        ("echo 2 > *odd*", "stale"),
        ("touch tracked hidden", "accepted"),
        ("git add -A; git commit -qm two", "accepted"),
        ("printf 'a\\n' > crlf.txt", "accepted"),
        ("mkdir build; echo 1 > build/out", "accepted"),
        ("echo 1 > .ros/draft.md; git add .ros; echo 2 > .ros/draft.md", "accepted"),
    ],
)
def test_a_change(root, change, state):
    shell(root, SET_UP)
    task = verified(root)
    shell(root, change)
    assert states(task) == {"a": state}


def test_a_verification_holds_in_a_clone(root, repository, tmp_path):
    shell(root, "echo 1 > run.sh; chmod +x run.sh; ln -s run.sh link; echo 1 > notes")
    verified(root)
    commit(root)
    git(tmp_path, "clone", "--config", "core.autocrlf=true", root, "clone")
    Task("T", tmp_path / "clone").finalize()


@pytest.mark.parametrize("above", ["true", "git init -q; echo '*' > .gitignore", "git init -q"])
def test_a_root_that_is_no_repository_of_its_own(root, above):
    shell(root.parent, above)
    task = verified(root)
    (root / "code").write_text("1")
    assert states(task) == {"a": "stale"}
