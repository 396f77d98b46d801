import re
import shutil
import subprocess
import textwrap

import pytest

from ros_ordo.cli.app import capture, flow, guard, ordo, task
from tests.support.processes import commit, git, posix_only, ros, shell_environment
from tests.support.records import REPOSITORY

pytestmark = posix_only


@pytest.mark.parametrize("group", [ordo, capture, task, flow, guard], ids=lambda group: group.name)
def test_each_command_is_documented_and_its_example_runs(root, group):
    git(root, "init")
    (root / "README.md").write_text("A project.")
    commit(root)
    manual = "".join(page.read_text(encoding="utf-8") for page in REPOSITORY.glob("docs/*.md"))
    for name in group.homes:
        usage, example = ros(group.name, name, "--help", cwd=root).stdout.decode().split("Example:\n")
        assert re.search(rf"ros {group.name} {name}\s", example)
        subprocess.run(
            ["bash", "-ec", textwrap.dedent(example)], cwd=root, env=shell_environment(), check=True
        )
        assert [
            word
            for word in [f"ros {group.name} {name}", *re.findall(r"--[a-z-]+", usage)]
            if word not in manual
        ] == []


COMPLETE = {
    "bash": 'eval "$(ros completion bash)"; COMP_WORDS=({0}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); '
    '_ros_completion ros; printf "%s\\n" "${{COMPREPLY[@]}}"',
    "fish": "ros completion fish | source; complete --do-complete '{0}' | cut -f1",
}


@pytest.mark.parametrize("shell", COMPLETE)
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ros ordo obs", {"observe-search", "observe-effect"}),
        ("ros ordo handoff --re", {"--revision", "--resolution-id", "--record"}),
        ("ros ordo schema ha", {"handoff"}),
    ],
)
def test_completion_in_a_real_shell(root, shell, typed, offered):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    output = subprocess.check_output(
        [shell, "-c", COMPLETE[shell].format(typed)], cwd=root, env=shell_environment()
    )
    assert set(output.decode().split()) == offered
