import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from subprocess import CompletedProcess

import pytest

from ros_ordo import StorageError, capture

pytestmark = pytest.mark.either_store


def recorded(ledger, decision):
    return ledger.current(decision.id)["resolution"]


def states(ledger):
    return [attempt["state"] for attempt in ledger.effects()]


def test_a_decision_is_timed_and_fingerprints_the_state_that_it_started_from(ledger, root):
    (root / "state").write_text("before")
    untimed = capture.record_decision("a", state=[root / "state"], ledger=ledger)
    with capture.decision(state=[root / "state"], contract="timed", ledger=ledger) as decision:
        (root / "state").write_text("after")
        time.sleep(0.02)
        decision.choose("ship", confidence=0.9)
    record = recorded(ledger, decision)
    assert (record["selectedChoice"], record["confidence"]["magnitude"], decision.receipt.status) == (
        "ship",
        0.9,
        "stored",
    )
    assert record["stateFingerprint"] == ledger.current(untimed.identity)["resolution"]["stateFingerprint"]
    assert ledger.stats(contract="timed")[0]["latencyMilliseconds"]["min"] >= 19


@pytest.mark.parametrize(
    ("error", "outcome"), [(TimeoutError(), "provider-failure"), (KeyboardInterrupt(), "cancelled")]
)
def test_an_exception_is_recorded_and_propagates(ledger, error, outcome):
    with pytest.raises(type(error)) as raised, capture.decision(ledger=ledger) as decision:
        decision.choose("ship", confidence=0.9, provenance="derived")
        raise error
    record = recorded(ledger, decision)
    assert (raised.value, record["outcome"], record["selectedChoice"], record["confidence"]) == (
        error,
        outcome,
        None,
        None,
    )


@pytest.mark.files_only
def test_a_ledger_failure_is_logged_and_breaks_nothing(ledger, root, caplog):
    (root / ".ros").touch()
    with capture.decision(ledger=ledger) as decision:
        decision.choose("ship")
    assert (decision.receipt, "is not recorded" in caplog.text) == (None, True)
    with pytest.raises(ZeroDivisionError), capture.decision(ledger=ledger):
        raise ZeroDivisionError


def test_a_bad_detail_is_logged_and_the_rest_is_kept(ledger, caplog):
    with capture.decision(state=["absent"], ledger=ledger) as decision:
        decision.use_response("a string")
        decision.choose(
            "ship", confidence=85, provenance="provider-reported", why="", cost=0.02, summary="kept"
        )
    record = recorded(ledger, decision)
    assert (record["selectedChoice"], record["confidence"], len(caplog.records)) == ("ship", None, 3)
    assert ledger.show(decision.id)["record"]["unlisted"] == {"summary": "kept"}


def chat_completion():
    from openai.types.chat import ChatCompletion

    usage = {
        "prompt_tokens": 9,
        "completion_tokens": 2,
        "total_tokens": 11,
        "prompt_tokens_details": {"cached_tokens": 4},
    }
    return ChatCompletion(id="c", choices=[], created=1, model="m", object="chat.completion", usage=usage)


def openai_response():
    from openai.types.responses import Response

    usage = {
        "input_tokens": 9,
        "output_tokens": 2,
        "total_tokens": 11,
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    usage["input_tokens_details"] = {"cached_tokens": 4, "cache_write_tokens": 0}
    return Response.construct(id="r", model="m", object="response", output=[], usage=usage)


def anthropic_message():
    from anthropic.types import Message

    usage = {"input_tokens": 9, "output_tokens": 2, "cache_read_input_tokens": 4}
    return Message(id="a", content=[], model="m", role="assistant", type="message", usage=usage)


@pytest.mark.parametrize(
    ("make", "provider"),
    [(chat_completion, "openai"), (openai_response, "openai"), (anthropic_message, "anthropic")],
)
def test_model_and_usage_come_from_the_sdks_own_types(ledger, make, provider):
    response = make()
    assert type(response.usage).__module__.startswith(provider)
    without_usage = response.model_copy(update={"usage": None})
    for responses, tokens in (
        ([response], [9, 2, 4]),
        ([response, response.to_dict()], [18, 4, 8]),
        ([response, without_usage], [None] * 3),
    ):
        with capture.decision(ledger=ledger) as decision:
            for each in responses:
                decision.use_response(each)
            decision.choose("ship")
        record = recorded(ledger, decision)
        assert (record["provider"]["id"], record["provider"]["model"]) == (provider, "m")
        assert list(record["usage"].values()) == [*tokens, None]


@pytest.mark.parametrize(
    ("error", "state"), [(TimeoutError, "unknown"), (SystemExit, "unknown"), (KeyError, "failed")]
)
def test_an_exception_leaves_an_effect_unknown_unless_it_is_declared(ledger, error, state):
    with pytest.raises(error), capture.effect("e", failed_on=LookupError, ledger=ledger):
        assert states(ledger) == ["unknown"]
        raise error
    assert states(ledger) == [state]


def test_the_block_may_say_how_it_went(ledger):
    for mark in (capture.EffectAttempt.mark_failed, capture.EffectAttempt.mark_unknown):
        with capture.effect("e", ledger=ledger) as attempt:
            mark(attempt)
    assert states(ledger) == ["failed", "unknown"]
    with pytest.raises(capture.EffectUnsettled), capture.effect("e", ledger=ledger):
        pytest.fail("ran")


@pytest.mark.files_only
def test_an_effect_whose_attempt_cannot_be_kept_does_not_run(ledger, root, monkeypatch):
    with pytest.raises(capture.NotPersisted), capture.effect("e", persist=lambda: 1 / 0, ledger=ledger):
        pytest.fail("ran")
    monkeypatch.setenv("CI", "true")
    with pytest.raises(capture.NotPersisted), capture.effect("e", ledger=ledger):
        pytest.fail("ran")
    (root / ".ros/ordo/raw").rename(root / "moved")
    (root / ".ros/ordo/raw").touch()
    with pytest.raises(StorageError), capture.effect("f", ephemeral=True, ledger=ledger):
        pytest.fail("ran")


def test_of_racing_threads_one_runs_the_effect_and_each_records_its_decision(ledger):
    ran = []

    def work(number):
        with capture.decision(ledger=ledger) as decision:
            decision.choose(str(number))
        with suppress(capture.AlreadySucceeded, capture.EffectInProgress), capture.effect("e", ledger=ledger):
            ran.append(number)
        return recorded(ledger, decision)["selectedChoice"]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(16))) == list(map(str, range(16)))
    assert (len(ran), states(ledger)) == (1, ["succeeded"])


def test_a_cancelled_task_records_that_and_frees_the_lock(ledger):
    async def act(began):
        async with capture.decision(id="d", ledger=ledger), capture.effect("e", ledger=ledger):
            began.set()
            await asyncio.sleep(60)

    async def main():
        began = asyncio.Event()
        task = asyncio.create_task(act(began))
        await began.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(main())
    assert (ledger.current("d")["resolution"]["outcome"], states(ledger)) == ("cancelled", ["unknown"])
    assert capture.reconcile("e", "failed", "looked", ledger=ledger)["state"] == "failed"


def test_a_task_cancelled_while_it_enters_never_runs_and_the_loop_is_not_blocked(ledger):
    persisting, released = threading.Event(), threading.Event()

    async def act():
        async with capture.effect("e", persist=lambda: (persisting.set(), released.wait(30)), ledger=ledger):
            pytest.fail("ran")

    async def main():
        task = asyncio.create_task(act())
        await asyncio.to_thread(persisting.wait)
        task.cancel()
        await asyncio.sleep(0)
        released.set()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(main())
    assert states(ledger) == ["failed"]


@pytest.mark.parametrize(
    "persist", [partial(asyncio.sleep, 0), lambda: False, lambda: 1, lambda: CompletedProcess([], 1)]
)
def test_a_persist_function_that_did_not_persist_starts_nothing(ledger, persist):
    with pytest.raises(capture.NotPersisted), capture.effect("e", persist=persist, ledger=ledger):
        pytest.fail("ran")
