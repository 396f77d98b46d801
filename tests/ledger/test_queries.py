import json
import shutil
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from ros_ordo import DamagedLedger, Ledger, UnknownReference, UsageError
from tests.support.records import FIXTURES, assessment, at, effect, paths, release, resolution, search

pytestmark = [pytest.mark.either_store, pytest.mark.either_way]

ID_OF = {"resolutions": "resolutionId", "assessments": "assessmentId", "handoffs": "digest"}


def ids(ledger, kind, **filters):
    return [entry[ID_OF.get(kind, "observationId")] for entry in ledger.list_records(kind, **filters).records]


def linked(dossier, member):
    return [
        entry[ID_OF.get(member, "observationId" if "observationId" in entry else "resolutionId")]
        for entry in dossier[member]
    ]


@pytest.fixture
def history(ledger):
    ledger.import_records(release())
    return ledger


@pytest.mark.parametrize(
    ("kind", "filters", "expected"),
    [
        ("resolutions", {}, ["ship-rc2", "ship-rc1", "version-number", "remove-old-config"]),
        ("resolutions", {"contract": "release.readiness"}, ["ship-rc2", "ship-rc1"]),
        ("resolutions", {"contract": "release"}, []),
        ("resolutions", {"provider": "local", "outcome": "decided"}, ["ship-rc2", "remove-old-config"]),
        ("resolutions", {"model": "reviewer-small", "limit": 2}, ["ship-rc2", "ship-rc1"]),
        ("resolutions", {"correlation": "release-2.4.1"}, []),
        ("resolutions", {"unassessed": True}, ["ship-rc1", "version-number"]),
        ("resolutions", {"semantic": "incorrect"}, ["remove-old-config"]),
        ("resolutions", {"semantic": "confirmed", "operational": "harmful-or-failed"}, []),
        ("resolutions", {"text": "LOAD_INI_config restored"}, ["ship-rc2"]),
        ("resolutions", {"text": "restored load_ini_config"}, []),
        ("resolutions", {"text": "plugin tests were"}, ["ship-rc1"]),
        ("resolutions", {"text": "selectedChoice"}, []),
        ("resolutions", {"since": "2026-11-17"}, ["ship-rc2"]),
        ("resolutions", {"until": "2026-11-16", "limit": 1}, ["ship-rc1"]),
        (
            "resolutions",
            {"since": "2026-11-16T20:45:09.2+09:00", "until": "2026-11-16T11:45:09.2Z"},
            ["ship-rc1"],
        ),
        ("assessments", {"contract": "release.readiness"}, ["ship-rc2/first-week", "ship-rc2/first-hour"]),
        ("assessments", {"resolution_id": "ship-rc2", "outcome": "confirmed"}, ["ship-rc2/first-week"]),
        ("assessments", {"resolution_id": "ship-rc2", "outcome": "harmful-or-failed"}, []),
        ("resolutions", {"since": "2026-11-16T11:45Z", "until": "2026-11-16T11:45:09Z"}, ["ship-rc1"]),
        ("resolutions", {"since": datetime(2026, 11, 17, tzinfo=UTC)}, ["ship-rc2"]),
        ("resolutions", {"semantic": "incorrect", "limit": 2**64}, ["remove-old-config"]),
        ("assessments", {"assessor": "nobody"}, []),
        ("searches", {"target": "Load_Ini"}, ["old-config-in-plugins", "old-config-callers"]),
        ("searches", {"target": "src/"}, []),
        ("searches", {"outcome": "searched-not-found", "coverage": "partial"}, ["old-config-callers"]),
        ("effects", {"contract": "cleanup.dead-code"}, []),
    ],
)
def test_filters(history, kind, filters, expected):
    assert ids(history, kind, **filters) == expected


@pytest.mark.parametrize(
    ("kind", "filters", "words"),
    [
        ("seals", {}, "must be one of resolutions"),
        ("searches", {"contract": "c"}, "--contract does not apply to searches. These do: --target"),
        ("searches", {"outcome": "not-found"}, "must be one of found, searched-not-found"),
        ("resolutions", {"semantic": "wrong"}, "must be one of confirmed"),
        ("resolutions", {"unassessed": True, "semantic": "confirmed"}, "has no verdict"),
        ("resolutions", {"since": "2026-11-16T09:00"}, "its offset"),
        ("resolutions", {"until": "2026-02-30"}, "no time on the calendar"),
        ("resolutions", {"since": "2026-11-17", "until": "2026-11-16"}, "is after"),
        ("resolutions", {"text": " "}, "blank"),
        ("resolutions", {"limit": 0}, "at least 1"),
    ],
)
def test_a_filter_that_could_only_mislead_is_refused(ledger, kind, filters, words):
    with pytest.raises(UsageError, match=words):
        ledger.list_records(kind, **filters)


def test_order_is_by_instant_then_by_utf16_id(ledger):
    same = ["2026-01-01T09:00:00+09:00", "2026-01-01T00:00:00Z"]
    ledger.import_records([resolution("\uffff", **at(same[0])), resolution("\U00010000", **at(same[1]))])
    ledger.ingest(resolution("a", **at("2025-12-31T23:00:00.0000001-01:00")))
    assert ids(ledger, "resolutions") == ["a", "\uffff", "\U00010000"]
    assert [ledger.list_records("resolution", limit=limit).more for limit in (2, 3)] == [True, False]


@pytest.mark.parametrize("typed", ["STRASSE", "cafe\u0301", '"x\\y"', "100%_", "a\tb", "ＡＢＣ", "'; DROP"])  # noqa: RUF001
def test_text_is_literal_and_ignores_case_and_spelling(ledger, typed):
    ledger.import_records(
        [search("hit", target='Straße café "x\\y" 100%_ a\tb abc \'; drop'), search("other")]
    )
    assert ids(ledger, "searches", text=typed) == ids(ledger, "searches", target=typed) == ["hit"]


def test_an_outranked_verdict_does_not_match_however_many_there_are(ledger):
    for number in range(12):
        ledger.import_records(
            [resolution(f"r{number:02}"), assessment(f"a{number}", f"r{number:02}", semantic="incorrect")]
        )
        if number > 1:
            ledger.assess(assessment(f"b{number}", f"r{number:02}", semantic="confirmed"))
    found = ledger.list_records("resolutions", semantic="incorrect", limit=1)
    assert ([entry["resolutionId"] for entry in found.records], found.more) == (["r01"], True)
    assert ids(ledger, "resolutions", semantic="incorrect", limit=2) == ["r01", "r00"]
    listed = ledger.list_records("assessments", semantic="incorrect").records
    assert {entry["assessmentId"] for entry in listed if entry["selected"]} == {"a0", "a1"}


def test_an_assessments_outcome_is_either_verdict(ledger):
    ledger.import_records(
        [
            resolution(),
            assessment("a", semantic="not-assessable"),
            assessment("b"),
            assessment("c", operational="not-assessable"),
        ]
    )
    assert ids(ledger, "assessments", outcome="not-assessable") == ["c", "a"]


def test_an_unknown_observation_comes_with_the_state_that_settled_it(history):
    (seen,) = history.list_records("effects", outcome="unknown").records
    assert (seen["attempt"]["state"], seen["attempt"]["open"]) == ("succeeded", False)


def test_unlisted_members_keep_their_places_and_their_digits(ledger):
    scope = {"scope": "s", "status": "partial", "provenanceEvidenceIds": ["e"]}
    given = resolution(
        usage={"reasoningTokens": 5}, coverage=[scope, scope | {"note": None}], big=2**70, tiny="?"
    )
    given.pop("durationMilliseconds", None)
    ledger.ingest(json.dumps(given).replace('"?"', "1e-999"))
    assert ledger.show("res-1")["record"]["unlisted"] == {
        "usage": {"reasoningTokens": 5},
        "coverage": [{}, {"note": None}],
        "big": 2**70,
        "tiny": Decimal("1e-999"),
    }


def test_a_resolution_is_shown_with_all_that_is_linked(history, root):
    (root / "STATE.md").write_text("state")
    history.handoff(
        revision="r", source="STATE.md", resolution_id="ship-rc2", superseded=["ship-rc1"], record=True
    )
    shown = history.show("ship-rc2")
    assert linked(shown, "causes") == ["ship-rc1", "version-number"]
    assert linked(shown, "assessments") == ["ship-rc2/first-week", "ship-rc2/first-hour"]
    assert linked(shown, "searches") == ["old-config-in-plugins"]
    assert [seen["outcome"] for seen in shown["effects"]] == ["succeeded", "unknown"]
    assert shown["record"]["assessment"] == history.current("ship-rc2")["assessment"]
    assert (
        linked(shown, "handoffs")
        == linked(history.show("ship-rc1"), "handoffs")
        == ids(history, "handoffs")
        != []
    )
    assert linked(history.show("remove-old-config"), "searches") == [
        "old-config-callers",
        "old-config-in-plugins",
    ]
    assert linked(history.show("version-number"), "consequences") == ["ship-rc1", "ship-rc2"]


def test_the_other_kinds_lead_to_their_resolutions(history):
    assert linked(history.show("old-config-callers"), "consequences") == ["remove-old-config"]
    assert linked(history.show("ship-rc2/first-hour"), "causes")[0] == "ship-rc2"
    latest, earlier = history.list_records("effects").records
    by_effect_id = history.show(latest["effectId"])
    assert (by_effect_id["record"], by_effect_id["effects"]) == (latest, [latest, earlier])
    assert linked(by_effect_id, "causes")[0] == "ship-rc2"


def test_chains_may_loop_break_or_go_on(ledger):
    ledger.import_records([resolution(f"n{n}", causedBy=f"n{n - 1}") for n in range(25)])
    ledger.import_records([resolution("a", causedBy="b"), resolution("b", causedBy="a")])
    middle, first, loop = map(ledger.show, ("n12", "n0", "a"))
    assert linked(middle, "causes") == [f"n{n}" for n in range(11, 1, -1)]
    assert (middle["furtherCauses"], middle["furtherConsequences"], len(middle["consequences"])) == (
        True,
        True,
        10,
    )
    assert (first["causes"], first["missingCauses"], first["furtherCauses"]) == ([], ["n-1"], False)
    assert linked(loop, "causes") == linked(loop, "consequences") == ["b"]


def test_an_id_of_two_kinds_needs_a_choice(ledger):
    ledger.import_records([resolution("x"), effect("x")])
    with pytest.raises(UsageError, match="--kind resolution or --kind effect"):
        ledger.show("x")
    assert ledger.show("x", kind="effects")["record"]["effectId"] == "deploy"
    with pytest.raises(UnknownReference, match="no search"):
        ledger.show("x", kind="search")


def test_handoffs_come_by_name_each_before_those_that_it_replaced(ledger, root):
    (root / "STATE.md").write_text("state")
    for name, revision in (("b", "1"), ("a", "2"), (None, "3"), ("b", "4"), ("b", "5")):
        ledger.handoff(
            revision=revision, source="STATE.md", record=True, name=name, facts=[f"fact {revision}"]
        )
    listed = ledger.list_records("handoffs").records
    assert [entry["handoff"]["authority"]["repositoryRevision"] for entry in listed] == list("25413")
    assert [entry["replaced"] for entry in listed] == [False, False, True, True, False]
    assert ids(ledger, "handoffs", name="b", text="FACT 4") == [listed[2]["digest"]]
    assert ledger.show("b")["record"] == ledger.show(listed[1]["digest"])["record"] == listed[1]
    assert json.loads(ledger.raw("b"))["name"] == "b"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_raw_gives_the_bytes_as_received(ledger, encoding):
    received = json.dumps(resolution(), indent=3).replace("\n", "\r\n").encode(encoding)
    ledger.ingest(received)
    assert ledger.raw("res-1") == received


@pytest.mark.parametrize("copy", [0, 1])
@pytest.mark.files_only
def test_damage_is_never_listed(history, root, copy):
    history.list_records("resolutions")
    path = paths(root, "resolution", "ship-rc2")[copy]
    path.write_bytes(path.read_bytes().replace(b'"ship"', b'"hold"'))
    for ask in (lambda: history.list_records("resolutions"), lambda: history.raw("ship-rc2"), history.report):
        with pytest.raises(DamagedLedger, match="at odds"):
            ask()


def test_every_record_of_the_original_is_listed_and_shown(root):
    shutil.copytree(FIXTURES / "ledgers/original", root, dirs_exist_ok=True)
    ledger = Ledger(root)
    listed = [
        (kind, i) for kind in ("resolutions", "assessments", "searches", "effects") for i in ids(ledger, kind)
    ]
    assert len(listed) == ledger.verify().records
    for kind, identity in listed:
        assert ledger.show(identity, kind=kind)["id"] == identity
        assert ledger.raw(identity, kind=kind).strip().endswith(b"}")
