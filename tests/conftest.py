import os
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from ros_ordo import Ledger
from ros_ordo.store import changes, segments
from scripts.postgresql import Server, programs
from tests.support.processes import commit, git
from tests.support.records import name_for

IS_ON_CI = bool(os.environ.get("CI"))

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    """Keep the developer's own ledger, repository and git settings out of every test."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("GIT_", "ROS_")) or name == "CI"]:
            patch.delenv(name)
        config = tmp_path_factory.mktemp("git") / "config"
        config.write_text(
            "[user]\nname = tests\nemail = tests@example.invalid\n[init]\ndefaultBranch = main\n"
        )
        patch.setenv("GIT_CONFIG_GLOBAL", str(config))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        # A commit's id includes its time, and tests compare the output of twin repositories.
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_DATE", "2026-01-01T00:00:00Z")
        yield


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    return folder


@pytest.fixture
def repository(root):
    git(root, "init")
    commit(root)


def pytest_generate_tests(metafunc):
    """Run the tests marked `either_store` on both, and those marked `either_way` with an index too."""
    marks = {mark.name for mark in metafunc.definition.iter_markers()}
    stores = ["files"]
    stores += ["indexed"] * ("either_way" in marks)
    stores += ["postgresql"] * ("either_store" in marks and "files_only" not in marks)
    if stores != ["files"]:
        metafunc.parametrize("store", stores, indirect=True)


@pytest.fixture(autouse=True)
def store(request, monkeypatch):
    chosen = getattr(request, "param", "files")
    if chosen == "indexed":
        monkeypatch.setattr(changes, "INDEXED_FROM", 1)
        monkeypatch.setattr(segments, "ROWS_IN_A_SEGMENT", 2)
    elif chosen == "postgresql":
        monkeypatch.setenv("ROS_STORE", request.getfixturevalue("server").url())
        monkeypatch.setenv("ROS_LEDGER", name_for(request.getfixturevalue("root")))
    return chosen


@pytest.fixture(scope="session")
def server():
    if not programs():
        (pytest.fail if IS_ON_CI else pytest.skip)("PostgreSQL's server is not installed")
    with closing(Server()) as started:
        yield started


@pytest.fixture
def ledger(root, store):
    return Ledger(root)


@pytest.fixture
def verified_at_the_end(ledger):
    yield
    assert ledger.verify().findings == ()
    ledger.seal()
    assert ledger.verify().findings == ()
