import json
import tempfile
from contextlib import contextmanager

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ros_ordo import Conflict, InvalidRecord, RosError, schema
from ros_ordo.records.codec import encode
from ros_ordo.records.kinds import OBSERVED
from ros_ordo.records.validate import read_offered
from tests.support import strategies
from tests.support.records import (
    KIND_OF_SCHEMA,
    as_bytes,
    ledger_at,
    record,
    resolution,
    snapshot,
    write,
    writer,
)

pytestmark = pytest.mark.either_store

SCHEMAS = {
    name: jsonschema.Draft202012Validator(schema(name))
    for name in (*(k.name for k in OBSERVED), "current", "handoff")
}


@contextmanager
def fresh_ledger(*documents):
    with tempfile.TemporaryDirectory() as root:
        ledger = ledger_at(root)
        for document in documents:
            write(ledger, document)
        yield ledger


def normalized(raw):
    return encode(read_offered(raw)[2])


def with_one_change(value, changed):
    """Yield `value` once for each of its parts, with that part replaced by each of `changed(part)`."""
    yield from changed(value)
    if isinstance(value, dict):
        for name, member in value.items():
            yield from (value | {name: other} for other in with_one_change(member, changed))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from (
                [*value[:index], other, *value[index + 1 :]] for other in with_one_change(item, changed)
            )


def nearby_values(value):
    if isinstance(value, bool):
        return [not value, int(value)]
    if isinstance(value, int | float):
        return [value - 1, value / 2 + 0.25, None] if abs(value) < 2**31 and value != 0.5 else [None]
    if isinstance(value, str) and len(value) == 33:
        return [f"{value[:26]}{(int(value[26]) + 1) % 10}{value[27:]}"]
    if isinstance(value, str):
        return [
            word
            for word in (f"{value} ", "partial", "found", "failed", "neutral", "incorrect")
            if word != value
        ]
    if isinstance(value, list):
        return [[*value, ""], *([value[1:]] if value else [])]
    return ["", 0, False] if value is None else [None]


@given(strategies.records)
def test_normalizing_is_idempotent(document):
    once = normalized(as_bytes(document))
    assert normalized(once) == once


@given(
    strategies.records.filter(
        lambda document: document.get("resolutionId") != "res-1" or "semantic" in document
    )
)
def test_any_changed_fact_conflicts(document):
    kind = KIND_OF_SCHEMA[document["schema"]]
    facts = json.loads(normalized(as_bytes(document)))
    with fresh_ledger(resolution(), resolution("res-1 "), document) as ledger:
        before, conflicts = snapshot(ledger.root), 0
        assert write(ledger, facts).status == "already-present"
        for changed in with_one_change(facts, nearby_values):
            if changed is not None and changed[kind.identity] == facts[kind.identity]:
                with pytest.raises(RosError) as caught:
                    writer(ledger, kind)(changed)
                assert (
                    caught.type is Conflict
                    or not is_valid(changed)
                    or caught.value.code == "unknown-reference"
                )
                conflicts += caught.type is Conflict
        assert conflicts >= 8
        assert snapshot(ledger.root) == before


def is_valid(document):
    try:
        normalized(as_bytes(document))
    except RosError:
        return False
    return True


@given(
    st.lists(
        strategies.resolutions.filter(lambda r: r["resolutionId"] != "res-1"),
        max_size=2,
        unique_by=lambda r: r["resolutionId"],
    ),
    st.lists(strategies.assessments, min_size=2, max_size=4, unique_by=lambda a: a["assessmentId"]),
    st.data(),
)
def test_the_order_of_arrival_changes_no_projection(others, assessments, data):
    def projections(documents):
        with fresh_ledger(resolution(), *documents) as ledger:
            superseded = [document["resolutionId"] for document in documents if "mode" in document]
            current = ledger.current("res-1", superseded=superseded)
            handoff = ledger.handoff(revision="r", source="s", resolution_id="res-1", superseded=superseded)
            SCHEMAS["current"].validate(current)
            SCHEMAS["handoff"].validate(handoff)
            return encode(current), encode(handoff)

    assert projections(others + assessments) == projections(data.draw(st.permutations(others + assessments)))


@given(strategies.records, strategies.json_values, st.data())
def test_the_schemas_accept_whatever_the_validator_accepts(document, value, data):
    validator = SCHEMAS[KIND_OF_SCHEMA[document["schema"]].name]
    mutants = list(with_one_change(document, lambda part: [value]))[1:]
    assert is_valid(document)
    for candidate in [document, *data.draw(st.lists(st.sampled_from(mutants), max_size=5))]:
        if is_valid(candidate):
            validator.validate(candidate)
            validator.validate(json.loads(normalized(as_bytes(candidate))))


@pytest.mark.parametrize("kind", OBSERVED, ids=lambda kind: kind.name)
def test_the_schemas_refuse_the_wrong_types_that_the_validator_refuses(kind):
    mutants = list(with_one_change(record(kind.name), lambda part: [None, "", [], {}, True, 0.5]))[6:]
    assert [mutant for mutant in mutants if SCHEMAS[kind.name].is_valid(mutant) != is_valid(mutant)] == []


@st.composite
def mangled_records(draw):
    raw = json.dumps(record(draw(st.sampled_from(OBSERVED)).name), indent=1).encode(
        draw(st.sampled_from(["utf-8", "utf-16"]))
    )
    start = draw(st.integers(0, len(raw)))
    return raw[:start] + draw(st.binary(max_size=6)) + raw[start + draw(st.integers(0, 40)) :]


@pytest.mark.parametrize("kind", OBSERVED, ids=lambda kind: kind.name)
@given(raw=st.binary() | mangled_records() | strategies.json_values.map(as_bytes))
def test_arbitrary_bytes_get_a_clear_refusal(kind, raw):
    with fresh_ledger() as ledger:
        try:
            receipt = writer(ledger, kind)(raw)
        except RosError as error:
            assert error.code != RosError.code
            assert str(error).replace("\n", "").isprintable()
            assert not isinstance(error, InvalidRecord) or all(path in str(error) for path in error.faults)
            assert list(ledger.root.iterdir()) == []
        else:
            assert receipt.identity == json.loads(raw)[kind.identity]
