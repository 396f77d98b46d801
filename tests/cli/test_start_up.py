import subprocess
import sys

import pytest

from ros_ordo.tasks import Task
from tests.support.records import as_bytes, resolution

HEAVY = {
    "pydantic",
    "pydantic_core",
    "typing_extensions",
    "jinja2",
    "jsonschema",
    "psycopg",
    "rich",
    "sqlite3",
    "tempfile",
}
LIST_MODULES = """
import sys
from ros_ordo.cli import execute
assert execute() == 0
print(*sys.modules, file=sys.stderr)
"""


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (("ingest", "--input", "-"), "ros_ordo.cli.views"),
        (("current", "--resolution-id", "res-1"), "ros_ordo.ledger.intake"),
        (("handoff", "--revision", "r", "--source", "s"), "ros_ordo.cli.writers"),
        (("list", "resolutions"), "ros_ordo.git"),
        (("show", "res-1"), "ros_ordo.ledger.intake"),
        (("report", "--format", "markdown"), "ros_ordo.formats.page"),
    ],
)
def test_a_command_loads_only_what_it_needs(ledger, root, arguments, unneeded):
    ledger.ingest(resolution())
    command = [sys.executable, "-c", LIST_MODULES, "--root", root, "ordo", *arguments]
    done = subprocess.run(command, input=as_bytes(resolution("new")), capture_output=True, check=True)
    loaded = set(done.stderr.decode().split())
    assert "ros_ordo.ledger.api" in loaded
    assert loaded & {*HEAVY, unneeded} == set()


@pytest.mark.parametrize(
    "arguments", [("decision", "--choice", "a"), ("effect", "--effect-id", "e", "git", "version")]
)
def test_capture_loads_only_what_it_needs(root, arguments):
    command = [sys.executable, "-c", LIST_MODULES, "--root", root, "capture", *arguments]
    loaded = set(subprocess.run(command, capture_output=True, check=True).stderr.decode().split())
    assert "ros_ordo.capture" in loaded
    assert loaded & {*HEAVY, "asyncio", "logging", "mcp", "psutil"} == set()


def test_a_tasks_status_loads_only_what_it_needs(root):
    Task("T", root).start("a goal")
    command = [sys.executable, "-c", LIST_MODULES, "--root", root, "task", "status", "T"]
    loaded = set(subprocess.run(command, capture_output=True, check=True).stderr.decode().split())
    assert "ros_ordo.tasks" in loaded
    assert loaded & {*HEAVY, "yaml", "psutil"} == set()
