import itertools
import json
import pickle
import tempfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ros_ordo import BatchRefused, Ledger, RosError, StorageError, UsageError
from ros_ordo.ledger import batches, intake, lot, spool
from ros_ordo.store.files import FileStore
from tests.support.records import as_bytes, assessment, ledger_at, paths, record, resolution, snapshot, write

pytestmark = pytest.mark.either_store

OFFERS = [
    resolution("a"),
    resolution("a", startedAt="2026-10-05T17:15+09"),
    resolution("a", mode="compute"),
    resolution("b"),
    resolution("c", mode=None),
    *(assessment(identity, of) for identity in "xy" for of in "abc"),
    record("search"),
    record("effect"),
]


@given(
    st.lists(st.sampled_from(OFFERS), max_size=2),
    st.lists(st.sampled_from(OFFERS), max_size=8),
    st.booleans(),
)
def test_a_batch_does_what_single_writes_would_do_or_nothing(tmp_path_factory, earlier, batch, keep_going):
    one_by_one, at_once = (ledger_at(tmp_path_factory.mktemp("ledger")) for _ in range(2))

    def write_each(ledger, documents):
        heard = []
        for document in sorted(documents, key=lambda document: "mode" not in document):
            try:
                heard.append(write(ledger, document).status)
            except RosError:
                heard.append("refused")
        return tuple(map(heard.count, ("stored", "already-present", "refused")))

    def write_all(**options):
        try:
            return (*at_once.import_records(batch, keep_going=keep_going, **options)[1:3], 0)
        except BatchRefused as error:
            return error.stored, error.already_present, len(error.refusals)

    write_each(one_by_one, earlier)
    write_each(at_once, earlier)
    before, expected = snapshot(at_once.root), write_each(one_by_one, batch)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lot, "GROUP_RECORDS", 2)
        patch.setattr(spool, "_MOST_IN_MEMORY", 5000)
        patch.setattr(spool, "_ENTRIES_IN_A_PAGE", 2)
        patch.setattr(spool, "MOST_NAMES_IN_MEMORY", 1)
        patch.setattr(batches, "_RECORDS_IN_A_TASK", 2)
        patch.setattr(intake, "ROUNDS_FROM", 2)
        patch.setattr(intake, "RECORDS_IN_A_ROUND", 1)
        predicted = write_all(dry_run=True)
        assert snapshot(at_once.root) == before
        assert write_all() == predicted
    if expected[2] and not keep_going:
        assert (predicted[0], predicted[2], snapshot(at_once.root)) == (0, expected[2], before)
    else:
        assert (predicted, snapshot(at_once.root)) == (expected, snapshot(one_by_one.root))


@given(
    st.lists(
        st.sampled_from([as_bytes(resolution()), b"\n", b"[", b"]", b",", b"{", b'"'])
        | st.binary(max_size=3),
        max_size=8,
    )
)
def test_arbitrary_bytes_get_a_clear_refusal(tmp_path_factory, pieces):
    ledger = ledger_at(tmp_path_factory.mktemp("ledger"))
    try:
        receipt = ledger.import_records(b"".join(pieces))
    except BatchRefused as error:
        assert str(error).replace("\n", "").isprintable()
        assert list(ledger.root.iterdir()) == []
    else:
        assert receipt.stored + receipt.already_present == pieces.count(as_bytes(resolution()))


def test_refusals_come_in_the_order_of_the_input_with_their_places(ledger):
    lines = [assessment(of="absent"), resolution(), resolution(mode=1), resolution(mode="compute")]
    with pytest.raises(BatchRefused) as caught:
        ledger.import_records([record("search"), "\n".join(map(json.dumps, lines))])
    error = pickle.loads(pickle.dumps(caught.value))
    assert [(refusal.code, refusal.file, refusal.line) for refusal in error.refusals] == [
        ("unknown-reference", "input 2", 1),
        ("invalid-record", "input 2", 3),
        ("conflict", "input 2", 4),
    ]
    assert error.code == "unknown-reference"
    assert "already given at input 2:2" in str(error)


@pytest.mark.parametrize("keep_going", [False, True])
@pytest.mark.files_only
def test_an_outraced_batch_says_what_it_left(ledger, root, monkeypatch, keep_going):
    publish = FileStore.publish

    def publish_after_a_rival(*arguments):
        monkeypatch.undo()
        Ledger(root).import_records([resolution("same"), resolution("other", mode="compute")])
        return publish(*arguments)

    monkeypatch.setattr(FileStore, "publish", publish_after_a_rival)
    batch = [assessment(of="free"), *map(resolution, ("free", "same", "other", "other"))]
    with pytest.raises(BatchRefused, match=f"{1 + keep_going} stored") as caught:
        ledger.import_records(batch, keep_going=keep_going)
    assert (caught.value.stored, caught.value.already_present, len(caught.value.refusals)) == (
        1 + keep_going,
        1,
        2,
    )
    assert ledger.current("other")["resolution"]["mode"] == "compute"
    assert (ledger.current("free")["assessment"] is not None) == keep_going


@pytest.mark.files_only
def test_importing_the_raw_copies_rebuilds_the_rest(ledger, root):
    ledger.import_records([resolution(), assessment(), record("effect")])
    whole = snapshot(root)
    for kind, identity in (("resolution", "res-1"), ("assessment", "asm-1"), ("effect", "effect-1")):
        paths(root, kind, identity)[1].unlink()
    assert ledger.import_records(root / ".ros/ordo/raw").already_present == 3
    assert snapshot(root) == whole


def test_a_large_batch_reports_progress(ledger):
    heard = []
    receipt = ledger.import_records(
        (resolution(str(n)) for n in range(1001)), progress=lambda *step: heard.append(step)
    )
    assert (receipt.stored, ledger.current("1000")["basisCount"]) == (1001, 1001)
    assert heard == [
        ("Checking", 1001, None),
        ("Comparing", 1001, 1001),
        ("Storing", 1001, 1001),
    ]


def test_an_unknown_kind_is_a_usage_error(ledger):
    with pytest.raises(UsageError, match="resolution, assessment"):
        ledger.import_records([], kind="resolutions")


def test_a_mapping_that_is_no_json_costs_only_itself(ledger):
    with pytest.raises(BatchRefused, match=r"input 2: .* set") as caught:
        ledger.import_records([resolution("a"), resolution("b", extra={1}), resolution("c")], keep_going=True)
    assert caught.value.stored == 2


def test_reading_stops_when_the_input_is_plainly_the_wrong_one(ledger):
    with pytest.raises(BatchRefused, match="10000 refused of 10000 records read"):
        ledger.import_records(itertools.repeat("a log line\n" * 3000))


def test_a_failing_temporary_folder_is_named(ledger, root, monkeypatch):
    monkeypatch.setattr(spool, "_MOST_IN_MEMORY", 1)
    monkeypatch.setattr(tempfile, "tempdir", str(root / "absent"))
    with pytest.raises(StorageError, match="TMPDIR"):
        ledger.import_records([resolution("a"), resolution("b")])
