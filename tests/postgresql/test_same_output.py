"""Every command, on both stores."""

import re
import shlex
import subprocess
import sys

import pytest

from ros_ordo import Ledger
from ros_ordo.cli.app import capture, ordo
from ros_ordo.ledger.insight import listing
from tests.support.docs import blocks
from tests.support.processes import commit, git, posix_only, refusal, ros, shell_environment
from tests.support.records import (
    FIXTURES,
    REPOSITORY,
    as_bytes,
    assessment,
    at,
    effect,
    resolution,
    search,
    with_text_everywhere,
)

pytestmark = posix_only

SCRIPT = f"""
ordo list resolutions
ordo verify
ordo current --resolution-id res-1
ordo import --input {FIXTURES / "release"} --dry-run
ordo import --input {FIXTURES / "release"}
ordo import --input {FIXTURES / "release"}
ordo import --input odd.jsonl
ordo import --input bad.jsonl
ordo import --input bad.jsonl --keep-going
ordo ingest --input resolution.json
ordo ingest --input clash.json
ordo assess --input assessment.json
ordo observe-search --input search.json
ordo observe-effect --input effect.json
ordo current --resolution-id ship-rc2 --superseded-resolution ship-rc1
ordo handoff --revision r --source STATE.md --resolution-id ship-rc2 --record --name work
ordo check-handoff --name work
ordo brief --name work
ordo effects --fail-on-open
ordo list resolutions --json
ordo list resolutions --limit 2 --semantic confirmed
ordo list resolutions --unassessed --since 2026-01-01
ordo list assessments --text ÜBER
ordo list searches --target über
ordo list effects --resolution-id ship-rc2
ordo list handoffs
ordo show ship-rc2
ordo show res-1 --raw
ordo show nothing
ordo calibration --json
ordo stats
ordo report --format markdown
ordo export --output -
ordo export --output - --format csv --kind resolutions
ordo seal
ordo verify --json
ordo retract assessment asm-1 --reason slip
ordo redact search s --reason token
ordo redact handoff work --reason token
ordo observe-search --input search.json
ordo list amendments
ordo verify
ordo restore --from HEAD
ordo copy --to ../copy
ordo schema resolution
ordo example effect
capture decision --choice ship --id d
capture assessment --resolution-id d --semantic confirmed --operational succeeded --evidence ci --id a
capture search --target t --pattern one
capture effect --effect-id e -- false
capture effect --effect-id e -- true
capture reconcile --effect-id e --outcome failed --result looked
capture effect --effect-id e -- echo ran
capture effect --effect-id e -- echo ran
"""
STEPS = [shlex.split(line) for line in SCRIPT.strip().splitlines()]


def transcript(root, ledger, env):
    root.mkdir(parents=True)
    git(root, "init")
    inputs = {
        "odd.jsonl": with_text_everywhere("Über\0\U0001f600\uffff '\"\\%s"),
        "bad.jsonl": [resolution("good"), assessment(of="none"), resolution("good", mode="compute"), {}],
        "resolution.json": [resolution()],
        "clash.json": [resolution(mode="compute")],
        "assessment.json": [assessment()],
        "search.json": [search("s")],
        "effect.json": [effect("o")],
    }
    for name, records in inputs.items():
        (root / name).write_bytes(b"\n".join(map(as_bytes, records)))
    (root / "STATE.md").write_text("one")
    commit(root)
    for step in STEPS:
        done = ros(*step, cwd=root, env=env)
        text = f"{step} {done.returncode}\n{done.stdout.decode()}\n{done.stderr.decode()}"
        text = re.sub(r"WARNING there is no .*|check --.*?,", "", text.replace(ledger.place, "HERE"))
        yield re.sub(r"(amendment|search|effect)-[0-9a-f-]{16,}|20(?!26)\d\d-[\d:.T+-]+", "...", text)


def test_each_command_prints_the_same(tmp_path, ledger, url):
    files = Ledger(tmp_path / "a/project", store="files")
    on_files = transcript(files.root, files, {"ROS_STORE": "files"})
    for expected, actual in zip(on_files, transcript(tmp_path / "b/project", ledger, {}), strict=True):
        assert "ERROR usage" not in actual
        assert actual == expected
    assert not (tmp_path / "b/project/.ros").exists()
    assert {step[1] for step in STEPS} == {*ordo.homes, *capture.homes} - {"resolve-merge"}


def test_what_works_on_git_or_files_says_so(root, repository, url):
    for words in ("verify --since HEAD", "verify --repair", "resolve-merge"):
        assert "a ledger of files" in refusal(ros("ordo", *words.split(), cwd=root), "usage", 2)


def test_the_documented_examples_run(root, ledger, url):
    start, copies = (body for _, body in blocks("docs/postgresql.md", "sh"))
    ros("capture", "decision", "--choice", "a", "--store", "files", cwd=root)
    script = re.sub(r'ROS_STORE="[^"]*"', "", start) + copies
    subprocess.run(["sh", "-ec", script], cwd=root, env=shell_environment(), check=True)
    assert Ledger(root / "backup", store="files").verify().records == 4


def test_the_benchmark_runs(server):
    command = [
        sys.executable,
        "-m",
        "benchmarks",
        "--store=postgresql",
        "--sizes=3",
        "--runs=1",
        "--interfaces=python",
    ]
    assert "| `current` |" in subprocess.check_output(command, cwd=REPOSITORY, text=True)


@pytest.mark.parametrize(
    "filters", [{"unassessed": True}, {"semantic": "incorrect"}, {"semantic": "confirmed", "text": "r1"}]
)
def test_a_look_at_the_latest_first_changes_no_listing(root, ledger, monkeypatch, filters):
    monkeypatch.setattr(listing, "_LATEST_TRIED", 6)
    files, records = Ledger(root, store="files"), []
    for number in range(24):
        records.append(resolution(f"r{number}", **at(f"2026-01-{1 + number // 4:02}T00:00:00Z")))
        verdicts = [[], ["incorrect"], ["incorrect", "confirmed"]][number % 3]
        records += [assessment(f"{number}-{n}", f"r{number}", semantic=v) for n, v in enumerate(verdicts)]
    for either in (files, ledger):
        either.import_records(records)
    for limit in (1, 2, 3, 30):
        expected = files.list_records("resolutions", limit=limit, **filters)
        assert (ledger.list_records("resolutions", limit=limit, **filters), bool(expected.records)) == (
            expected,
            True,
        )
