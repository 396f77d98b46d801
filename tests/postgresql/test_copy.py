import pytest

from ros_ordo import Conflict, DamagedLedger, Ledger, UnknownReference
from tests.support.processes import commit, ordo, refusal
from tests.support.records import FIXTURES, assessment, files_in_database, paths, resolution, search, snapshot


@pytest.fixture
def files(root):
    return Ledger(root, store="files")


def history(folder):
    return {
        path: data
        for path, data in snapshot(folder).items()
        if path.startswith(".ros/") and path[-4:] in ("json", "aged")
    }


@pytest.mark.parametrize("name", ["original", "v1", "v1-sealed", "v1-amended"])
def test_a_ledger_goes_there_and_back_byte_for_byte(root, url, name):
    frozen = FIXTURES / "ledgers" / name
    runs = [ordo(root, "copy", "--from", frozen, "--to", url, "--ledger", "a") for _ in range(2)]
    assert [done.stderr for done in runs] == [b"", b""]
    assert runs[1].stdout == b"copied 0 records, 0 handoffs and 0 seals\n"
    assert ordo(root, "copy", "--from-ledger", "a", "--to-ledger", "b").stdout == runs[0].stdout
    assert ordo(root, "copy", "--ledger", "b", "--to", "back").stdout == runs[0].stdout
    assert history(frozen) == files_in_database("b") == history(root / "back") != {}
    assert Ledger(name="b").verify() == Ledger(frozen, store="files").verify()


def test_set_aside_bytes_travel_and_go_with_a_redaction(files, ledger, root):
    files.import_records([search("x"), search("unfinished")])
    paths(root, "search", "x")[1].write_text("damaged 5ecre7")
    files.verify(repair=True)
    seal = files.seal().seal
    files.ingest(resolution())
    paths(root, "resolution", "res-1")[1].unlink()
    assert files.copy_to(ledger) == (3, 0, 1, ())
    assert b"damaged 5ecre7" in files_in_database("default").values()
    ledger.redact("search", "x", reason="r")
    assert files.copy_to(ledger) == (0, 0, 0, ())
    assert b"damaged 5ecre7" not in files_in_database("default").values()
    assert ledger.verify(seals=[seal]).findings == ()
    assert f"still in {files.place}" in ledger.copy_to(files).warnings[0]


def test_a_conflict_stops_it_either_way(files, ledger, root):
    files.import_records([resolution(), search("a")])
    ledger.import_records([resolution(mode="compute"), search("b")])
    before = history(root), files_in_database("default")
    for source, target in ((files, ledger), (ledger, files)):
        with pytest.raises(Conflict, match=r"(?s)mode.*Nothing was copied"):
            source.copy_to(target)
    assert (history(root), files_in_database("default")) == before


def test_a_copy_does_not_hide_damage_or_a_wrong_source(files, ledger, root):
    with pytest.raises(UnknownReference, match="nothing to copy"):
        files.copy_to(ledger)
    files.import_records([resolution(), assessment()])
    files.seal()
    for path in paths(root, "assessment", "asm-1"):
        path.unlink()
    with pytest.raises(DamagedLedger, match="removed after seal"):
        files.copy_to(ledger)
    assert not ledger.exists()
    assert "the same ledger" in refusal(ordo(root, "copy"), "usage", 2)


def test_restore_fills_a_database_from_git(files, ledger, root, repository):
    files.import_records([resolution(), assessment()])
    files.seal()
    commit(root)
    assert ledger.restore("HEAD") == (2, 0, 1, ())
    assert files_in_database("default") == history(root)
