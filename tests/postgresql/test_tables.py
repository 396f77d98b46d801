"""The tables: their creation, their format, who may do what, and what they refuse."""

import hashlib
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from ros_ordo import BatchRefused, DatabaseError, Ledger, UnsupportedVersion, capture, example
from ros_ordo.ledger import batches, intake
from ros_ordo.store.columns import TABLE_OF
from scripts.postgresql import PASSWORD
from tests.support.docs import blocks
from tests.support.records import (
    FIXTURES,
    as_bytes,
    assessment,
    files_in_database,
    release,
    resolution,
    search,
)


@pytest.fixture
def sql(server, database):
    return lambda statement, **options: server.run(statement, database, **options)


def everything(sql):
    return sql("SELECT * FROM ros_ordo.entries ORDER BY name, ledger, folder")


def test_reading_creates_nothing(ledger, sql):
    assert (ledger.exists(), ledger.list_records("resolutions").records, ledger.verify().records) == (
        False,
        [],
        0,
    )
    assert ledger.ingest(resolution(), dry_run=True).status == "would-store"
    assert sql("SELECT to_regnamespace('ros_ordo')") == [(None,)]


def test_first_writers_may_race(ledger):
    with ThreadPoolExecutor(16) as pool:
        receipts = list(pool.map(ledger.ingest, (resolution(str(number % 8)) for number in range(16))))
    assert sorted(receipt.status for receipt in receipts) == ["already-present"] * 8 + ["stored"] * 8
    assert (ledger.current("0")["basisCount"], ledger.verify().findings) == (8, ())


def test_ledgers_of_one_database_are_apart(ledger):
    other = Ledger(name="team/other")
    ledger.import_records([resolution(), resolution("more"), assessment()])
    other.ingest(resolution(mode="compute"))
    view = other.current("res-1")
    assert (view["resolution"]["mode"], view["assessment"], view["basisCount"]) == ("compute", None, 1)
    ledger.redact("resolution", "res-1", reason="r")
    assert (other.current("res-1"), other.verify().findings) == (view, ())


def test_any_valid_record_fits_byte_for_byte(ledger):
    identity = "\0" + "".join(hashlib.sha256(bytes([n % 256, n // 256])).hexdigest() for n in range(2000))
    raw = as_bytes(resolution(identity, causedBy=identity, note="\0" * 600_000)).decode().encode("utf-16")
    ledger.import_records([raw, assessment(identity, identity)])
    assert ledger.raw(identity, kind="resolution") == raw
    assert ledger.current(identity)["assessment"]["assessmentId"] == identity
    assert len(ledger.list_records("resolutions", text="\0").records) == 1
    assert ledger.verify()[:3] == ((), (), 2)


def test_a_newer_format_is_refused_even_on_an_open_connection(ledger, sql):
    ledger.ingest(resolution())
    before = everything(sql)
    sql("UPDATE ros_ordo.format SET version = 2")
    for call in (lambda: ledger.current("res-1"), lambda: ledger.ingest(resolution("new")), ledger.verify):
        with pytest.raises(UnsupportedVersion, match=r"format 2.*Upgrade"):
            call()
    assert everything(sql) == before


def test_a_frozen_database_reads_whole_and_is_written_alike(ledger, sql, url, tmp_path):
    """What is derived from a record is stored too, so a change to it needs a new format."""
    with psycopg.connect(url) as connection:
        connection.execute((FIXTURES / "ledgers/postgresql-1.sql").read_bytes())
    frozen = FIXTURES / "ledgers/v1-amended"
    assert ledger.verify(seals=[(frozen / "SEAL").read_text()])[:3] == ((), (), 11)
    again = Ledger(name="again")
    ledger.copy_to(again)
    rows = (
        "SELECT at, link, folder, name, cells, words, raw, normalized FROM ros_ordo.entries WHERE ledger = "
    )
    assert sql(f"{rows}'again' ORDER BY name, folder") == sql(f"{rows}'default' ORDER BY name, folder")
    assert ledger.current("ship-rc2")["basisCount"] == 3
    assert {spec.columns[-1] for spec in TABLE_OF.values()} == {"text"}


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE ros_ordo.entries SET raw = raw WHERE folder = 'resolutions'",
        "DELETE FROM ros_ordo.entries WHERE folder = 'resolutions'",
        "DELETE FROM ros_ordo.entries WHERE folder = 'amendments'",
        "DELETE FROM ros_ordo.entries WHERE normalized IS NULL",
        "TRUNCATE ros_ordo.entries",
    ],
)
def test_even_the_owner_changes_nothing_by_hand(ledger, sql, statement):
    ledger.import_records([resolution("x"), search("x")])
    ledger.retract("resolution", "x", reason="r")
    ledger.redact("search", "x", reason="r")
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="append-only"):
        sql(statement)


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("UPDATE ros_ordo.entries SET link = 0 WHERE folder = 'assessments'", "misindexed"),
        ("UPDATE ros_ordo.entries SET cells = '[]' WHERE folder = 'assessments'", "misindexed"),
        ("UPDATE ros_ordo.counts SET records = 9", "misindexed"),
        ("UPDATE ros_ordo.entries SET normalized = 'x' WHERE folder = 'assessments'", "unreadable"),
        ("DELETE FROM ros_ordo.entries WHERE folder = 'assessments'", "broken-seal"),
    ],
)
def test_verify_finds_what_was_done_behind_the_triggers(ledger, sql, statement, code):
    ledger.import_records([resolution(), assessment()])
    ledger.seal()
    sql(f"SET session_replication_role = replica; {statement}")
    findings = ledger.verify().findings
    assert code in [finding.code for finding in findings]
    assert not any("git" in finding.remedy or "--repair" in finding.remedy for finding in findings)
    if code == "misindexed":
        ledger.copy_to(anew := Ledger(name="anew"))
        assert anew.verify()[::3] == ((), 1)


def test_the_documented_roles(server, database, sql, root):
    def own(text):
        return text.replace("ordo_", f"{database}_").replace("DATABASE ordo", f"DATABASE {database}")

    roles, grants = (own(body) for _, body in blocks("docs/postgresql.md", "sql"))
    sql(roles)
    for role in ("owner", "writer", "reader"):
        sql(own(f"ALTER ROLE ordo_{role} PASSWORD '{PASSWORD}'"))
    owner, writer, reader = (
        Ledger(root, store=server.url(database, own(f"ordo_{role}")))
        for role in ("owner", "writer", "reader")
    )
    with pytest.raises(DatabaseError, match="owner"):
        writer.ingest(resolution())
    owner.seal()
    sql(grants, user=own("ordo_owner"))

    (root / "STATE.md").touch()
    writer.import_records([*release(), search("x")])
    writer.handoff(revision="r", source="STATE.md", resolution_id="ship-rc2", record=True, name="work")
    writer.retract("search", "x", reason="r")
    with capture.effect("e", ledger=writer):
        writer.seal()
    before = everything(sql)
    assert reader.check_handoff(name="work").status == "fresh"
    assert (reader.report(), reader.verify().findings) == (owner.report(), ())
    assert reader.ingest(resolution(), dry_run=True).status == "would-store"
    for refused in (
        lambda: reader.ingest(resolution()),
        capture.effect("other", ledger=reader).__enter__,
        lambda: writer.redact("search", "x", reason="r"),
    ):
        with pytest.raises(DatabaseError, match="permission denied"):
            refused()
    sql(own("GRANT ALL ON ros_ordo.entries TO ordo_writer"))
    with pytest.raises(DatabaseError, match="append-only"):
        writer.redact("search", "x", reason="r")
    assert everything(sql) == before
    owner.redact("search", "x", reason="r")
    assert owner.verify().findings == ()
    for each in (owner, writer, reader):
        each.close()


REDACTION = example("amendment") | {"action": "redact", "kind": "resolution", "recordId": "1"}


@pytest.mark.parametrize("last", [{}, resolution("1", mode="compute"), assessment(of="none"), REDACTION])
def test_a_batch_that_fails_late_leaves_nothing_and_reads_as_on_files(ledger, root, monkeypatch, last):
    monkeypatch.setattr(batches, "_RECORDS_IN_A_TASK", 2)
    monkeypatch.setattr(intake, "ROUNDS_FROM", 2)
    monkeypatch.setattr(intake, "RECORDS_IN_A_ROUND", 2)
    messages = []
    for either in (ledger, Ledger(root, store="files")):
        with pytest.raises(BatchRefused, match="nothing was stored") as caught:
            either.import_records([*(resolution(str(number)) for number in range(20)), last])
        messages.append(str(caught.value).partition(" is not ingested")[0])
    assert (messages[0], files_in_database("default")) == (messages[1], {})


def test_an_interrupted_batch_leaves_nothing_but_what_its_callback_wrote(ledger, monkeypatch):
    monkeypatch.setattr(intake, "ROUNDS_FROM", 1)

    def interrupt(stage, done, total):
        if done == 2000:
            ledger.ingest(resolution("own"))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ledger.import_records(b"\n".join(as_bytes(search(str(n))) for n in range(3000)), progress=interrupt)
    assert ledger.verify()[:3] == ((), (), 1)
