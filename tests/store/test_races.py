"""Guarantee 2: of racing writers with different facts, exactly one hears `stored`."""

import json
import multiprocessing
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor

import pytest

from ros_ordo import BatchRefused, Conflict, Ledger, RosError, UnknownReference
from tests.support.faults import refuse_hard_links
from tests.support.processes import ROS
from tests.support.records import as_bytes, paths, resolution

WRITERS, ROUNDS = 8, 40


def race(root, number, barrier, hard_links, facts_differ):
    if not hard_links:
        os.link = refuse_hard_links
    heard = []
    for round_number in range(ROUNDS):
        # Each round starts with no ledger, so that the folders are raced for too.
        ledger = Ledger(root / str(round_number))
        document = resolution(selectedChoice=str(number) if facts_differ else "same", writer=number)
        barrier.wait(timeout=60)
        if number == WRITERS:
            heard.append(read_until_stored(ledger))
            continue
        try:
            heard.append(ledger.ingest(document).status)
        except RosError as error:
            heard.append(error.code if isinstance(error, Conflict) else str(error))
    return heard


def read_until_stored(ledger):
    for _ in range(200_000):
        try:
            return ledger.current("res-1")["resolution"]["selectedChoice"]
        except UnknownReference:
            continue
        except RosError as error:
            return str(error)
    return None


@pytest.mark.parametrize("hard_links", [True, False])
@pytest.mark.parametrize(("facts_differ", "the_rest_hear"), [(True, "conflict"), (False, "already-present")])
def test_one_racer_wins_and_a_reader_sees_only_the_winner(root, hard_links, facts_differ, the_rest_hear):
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(WRITERS + 1, context) as pool:
        barrier = manager.Barrier(WRITERS + 1)
        racers = [pool.submit(race, root, n, barrier, hard_links, facts_differ) for n in range(WRITERS + 1)]
        rounds = list(zip(*(racer.result() for racer in racers), strict=True))
    assert len(rounds) == ROUNDS
    for round_number, (*heard, read) in enumerate(rounds):
        assert sorted(heard) == [the_rest_hear] * (WRITERS - 1) + ["stored"]
        raw, normalized = (
            json.loads(p.read_bytes()) for p in paths(root / str(round_number), "resolution", "res-1")
        )
        assert raw["writer"] == heard.index("stored")
        assert raw["selectedChoice"] == normalized["selectedChoice"] == read


def test_racing_commands(root):
    command = [ROS, "--root", root, "ordo", "ingest", "--input", "-"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    racers = [subprocess.Popen(command, **pipes) for _ in range(WRITERS)]
    for number, racer in enumerate(racers):
        racer.stdin.write(as_bytes(resolution(selectedChoice=str(number))))
        racer.stdin.flush()
    for racer in racers:
        racer.stdin.close()
    heard = []
    for racer in racers:
        with racer:
            heard.append(racer.stdout.read() + racer.stderr.read()[:14])
    assert sorted(heard) == [b"ERROR conflict"] * (WRITERS - 1) + [b'{"status":"stored"}\n']
    winner = Ledger(root).current("res-1")["resolution"]["selectedChoice"]
    assert racers[int(winner)].returncode == 0


def race_with_batch(root, number, barrier):
    batch = [resolution(str(n), selectedChoice=str(number)) for n in range(60)]
    batch = batch[::-1] if number % 2 else batch
    barrier.wait(timeout=60)
    try:
        return Ledger(root).import_records(batch, keep_going=True).stored, 0
    except BatchRefused as error:
        assert {refusal.code for refusal in error.refusals} == {"conflict"}
        return error.stored, len(error.refusals)


def test_racing_batches_each_count_exactly_what_they_won(root):
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(4, context) as pool:
        counts = list(pool.map(race_with_batch, [root] * 4, range(4), [manager.Barrier(4)] * 4))
    winners = [Ledger(root).current(str(n))["resolution"]["selectedChoice"] for n in range(60)]
    assert counts == [(won := winners.count(str(number)), 60 - won) for number in range(4)]
