from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ros_ordo.projections.calibration import calibration_of, wilson_interval
from ros_ordo.projections.timeline import timeline_of
from ros_ordo.records.timestamps import instant, normalize_timestamp
from scripts import study
from tests.support.records import assessment, at, resolution

pytestmark = pytest.mark.either_store


def stated(confidence, provenance="derived"):
    return {"confidence": None if confidence is None else {"magnitude": confidence, "provenance": provenance}}


def calibrated(answers):
    verdicts = [("confirmed" if is_correct else "incorrect", "neutral") for _, is_correct in answers]
    return calibration_of(
        {}, {"confidence": [c for c, _ in answers], "verdict": verdicts}, range(len(answers))
    )


def test_every_published_figure_of_the_study_is_reproduced(ledger):
    ledger.import_records(record for table in study.tables() for record in study.records(table))
    groups = {group["model"]: group for group in ledger.calibration()}
    assert len(groups) == len(study.tables()) == 10
    for table in study.tables():
        ours = {name: groups[table["model"]][name] for name in table["published"]}
        assert ours == pytest.approx(table["published"], abs=1e-9, rel=0)


@pytest.mark.parametrize(
    ("confidence", "bin_number"),
    [(0, 1), (0.1, 1), (0.3, 3), (0.30000000000000004, 4), (0.7, 7), (0.7000000000000001, 8), (1, 10)],
)
def test_bins_go_by_the_decimal_value(confidence, bin_number):
    counts = [each["labelled"] for each in calibrated([(confidence, True)])["bins"]]
    assert (len(counts), counts.index(1) + 1) == (10, bin_number)


@given(
    st.lists(st.tuples(st.floats(0, 1) | st.integers(0, 20).map(lambda n: n / 20), st.booleans()), min_size=1)
)
def test_scores_agree_with_exact_arithmetic(answers):
    exact = [(Fraction(repr(confidence)), is_correct) for confidence, is_correct in answers]
    bins = [[c - right for c, right in exact if max(-(-c * 10 // 1), 1) == n] for n in range(1, 11)]
    group = calibrated(answers)
    assert [each["labelled"] for each in group["bins"]] == list(map(len, bins))
    assert group["ece"] == pytest.approx(float(sum(abs(sum(gaps)) for gaps in bins) / len(exact)))
    assert group["brier"] == pytest.approx(float(sum((c - right) ** 2 for c, right in exact) / len(exact)))
    assert group["fewLabels"] == (len(answers) < 30)


@given(st.integers(0, 500), st.integers(0, 500))
def test_a_wilson_bound_is_where_the_score_test_just_rejects(right, wrong):
    total = right + wrong + 2
    for bound in wilson_interval(right + 1, total):
        score = abs((right + 1) / total - bound) / (bound * (1 - bound) / total) ** 0.5
        assert score == pytest.approx(1.959964)
    assert (wilson_interval(0, total)[0], wilson_interval(total, total)[1]) == (0, 1)


@pytest.mark.either_way
def test_each_resolution_counts_once_under_its_selected_assessment(ledger):
    verdicts = {
        "a": "confirmed",
        "b": "incorrect",
        "c": "unresolved",
        "d": "not-assessable",
        "free": "confirmed",
    }
    ledger.import_records([resolution(i, **stated(None if i == "free" else 0.8)) for i in [*verdicts, "e"]])
    for identity, semantic in verdicts.items():
        ledger.assess(assessment(f"{identity}-1", identity, semantic=semantic))
        backdated = {"assessedAt": "2020-01-01T00:00Z", "recordedAt": "2030-01-01T00:00Z"}
        ledger.assess(assessment(f"{identity}-2", identity, semantic="incorrect", **backdated))
    counts = ("labelled", "correct", "unresolved", "notAssessable", "unassessed", "withoutConfidence")
    confident, free = ledger.calibration()
    assert [confident[name] for name in counts] == [2, 1, 1, 1, 1, 0]
    assert [free[name] for name in counts] == [0, 0, 0, 0, 0, 1]
    assert [free[name] for name in ("accuracy", "accuracyInterval", "meanConfidence", "brier", "ece")] == [
        None
    ] * 5
    table = ledger.stats()[0]["semanticByOperational"]
    assert {semantic: row["succeeded"] for semantic, row in table.items()} == dict.fromkeys(table, 1)


def test_any_difference_in_the_group_keeps_decisions_apart(ledger):
    provider = {"id": "p", "model": "m", "modelVersion": "v", "adapterVersion": "1"}
    variants = [
        {},
        {"contractId": "other"},
        {"contractVersion": 99},
        stated(0.5, "other"),
        {"provider": None},
    ]
    variants += [{"provider": provider | {name: "other"}} for name in provider]
    ledger.import_records(resolution(str(n), provider=provider) | each for n, each in enumerate(variants))
    sizes = [group["resolutions"] for group in ledger.calibration()]
    assert sorted(sizes) == [1] * 7 + [2]
    assert [group["resolutions"] for group in ledger.stats()] == sizes
    assert [group["contractId"] for group in ledger.stats(contract="other")] == ["other"]


def test_cost_is_exact_and_only_plain_numbers_are_summed(ledger):
    odd = ["$1", "$1", "0,5", "1e3", "NaN", " 1", "1\n", "1_0", "\u0661", "", "."]
    costs = ["0.1", "0.2", "0.10", "-.05", f"1{'0' * 40}", None, *odd]
    ledger.import_records(
        resolution(str(n), usage={"providerReportedCost": cost}) for n, cost in enumerate(costs)
    )
    cost = ledger.stats()[0]["cost"]
    assert (cost["total"], cost["summed"], cost["reported"]) == (f"1{'0' * 40}.35", 5, 16)
    assert {each["value"]: each["count"] for each in cost["notSummed"]} == {
        value: odd.count(value) for value in odd
    }


def test_a_missing_figure_is_never_zero(ledger):
    untimed = {"durationMilliseconds": None, **at("2026-01-01T00:00Z")}
    ledger.import_records(
        [resolution("a", usage={"inputTokens": 0}, **untimed), resolution("b", usage={}, **untimed)]
    )
    (group,) = ledger.stats()
    assert group["inputTokens"] == {"reported": 1, "total": 0}
    assert group["outputTokens"] == {"reported": 0, "total": None}
    assert (group["cost"]["total"], group["latencyMilliseconds"]["p50"]) == (None, None)


def test_latency_is_by_nearest_rank_across_offsets(ledger):
    ledger.import_records(
        resolution(str(n), startedAt="2026-01-01T09:00+09:00", completedAt=f"2026-01-01T00:00:00.{n:03}Z")
        for n in range(20)
    )
    expected = {"reported": 20, "min": 0, "p50": 9, "p90": 17, "p95": 18, "p99": 19, "max": 19}
    assert ledger.stats()[0]["latencyMilliseconds"] == expected


def timeline(*days):
    times = [instant(normalize_timestamp(f"{day}T12:00Z")) for day in days]
    return timeline_of(times, [("confirmed", "harmful-or-failed")] + [None] * (len(days) - 1))


def test_a_timeline_keeps_short_lulls_and_folds_long_ones():
    unit, periods = timeline("2026-01-01", "2026-01-03", "2062-01-03")
    assert unit == "day"
    assert periods == [
        ("2026-01-01", (1, 0, 0, 0)),
        ("2026-01-02", (0, 0, 0, 0)),
        ("2026-01-03", (0, 0, 0, 1)),
        None,
        ("2062-01-03", (0, 0, 0, 1)),
    ]


@given(
    st.lists(st.dates(), min_size=1, max_size=300)
    | st.just([f"{year:04}-12-31" for year in range(1, 10000, 7)])
)
def test_a_timeline_loses_no_decision_and_stays_small(days):
    periods = timeline(*days).periods
    assert sum(sum(period.counts) for period in periods if period) == len(days)
    assert len(periods) <= 240
