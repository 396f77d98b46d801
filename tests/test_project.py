"""What is generated, shipped and shown."""

import re
import subprocess
import sys
import zipfile

import jsonschema
import pytest

from ros_ordo import schema
from ros_ordo.cli.app import capture, flow, guard, ordo, task
from ros_ordo.published import SCHEMA_NAMES
from scripts.generate import generated_files
from tests.support.processes import posix_only
from tests.support.records import REPOSITORY, resolution


def test_generated_files_are_fresh():
    stale = [path.name for path, text in generated_files().items() if path.read_bytes() != text.encode()]
    assert stale == [], "run `make generate`"


@pytest.mark.parametrize("name", SCHEMA_NAMES)
def test_each_schema_is_valid_2020_12(name):
    assert jsonschema.validators.validator_for(schema(name), default=None) is jsonschema.Draft202012Validator
    jsonschema.Draft202012Validator.check_schema(schema(name))


def test_an_output_schema_admits_no_other_member(ledger):
    ledger.ingest(resolution())
    view = ledger.current("res-1")
    validator = jsonschema.Draft202012Validator(schema("current"))
    assert validator.is_valid(view)
    view["resolution"]["usage"]["extra"] = 1
    assert not validator.is_valid(view)


def test_the_wheel_holds_schemas_examples_and_the_typing_marker(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=REPOSITORY, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
    schemas = {f"ros_ordo/published/schemas/{name}.schema.json" for name in SCHEMA_NAMES}
    assert {
        "ros_ordo/py.typed",
        "ros_ordo/tasks/shipped/bugfix.yaml",
        "ros_ordo/store/postgresql/schema.sql",
        "ros_ordo/published/examples/effect.json",
        *schemas,
    } <= names


def test_the_lock_file_pins_versions_and_names_no_host():
    lines = (REPOSITORY / "requirements-dev.lock").read_text().splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w-]+==[\w.]+( ; [^/]+)?", line)] == []


def test_the_demo_shows_a_repeat_a_conflict_both_views_and_a_report(tmp_path):
    command = [sys.executable, "-m", "scripts.demo", tmp_path / "report.html"]
    output = subprocess.check_output(command, cwd=REPOSITORY).decode()
    for shown in ('"already-present"', "ERROR conflict", '"ship-rc2/first-week"', '"ros.handoff-authority"'):
        assert shown in output
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count("Reliability diagram") >= 10


@posix_only
def test_the_benchmark_times_every_command_through_both_interfaces():
    command = [sys.executable, "-m", "benchmarks", "--sizes", "3", "--runs", "1"]
    report = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=True).stdout
    names = [
        *ordo.homes,
        *(f"{group.name} {name}" for group in (capture, task, flow) for name in group.homes),
    ]
    assert [name for name in names if report.count(f"| `{name}`") < 2] == []
    assert [name for name in guard.homes if f"| `guard {name}`" not in report] == []
