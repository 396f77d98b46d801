"""Many machines at once, and a server that dies."""

import multiprocessing
import random
import subprocess
import time
from contextlib import closing

import pytest

from ros_ordo import BatchRefused, Conflict, DatabaseError, Ledger, capture
from ros_ordo.capture.history import EffectHistory
from ros_ordo.ledger import intake
from ros_ordo.store.postgresql.store import DatabaseStore
from scripts.postgresql import Server
from tests.support.processes import ROS, ros, wait_for
from tests.support.records import resolution, search

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")

WRITERS, IDS = 32, 40


def race(url, root, number):
    """Offer ids that every writer wants, with one of three choices, and others of its own."""
    ledger, chance, choice = Ledger(root, store=url), random.Random(number), str(number % 3)
    with (root / f"{number}.log").open("w", buffering=1) as log:
        for step, contested in enumerate(chance.sample(range(IDS), IDS)):
            ids = [
                f"shared-{contested}",
                *[f"own-{number}-{step}", f"shared-{chance.randrange(IDS)}"] * (step % 2),
            ]
            while True:
                try:
                    ledger.import_records([resolution(each, selectedChoice=choice) for each in ids])
                    log.writelines(f"acknowledged {each} {choice}\n" for each in ids)
                except DatabaseError:
                    log.write("failed - -\n")
                    time.sleep(0.2)
                    continue
                except BatchRefused as error:
                    log.writelines(f"refused {each.identity} {choice}\n" for each in error.refusals)
                break


def test_racing_writers_and_a_killed_server_lose_nothing_and_agree(root, server):
    def heard(word):
        lines = (line.split() for log in root.glob("*.log") for line in log.read_text().splitlines())
        return [tuple(rest) for first, *rest in lines if first == word]

    # With this default, a commit would be acknowledged before it is on the disk.
    with closing(Server("synchronous_commit=off")) as doomed:
        context = multiprocessing.get_context("fork")
        writers = [
            context.Process(target=race, args=(doomed.url(), root, n), daemon=True) for n in range(WRITERS)
        ]
        for writer in writers:
            writer.start()
        wait_for(lambda: len(heard("acknowledged")) >= 100)
        doomed.kill()
        before = len(heard("acknowledged"))
        wait_for(lambda: heard("failed"))
        doomed.start()
        for writer in writers:
            writer.join(120)
        assert [writer.exitcode for writer in writers] == [0] * WRITERS
        with closing(Ledger(root, store=doomed.url())) as ledger:
            records = ledger.list_records("resolutions", limit=None).records
            stored = {(each["resolutionId"], each["selectedChoice"]) for each in records}
            assert len(heard("acknowledged")) > before
            assert heard("refused")
            assert (set(heard("acknowledged")), stored.isdisjoint(heard("refused"))) == (stored, True)
            assert (ledger.verify().findings, ledger.current(records[0]["resolutionId"])["basisCount"]) == (
                (),
                len(stored),
            )


@pytest.mark.parametrize(("keep_going", "stored"), [(False, 0), (True, 1)])
def test_the_key_decides_what_the_comparison_could_not_see(ledger, monkeypatch, keep_going, stored):
    publish = DatabaseStore.publish

    def publish_after_a_rival(*arguments):
        monkeypatch.setattr(DatabaseStore, "publish", publish)
        ledger.ingest(resolution("same"))
        ledger.ingest(resolution("other", mode="compute"))
        return publish(*arguments)

    monkeypatch.setattr(DatabaseStore, "publish", publish_after_a_rival)
    with pytest.raises(BatchRefused) as caught:
        ledger.import_records(list(map(resolution, ("free", "same", "other"))), keep_going=keep_going)
    assert (caught.value.stored, list(map(type, caught.value.refusals))) == (stored, [Conflict])
    assert ledger.current("other")["basisCount"] == 2 + stored


def test_runners_that_share_no_disk_deploy_once_with_no_persist(tmp_path, url, monkeypatch):
    monkeypatch.setenv("CI", "true")
    command = [ROS, "capture", "effect", "--effect-id", "deploy", "sh", "-c", f"echo ran >> {tmp_path}/log"]
    folders = [tmp_path / str(number) for number in range(8)]
    for folder in folders:
        folder.mkdir()
    runners = [subprocess.Popen(command, cwd=folder) for folder in folders]
    assert 0 in [runner.wait() for runner in runners]
    assert b"Skipped" in ros(*command[1:], cwd=folders[0]).stderr
    assert ((tmp_path / "log").read_text(), [path for f in folders for path in f.iterdir()]) == ("ran\n", [])


def test_the_lock_holds_while_the_effect_runs(ledger, server, database):
    server.run(f"ALTER DATABASE {database} SET idle_in_transaction_session_timeout = 200")
    with capture.effect("e", ledger=ledger):
        time.sleep(0.3)
        assert server.run(
            "SELECT backend_xmin FROM pg_stat_activity WHERE state = 'idle in transaction'"
        ) == [(None,)]
        with pytest.raises(capture.EffectInProgress):
            capture.reconcile("e", "failed", "a guess", ledger=ledger)
        with capture.effect("e", ledger=Ledger(name="other")):
            pass
    assert [attempt["state"] for attempt in ledger.effects()] == ["succeeded"]


def test_a_runner_that_lost_its_lock_does_not_run_beside_the_next(ledger, server, database, monkeypatch):
    observe, ran = EffectHistory.observe, []

    def observe_after_a_restart(*arguments, **members):
        monkeypatch.setattr(EffectHistory, "observe", observe)
        server.hang_up(database)
        with capture.effect("e", ledger=ledger):
            ran.append("next")
        return observe(*arguments, **members)

    monkeypatch.setattr(EffectHistory, "observe", observe_after_a_restart)
    with pytest.raises(capture.AlreadySucceeded), capture.effect("e", ledger=ledger):
        ran.append("first")
    assert ran == ["next"]


def test_a_forked_child_cannot_give_up_its_parents_lock(ledger):
    release = ledger.try_lock("key")
    child = multiprocessing.get_context("fork").Process(target=release)
    child.start()
    child.join()
    assert ledger.try_lock("key") is None
    release()
    ledger.try_lock("key")()


def test_a_batch_inside_a_batch_fails_and_does_not_hang(ledger, monkeypatch):
    monkeypatch.setattr(intake, "ROUNDS_FROM", 1)
    records = [search(str(number)) for number in range(2000)]
    with pytest.raises(DatabaseError, match="caller's own"):
        ledger.import_records(records, progress=lambda *_: ledger.import_records(records[:2]))
    assert ledger.verify().records == 2
