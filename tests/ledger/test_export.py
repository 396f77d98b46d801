import csv
import io
import json
import shutil

import pytest

from ros_ordo import BatchRefused, DamagedLedger, Ledger, UsageError
from ros_ordo.store import cores
from tests.support.processes import ordo, refusal
from tests.support.records import FIXTURES, as_bytes, ledger_at, paths, release, resolution, search

pytestmark = pytest.mark.either_store

KINDS = ("resolutions", "assessments", "searches", "effects")


def everything(ledger):
    return [entry for kind in KINDS for entry in ledger.list_records(kind).records]


def exported(ledger, **options):
    stream = io.BytesIO()
    ledger.export(stream, **options)
    return stream.getvalue()


def table(ledger, kind):
    return list(csv.DictReader(io.StringIO(exported(ledger, format="csv", kind=kind).decode(), newline="")))


def test_import_rebuilds_the_same_facts_and_unlisted_members(root, tmp_path, monkeypatch):
    shutil.copytree(FIXTURES / "ledgers/v1", root, dirs_exist_ok=True)
    ledger = ledger_at(root)
    awkward = resolution("awkward", why="a\u2028b\x85  c\n", big=2**80, huge="?")
    ledger.ingest(
        json.dumps(awkward, indent=2, ensure_ascii=False).replace('"?"', "1e999").replace("\n", "\r")
    )
    one_line = as_bytes(resolution("one line", note=1.10)).replace(b"1.1}", b"1.10 }")
    ledger.ingest(one_line)
    receipt = ledger.export(tmp_path / "out/ledger.jsonl")
    lines = (tmp_path / "out/ledger.jsonl").read_bytes()
    assert one_line in lines.split(b"\n")
    assert receipt == (lines.count(b"\n"), ()) == (ledger.verify().records, ())
    copy = ledger_at(tmp_path / "copy")
    copy.import_records(lines)
    assert everything(copy) == everything(ledger)
    monkeypatch.setattr(cores, "_NAMES_IN_A_TASK", 1)
    assert exported(copy) == lines


@pytest.mark.files_only
def test_the_originals_oddities_are_exported_as_they_read(root, tmp_path):
    shutil.copytree(FIXTURES / "ledgers/original", root, dirs_exist_ok=True)
    ledger, copy = Ledger(root), ledger_at(tmp_path / "copy")
    receipt = ledger.export(tmp_path / "ledger.jsonl")
    assert receipt.records == ledger.verify().records
    assert all('"" is exported, but `import` will refuse it' in warning for warning in receipt.warnings)
    with pytest.raises(BatchRefused) as refused:
        copy.import_records(tmp_path / "ledger.jsonl", keep_going=True)
    assert len(refused.value.refusals) == len(receipt.warnings) == 1
    assert everything(copy) == [entry for entry in everything(ledger) if entry.get("resolutionId") != ""]


@pytest.mark.files_only
def test_damage_leaves_no_export_that_looks_complete(ledger, root):
    ledger.import_records(release())
    (root / "out.jsonl").write_text("the last export")
    paths(root, "search", "old-config-callers")[1].write_bytes(b"")
    with pytest.raises(DamagedLedger):
        ledger.export(root / "out.jsonl")
    assert sorted(path.name for path in root.iterdir()) == [".ros", "out.jsonl"]
    assert (root / "out.jsonl").read_text() == "the last export"
    refusal(ordo(root, "export", "--output", "-"), "damaged-ledger")


def test_csv_is_flat_and_tells_missing_from_zero(ledger):
    ledger.import_records([*release(), resolution("zero", usage={"inputTokens": 0, "outputTokens": -1})])
    rows = {row["resolutionId"]: row for row in table(ledger, "resolutions")}
    usage = [rows["zero"][f"usage.{name}Tokens"] for name in ("input", "output", "cachedInput")]
    assert usage == ["0", "-1", ""]
    assert (rows["version-number"]["provider.model"], rows["ship-rc2"]["provider.model"]) == (
        "",
        "reviewer-small",
    )
    assert rows["ship-rc2"]["policy.experimental"] == "false"
    assert json.loads(rows["ship-rc2"]["evidenceUsed"]) == ["ci-run-1419", "old-config-in-plugins"]
    assert json.loads(rows["ship-rc2"]["unlisted"])["summary"].startswith("Ship 2.4.0")
    assert [len(table(ledger, kind)) for kind in KINDS] == [5, 3, 2, 2]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((text, f"'{text}") for text in ("=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "\uff1d1", "'x")),
        *((text, text) for text in ("-0.5", 'a,"b"\r\n=c', "a=b")),
        ("\x1b[2J\0\x9b\r", r"\u001b[2J\u0000\u009b\r"),
    ],
)
def test_no_cell_runs_as_a_formula(ledger, text, cell):
    ledger.observe_search(search("s", target=text))
    assert table(ledger, "search")[0]["target"] == cell


@pytest.mark.parametrize(
    ("output", "options", "words"),
    [
        ("out.csv", {}, "Choose with --kind"),
        ("out", {"kind": "handoffs"}, "must be one of"),
        ("out", {"format": "xml"}, "jsonl or csv"),
        (".ros/ordo/out", {}, "inside the ledger"),
    ],
)
def test_a_bad_request_writes_nothing(ledger, root, output, options, words):
    with pytest.raises(UsageError, match=words):
        ledger.export(root / output, **options)
    assert list(root.iterdir()) == []
