import json
import os
import shutil

import pytest

from ros_ordo import DamagedLedger, Ledger, UnknownReference, UnsupportedVersion, UsageError, WrongKind
from tests.support.processes import commit, git, ordo, posix_only, refusal
from tests.support.records import assessment, effect, paths, resolution, snapshot

pytestmark = [pytest.mark.either_store, pytest.mark.either_way]


@pytest.fixture(autouse=True)
def work(ledger, root, repository):
    ledger.import_records([resolution(), resolution("res-2"), assessment(), effect("eff-1")])
    for name in ("STATE.md", "plan [v1].md"):
        (root / name).write_bytes(b"one\ntwo\n")
    commit(root)


def hand_off(ledger, **options):
    defaults = {"source": "STATE.md", "resolution_id": "res-1", "authority_artifacts": ["plan [v1].md"]}
    return ledger.handoff(**{"revision": git(ledger.root, "rev-parse", "HEAD").strip()} | defaults | options)


def rewrite_resolution(ledger):
    for path in paths(ledger.root, "resolution", "res-1"):
        path.unlink()
    ledger.ingest(resolution(stateFingerprint="sha256:other"))


LATER = {"attemptedAt": "2026-10-05T08:20:30Z"}
# What happens, a word of the reason, and the status if the handoff was not recorded.
CHANGES = [
    (lambda ledger: (ledger.root / "STATE.md").write_text("three"), "STATE.md", "stale"),
    (lambda ledger: (ledger.root / "plan [v1].md").unlink(), "is gone", "stale"),
    (
        lambda ledger: hand_off(ledger, resolution_id="res-2", superseded=["res-1"], record=True),
        "superseded",
        "stale",
    ),
    (lambda ledger: ledger.assess(assessment("asm-2")), "assessed anew", "unknown"),
    (
        lambda ledger: ledger.observe_effect(effect("2", outcome="failed", of=None)),
        "unknown to failed",
        "unknown",
    ),
    (lambda ledger: ledger.observe_effect(effect("2", of=None, **LATER)), "is new", "unknown"),
    (lambda ledger: ledger.observe_effect(effect("2", "publish")), "publish", "unknown"),
]
DELETIONS = [
    (rewrite_resolution, "fingerprint", "stale"),
    (
        lambda ledger: [path.unlink() for path in paths(ledger.root, "assessment", "asm-1")],
        "is gone",
        "unknown",
    ),
    (lambda ledger: [path.unlink() for path in paths(ledger.root, "effect", "eff-1")], "is gone", "unknown"),
]


@pytest.mark.parametrize(("change", "word", "unrecorded_status"), CHANGES, ids=range(len(CHANGES)))
def test_what_makes_a_handoff_stale(ledger, root, change, word, unrecorded_status):
    recorded, unrecorded = hand_off(ledger, record=True, name="work"), hand_off(ledger, facts=["another"])
    assert [ledger.check_handoff(handoff).status for handoff in (recorded, unrecorded)] == [
        "fresh",
        "unknown" if ledger.is_shared else "fresh",
    ]
    change(ledger)
    for _uncommitted_then_committed in range(2):
        status, (reason,), _ = check = ledger.check_handoff(name="work")
        assert (status, word in reason, ledger.check_handoff(recorded)) == ("stale", True, check)
        assert ledger.check_handoff(unrecorded).status == unrecorded_status
        commit(root)


@pytest.mark.files_only
@pytest.mark.parametrize("deletion", DELETIONS, ids=range(len(DELETIONS)))
def test_so_do_records_that_are_gone(ledger, root, deletion):
    test_what_makes_a_handoff_stale(ledger, root, *deletion)


@pytest.mark.parametrize("record", [True, False])
@pytest.mark.files_only
def test_what_is_only_mentioned(ledger, root, record):
    handoff = hand_off(ledger, record=record, output=root / "handoff.json")
    (root / "other.py").touch()
    ledger.import_records([effect("2", "other-work", of="res-2"), assessment("other", "res-2")])
    commit(root)
    (root / "STATE.md").write_bytes(b"one\r\ntwo\r\n")
    (root / "handoff.json").write_text(
        json.dumps(handoff | {"producedBy": "x"}, sort_keys=True), encoding="utf-16"
    )
    check = ledger.check_handoff(root / "handoff.json")
    assert check[:2] == ("fresh", ())
    assert [
        word in note for word, note in zip(("1 commit", "deploy", "other-work"), check.notes, strict=True)
    ] == [True] * 3


def test_a_named_effect_counts_and_an_observation_that_changes_no_state_does_not(ledger):
    hand_off(ledger, record=True, name="work", effect_ids=["not-yet-attempted"])
    ledger.observe_effect(effect("still-unknown"))
    assert ledger.check_handoff(name="work").status == "fresh"
    ledger.observe_effect(effect("2", "not-yet-attempted", of=None))
    assert ledger.check_handoff(name="work").status == "stale"


@pytest.mark.files_only
def test_a_recording_outlives_its_commits(ledger, root, tmp_path):
    git(root, "switch", "--create", "side")
    (root / "STATE.md").write_text("on the branch\n")
    commit(root)
    unrecorded = hand_off(ledger, facts=["another"])
    hand_off(ledger, source=str(root / "STATE.md"), record=True, name="work")
    commit(root)
    git(root, "switch", "main")
    git(root, "merge", "--squash", "side")
    commit(root)
    git(tmp_path, "clone", "--depth=1", "--config", "core.autocrlf=true", root.as_uri(), "clone")
    shutil.rmtree(root / ".ros")
    clone = Ledger(tmp_path / "clone")
    assert [clone.check_handoff(name="work").status, clone.check_handoff(unrecorded).status] == [
        "fresh",
        "unknown",
    ]


@pytest.mark.files_only
def test_a_file_is_fresh_if_any_recording_of_it_holds(ledger, root):
    handoff = hand_off(ledger, record=True, name="work")
    (root / "STATE.md").write_text("three")
    assert hand_off(ledger, record=True, name="work") == handoff
    assert ledger.check_handoff(handoff).status == "fresh"
    recordings = root.glob(".ros/ordo/handoffs/*")
    assert sorted(ledger.check_handoff(path).status for path in recordings) == ["fresh", "stale"]
    git(root, "restore", "STATE.md")
    assert [ledger.check_handoff(handoff).status, ledger.check_handoff(name="work").status] == [
        "fresh",
        "stale",
    ]
    assert "replaced" in ledger.check_handoff(handoff).notes[0]


@pytest.mark.files_only
def test_a_fork_is_reported_until_a_recording_replaces_both_sides(ledger, root):
    hand_off(ledger, record=True, name="work")
    before = snapshot(root)
    hand_off(ledger, record=True, name="work")
    assert snapshot(root) == before
    commit(root)
    for branch in ("left", "right"):
        git(root, "switch", "--create", branch, "main")
        hand_off(ledger, record=True, name="work", obligations=[f"go {branch}"])
        commit(root)
    git(root, "merge", "left")
    status, (reason,), _ = ledger.check_handoff(name="work")
    assert (status, "forked" in reason, len(ledger.handoff_names()["work"])) == ("unknown", True, 2)
    assert all(words in ledger.brief(name="work").markdown for words in ("forked", "go left", "go right"))
    side = ledger.check_handoff(root / reason.split(": ")[1].split()[0])
    assert (side.status, "forked" in side.notes[0]) == ("fresh", True)
    (root / "STATE.md").write_text("three")
    assert ledger.check_handoff(name="work").status == "stale"
    assert b"work (forked into 2)" in ordo(root, "brief").stdout
    hand_off(ledger, record=True, name="work")
    assert (ledger.check_handoff(name="work").status, ledger.verify().findings) == ("fresh", ())


@pytest.mark.parametrize("name", [None, "work"])
def test_only_the_opposite_declaration_overrules_a_supersession(ledger, name):
    forward = hand_off(ledger, record=True, name=name, resolution_id="res-2", superseded=["res-1"])
    silent = hand_off(ledger, record=True, name=name)
    assert [ledger.check_handoff(handoff).status for handoff in (forward, silent)] == ["fresh", "stale"]
    back = hand_off(ledger, record=True, name=name, superseded=["res-2"])
    assert [ledger.check_handoff(h).status for h in (forward, silent, back)] == ["stale", "fresh", "fresh"]


@pytest.mark.parametrize("revision", ["HEAD", "main", "cafe", "f" * 40, "--output=planted", "a\0b", "@{0}"])
def test_an_unrecorded_handoff_needs_a_commit_id(ledger, root, revision):
    git(root, "branch", "cafe")
    status, (reason,), _ = ledger.check_handoff(hand_off(ledger, revision=revision))
    assert (status, "revision" in reason, (root / "planted").exists()) == ("unknown", True, False)


@posix_only
@pytest.mark.parametrize(
    "path", ["../pipe", "link", "absolute", "absent", "-p", ":/STATE.md", "*.md", "a\nb", "a\0", ".", ""]
)
def test_a_path_is_data_and_nothing_outside_is_read(ledger, root, path):
    os.mkfifo(pipe := root.parent / "pipe")  # Whoever opened it would wait for ever.
    (root / "link").symlink_to(pipe)
    commit(root)
    artifacts = [str(pipe) if path == "absolute" else path]
    assert ledger.check_handoff(hand_off(ledger, authority_artifacts=artifacts)).status == "unknown"
    before = snapshot(root)
    with pytest.raises(UnknownReference):
        hand_off(ledger, authority_artifacts=artifacts, record=True, output=root / "handoff.json")
    assert snapshot(root) == before


@posix_only
def test_a_file_that_became_a_link_to_the_outside_is_stale(ledger, root):
    hand_off(ledger, record=True, name="work")
    (root / "STATE.md").rename(root.parent / "STATE.md")
    (root / "STATE.md").symlink_to("../STATE.md")
    assert ledger.check_handoff(name="work").status == "stale"


@pytest.mark.parametrize("record", [True, False])
def test_a_ledger_in_a_subfolder_may_rest_on_files_above_it(root, record):
    (root / "sub").mkdir()
    ledger = Ledger(root / "sub")
    handoff = hand_off(
        ledger, source="../STATE.md", authority_artifacts=[], resolution_id=None, record=record
    )
    assert ledger.check_handoff(handoff).status == "fresh"
    (root / "STATE.md").write_text("three")
    assert ledger.check_handoff(handoff).status == "stale"


@pytest.mark.files_only
def test_an_edited_recording_is_not_served(ledger, root):
    hand_off(ledger, record=True, name="work", facts=["true"])
    ledger.brief(name="work")
    (path,) = root.glob(".ros/ordo/handoffs/*")
    path.write_bytes(path.read_bytes().replace(b"true", b"false"))
    with pytest.raises(DamagedLedger, match=path.name):
        ledger.brief(name="work")


def test_what_is_no_handoff_is_refused(ledger, root):
    with pytest.raises(UnsupportedVersion):
        ledger.check_handoff(hand_off(ledger) | {"schemaVersion": 2})
    with pytest.raises(WrongKind):
        ledger.check_handoff(resolution())
    for slip in ({"name": "work"}, {"effect_ids": ["a"]}, {"record": True, "output": root / "STATE.md"}):
        with pytest.raises(UsageError):
            hand_off(ledger, **slip)


def test_the_commands(root):
    arguments = ("handoff", "--revision", "HEAD", "--source", "STATE.md", "--resolution-id", "res-1")
    document = ordo(root, *arguments).stdout
    assert ordo(root, "check-handoff", "--input", "-", stdin=document).returncode == 3
    assert ordo(root, *arguments, "--record", "--name", "work").stdout == document
    fresh = ordo(root, "check-handoff", "--input", "-", "--json", stdin=document)
    assert (fresh.returncode, json.loads(fresh.stdout)["status"], json.loads(fresh.stdout)["reasons"]) == (
        0,
        "fresh",
        [],
    )
    assert '"work"' in refusal(ordo(root, "check-handoff", "--name", "wrok"), "unknown-reference")
    refusal(ordo(root, "check-handoff"), "usage", 2)
    refusal(ordo(root, "brief", "--name", "work", "--input", "-"), "usage", 2)
    refusal(ordo(root, "brief", "--name", "work", "--max-chars", "0"), "usage", 2)
