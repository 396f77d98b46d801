"""Stored data keeps opening: the original's ledgers, and ours."""

import json
import shutil

import pytest

from ros_ordo import Conflict, DamagedLedger, InvalidRecord, Ledger
from ros_ordo.records.kinds import KINDS
from tests.support.processes import ordo
from tests.support.records import FIXTURES, assessment, paths, resolution, search, snapshot, write, writer


def thawed(name, root, crlf=False):
    shutil.copytree(FIXTURES / "ledgers" / name, root, dirs_exist_ok=True)
    for path in root.rglob("*.json") if crlf else ():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    return Ledger(root)


@pytest.mark.parametrize(
    ("name", "crlf", "count"), [("original", False, 8), ("original", True, 8), ("v1", False, 13)]
)
def test_a_frozen_ledger_reads_whole_and_takes_new_records(root, name, crlf, count):
    ledger = thawed(name, root, crlf)
    before = snapshot(root)
    stored = [
        json.loads(path.read_bytes()) for kind in KINDS for path in root.glob(f".ros/ordo/{kind.folder}/*")
    ]
    assert len(stored) == count
    for document in stored:
        if "mode" in document:
            assert ledger.current(document["resolutionId"])["resolution"] == document
        if document.get("resolutionId") != "":
            assert write(ledger, document).status == "already-present"
    assert snapshot(root) == before
    ledger.ingest(resolution("new"))
    ledger.assess(assessment("new", of="new"))
    assert ledger.current("new")["assessment"]["assessmentId"] == "new"
    assert snapshot(root).items() > before.items()


def test_frozen_seals_and_recordings_still_hold_and_are_written_alike(root):
    ledger = thawed("v1-sealed", root)
    before = snapshot(root)
    anchor = (root / "SEAL").read_text()
    assert ledger.verify(seals=[anchor])[::3] == ((), 2)
    assert ledger.check_handoff(name="release").status == "fresh"
    authority = {"resolution_id": "ship-rc2", "superseded": ["ship-rc1"]}
    ledger.handoff(
        revision="e93f1a6",
        source="STATE.md",
        **authority,
        facts=["2.4.0 is published"],
        record=True,
        name="release",
    )
    assert (ledger.seal().seal, snapshot(root)) == (anchor.strip(), before)


def test_frozen_amendments_stay_in_force(root):
    ledger = thawed("v1-amended", root)
    verification = ledger.verify(seals=[(root / "SEAL").read_text()])
    assert (verification.findings, len(verification.amendments)) == ((), 4)
    kept = ledger.current("res-1")
    assert (kept["resolution"]["startedAt"][:4], kept["assessment"]) == ("2025", None)
    assert ledger.check_handoff(name="release").status == "stale"
    assert b"publish-2.4.0" in ordo(root, "effects", "--open").stdout
    with pytest.raises(Conflict, match="redacted"):
        ledger.observe_search(search("search-1"))


def test_we_still_write_format_one(ledger, root):
    frozen = FIXTURES / "ledgers/v1"
    for kind in KINDS:
        for raw in frozen.glob(f".ros/ordo/raw/{kind.folder}/*"):
            writer(ledger, kind)(raw)
    assert snapshot(root) == snapshot(frozen)


def test_the_originals_oddities(root):
    ledger = thawed("original", root)
    assert ledger.current("res-1")["assessment"]["assessmentId"] == "asm-2"
    assert ledger.current("res-2")["resolution"]["startedAt"] == "2026-10-05T08:00:00.0000000+09:00"
    assert ledger.current("res-3")["resolution"]["outcome"] == "cancelled"
    blank = json.loads(ordo(root, "current", "--resolution-id", "").stdout)["resolution"]
    assert blank["usage"]["inputTokens"] == -1
    assert (
        ledger.handoff(revision="r", source="s", resolution_id="", superseded=["res-1"])["resolutionId"] == ""
    )
    assert ledger.assess(assessment("late", of="")).status == "stored"
    with pytest.raises(InvalidRecord):
        ledger.ingest(blank)
    with pytest.raises(Conflict):
        ledger.assess(assessment("asm-1"))


def rewrite(root, identity, raw_change, normalized_change):
    for path, (old, new) in zip(
        paths(root, "resolution", identity), (raw_change, normalized_change), strict=True
    ):
        assert old in path.read_bytes()
        path.write_bytes(path.read_bytes().replace(old, new))


def test_escalation_steps_that_only_the_original_accepts_are_served_exactly(root):
    thawed("original", root)
    steps = (b'"escalation": []', b'"escalation": [1e999, 123456789012345678901234567890, {"a": 1, "a": 2}]')
    rewrite(root, "res-3", steps, steps)
    output = b"".join(ordo(root, "current", "--resolution-id", "res-3").stdout.split())
    assert b'"escalation":[1E+999,123456789012345678901234567890,{"a":2}]' in output


def test_half_a_tick_that_was_rounded_down_is_no_damage_but_a_whole_one_is(root):
    ledger = thawed("original", root)
    rewrite(root, "res-3", (b"02.3456789Z", b"02.345678950Z"), (b"{", b"{"))
    assert ledger.current("res-3")["resolution"]["completedAt"] == "2026-10-05T08:15:02.3456789+00:00"
    rewrite(root, "res-3", (b"02.345678950Z", b"02.3456790Z"), (b"{", b"{"))
    with pytest.raises(DamagedLedger, match="completedAt"):
        ledger.current("res-3")
