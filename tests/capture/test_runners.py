"""The documented recipe for throwaway runners, on clones of a bare repository."""

import subprocess
from itertools import count

import pytest

from ros_ordo import Ledger
from tests.support.docs import blocks
from tests.support.processes import commit, git, posix_only, ros, shell_environment

pytestmark = posix_only


class Pipeline:
    def __init__(self, root, scratch):
        (_, script), (_, self._step) = blocks("docs/wrapper.md", "sh")
        git(root, "init")
        (root / "ci").mkdir()
        (root / "ci/sync-ledger.sh").write_text(script)
        (root / "deploy.sh").write_text(
            f'#!/bin/sh\ncat version >> "{scratch}/deploys"; eval "${{THEN:-}}"\n'
        )
        (root / "deploy.sh").chmod(0o755)
        (root / "version").write_text("1\n")
        commit(root)
        self.remote, self._scratch, self._numbers = scratch / "remote.git", scratch, count()
        git(scratch, "clone", "--bare", root, self.remote)
        git(root, "push", self.remote, "main:trigger")

    def runner(self, branch="trigger"):
        """As in a re-run, the checkout is of the commit that started the pipeline."""
        folder = self._scratch / f"runner-{next(self._numbers)}"
        git(self._scratch, "clone", "--depth=1", "--branch", branch, self.remote.as_uri(), folder)
        git(folder, "switch", "--detach")
        return folder

    def start(self, folder, version="1", **variables):
        environment = shell_environment() | {"CI": "true", "VERSION": version} | variables
        return subprocess.Popen(["bash", "-ec", self._step], cwd=folder, env=environment)

    def run(self, **variables):
        return self.start(self.runner(), **variables).wait()

    def deploys(self):
        return (self._scratch / "deploys").read_text().split()

    def ledger(self):
        return Ledger(self.runner("main"))


@pytest.fixture
def pipeline(root, tmp_path):
    return Pipeline(root, tmp_path)


def test_a_re_run_does_not_deploy_again(pipeline):
    assert [pipeline.run(), pipeline.run(), pipeline.deploys()] == [0, 0, ["1"]]
    ledger = pipeline.ledger()
    assert ([each["state"] for each in ledger.effects()], ledger.verify().findings) == (
        ["succeeded", "failed"],
        (),
    )


def test_a_runner_that_dies_blocks_the_re_run_until_someone_reconciles(pipeline):
    pipeline.run(THEN="kill -9 $PPID")
    assert [pipeline.run(), pipeline.deploys()] == [1, ["1"]]
    finding = ("--effect-id", "deploy-1", "--outcome", "failed", "--result", "rolled back")
    ros(
        "capture",
        "reconcile",
        *finding,
        "--persist",
        "sh ci/sync-ledger.sh main",
        cwd=pipeline.runner("main"),
    )
    assert [pipeline.run(), pipeline.deploys()] == [0, ["1", "1"]]


def test_of_racing_runners_exactly_one_deploys(pipeline):
    racers = [pipeline.start(folder) for folder in [pipeline.runner(), pipeline.runner()]]
    assert 0 in [racer.wait() for racer in racers]
    assert pipeline.deploys() == ["1"]
    assert sorted(each["state"] for each in pipeline.ledger().effects()) == ["failed", "succeeded"]


def test_a_job_deploys_its_own_commit_though_the_branch_has_moved(pipeline, root):
    (root / "version").write_text("2\n")
    commit(root)
    git(root, "push", pipeline.remote, "main")
    assert [pipeline.run(), pipeline.deploys()] == [0, ["1"]]
    assert (pipeline.runner("main") / "version").read_text() == "2\n"


def test_a_ledger_below_the_top_of_the_repository_is_pushed_too(pipeline):
    assert [pipeline.run(ROS_ROOT="cache/app"), pipeline.run(ROS_ROOT="cache/app"), pipeline.deploys()] == [
        0,
        0,
        ["1"],
    ]
    assert not list(pipeline.runner("main").glob("cache/app/.ros/ordo/cache"))


def test_an_old_checkout_does_not_push_a_redacted_handoff_back(pipeline):
    author = pipeline.runner("main")
    Ledger(author).handoff(revision="r", source="version", facts=["5ecre7"], record=True, name="n")
    commit(author)
    git(author, "push", "origin", "HEAD:main", "HEAD:trigger")
    Ledger(author).redact("handoff", "n", reason="r")
    commit(author)
    git(author, "push", "origin", "HEAD:main")
    assert (pipeline.run(), pipeline.ledger().verify().findings) == (0, ())
