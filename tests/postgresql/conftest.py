import os

import pytest

from ros_ordo import Ledger


@pytest.fixture
def database(server):
    """The name of an empty database."""
    name = f"test_{os.urandom(6).hex()}"
    server.run(f"CREATE DATABASE {name}")
    return name


@pytest.fixture
def url(server, database, monkeypatch):
    monkeypatch.setenv("ROS_STORE", server.url(database))
    yield server.url(database)
    Ledger(store=server.url(database)).close()


@pytest.fixture
def ledger(root, url):
    return Ledger(root)
