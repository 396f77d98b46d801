import itertools
import json
import os
import shutil

import pytest

from ros_ordo import DamagedLedger, Ledger, UsageError
from ros_ordo.projections import seals
from ros_ordo.store import cores
from tests.support.processes import commit, git, obey_file_modes, ordo, posix_only, refusal
from tests.support.records import FIXTURES, assessment, effect, paths, record, resolution, snapshot


@pytest.fixture(autouse=True)
def history(ledger, root, repository):
    ledger.import_records(
        [resolution(), resolution("res-2"), assessment(), record("search"), effect("eff-1")]
    )
    (root / "STATE.md").write_text("state\n")
    ledger.handoff(revision="r", source="STATE.md", record=True, name="work")
    commit(root)


def found(ledger, **options):
    return {(finding.code, ledger.root / finding.path) for finding in ledger.verify(**options).findings}


def edit(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize("name", ["original", "v1"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_frozen_ledgers_verify_and_seal_alike_with_either_line_end(tmp_path, name, line_end):
    ledger = Ledger(shutil.copytree(FIXTURES / "ledgers" / name, tmp_path / name))
    digest = ledger.seal().seal
    for path in ledger.root.rglob("*.json"):
        if b"\0" not in path.read_bytes():
            path.write_bytes(path.read_bytes().replace(b"\n", line_end))
    assert found(ledger, seals=[digest]) == set()
    assert ledger.seal() == (digest, 0)


def test_every_kind_of_damage_is_reported_at_once(ledger, root, monkeypatch):
    # One task for each file, so that this also runs on several cores where it can.
    monkeypatch.setattr(cores, "_NAMES_IN_A_TASK", 1)
    ledger.import_records([resolution(name) for name in "abcdef"] + [assessment("late", "f")])
    raw, normalized = ({name: paths(root, "resolution", name)[copy] for name in "abcdef"} for copy in (0, 1))
    normalized["a"].write_text("{")
    raw["b"].write_text("")
    edit(normalized["c"], b"ship", b"hold")
    normalized["d"].unlink()
    raw["e"].unlink()
    raw["f"].unlink()
    misnamed = normalized["f"].rename(normalized["f"].with_name("0" * 64 + ".json"))
    future = paths(root, "search", "search-1")[1]
    edit(future, b'"schemaVersion": 1', b'"schemaVersion": 2')
    strays = [
        root / ".ros/ordo" / name
        for name in ("notes", "raw/x", "assessments/a.json.orig", "resolutions/.gitignore")
    ]
    for path in [*strays, root / ".ros/ordo/assessments/.DS_Store"]:
        path.touch()
    assert found(ledger) == {
        ("unreadable", normalized["a"]),
        ("unreadable", raw["b"]),
        ("copies-disagree", normalized["c"]),
        ("unfinished", normalized["d"]),
        ("missing-raw", raw["e"]),
        ("misnamed", misnamed),
        ("missing-raw", raw["f"].with_name(misnamed.name)),
        ("dangling", paths(root, "assessment", "late")[1]),
        ("unsupported-version", future),
        *(("stray", path) for path in strays),
    }
    before = snapshot(root)
    text, document = ordo(root, "verify"), ordo(root, "verify", "--json")
    assert (text.returncode, document.returncode, text.stdout.count(b"Remedy: ")) == (3, 3, 13)
    assert json.loads(document.stdout)["findings"] == [
        finding._asdict() for finding in ledger.verify().findings
    ]
    assert "ros ordo verify" in refusal(ordo(root, "seal"), "damaged-ledger")
    assert snapshot(root) == before


@posix_only
def test_what_cannot_be_opened_is_a_finding(ledger, root):
    folder = root / ".ros/ordo/resolutions"
    os.mkfifo(folder / ("1" * 64 + ".json"))
    (folder / ("2" * 64 + ".json")).symlink_to("nowhere")
    paths(root, "resolution", "res-2")[1].chmod(0)
    (root / ".ros/ordo/raw/assessments").chmod(0o100)
    done = ordo(root, "verify", "--json", preexec_fn=obey_file_modes)
    assert [finding["code"] for finding in json.loads(done.stdout)["findings"]] == ["unreadable"] * 4


def test_repair_rebuilds_from_raw_copies_and_keeps_the_damaged_bytes(ledger, root):
    ledger.seal()
    whole = snapshot(root)
    evidence = b"<<<<<<< ours\r\n\xff"
    paths(root, "resolution", "res-1")[1].write_bytes(evidence)
    paths(root, "assessment", "asm-1")[1].unlink()
    result = ledger.verify(repair=True, since="HEAD")
    assert (result.findings, len(result.repaired)) == ((), 2)
    assert [data for _, data in snapshot(root).items() - whole.items()] == [evidence]
    assert snapshot(root).items() > whole.items()
    assert ledger.seal().sealed_files == 1


def test_repair_never_picks_between_readable_copies(ledger, root):
    edit(paths(root, "resolution", "res-1")[1], b"ship", b"hold")
    edit(paths(root, "resolution", "res-2")[1], b"res-2", b"res-3")
    paths(root, "assessment", "asm-1")[0].write_text("{")
    before = snapshot(root)
    result = ledger.verify(repair=True)
    assert (len(result.findings), result.repaired, snapshot(root)) == (3, (), before)


def test_repair_does_not_rebuild_a_sealed_record_from_an_edited_raw_copy(ledger, root):
    ledger.seal()
    raw, normalized = paths(root, "resolution", "res-2")
    edit(raw, b"ship", b"hold")
    normalized.unlink()
    result = ledger.verify(repair=True)
    assert not normalized.exists()
    assert [finding for finding in result.findings if "--repair" in finding.remedy] == []


def test_every_edit_deletion_and_swap_of_a_sealed_file_is_caught(ledger, root):
    digest = ledger.seal().seal
    files = {root / name: data for name, data in snapshot(root).items() if name.endswith(".json")}
    assert len(files) == 12
    changes = [{path: change} for path, data in files.items() for change in (None, data + b" ")]
    changes += [{one: files[other], other: files[one]} for one, other in itertools.combinations(files, 2)]
    for pair in (paths(root, "resolution", "res-2"), paths(root, "assessment", "asm-1")):
        changes += [
            dict.fromkeys(pair),
            {p: files[p].replace(b"ship", b"hold").replace(b"confirmed", b"incorrect") for p in pair},
        ]
    for change in changes:
        for path, data in change.items():
            path.unlink() if data is None else path.write_bytes(data)
        sealed = {
            path for code, path in found(ledger, seals=[digest]) if code in ("broken-seal", "unknown-seal")
        }
        assert sealed and (sealed >= set(change) or any(path.parent.name == "seals" for path in change))
        for path in change:
            path.write_bytes(files[path])
    assert found(ledger, seals=[digest]) == set()


def test_a_seal_covers_only_what_is_new_and_follows_the_last(ledger, root, monkeypatch):
    monkeypatch.setattr(seals, "FILES_IN_A_SEAL", 4)
    first = ledger.seal()
    before = snapshot(root)
    assert (first.sealed_files, ledger.seal(), snapshot(root)) == (11, (first.seal, 0), before)
    ledger.ingest(resolution("new"))
    assert ledger.verify()[2:5] == (6, 3, 2)
    second = json.loads(ordo(root, "seal", "--json").stdout)["seal"]
    document = json.loads((root / f".ros/ordo/seals/{second[7:]}.json").read_bytes())
    assert (document["parents"], len(document["files"])) == ([first.seal], 2)
    (gone := root / f".ros/ordo/seals/{first.seal[7:]}.json").unlink()
    assert found(ledger) == {("broken-seal", gone)}
    with pytest.raises(DamagedLedger):
        ledger.seal()


@pytest.mark.parametrize("forgery", ["rollback", "new chain"])
def test_only_a_digest_kept_elsewhere_or_git_exposes_a_forged_history(ledger, root, forgery):
    ledger.seal()
    commit(root)
    ledger.assess(assessment("inconvenient", semantic="incorrect"))
    kept = ledger.seal().seal
    commit(root)
    git(root, "switch", "--create", "forged")
    git(root, "revert", "--no-edit", "HEAD")
    if forgery == "new chain":
        shutil.rmtree(root / ".ros/ordo/seals")
        ledger.ingest(resolution("cover"))
        ledger.seal()
        commit(root)
    assert found(ledger) == set()
    assert {code for code, _ in found(ledger, seals=[kept])} == {"unknown-seal"}
    assert ("rewritten", paths(root, "assessment", "inconvenient")[1]) in found(ledger, since="main")


@pytest.mark.parametrize("way", ["merge", "rebase", "squash"])
def test_sealed_branches_come_together_with_no_false_alarm(ledger, root, tmp_path, way):
    digests = [ledger.seal().seal]
    commit(root)
    git(root, "worktree", "add", "-b", "side", tmp_path / "side")
    for folder in (root, tmp_path / "side"):
        Ledger(folder).ingest(resolution(folder.name))
        digests.append(Ledger(folder).seal().seal)
        commit(folder)
    assert found(Ledger(tmp_path / "side"), since="main") == set()
    git(root, "tag", "before")
    git(root, *{"merge": ["merge"], "rebase": ["rebase"], "squash": ["merge", "--squash"]}[way], "side")
    joined = ledger.seal()
    assert joined.seal not in digests
    assert (joined.sealed_files, ledger.seal()) == (0, joined)
    commit(root)
    git(tmp_path, "clone", "--config", "core.autocrlf=true", root, "clone")
    for folder in (root, tmp_path / "clone"):
        assert found(Ledger(folder), since="before", seals=[*digests, joined.seal]) == set()


@pytest.mark.parametrize("digest", ["", "blake3:", "blake3:abc", "sha256:" + "0" * 64])
def test_a_malformed_digest_never_passes(ledger, digest):
    with pytest.raises(UsageError):
        ledger.verify(seals=[digest])


def test_an_empty_ledger_has_no_seal_and_a_missing_root_is_no_pass(tmp_path):
    assert Ledger(tmp_path).seal() == (None, 0)
    assert not (tmp_path / ".ros").exists()
    with pytest.raises(UsageError):
        Ledger(tmp_path / "mistyped").verify()


def test_the_documented_way_out_when_two_branches_sealed_one_id(ledger, root):
    for branch, indent in (("side", 1), ("main", 2)):
        git(root, "switch", "--force-create", branch, "main")
        ledger.ingest(json.dumps(resolution("same"), indent=indent))
        ledger.seal()
        commit(root)
    git(root, "merge", "--no-commit", "--strategy-option=ours", "side")
    assert {code for code, _ in found(ledger)} == {"broken-seal"}
    git(root, "restore", "--source", "HEAD", "--staged", "--worktree", ".ros/ordo/seals")
    assert found(ledger, seals=[ledger.seal().seal], since="HEAD") == set()
