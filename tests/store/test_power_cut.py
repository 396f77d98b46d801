"""Guarantee 1: `stored` and `already-present` mean durable."""

import itertools
import os
import shutil
import sys
from contextlib import closing, contextmanager

import pytest

from ros_ordo import Ledger, durable
from tests.support import faults
from tests.support.power import VolatileDisk
from tests.support.records import assessment, paths, resolution, snapshot

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the simulated disk watches fsync")


class Killed(BaseException):
    pass


@contextmanager
def volatile(root):
    root.mkdir(exist_ok=True)
    with pytest.MonkeyPatch.context() as patch, closing(VolatileDisk(root, patch)) as disk:
        yield disk, patch


def records_in(files):
    return {(name, data) for name, data in files if name.endswith(".json")}


def assert_all_durable(disk):
    expected = records_in(snapshot(disk.root).items())
    assert expected
    assert all(records_in(outcome) == expected for outcome in disk.outcomes())


@pytest.mark.parametrize("way", ["links", "no links", "syncfs"])
def test_a_cut_at_any_step_leaves_whole_files_and_no_normalized_copy_alone(root, way):
    outcomes = set()
    with volatile(root) as (disk, patch):
        if way == "no links":
            patch.setattr(os, "link", faults.refuse_hard_links)
        if way == "syncfs":
            patch.setattr(durable, "SYNCFS_FROM", 1)
        faults.intercept(patch.setattr, lambda *call: outcomes.update(disk.outcomes()))
        Ledger(root).ingest(resolution())
        assert_all_durable(disk)
        Ledger(root).import_records([assessment(of="b"), resolution("a"), resolution("b")])
        assert_all_durable(disk)
    dependent, needed = (
        p.relative_to(root).as_posix()
        for p in (paths(root, "assessment", "asm-1")[0], paths(root, "resolution", "b")[1])
    )
    assert all(needed in dict(files) for files in outcomes if dependent in dict(files))
    assert len(outcomes) >= 5
    for files in map(dict, outcomes):
        assert files.items() <= snapshot(root).items()
        assert all(
            name.replace("ordo/", "ordo/raw/") in files
            for name in files
            if "raw/" not in name and ".json" in name
        )


def test_a_repeat_makes_durable_what_a_killed_writer_left_unsynced(tmp_path):
    for step in itertools.count(1):
        calls = itertools.count(1)

        def kill(*call, step=step, calls=calls):
            if next(calls) == step:
                raise Killed

        with volatile(tmp_path / str(step)) as (disk, patch):
            faults.intercept(patch.setattr, kill)
            try:
                Ledger(disk.root).ingest(resolution())
                break
            except Killed:
                Ledger(disk.root).ingest(resolution())
            assert_all_durable(disk)
    assert step > 30


@pytest.mark.parametrize("follow_up", ["repeat", "assess", "finish"])
@pytest.mark.parametrize("syncfs_from", [1, 100])
def test_files_that_a_checkout_wrote_are_synced_before_an_answer_rests_on_them(
    tmp_path, root, follow_up, syncfs_from
):
    Ledger(tmp_path / "elsewhere").ingest(resolution())
    with volatile(root) as (disk, patch):
        patch.setattr(durable, "SYNCFS_FROM", syncfs_from)
        shutil.copytree(tmp_path / "elsewhere/.ros", root / ".ros")
        if follow_up == "finish":
            shutil.rmtree(root / ".ros/ordo/resolutions")
        Ledger(root).assess(assessment()) if follow_up == "assess" else Ledger(root).ingest(resolution())
        assert_all_durable(disk)


def test_a_seal_never_outlives_what_it_names(tmp_path, root):
    Ledger(tmp_path / "elsewhere").ingest(resolution())
    outcomes = set()
    with volatile(root) as (disk, patch):
        shutil.copytree(tmp_path / "elsewhere/.ros", root / ".ros")
        faults.intercept(patch.setattr, lambda *call: outcomes.update(disk.outcomes()))
        Ledger(root).seal()
        assert_all_durable(disk)
    sealed = [records_in(files) for files in outcomes if any("/seals/" in name for name, _ in files)]
    assert sealed
    assert all(files == records_in(snapshot(root).items()) for files in sealed)


def test_the_simulated_disk_does_lose_what_is_not_synced(root):
    with volatile(root) as (disk, patch):
        patch.setattr(os, "fsync", lambda descriptor: None)
        Ledger(root).ingest(resolution())
        assert frozenset() in disk.outcomes()
        assert any(data == b"" for outcome in disk.outcomes() for _, data in outcome)


def test_on_macos_a_full_sync_empties_the_drives_cache(root):
    import fcntl

    with volatile(root) as (disk, patch):
        full_sync, in_drive_cache = 51, []

        def control(descriptor, request):
            assert request == full_sync
            for inode in (*in_drive_cache, os.fstat(descriptor).st_ino):
                disk.persist(inode)
            in_drive_cache.clear()

        patch.setattr(sys, "platform", "darwin")
        patch.setattr(os, "fsync", lambda descriptor: in_drive_cache.append(os.fstat(descriptor).st_ino))
        patch.setattr(fcntl, "F_FULLFSYNC", full_sync, raising=False)
        patch.setattr(fcntl, "fcntl", control)
        Ledger(root).ingest(resolution())
        assert_all_durable(disk)
