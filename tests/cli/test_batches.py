import json
import os
import subprocess

import pytest

from tests.support.processes import ROS, ordo, posix_only, refusal
from tests.support.records import FIXTURES, as_bytes, record, resolution, snapshot, stored

pytestmark = pytest.mark.either_store

A, B = (json.dumps(resolution(identity), indent=2) for identity in "ab")


def lines(*documents):
    return b"".join(as_bytes(document) + b"\n" for document in documents)


@pytest.mark.parametrize("text", [f"{A}\n{B}\n", f"{A}{B}", f"[\n{A},\n{B}\n]\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_batch_prints_counts_and_keeps_each_members_text(root, text, encoding):
    runs = [
        ordo(root, "ingest", "--input", "-", *flags, stdin=text.encode(encoding))
        for flags in (["--dry-run"], [], [])
    ]
    assert [done.stdout + done.stderr for done in runs] == [
        b'{"status":"would-store","stored":2,"alreadyPresent":0}\n',
        b'{"status":"stored","stored":2,"alreadyPresent":0}\n',
        b'{"status":"already-present","stored":0,"alreadyPresent":2}\n',
    ]
    assert stored(root, "resolution", "b") == B.encode()


@pytest.mark.parametrize(
    ("arguments", "text", "counts"),
    [
        (["ingest", "--input", "in/a.json"], A, None),
        (["ingest", "--input", "in/a.json", "--keep-going"], A, None),
        (["import", "--input", "in/a.json"], A, (1, 0)),
        (["ingest", "--input", "in/a.json"], f"[{A}]", (1, 0)),
        (["ingest", "--input", "in/a.json"], "[]", (0, 0)),
        (["ingest", "--input", "in"], A, (1, 0)),
        (["ingest", "--input", "in", "--input", "in/a.json"], A, (1, 1)),
    ],
)
def test_only_one_plain_object_prints_the_bare_status(root, arguments, text, counts):
    (root / "in").mkdir()
    for name, content in (("a.json", text), ("README.md", "notes"), ("._a.json", "\0")):
        (root / "in" / name).write_text(content)
    output = json.loads(ordo(root, *arguments).stdout)
    assert tuple(output.values())[1:] == (counts or ())


def test_import_takes_mixed_kinds_in_any_order(ledger, root):
    backwards = [
        word for path in sorted((FIXTURES / "release").iterdir(), reverse=True) for word in ("--input", path)
    ]
    assert json.loads(ordo(root, "import", *backwards).stdout)["stored"] == 11
    assert snapshot(root).items() <= snapshot(FIXTURES / "ledgers/v1").items()


def test_one_offender_stores_nothing_unless_told_to_keep_going(ledger, root):
    ledger.ingest(resolution("held"))
    batch = lines(resolution("a"), resolution("held", mode="x"), resolution("held"), record("search"))
    (root / "in.jsonl").write_bytes(batch + b"\n{oops}\n" + lines(resolution("b")))
    before = snapshot(root)
    message = refusal(ordo(root, "ingest", "--input", "in.jsonl"), "conflict")
    assert "3 refused of 6 records read, so nothing was stored" in message
    assert all(
        place in message for place in ("in.jsonl:2: ", "in.jsonl:4: ", "in.jsonl:6: not valid JSON at line 6")
    )
    assert snapshot(root) == before
    message = refusal(ordo(root, "ingest", "--input", "in.jsonl", "--keep-going"), "conflict")
    assert "2 stored, 1 already present, 3 refused" in message
    assert ledger.current("a", superseded=["b"])["basisCount"] == 3


def test_many_offenders_are_all_listed_in_short(root):
    batch = lines(
        *(resolution(str(line), mode=None if line not in (400, 402) else "x") for line in range(1, 501))
    )
    message = refusal(ordo(root, "ingest", "--input", "-", stdin=batch), "invalid-record")
    assert message.endswith("also at line 21-399, 401, 403-500\n")
    assert len(message) < 5000


def test_a_missing_or_empty_input_stores_none_of_the_others(root):
    (root / "a.json").write_text(A)
    (root / "folder").mkdir()
    (root / "empty.json").touch()
    for other, code, exit_code in (
        ("absent", "usage", 2),
        ("folder", "invalid-input", 1),
        ("empty.json", "invalid-input", 1),
    ):
        assert other in refusal(ordo(root, "import", "--input", "a.json", "--input", other), code, exit_code)
    refusal(ordo(root, "import", "--input", "-", "--input", "-"), "usage", 2)
    assert not (root / ".ros").exists()


@posix_only
def test_progress_shows_on_a_terminal_only(root):
    (root / "in.jsonl").write_bytes(lines(*(resolution(str(n)) for n in range(1000))))
    assert ordo(root, "ingest", "--input", "in.jsonl", "--dry-run").stderr == b""
    screen, terminal = os.openpty()
    command = [ROS, "--root", root, "ordo", "ingest", "--input", "in.jsonl"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, check=True)
    shown = b""
    while b"1000/1000" not in shown.partition(b"Storing")[2]:
        os.set_blocking(screen, False)
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert json.loads(done.stdout)["stored"] == 1000
    assert b"Checking" in shown
