import io
from datetime import UTC, datetime, timedelta

import pytest

from ros_ordo import InvalidAuthority, InvalidRecord, Ledger, UnknownReference, UsageError, capture, example
from tests.support.processes import commit, git, ordo
from tests.support.records import assessment, at, effect, resolution, search, snapshot

pytestmark = [
    pytest.mark.either_store,
    pytest.mark.either_way,
    pytest.mark.usefixtures("repository", "verified_at_the_end"),
]

TYPO = {"assessedAt": "2962-01-01T00:00Z", "recordedAt": "2962-01-01T00:00Z", "semantic": "incorrect"}
RECONCILED = {"reconciliationResult": "looked", "reconciledAt": "2026-10-05T09:00Z", "retryBlocked": False}


@pytest.fixture
def history(ledger, root):
    ledger.import_records(
        [resolution(evidenceUsed=["s"]), resolution("other"), assessment(), search("s"), effect("e")]
    )
    (root / "STATE.md").write_text("state")
    return ledger


def test_an_assessment_from_the_future_stops_outranking_its_corrections(history, root):
    assert "over a day ahead" in history.assess(assessment("typo", **TYPO)).warnings[0]
    history.seal()
    commit(root)
    before = snapshot(root)
    receipt = history.retract("assessment", "typo", reason="a typo")
    assert before.items() < snapshot(root).items()
    assert history.retract("assessment", "typo", reason="again") == ("already-present", receipt.identity, ())
    assert history.current("res-1")["assessment"]["assessmentId"] == "asm-1"
    assert (
        history.calibration()[0]["accuracy"],
        history.list_records("resolutions", semantic="incorrect").records,
    ) == (1, [])
    marks = [
        (each["assessmentId"], each["retracted"], each["selected"])
        for each in history.show("res-1")["assessments"]
    ]
    assert marks == [("typo", True, False), ("asm-1", False, True)]
    assert history.show("typo")["amendments"][0]["reason"] == "a typo"
    assert [
        entry["assessmentId"] for entry in history.list_records("assessments", retracted=True).records
    ] == ["typo"]
    for form in ("html", "markdown"):
        assert "a typo" in history.report(format=form)
    assert "Incorrect or harmful decisions: 0" in history.report(format="markdown")


@pytest.mark.parametrize(("hours", "warnings"), [(23, 0), (25, 2)])
@pytest.mark.parametrize("offset", [-14, 14])
def test_the_warning_goes_by_the_instant(ledger, hours, warnings, offset):
    wall_clock = datetime.now(UTC) + timedelta(hours=hours + offset)
    assert (
        len(ledger.ingest(resolution(**at(f"{wall_clock:%Y-%m-%dT%H:%M}{offset:+03}"))).warnings) == warnings
    )


def test_a_retracted_resolution_is_no_authority_and_is_not_counted(history):
    history.retract("resolution", "res-1", reason="of another project")
    for view in (
        history.current,
        lambda identity: history.handoff(revision="r", source="s", resolution_id=identity),
    ):
        with pytest.raises(InvalidAuthority, match="of another project"):
            view("res-1")
    assert (
        history.current("other", superseded=["res-1"])["basisCount"] == history.stats()[0]["resolutions"] == 1
    )
    assert (history.ingest(resolution(evidenceUsed=["s"])).status, len(history.effects())) == (
        "already-present",
        1,
    )


@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize("amend", [Ledger.retract, Ledger.redact])
@pytest.mark.parametrize(
    ("kind", "identity"), [("resolution", "res-1"), ("assessment", "asm-1"), ("search", "s"), ("effect", "e")]
)
@pytest.mark.files_only
def test_a_handoff_that_rested_on_the_record_is_no_longer_fresh(
    history, root, kind, identity, amend, recorded
):
    def hand_off(resolution_id):
        commit(root)
        revision = git(root, "rev-parse", "HEAD").strip()
        return history.handoff(
            revision=revision, source="STATE.md", resolution_id=resolution_id, record=recorded
        )

    resting, unrelated = hand_off("res-1"), hand_off("other")
    amend(history, kind, identity, reason="a slip")
    check = history.check_handoff(resting)
    if recorded or amend is Ledger.retract or kind in ("resolution", "search"):
        assert (check.status, any("a slip" in reason for reason in check.reasons)) == ("stale", True)
    else:
        assert check.status == "unknown"  # Nothing says any more whose record it was.
    assert history.check_handoff(unrelated).status == "fresh"
    if kind != "resolution":
        assert history.check_handoff(hand_off("res-1")).status == "fresh"


def test_a_retracted_miss_or_observation_leaves_the_views(history):
    history.handoff(revision="r", source="STATE.md", record=True, name="n")
    history.retract("search", "s", reason="r")
    history.retract("effect", "e", reason="r")
    assert (history.effects(), history.observations("deploy"), history.list_records("searches").records) == (
        [],
        [],
        [],
    )
    assert "was not found" not in history.brief(name="n").markdown


def runs(ledger):
    try:
        with capture.effect("deploy", ledger=ledger):
            return True
    except capture.EffectUnsettled, capture.AlreadySucceeded:
        return False


@pytest.mark.parametrize("amend", [Ledger.retract, Ledger.redact])
@pytest.mark.parametrize(
    "others",
    [
        [],
        [{"outcome": "failed", "retryBlocked": False, "observedAt": "2962-01-01T00:00Z"}],
        [{"outcome": "failed"} | RECONCILED],
        [{"outcome": "failed"} | RECONCILED | {"observedAt": "2962-01-01T00:00Z"}],
    ],
)
def test_only_reconciling_lets_an_effect_run_again(ledger, amend, others):
    ledger.import_records(
        [effect("gone", outcome="succeeded", **RECONCILED), *(effect("stays") | o for o in others)]
    )
    amend(ledger, "effect", "gone", reason="r")
    assert not runs(ledger)
    capture.reconcile("deploy", "failed", "looked again", ledger=ledger)
    assert [runs(ledger), runs(ledger)] == [True, False]


def test_retracting_all_that_the_wrapper_wrote_does_not_arm_it(ledger):
    assert runs(ledger)
    for seen in ledger.observations("deploy"):
        ledger.retract("effect", seen["observationId"], reason="r")
    with (
        pytest.raises(capture.EffectUnsettled, match="taken away by"),
        capture.effect("deploy", ledger=ledger),
    ):
        pytest.fail("ran")
    assert capture.reconcile("deploy", "failed", "looked", ledger=ledger)["state"] == "failed"
    assert runs(ledger)


def test_an_imported_retraction_that_names_only_the_id_does_not_arm_it_either(history):
    history.import_records(example("amendment") | {"kind": "effect", "recordId": "e"})
    assert (history.effects(), runs(history)) == ([], False)


def test_a_retraction_can_be_undone_and_made_again(history):
    first = history.retract("assessment", "asm-1", reason="a slip").identity
    undoing = history.retract("amendment", first, reason="it was right").identity
    assert history.current("res-1")["assessment"]
    with pytest.raises(UsageError):
        history.retract("amendment", undoing, reason="r")
    assert history.retract("assessment", "asm-1", reason="wrong after all").status == "stored"
    assert history.current("res-1")["assessment"] is None


@pytest.mark.parametrize(
    ("kind", "identity", "reason", "error"),
    [
        ("search", "res-1", "r", UnknownReference),
        ("effect", "deploy", "r", UnknownReference),
        ("handoff", "h", "r", UsageError),
        ("search", "s", " ", UsageError),
    ],
)
def test_a_bad_request_writes_nothing(history, root, kind, identity, reason, error):
    before = snapshot(root)
    with pytest.raises(error):
        history.retract(kind, identity, reason=reason)
    assert snapshot(root) == before


@pytest.mark.parametrize("changes", [{"recordId": None}, {"recordId": None, "fileName": "../../x.json"}])
def test_an_amendment_must_name_a_record(ledger, changes):
    with pytest.raises(Exception, match="not a valid amendment") as refused:
        ledger.import_records(example("amendment") | changes)
    assert isinstance(refused.value.refusals[0], InvalidRecord)


def test_amendments_travel_with_an_export(history, tmp_path):
    history.retract("assessment", "asm-1", reason="r")
    lines, table = io.BytesIO(), io.BytesIO()
    history.export(lines)
    copy = Ledger(tmp_path / "copy")
    copy.import_records(lines.getvalue())
    assert copy.current("res-1") == history.current("res-1")
    history.export(table, format="csv", kind="assessments")
    assert table.getvalue().endswith(b",true,{}\r\n")


@pytest.mark.files_only
def test_verify_lists_amendments_and_the_pull_request_check_stops_new_ones(history, root):
    commit(root)
    ordo(root, "retract", "search", "s", "--reason", "of another project")
    ordo(root, "redact", "assessment", "asm-1", "--reason", "a token")
    for options, code in (((), 0), (("--since", "HEAD"), 3), (("--since", "HEAD", "--allow-amendments"), 0)):
        done = ordo(root, "verify", *options)
        assert (done.returncode, b'search "s" was retracted: "of another project"' in done.stdout) == (
            code,
            True,
        )
    assert [finding.code for finding in history.verify(since="HEAD").findings] == ["amended"] * 2
    commit(root)
    assert history.verify(since="HEAD").findings == ()


@pytest.mark.files_only
def test_the_pull_request_check_sees_an_amendment_that_only_the_commit_has(history, root):
    commit(root)
    history.retract("search", "s", reason="r")
    commit(root)
    git(root, "restore", "--source", "HEAD~1", ".ros")
    assert [finding.code for finding in history.verify(since="HEAD~1").findings] == ["amended"]


def test_no_assessment_of_a_retracted_resolution_is_selected(history):
    history.retract("resolution", "res-1", reason="r")
    assert not history.show("asm-1")["record"]["selected"]
