from concurrent.futures import ThreadPoolExecutor

import pytest

from ros_ordo import Conflict, Ledger, UnknownReference, UsageError, capture
from tests.support.processes import ordo, refusal, ros
from tests.support.records import resolution, snapshot

pytestmark = pytest.mark.either_store


def decide(folder, *options):
    return ros("--root", folder, "capture", "decision", *options, cwd=folder.parent)


def test_a_one_off_decision_needs_only_its_choice_and_claims_nothing_else(ledger, root):
    first, second = (decide(root, "--choice", "ship").stdout.decode().strip() for _ in range(2))
    record = ledger.current(first)["resolution"]
    assert (first != second, record["selectedChoice"], record["outcome"]) == (True, "ship", "decided")
    assert not any(
        record[name]
        for name in ("provider", "confidence", "policy", "coverage", "evidenceUsed", "transition")
    )
    assert (set(record["usage"].values()), ledger.stats()[0]["latencyMilliseconds"]["reported"]) == (
        {None},
        0,
    )


def test_each_option_fills_its_member(ledger, root):
    options = "--outcome cancelled --confidence 0 --provenance derived --contract c"
    options += " --contract-version 3 --mode compute"
    options += (
        " --correlation k --caused-by b --provider p --model m --model-version v --evidence e --evidence f"
    )
    options += " --input-tokens 0 --output-tokens 2 --cached-input-tokens 3 --cost 0.10 --id i"
    assert decide(root, *options.split()).stdout == b"i\n"
    assert (
        ledger.current("i")["resolution"].items()
        >= {
            "outcome": "cancelled",
            "selectedChoice": None,
            "mode": "compute",
            "contractId": "c",
            "contractVersion": 3,
            "correlationId": "k",
            "causedBy": "b",
            "evidenceUsed": ["e", "f"],
            "confidence": {"magnitude": 0, "provenance": "derived"},
            "provider": {"id": "p", "model": "m", "modelVersion": "v", "adapterVersion": "unspecified"},
            "usage": {
                "inputTokens": 0,
                "outputTokens": 2,
                "cachedInputTokens": 3,
                "providerReportedCost": "0.10",
            },
        }.items()
    )


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--choice=",
        "--choice a --confidence 80",
        "--choice a --provenance derived",
        "--choice a --state absent",
        "--choice a --state .",
    ],
)
def test_bad_options_store_nothing(root, options):
    refusal(decide(root, *options.split()), "usage", exit_code=2)
    assert snapshot(root) == {}


def test_a_fingerprint_follows_names_and_bytes_but_not_order_or_place(tmp_path):
    def fingerprint(project, **files):
        ledger = Ledger(tmp_path / project)
        ledger.root.mkdir()
        for name, content in files.items():
            (ledger.root / name).write_text(content)
        identity = capture.record_decision(
            "x", state=[ledger.root / name for name in files], ledger=ledger
        ).identity
        assert str(tmp_path).encode() not in ledger.raw(identity)
        return ledger.current(identity)["resolution"]["stateFingerprint"]

    assert fingerprint("1", a="x", b="y") == fingerprint("2", b="y", a="x")
    assert (
        len({fingerprint("3", a="x", b="y"), fingerprint("4", a="y", b="x"), fingerprint("5", a="xy", b="")})
        == 3
    )


def test_a_retry_is_a_no_op_even_in_a_race_and_any_change_is_a_conflict(ledger, root):
    def decision(**changes):
        return capture.record_decision(
            **{"choice": "a", "why": "w", "rejected": ["r"]} | changes, id="d", ledger=ledger
        )

    def assessment(**changes):
        return capture.record_assessment(
            "d", **{"semantic": "confirmed"} | changes, evidence=["e"], id="a", ledger=ledger
        )

    for write in (decision, assessment):
        with ThreadPoolExecutor(8) as pool:
            statuses = [done.result().status for done in [pool.submit(write) for _ in range(8)]]
        assert sorted(statuses) == ["already-present"] * 7 + ["stored"]
    before = snapshot(root)
    for write, changes, members in (
        (decision, {"choice": "b"}, ("selectedChoice",)),
        (decision, {"why": None, "rejected": ["s"]}, ("why", "rejected")),
        (assessment, {"semantic": "incorrect"}, ("semantic",)),
        (assessment, {"assessed_at": "2020-01-01T00:00Z"}, ("assessedAt",)),
    ):
        with pytest.raises(Conflict) as conflict:
            write(**changes)
        assert conflict.value.members == members
    assert snapshot(root) == before


def test_a_later_assessment_corrects_an_earlier_one(ledger):
    with pytest.raises(UnknownReference):
        capture.record_assessment("res-1", "confirmed", evidence=["e"], ledger=ledger)
    ledger.ingest(resolution())
    for semantic in ("confirmed", "incorrect"):
        capture.record_assessment("res-1", semantic, evidence=["e"], ledger=ledger)
    selected = ledger.current("res-1")["assessment"]
    assert (selected["semantic"], selected["operational"]) == ("incorrect", "outcome-unknown")


@pytest.mark.parametrize("facts", [{"rejected": "redis"}, {"wyh": "typo"}])
def test_a_slip_in_python_is_refused(ledger, facts):
    with pytest.raises(UsageError):
        capture.record_decision("a", ledger=ledger, **facts)


def test_reasons_are_displayed_and_searched(ledger, root):
    decide(root, "--id", "d", "--choice", "c", "--summary", "GIST", "--why", "REASON", "--rejected", "OTHER")
    (root / "STATE.md").touch()
    ledger.handoff(revision="r", source="STATE.md", resolution_id="d", record=True, name="n")
    views = [
        "list resolutions --text other",
        "show d",
        "brief --name n",
        "report",
        "report --format markdown",
    ]
    for view in views:
        output = ordo(root, *view.split()).stdout.decode()
        assert [word for word in ("GIST", "REASON", "OTHER") if word not in output] == []
