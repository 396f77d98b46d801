"""Records what a person or a probe found out about an attempt."""

from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from typing import TYPE_CHECKING

from ros_ordo import Ledger, UnknownReference, UsageError
from ros_ordo.capture.errors import NotPersisted
from ros_ordo.capture.gate import described, is_unsettled
from ros_ordo.capture.history import EffectHistory, Persist
from ros_ordo.checks import filled_text
from ros_ordo.quoting import inert, quoted

if TYPE_CHECKING:
    from ros_ordo import Attempt


def reconcile(
    effect_id: str,
    outcome: str,
    result: str,
    *,
    attempted_at: str | None = None,
    persist: Persist | None = None,
    ledger: Ledger | None = None,
) -> Attempt:
    """Settle the one attempt that is unsettled, or the one named, and return it as it then stands."""
    if outcome not in ("succeeded", "failed"):
        raise UsageError(f"the outcome must be succeeded or failed, not {quoted(outcome)}.")
    result = filled_text("the result", result)
    ledger = ledger or Ledger()
    with closing(EffectHistory(ledger, effect_id)) as history:
        history.lock()
        history.read()
        attempts = history.attempts()
        if not attempts:
            raise UnknownReference(
                f"no attempt at effect {quoted(effect_id)} is recorded in {inert(ledger.place)}. "
                "Check the id and the store, or pull."
            )
        attempt = (
            _meant(attempts, outcome, result) if attempted_at is None else _named(attempts, attempted_at)
        )
        if not _says(attempt, outcome, result):
            history.observe(
                attempt["attemptedAt"],
                outcome,
                resolutionId=next(iter(attempt["resolutionIds"]), None),
                reconciliationRequested=True,
                reconciliationResult=result,
                compensationBlocked=attempt["compensationBlocked"],
            )
        try:
            history.persist(persist)
        except NotPersisted as error:
            error.args = (f"{error} The result is recorded here only; a repeat is safe.",)
            raise
        return history.attempts()[attempts.index(attempt)]


def _says(attempt: Attempt, outcome: str, result: str) -> bool:
    return (
        attempt["state"] == outcome
        and result in attempt["reconciliationResults"]
        and not is_unsettled(attempt)
    )


def _meant(attempts: Sequence[Attempt], outcome: str, result: str) -> Attempt:
    repeats = [attempt for attempt in attempts if _says(attempt, outcome, result)]
    candidates = list(filter(is_unsettled, attempts)) or repeats[-1:] or attempts
    if len(candidates) > 1:
        raise UsageError(
            f"several attempts could be meant. Name one with --attempted-at:\n{described(candidates)}"
        )
    if candidates[0]["state"] == "succeeded" and outcome == "failed":
        raise UsageError(
            "the effect succeeded, and calling it failed lets it run again. To do that, name the attempt "
            f"with --attempted-at:\n{described(candidates)}"
        )
    return candidates[0]


def _named(attempts: Sequence[Attempt], attempted_at: str) -> Attempt:
    for attempt in attempts:
        if attempt["attemptedAt"] == attempted_at:
            return attempt
    try:
        moment = datetime.fromisoformat(attempted_at)
        (attempt,) = (each for each in attempts if datetime.fromisoformat(each["attemptedAt"]) == moment)
    except ValueError, TypeError:
        raise UnknownReference(
            f"no attempt was made at {quoted(attempted_at)}. These were:\n{described(attempts)}"
        ) from None
    return attempt
