import io
import json
import pickle
from datetime import UTC, datetime

import pytest

import ros_ordo
from ros_ordo import (
    Conflict,
    InvalidAuthority,
    InvalidInput,
    InvalidRecord,
    Ledger,
    UnknownReference,
    UsageError,
)
from ros_ordo.records.kinds import OBSERVED
from tests.support.records import as_bytes, assessment, paths, record, resolution, snapshot, stored, write

pytestmark = pytest.mark.either_store


def test_every_export_resolves():
    assert all(getattr(ros_ordo, name) for name in ros_ordo.__all__)
    assert not hasattr(ros_ordo, "Ledgr")


@pytest.mark.parametrize("kind", OBSERVED, ids=lambda kind: kind.name)
def test_a_record_is_stored_once_and_a_dry_run_predicts_it(ledger, root, kind):
    ledger.ingest(resolution())
    document = record(kind.name, **{kind.identity: "new"})
    before = sorted(root.rglob("*"))
    assert write(ledger, document, dry_run=True) == ("would-store", "new", ())
    assert sorted(root.rglob("*")) == before
    assert write(ledger, document) == ("stored", "new", ())
    assert [write(ledger, document, dry_run=dry).status for dry in (True, False)] == ["already-present"] * 2
    assert json.loads(stored(root, kind.name, "new")) == document


def test_a_dry_run_finds_conflicts_and_unknown_references_and_creates_nothing(ledger, root):
    with pytest.raises(UnknownReference):
        ledger.assess(assessment(), dry_run=True)
    ledger.ingest(resolution(), dry_run=True)
    assert list(root.iterdir()) == []
    ledger.ingest(resolution())
    with pytest.raises(Conflict):
        ledger.ingest(resolution(mode="compute"), dry_run=True)


def test_each_form_of_input_is_the_same_record(ledger, root):
    raw = json.dumps(resolution(), indent=3).replace("\n", "\r\n").encode("utf-16")
    (root / "in.json").write_bytes(raw)
    assert ledger.ingest(root / "in.json").status == "stored"
    assert stored(root, "resolution", "res-1") == raw
    started = datetime(2026, 10, 5, 8, 15, tzinfo=UTC)
    for form in (raw, io.BytesIO(raw), json.dumps(resolution()), resolution(startedAt=started)):
        assert ledger.ingest(form) == ("already-present", "res-1", ())


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"escalation": [float("nan")]}, InvalidInput),
        ({"escalation": [{1: "a", "1": "b"}]}, InvalidInput),
        ({"evidenceUsed": {"a set"}}, InvalidInput),
        ({"mode": "\ud800"}, InvalidInput),
        ({"startedAt": datetime(2026, 10, 5)}, InvalidRecord),
    ],
)
def test_python_values_that_json_would_alter_are_refused(ledger, changes, error):
    with pytest.raises(error):
        ledger.ingest(resolution(**changes))


def test_a_conflict_carries_what_differs_even_across_processes(ledger):
    ledger.ingest(resolution(escalation=[{"n": 1}]))
    assert ledger.ingest(resolution(escalation=[{"n": 1.0}])).status == "already-present"
    with pytest.raises(Conflict) as caught:
        ledger.ingest(resolution(escalation=[{"n": True, "m": None}], selectedChoice="hold"))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.identity, error.members) == (
        "res-1",
        ("selectedChoice", "escalation[0].n", "escalation[0].m"),
    )
    assert 'selectedChoice: stored "ship", offered "hold"' in str(error)


def test_a_repeat_keeps_the_first_spelling_and_names_what_it_drops(ledger, root):
    ledger.ingest(resolution(kept=1, changed=1))
    before = snapshot(root)
    repeat = resolution(kept=1.0, changed=True, added=None, startedAt="2026-10-05T17:15+09")
    repeat["coverage"][0]["note"] = "x"
    (warning,) = ledger.ingest(repeat).warnings
    assert warning.endswith("not stored: coverage[0].note, changed, added")
    assert snapshot(root) == before


def test_a_misspelt_optional_member_is_pointed_out(ledger):
    document = resolution(usage={"input_tokens": 5}, Outcome="no warning, since outcome is there")
    document["SelectedChoice"] = document.pop("selectedChoice")
    warnings = ledger.ingest(as_bytes(document)).warnings
    assert [warning.split()[0] for warning in warnings] == ["SelectedChoice", "usage.input_tokens"]


def test_authority_is_checked(ledger):
    ledger.ingest(resolution())
    with pytest.raises(InvalidAuthority):
        ledger.current("res-1", superseded=["res-1"])
    with pytest.raises(InvalidAuthority):
        ledger.handoff(revision="r", source="s", superseded=["res-1"])
    with pytest.raises(UnknownReference, match="RES-1"):
        ledger.current("res-1", superseded=["RES-1"])


@pytest.mark.parametrize(
    "slip", [{"facts": "one text"}, {"facts": [1]}, {"facts": None}, {"revision": " "}, {"source": "\udcff"}]
)
def test_a_slip_in_the_arguments_is_no_handoff(ledger, slip):
    with pytest.raises(UsageError, match=next(iter(slip))):
        ledger.handoff(**{"revision": "r", "source": "s"} | slip)


@pytest.mark.files_only
def test_the_root_is_fixed_when_the_ledger_is_made(root, monkeypatch):
    monkeypatch.chdir(root)
    ledger = Ledger("new/folder")
    monkeypatch.chdir(root.parent)
    ledger.ingest(resolution())
    assert paths(root / "new/folder", "resolution", "res-1")[1].exists()


def test_lists_keep_the_order_given_and_sets_get_a_fixed_one(ledger):
    handoff = ledger.handoff(revision="r", source="s", facts=dict.fromkeys("cab").keys(), unknowns=set("cab"))
    assert (handoff["facts"], handoff["unknowns"]) == (list("cab"), list("abc"))


def test_a_stream_that_delivers_in_pieces_is_read_to_its_end(ledger):
    class Trickle(io.BytesIO):
        def read(self, size):
            return super().read(min(size, 100))

    assert ledger.ingest(Trickle(as_bytes(resolution()))).status == "stored"


def test_what_is_no_record_is_a_usage_error(ledger, root):
    closed = io.BytesIO()
    closed.close()
    for slip in ("decision.json", io.StringIO("{}"), closed, None, root):
        with pytest.raises(UsageError):
            ledger.ingest(slip)


def test_a_conflict_shows_where_long_values_part(ledger):
    ledger.ingest(resolution(evidenceUsed=["e"] * 50, mode="m" * 500 + "first"))
    with pytest.raises(
        Conflict, match=r'(?s)mfirst".*msecond".*evidenceUsed.50.: stored nothing, offered "new"'
    ):
        ledger.ingest(resolution(evidenceUsed=["e"] * 50 + ["new"], mode="m" * 500 + "second"))
