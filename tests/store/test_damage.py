"""Guarantee 4: damage is never served."""

import os
import re

import pytest

from ros_ordo import DamagedLedger, UnsupportedVersion
from ros_ordo.store import changes
from tests.support.processes import ordo, posix_only, refusal
from tests.support.records import assessment, paths, resolution, snapshot

DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "conflict markers": lambda data: b"<<<<<<< ours\n%b\n=======\n%b\n>>>>>>> theirs\n" % (data, data),
    "not valid UTF-8": lambda data: b"\x80" + data,
    "is missing": lambda data: data.replace(b'"resolutionId"', b'"id"'),
    "at odds": lambda data: data.replace(b'"ship"', b'"hold"').replace(b'"confirmed"', b'"incorrect"'),
}


@pytest.fixture(autouse=True, params=[1, 200], ids=["indexed", "scanned"])
def history(ledger, request, monkeypatch):
    monkeypatch.setattr(changes, "INDEXED_FROM", request.param)
    for identity in ("res-1", "old", "unrelated"):
        ledger.ingest(resolution(identity))
    for identity, of in (("asm-1", "res-1"), ("asm-2-selected", "res-1"), ("other", "unrelated")):
        ledger.assess(assessment(identity, of))


def assert_not_served(ledger, path, reason):
    authority = {"resolution_id": "res-1", "superseded": ["old"]}
    for answer in (
        lambda: ledger.current(**authority),
        lambda: ledger.handoff(revision="r", source="s", **authority),
    ):
        with pytest.raises(DamagedLedger, match=reason) as caught:
            answer()
        assert str(path) in str(caught.value)


@pytest.mark.parametrize("reason", DAMAGE)
@pytest.mark.parametrize("copy", [0, 1], ids=["raw", "normalized"])
@pytest.mark.parametrize("target", [("resolution", "res-1"), ("resolution", "old"), ("assessment", "asm-1")])
def test_damage_to_anything_that_an_answer_rests_on_is_named(ledger, root, target, copy, reason):
    path = paths(root, *target)[copy]
    path.write_bytes(DAMAGE[reason](path.read_bytes()))
    assert_not_served(ledger, path, reason)


def test_a_resolution_under_the_wrong_name(ledger, root):
    for source, target in zip(
        paths(root, "resolution", "unrelated"), paths(root, "resolution", "res-1"), strict=True
    ):
        source.replace(target)
    assert_not_served(ledger, target, "wrong name")


@pytest.mark.parametrize("name", ["0" * 64 + ".json", "copy.json"])
def test_an_assessment_under_the_wrong_name(ledger, root, name):
    path = paths(root, "assessment", "asm-1")[1]
    assert_not_served(ledger, path.rename(path.with_name(name)), "wrong name")


def test_an_unreadable_assessment_might_be_anyones(ledger, root):
    path = paths(root, "assessment", "other")[1]
    path.write_bytes(b"")
    assert_not_served(ledger, path, "empty")
    assert path.name in refusal(ordo(root, "current", "--resolution-id", "res-1"), "damaged-ledger")


def test_a_stored_record_of_an_unknown_version_fails_closed(ledger, root):
    path = paths(root, "assessment", "other")[1]
    path.write_bytes(path.read_bytes().replace(b'"schemaVersion": 1', b'"schemaVersion": 2'))
    with pytest.raises(UnsupportedVersion, match=re.escape(path.name)):
        ledger.current("res-1")


@posix_only
@pytest.mark.parametrize(
    "make", [os.mkfifo if os.name == "posix" else None, os.mkdir, lambda p: p.symlink_to("/dev/zero")]
)
def test_something_that_is_no_file_is_refused_without_waiting(ledger, root, make):
    path = root / ".ros/ordo/assessments/odd.json"
    make(path)
    assert_not_served(ledger, path, "not a regular file")


@posix_only
def test_a_dangling_link_is_not_taken_for_a_stored_record(ledger, root):
    for copy, identity in enumerate(("raw", "normalized")):
        paths(root, "resolution", identity)[copy].symlink_to("nowhere")
        with pytest.raises(DamagedLedger):
            ledger.ingest(resolution(identity))


def test_the_basis_counts_record_names_and_reads_no_other_resolution(ledger, root):
    expected = ledger.current("res-1")
    paths(root, "resolution", "unrelated")[1].write_bytes(b"")
    for stray in (
        "resolutions/notes.json",
        "assessments/.DS_Store",
        "assessments/._a.json",
        "assessments/a.json.orig",
    ):
        (root / ".ros/ordo" / stray).write_bytes(b"\0")
    assert ledger.current("res-1") == expected
    assert expected["basisCount"] == 3


@pytest.mark.parametrize("copy", [0, 1], ids=["raw", "normalized"])
def test_a_writer_neither_confirms_nor_overwrites_damage(ledger, root, copy):
    paths(root, "resolution", "res-1")[copy].write_bytes(b"{")
    before = snapshot(root)
    with pytest.raises(DamagedLedger):
        ledger.ingest(resolution())
    with pytest.raises(DamagedLedger):
        ledger.assess(assessment("new"))
    assert snapshot(root) == before


@pytest.mark.parametrize("other", ["unrelated", "never-ingested"])
def test_an_edit_cannot_move_an_assessment_out_of_sight(ledger, root, other):
    path = paths(root, "assessment", "asm-2-selected")[1]
    path.write_text(path.read_text().replace('"res-1"', f'"{other}"'))
    assert_not_served(ledger, path, "at odds")
