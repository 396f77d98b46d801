import json

import pytest

from tests.support.processes import ordo
from tests.support.records import effect

RECONCILED = {"reconciliationResult": "it failed, surely", "reconciledAt": "2026-10-05T08:21:30.5Z"}


pytestmark = [pytest.mark.either_store, pytest.mark.either_way]


@pytest.mark.parametrize(
    ("seen", "state"),
    [
        ("unknown", "unknown"),
        ("unknown unknown*", "reconciled"),
        ("unknown succeeded", "succeeded"),
        ("failed failed unknown*", "failed"),
        ("failed succeeded", "disputed"),
        ("failed succeeded unknown*", "disputed"),
        ("failed succeeded*", "succeeded"),
        ("failed* succeeded succeeded", "failed"),
        ("failed* succeeded*", "disputed"),
    ],
)
def test_the_state_of_an_attempt(ledger, seen, state):
    """A star marks a reconciled observation."""
    ledger.import_records(
        effect(str(number), outcome=word.rstrip("*"), **(RECONCILED if "*" in word else {}))
        for number, word in enumerate(seen.split())
    )
    (attempt,) = ledger.effects()
    assert (attempt["state"], attempt["open"]) == (state, state in ("unknown", "disputed"))
    assert attempt["secondsToReconcile"] == (90.5 if "*" in seen else None)
    assert ledger.effects(only_open=True) == [attempt] * attempt["open"]


def test_an_attempt_is_an_instant_and_a_later_one_closes_nothing(ledger):
    later = {"attemptedAt": "2026-10-05T08:20:00.0000001Z"}
    respelled = {"attemptedAt": "2026-10-05T17:20+09"}
    ledger.import_records([effect("c", outcome="succeeded", **later), effect("a"), effect("b", **respelled)])
    assert [(a["state"], a["observationIds"]) for a in ledger.effects()] == [
        ("unknown", ["a", "b"]),
        ("succeeded", ["c"]),
    ]


def test_blocks_are_as_last_observed_and_win_a_tie(ledger):
    ledger.import_records(
        effect(identity, observedAt=at, retryBlocked=retry, compensationBlocked=compensation)
        for identity, at, retry, compensation in (
            ("z", "2026-10-05T09:00Z", True, False),
            ("a", "2026-10-05T19:00+09", False, True),
            ("b", "2026-10-05T10:00Z", False, False),
        )
    )
    (attempt,) = ledger.effects()
    assert (attempt["retryBlocked"], attempt["compensationBlocked"]) == (False, True)


def test_a_filter_keeps_each_attempt_whole(ledger):
    ledger.import_records(
        [effect("1"), effect("2", outcome="failed", of=None), effect("3", "publish", of="other")]
    )
    assert [attempt["state"] for attempt in ledger.effects(resolution_id="res-1")] == ["failed"]
    assert [attempt["effectId"] for attempt in ledger.effects(prefix="pub")] == ["publish"]
    assert ledger.effects(prefix="pub", resolution_id="res-1") == []


def test_the_command_fails_only_on_open_attempts_that_it_shows(ledger, root):
    ledger.import_records([effect("1", outcome="succeeded"), effect("2", "pub\x1b[2J\nlish")])
    runs = [
        ordo(root, "effects", *flags)
        for flags in ([], ["--fail-on-open", "--json"], ["--fail-on-open", "--effect-prefix", "dep"])
    ]
    assert [done.returncode for done in runs] == [0, 3, 0]
    assert json.loads(runs[1].stdout) == {"attempts": ledger.effects()}
    assert runs[0].stdout.decode().splitlines()[2].startswith(r"pub\u001b[2J\nlish")
