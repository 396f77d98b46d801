import os

import pytest
from hypothesis import HealthCheck, settings

from ros_ordo import Ledger
from ros_ordo.store import changes, segments
from tests.support.processes import commit, git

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


@pytest.fixture
def ledger(root):
    return Ledger(root)


@pytest.fixture(params=["unindexed", "indexed"])
def either_way(request, monkeypatch):
    """Run a test without an index, and with one whose segments are small enough to be many."""
    if request.param == "indexed":
        monkeypatch.setattr(changes, "INDEXED_FROM", 1)
        monkeypatch.setattr(segments, "ROWS_IN_A_SEGMENT", 2)


@pytest.fixture
def verified_at_the_end(ledger):
    yield
    assert ledger.verify().findings == ()
    ledger.seal()
    assert ledger.verify().findings == ()
