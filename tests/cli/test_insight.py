import json
import os
import subprocess
import sys

import pytest

from tests.support.processes import ROS, ordo, posix_only, read_only
from tests.support.records import release, resolution, search, with_text_everywhere

pytestmark = pytest.mark.either_store

HOSTILE = "x\x1b]0;title\x07\x9b2J\r\nforged\u202e"
KINDS = ("resolutions", "assessments", "searches", "effects")
READERS = [
    *(("list", kind) for kind in KINDS),
    *(("show", HOSTILE + suffix) for suffix in ("", "a", "s", "e")),
    ("calibration",),
    ("stats",),
]
WRITERS = [
    ("report",),
    ("report", "--format", "markdown"),
    ("export", "--output", "-"),
    ("export", "--output", "-", "--format", "csv", "--kind", "search"),
]


def test_no_output_can_drive_a_terminal_or_forge_a_line(ledger, root):
    ledger.import_records(with_text_everywhere(HOSTILE))
    for arguments in [*READERS, *((*reader, "--json") for reader in READERS), *WRITERS]:
        output = ordo(root, *arguments).stdout.decode()
        assert "title" in output
        assert not {"\x1b", "\x07", "\x9b"} & set(output)
        assert arguments not in READERS or not ("\nforged" in output or "\u202e" in output)


def test_json_is_what_python_returns(ledger, root):
    ledger.import_records(release())

    def printed(*arguments):
        return json.loads(ordo(root, *arguments, "--json").stdout)

    assert printed("list", "search", "--limit", 1) == {
        "searches": ledger.list_records("searches").records[:1],
        "more": True,
    }
    assert printed("show", "ship-rc2") == ledger.show("ship-rc2")
    assert printed("calibration", "--provider", "local") == {"groups": ledger.calibration(provider="local")}
    assert printed("stats") == {"groups": ledger.stats()}


def test_a_miss_is_never_shown_without_its_limits(ledger, root):
    limits = {
        "scope": "S" * 200,
        "stateReference": "T" * 200,
        "exclusions": ["U", "V"],
        "errors": ["W" * 200],
    }
    ledger.import_records([search("s", **limits), resolution(evidenceUsed=["s"])])
    for arguments in (("list", "searches"), ("show", "s"), ("show", "res-1")):
        words = ordo(root, *arguments).stdout.decode().split()
        assert {"S" * 200, "T" * 200, "U", "V", "W" * 200, "partial"} <= set(words)


def test_an_answer_from_a_folder_with_no_ledger_says_so(root):
    for arguments in (("list", "searches"), ("stats",), *WRITERS):
        done = ordo(root, *arguments)
        assert (done.returncode, done.stderr[:26]) == (0, b"WARNING there is no ledger")
    assert list(root.iterdir()) == []


@posix_only
def test_a_closed_pipe_ends_each_command_quietly(ledger, root):
    ledger.import_records(with_text_everywhere(HOSTILE))
    for arguments in [
        *READERS[3:],
        ("show", HOSTILE, "--raw"),
        *WRITERS,
        ("export", "--output", "/dev/stdout"),
    ]:
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run(
            [ROS, "ordo", *arguments], cwd=root, stdout=writer, stderr=subprocess.PIPE, check=False
        )
        os.close(writer)
        assert (done.returncode, done.stderr) == (141, b"")


@posix_only
def test_raw_is_exact_in_a_pipe_and_harmless_on_a_terminal(ledger, root):
    received = json.dumps(resolution(why="\u1b5b\x9b"), ensure_ascii=False).encode("utf-16")
    ledger.ingest(received)
    assert ordo(root, "show", "res-1", "--raw").stdout == received
    screen, terminal = os.openpty()
    subprocess.run([ROS, "ordo", "show", "res-1", "--raw"], cwd=root, stdout=terminal, check=True)
    os.close(terminal)
    shown = b""
    while not shown.endswith(b"}"):
        shown += os.read(screen, 4096)
    os.close(screen)
    assert shown.decode().endswith('"\u1b5b\\u009b"}')


@pytest.mark.skipif(sys.platform != "linux", reason="gives up a Linux capability")
@pytest.mark.files_only
def test_a_large_read_only_ledger_answers(ledger, root):
    ledger.import_records(resolution(str(number)) for number in range(250))
    with read_only(root) as confined:
        done = ordo(root, "stats", "--json", **confined)
    assert json.loads(done.stdout)["groups"][0]["resolutions"] == 250
