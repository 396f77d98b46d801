"""Conflicts between branches, and records that git's history holds and the ledger lacks."""

import json
import shutil
import subprocess

import pytest

from ros_ordo import Conflict, DamagedLedger, HistoryUnavailable, UnknownReference, capture
from tests.support.processes import commit, git, ordo
from tests.support.records import (
    FIXTURES,
    assessment,
    effect,
    holding,
    paths,
    release,
    resolution,
    search,
    snapshot,
)

pytestmark = pytest.mark.usefixtures("repository", "verified_at_the_end")


@pytest.fixture
def branches(ledger, root):
    """Write and seal on `side` and then on `main`, and return the two seals."""

    def diverge(ours, theirs):
        git(root, "branch", "side")
        seals = []
        for branch, change in (("side", theirs), ("main", ours)):
            git(root, "switch", branch)
            change() if callable(change) else ledger.import_records(change)
            seals.append(ledger.seal().seal)
            commit(root)
        return seals

    return diverge


def stops(root, *arguments):
    assert subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=False).returncode == 1


def unmerged(root):
    return git(root, "ls-files", "--unmerged")


@pytest.mark.parametrize("keep", ["ours", "theirs"])
@pytest.mark.parametrize(
    "operation", ["merge side", "merge --squash side", "cherry-pick side", "rebase side"]
)
def test_one_side_is_kept_the_other_preserved_and_both_seals_hold(ledger, root, branches, operation, keep):
    sides = {
        "main": resolution(selectedChoice="main", why="a"),
        "side": resolution(selectedChoice="side", why="b"),
    }
    seals = branches([sides["main"]], [sides["side"], assessment()])
    stops(root, *operation.split())
    assert "resolve-merge" in ledger.verify().findings[-1].remedy + ledger.verify().findings[0].remedy
    (clash,) = ledger.resolve_merge()
    assert (clash.identity, clash.kept, clash.differences[0][:20]) == ("res-1", None, "selectedChoice: ours")
    (clash,) = ledger.resolve_merge(keep)
    assert (unmerged(root), ledger.resolve_merge(keep, "res-1")) == ("", [])
    git(
        root,
        "-c",
        "core.editor=true",
        *(("rebase", "--continue") if "rebase" in operation else ("commit", "--no-edit")),
    )
    kept = sides.pop("main" if (keep == "ours") != ("rebase" in operation) else "side")
    assert json.loads(ledger.raw("res-1")) == kept
    assert [json.loads(ledger.show(clash.amendment)["record"]["otherSide"])] == list(sides.values())
    assert ledger.verify(seals=seals, since="side", allow_amendments=True).findings == ()
    assert git(root, "status", "--porcelain") == ""


def test_only_the_clashes_of_facts_wait_for_a_choice_and_each_may_have_its_own(ledger, root, branches):
    respelled = json.dumps(search("layout", observedAt="2026-10-05T17:10+09:00"), indent=4)
    branches(
        [resolution(), effect("e"), search("layout"), search("raw only")],
        [resolution(selectedChoice="hold"), effect("e", "other"), respelled, search("raw only", note="n")],
    )
    stops(root, "merge", "side")
    done = ordo(root, "resolve-merge", "--json")
    kept = {clash["identity"]: clash["kept"] for clash in json.loads(done.stdout)["clashes"]}
    assert (done.returncode, kept) == (3, {"res-1": None, "e": None, "layout": "ours", "raw only": "ours"})
    with pytest.raises(UnknownReference):
        ledger.resolve_merge("ours", "typo")
    assert ordo(root, "resolve-merge", "--keep", "theirs", "res-1").returncode == 3
    assert ordo(root, "resolve-merge", "--keep", "ours", "e").returncode == 0
    assert (ledger.current("res-1")["resolution"]["selectedChoice"], unmerged(root)) == ("hold", "")
    with pytest.raises(capture.EffectUnsettled), capture.effect("other", ledger=ledger):
        pytest.fail("the attempt that lost the merge was forgotten")


def test_a_side_written_by_the_original_has_no_raw_copy(ledger, root, branches):
    def as_the_original():
        ledger.observe_search(search("s", scope="theirs"))
        paths(root, "search", "s")[0].unlink()

    branches([search("s")], as_the_original)
    stops(root, "merge", "side")
    ledger.resolve_merge("theirs")
    assert ledger.show("s")["record"]["scope"] == "theirs"


@pytest.mark.parametrize("when", ["before", "during", "after"])
def test_a_redaction_outlasts_a_merge_and_reaches_the_preserved_side(ledger, root, branches, when):
    def redact(now):
        if now == when:
            ledger.redact("search", "s", reason="a token")

    branches(
        lambda: (ledger.observe_search(search("s", query="5ecre7")), redact("before")),
        [search("s", scope="5ecre7")],
    )
    stops(root, "merge", "side")
    redact("during")
    ledger.resolve_merge("theirs")
    ledger.seal()
    redact("after")
    assert (holding(root, "5ecre7"), unmerged(root)) == ([], "")


def test_a_handoff_from_either_side_of_a_clash_turns_stale(ledger, root, branches):
    def work(name):
        ledger.ingest(resolution(selectedChoice=name))
        ledger.handoff(revision="r", source="STATE.md", resolution_id="res-1", record=True, name=name)

    (root / "STATE.md").touch()
    commit(root)
    branches(lambda: work("ours"), lambda: work("theirs"))
    stops(root, "merge", "side")
    ledger.resolve_merge("ours")
    assert [ledger.check_handoff(name=name).status for name in ("ours", "theirs")] == ["stale"] * 2


def test_a_reverted_squash_merge_is_restored_byte_for_byte(ledger, root):
    git(root, "switch", "--create", "feature")
    shutil.copytree(FIXTURES / "ledgers/original", root, dirs_exist_ok=True)
    ledger.import_records(release())
    (root / "STATE.md").touch()
    ledger.handoff(revision="r", source="STATE.md", record=True, name="n")
    ledger.seal()
    ledger.retract("resolution", "ship-rc1", reason="r")
    ledger.redact("search", "old-config-callers", reason="r")
    seal, records = ledger.seal().seal, ledger.verify().records
    commit(root)
    expected = snapshot(root / ".ros")
    git(root, "switch", "main")
    git(root, "merge", "--squash", "feature")
    commit(root)
    git(root, "revert", "--no-edit", "HEAD")
    assert ledger.restore("HEAD~1") == (records, 1, 2, ())
    assert (snapshot(root / ".ros"), ledger.restore("feature")) == (expected, (0, 0, 0, ()))
    assert ledger.verify(seals=[seal]).findings == ()


def test_the_deploy_of_an_abandoned_branch_counts_once_restored(ledger, root, branches):
    branches([resolution()], [json.dumps(resolution(), indent=1), effect("e", outcome="succeeded")])
    before = snapshot(root)
    restoration = ledger.restore("side")
    assert (restoration[:3], "seals left out" in restoration.warnings[0]) == ((1, 0, 0), True)
    assert before.items() < snapshot(root).items()
    with pytest.raises(capture.AlreadySucceeded), capture.effect("deploy", ledger=ledger):
        pytest.fail("ran")


def test_a_conflict_stops_a_restore_unless_told_to_go_on_or_settled(ledger, root, branches):
    branches([resolution()], [resolution(selectedChoice="hold"), effect("e")])
    before = snapshot(root)
    with pytest.raises(Conflict, match='here "ship", there "hold"'):
        ledger.restore("side")
    assert snapshot(root) == before
    with pytest.raises(Conflict, match="The rest is restored: 1"):
        ledger.restore("side", keep_going=True)
    commit(root)
    stops(root, "merge", "side")
    ledger.resolve_merge("ours")
    assert ledger.restore("side") == (0, 0, 0, ())


def test_nothing_damaged_is_restored_and_a_wrong_ref_is_no_success(ledger, root):
    with pytest.raises(UnknownReference, match="has no ledger"):
        ledger.restore("HEAD")
    with pytest.raises(HistoryUnavailable):
        ledger.restore("--all")
    ledger.import_records([search("s"), search("t")])
    paths(root, "search", "s")[1].write_text("{")
    commit(root)
    shutil.rmtree(root / ".ros")
    with pytest.raises(DamagedLedger, match="Nothing was restored"):
        ledger.restore("HEAD")


def test_a_sealed_record_in_the_originals_layout_can_be_repaired(ledger, root):
    ledger.ingest(resolution())
    normalized = paths(root, "resolution", "res-1")[1]
    normalized.write_text(json.dumps(json.loads(normalized.read_bytes()), indent=4))
    ledger.seal()
    normalized.write_text("")
    repaired = ledger.verify(repair=True)
    assert (repaired.findings, [each["action"] for each in repaired.amendments]) == ((), ["reformat"])


def test_a_lost_seal_has_a_way_forward(ledger, root):
    seals = []
    for identity in "ab":
        ledger.ingest(resolution(identity))
        seals.append(root / f".ros/ordo/seals/{ledger.seal().seal[7:]}.json")
    seals[0].unlink()
    assert "remove it and each seal that follows it" in ledger.verify().findings[0].remedy
    seals[1].unlink()


@pytest.mark.parametrize("keep", ["ours", "theirs"])
def test_a_clash_that_git_settled_alone_can_be_settled_afterwards(ledger, root, branches, keep):
    seals = branches([resolution(selectedChoice="ours")], [resolution(selectedChoice="theirs")])
    git(root, "merge", "--no-edit", "-X", "ours", "side")
    assert "resolve-merge --from" in ledger.verify().findings[0].remedy
    assert ordo(root, "resolve-merge", "--from", "side").returncode == 3
    for _ in range(2):
        assert ordo(root, "resolve-merge", "--from", "side", "--keep", keep).returncode == 0
    commit(root)
    verification = ledger.verify(seals=seals, since="side", allow_amendments=True)
    assert (verification.findings, len(verification.amendments)) == ((), 1)
    assert ledger.current("res-1")["resolution"]["selectedChoice"] == keep


def test_an_old_merge_does_not_excuse_a_new_swap(ledger, root, branches):
    branches([resolution(selectedChoice="ours")], [resolution(selectedChoice="theirs")])
    git(root, "tag", "first")
    for other in ("side", "first"):
        ledger.resolve_merge("theirs", reference=other)
        commit(root)
    git(root, "checkout", "side", "--", *paths(root, "resolution", "res-1"))
    assert {each.code for each in ledger.verify(since="HEAD", allow_amendments=True).findings} == {
        "rewritten"
    }
    ledger.resolve_merge("theirs", reference="side")
    assert [each.code for each in ledger.verify(since="HEAD").findings] == ["amended"]


@pytest.mark.parametrize("way", ["merge", "restore"])
def test_another_attempt_under_a_redacted_id_is_not_forgotten(ledger, root, branches, way):
    branches(
        lambda: (ledger.observe_effect(effect("e", "mail")), ledger.redact("effect", "e", reason="r")),
        [effect("e", "deploy", "succeeded")],
    )
    if way == "merge":
        stops(root, "merge", "side")
        assert "another record" in ledger.resolve_merge()[0].differences[0]
        assert "?" not in git(root, "status", "--short")
    else:
        assert "Another record" in ledger.restore("side").warnings[0]
    with pytest.raises(capture.EffectUnsettled), capture.effect("deploy", ledger=ledger):
        pytest.fail("ran")


def test_a_redaction_reaches_the_side_that_an_earlier_merge_preserved(ledger, root, branches):
    branches([search("s", scope="ours")], [search("s", scope="5ecre7")])
    git(root, "switch", "--create", "redacting")
    ledger.redact("search", "s", reason="r")
    commit(root)
    git(root, "switch", "main")
    ledger.resolve_merge("theirs", reference="side", reason="agreed")
    commit(root)
    stops(root, "merge", "redacting")
    ledger.resolve_merge()
    assert (holding(root, "5ecre7"), git(root, "diff"), "?" in git(root, "status", "--short")) == (
        [],
        "",
        False,
    )
    assert "agreed" in [each["reason"] for each in ledger.verify().amendments]
