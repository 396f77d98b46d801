import io
import re
import shlex
import shutil

import pytest

from ros_ordo import BatchRefused, Conflict, InvalidAuthority, Ledger, UnknownReference, capture, example
from ros_ordo.digests import digest
from tests.support.processes import commit, git, ordo
from tests.support.records import assessment, effect, holding, ledger_at, paths, resolution, search, write

pytestmark = [
    pytest.mark.either_store,
    pytest.mark.either_way,
    pytest.mark.usefixtures("repository", "verified_at_the_end"),
]

SECRET = "planted-5ecre7"
LEAKS = {
    "resolution": resolution("x", selectedChoice=SECRET, why=SECRET),
    "assessment": assessment("x", method=SECRET),
    "search": search("x", query=SECRET),
    "effect": effect("x", SECRET),
}


def codes(ledger, **options):
    return [finding.code for finding in ledger.verify(**options).findings]


def exported(ledger):
    stream = io.BytesIO()
    ledger.export(stream)
    return stream.getvalue()


@pytest.mark.parametrize("kind", LEAKS)
@pytest.mark.files_only
def test_a_secret_leaves_every_file_and_the_seals_still_hold(ledger, root, tmp_path, kind):
    ledger.import_records([resolution(), LEAKS[kind]])
    raw, normalized = paths(root, kind, "x")
    digests = {digest(path.read_bytes()) for path in (raw, normalized)}
    normalized.write_text(f"damaged {SECRET}")
    ledger.verify(repair=True)
    (root / ".ros/ordo/cache/.staging-0").mkdir()
    shutil.copy(raw, root / ".ros/ordo/cache/.staging-0")
    seal = ledger.seal().seal
    ledger.report()
    commit(root)

    (receipt,) = ledger.redact(kind, "x", reason="a token")
    assert holding(root, SECRET) == []
    assert digests < set(ledger.show("x")["amendments"][0]["formerDigests"])
    assert codes(ledger, seals=[seal], since="HEAD", allow_amendments=True) == []
    assert ledger.redact(kind, "x", reason="again") == [("already-present", receipt.identity, ())]
    assert b"(REDACTED)" in ordo(root, "show", "x").stdout
    with pytest.raises(UnknownReference, match="redacted"):
        ledger.raw("x")

    copy = ledger_at(tmp_path / "copy")
    copy.import_records(exported(ledger))
    assert ledger.restore("HEAD").records == 0
    for either in (ledger, copy):
        for document in (LEAKS[kind], LEAKS[kind] | {"note": "other"}):
            with pytest.raises(Conflict, match="was redacted"):
                write(either, document)
        assert (codes(either, repair=True), holding(either.root, SECRET)) == ([], [])


def test_the_assessments_of_a_redacted_resolution_stay_and_travel(ledger, tmp_path):
    ledger.import_records([resolution(), resolution("next"), assessment()])
    before = exported(ledger)
    ledger.redact("resolution", "res-1", reason="r")
    with pytest.raises(InvalidAuthority, match="redacted"):
        ledger.current("res-1")
    with pytest.raises(Conflict):
        capture.record_decision("a", id="res-1", ledger=ledger)
    assert ledger.current("next", superseded=["res-1"])["basisCount"] == 1
    copy = ledger_at(tmp_path / "copy")
    with pytest.raises(BatchRefused, match="1 refused"):
        copy.import_records([before, exported(ledger)])
    assert (copy.import_records(exported(ledger)).stored, codes(copy)) == (3, [])


def test_an_id_that_is_itself_the_secret_is_redacted_by_its_file(ledger, root):
    ledger.observe_search(search(SECRET))
    ledger.redact("search", str(paths(root, "search", SECRET)[0]), reason="r")
    assert holding(root, SECRET) == []


def test_a_secret_in_a_reason_goes_and_the_retraction_stays(ledger, root):
    ledger.import_records([resolution(), assessment()])
    leaky = ledger.retract("assessment", "asm-1", reason=SECRET).identity
    ledger.seal()
    ledger.redact("amendment", leaky, reason="a token")
    assert (holding(root, SECRET), ledger.current("res-1")["assessment"]) == ([], None)


def test_redacting_a_handoff_revives_no_earlier_one(ledger, root):
    def hand_off(fact, name="work"):
        ledger.handoff(revision="r", source="STATE.md", facts=[fact], record=True, name=name)
        return ledger.handoff_names()[name][0]

    (root / "STATE.md").touch()
    hand_off("old")
    middle, last = hand_off(SECRET), hand_off(f"still {SECRET}")
    ledger.seal()
    ledger.redact("handoff", middle, reason="r")
    assert (ledger.handoff_names(), codes(ledger)) == ({"work": [last]}, [])
    ledger.redact("handoff", last, reason="r")
    assert (ledger.handoff_names(), holding(root, SECRET)) == ({}, [])
    hand_off("a", SECRET), hand_off("b", SECRET)
    for status in ("stored", "already-present"):
        assert [receipt.status for receipt in ledger.redact("handoff", SECRET, reason="r")] == [status] * 2
    with pytest.raises(Conflict):
        hand_off("a", SECRET)
    assert holding(root, SECRET) == []


@pytest.mark.files_only
def test_branches_that_redact_one_record_merge(ledger, root):
    ledger.import_records([resolution(), LEAKS["search"]])
    commit(root)
    for branch in ("one", "two"):
        git(root, "switch", "--create", branch, "main")
        ledger.redact("search", "x", reason=branch)
        ledger.seal()
        commit(root)
    git(root, "merge", "one")
    assert len(ledger.verify().amendments) == 2


def follow(root, remedy):
    command = re.search(r"`ros ordo (redact [^`]*)`", remedy)[1]
    assert ordo(root, *shlex.split(command)).returncode == 0


def test_an_imported_redaction_destroys_nothing_until_someone_follows_the_remedy(ledger, root):
    ledger.observe_search(LEAKS["search"])
    receipt = ledger.import_records(
        example("amendment") | {"action": "redact", "kind": "search", "recordId": "x"}
    )
    assert ("still here" in receipt.warnings[0], ledger.list_records("searches").records) == (True, [])
    (finding,) = ledger.verify(repair=not ledger.is_shared).findings
    assert (finding.code, bool(holding(root, SECRET))) == ("unredacted", True)
    follow(root, finding.remedy)
    assert holding(root, SECRET) == []


HARMS = {
    "deleted": lambda raw, normalized: (raw.unlink(), normalized.unlink()),
    "emptied": lambda raw, normalized: (raw.write_text(""), normalized.write_text("")),
    "edited": lambda raw, normalized: raw.write_bytes(raw.read_bytes().replace(b"ship", b"hold")),
    "no raw copy": lambda raw, normalized: raw.unlink(),
    "a tombstone by hand": lambda raw, normalized: (
        normalized.unlink(),
        raw.write_text('{"schema":"ros.tombstone","schemaVersion":1}'),
    ),
}


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.files_only
def test_a_sealed_record_that_is_lost_for_good_can_be_given_up(ledger, root, harm):
    ledger.import_records([resolution(), assessment()])
    ledger.seal()
    HARMS[harm](*paths(root, "resolution", "res-1"))
    follow(root, ledger.verify().findings[0].remedy)
    assert ledger.show("asm-1")["missingCauses"] == ["res-1"]


@pytest.mark.parametrize("action", ["retract", "merge"])
@pytest.mark.files_only
def test_an_amendment_excuses_no_change_that_it_does_not_state(ledger, root, action):
    ledger.import_records([resolution(), resolution("other")])
    ledger.seal()
    commit(root)
    former = [digest(path.read_bytes()) for path in paths(root, "resolution", "res-1")]
    for path in paths(root, "resolution", "res-1"):
        path.write_bytes(path.read_bytes().replace(b"ship", b"hold"))
    kept = [digest(path.read_bytes()) for path in paths(root, "resolution", "res-1")]
    claim = {"action": action, "kind": "resolution", "formerDigests": former, "keptDigests": kept}
    ledger.import_records(
        example("amendment") | claim | {"recordId": "other" if action == "merge" else "res-1"}
    )
    assert (
        sorted(codes(ledger, since="HEAD", allow_amendments=True)) == ["broken-seal"] * 2 + ["rewritten"] * 2
    )
    git(root, "restore", ".ros")


@pytest.mark.parametrize("earlier", [Ledger.retract, Ledger.redact])
def test_an_id_that_is_the_secret_leaves_earlier_amendments_too(ledger, root, earlier):
    ledger.observe_effect(effect(SECRET))
    earlier(ledger, "effect", SECRET, reason=f"{SECRET} is a token")
    name = paths(root, "effect", SECRET)[0].name
    ledger.redact("effect", name, reason="r")
    assert (holding(root, SECRET), ledger.redact("effect", name, reason="r")[0].status) == (
        [],
        "already-present",
    )
    with pytest.raises(capture.EffectUnsettled), capture.effect("deploy", ledger=ledger):
        pytest.fail("ran")


@pytest.mark.parametrize("damage", [lambda path: path.write_text("{"), lambda path: path.unlink()])
@pytest.mark.files_only
def test_git_says_what_a_ruined_effect_was(ledger, root, damage):
    ledger.observe_effect(effect("x", outcome="succeeded"))
    commit(root)
    for path in paths(root, "effect", "x"):
        damage(path)
    commit(root)
    assert ledger.redact("effect", path.name, reason="lost")[0].warnings == ()
    assert codes(ledger, since="HEAD~1", allow_amendments=True) == []
    with pytest.raises(capture.EffectUnsettled), capture.effect("deploy", ledger=ledger):
        pytest.fail("ran")


@pytest.mark.files_only
def test_giving_up_an_effect_that_nothing_can_read_says_what_is_lost(ledger, root):
    ledger.observe_effect(effect("x"))
    for path in paths(root, "effect", "x"):
        path.write_text("{")
    assert b"does not know of its attempt" in ordo(root, "redact", "effect", "x", "--reason", "r").stderr


@pytest.mark.parametrize("by_file", [False, True])
def test_a_redaction_from_elsewhere_hides_the_record_until_it_is_finished(ledger, root, tmp_path, by_file):
    other, word = ledger_at(tmp_path / "other"), paths(root, "search", "x")[0].name if by_file else "x"
    for either in (ledger, other):
        either.observe_search(LEAKS["search"])
    other.redact("search", word, reason="r")
    ledger.import_records(exported(other))
    assert (ledger.list_records("searches").records, SECRET.encode() in exported(ledger)) == ([], False)
    assert f"redact search {word} " in ledger.verify().findings[0].remedy
    assert ledger.redact("search", word, reason="r")[0].status == "already-present"
