import json

import pytest

from ros_ordo import InvalidRecord, UnsupportedVersion, WrongKind
from ros_ordo.records.kinds import OBSERVED, RESOLUTION
from ros_ordo.records.validate import kind_of, normalize, read_offered
from tests.support.records import KIND_NAMED, record, resolution


def faults(name, **changes):
    with pytest.raises(InvalidRecord) as caught:
        normalize(KIND_NAMED[name], record(name, **changes), offered=True)
    return set(caught.value.faults)


@pytest.mark.parametrize("version", [1, 3, "2", 2.0, True, None, [2]])
def test_any_other_version_is_refused_before_the_members_are_looked_at(version):
    with pytest.raises(UnsupportedVersion, match="only in version 2"):
        kind_of({"schema": RESOLUTION.schema, "schemaVersion": version}, RESOLUTION)


@pytest.mark.parametrize("schema", [None, 7, [], "ros.effective-current", "ros.search-observation"])
def test_any_other_schema_is_refused(schema):
    with pytest.raises(WrongKind, match=RESOLUTION.schema):
        kind_of(resolution(schema=schema), RESOLUTION)


@pytest.mark.parametrize("value", ["3", 3.0, True, 2**31, -(2**31) - 1, [3]])
def test_integers_are_strict_at_every_level(value):
    changes = {
        "contractVersion": value,
        "usage": {"inputTokens": value},
        "stateViewSchema": {"id": "", "version": value},
    }
    assert faults("resolution", **changes) == {
        "contractVersion",
        "usage.inputTokens",
        "stateViewSchema.version",
    }


@pytest.mark.parametrize("value", ["0.5", True, -0.1, 1.0000001, float("inf"), 10**400, None])
def test_confidence_is_a_number_from_zero_to_one(value):
    assert faults("resolution", confidence={"magnitude": value, "provenance": ""}) == {"confidence.magnitude"}


def test_a_list_that_may_be_absent_may_not_be_null():
    assert faults("search", exclusions=None) == {"exclusions"}


def test_rules_between_members_are_named_beside_other_faults():
    early = "2026-10-05T08:19:59.9999999Z"
    found = faults("effect", observationId="\t", retryBlocked=1, observedAt=early, reconciledAt=early)
    assert found == {"observationId", "retryBlocked", "observedAt", "reconciledAt", "reconciliationResult"}


def test_an_empty_result_still_counts_as_set():
    assert faults("effect", reconciliationResult="") == {"reconciledAt"}


def with_numbers(member, numbers):
    return json.dumps(resolution(**{member: "NUMBERS"})).replace('"NUMBERS"', numbers).encode()


def test_numbers_that_survive_are_kept_and_unlisted_ones_need_not():
    extremes = [2**64 - 1, -(2**63), 1.7e308, 5e-324, -0.0]
    assert read_offered(with_numbers("escalation", str(extremes)))[2]["escalation"] == extremes
    assert "extra" not in read_offered(with_numbers("extra", "[1e999, 1e-999]"))[2]


@pytest.mark.parametrize("number", [2**64, -(2**63) - 1, "1e999", "-1E+999", "1e-999"])
def test_a_number_that_would_not_survive_is_named(number):
    with pytest.raises(InvalidRecord) as caught:
        read_offered(with_numbers("escalation", f'[{{"a b": [0, {number}]}}]'))
    assert list(caught.value.faults) == ['escalation[0]["a b"][1]']


@pytest.mark.parametrize("kind", OBSERVED, ids=lambda kind: kind.name)
def test_members_come_in_the_declared_order_without_unlisted_ones(kind):
    listed = record(kind.name)
    shuffled = json.loads(json.dumps(listed | {"extra": 1}, sort_keys=True))
    assert list(normalize(kind, shuffled)) == list(listed)
