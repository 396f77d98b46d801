"""All that is known of one effect, under that effect's lock."""

import os
from collections.abc import Callable, Coroutine
from datetime import datetime
from hashlib import sha256
from typing import TYPE_CHECKING, Any, cast

from ros_ordo import Ledger, attempts_of
from ros_ordo.capture.claims import claim_on
from ros_ordo.capture.errors import EffectInProgress, NotPersisted
from ros_ordo.capture.filling import new_id, now
from ros_ordo.checks import filled_text
from ros_ordo.errors import reporting_io
from ros_ordo.quoting import quoted

if TYPE_CHECKING:
    from ros_ordo import Amendment, Attempt, Effect

# A shell command, or a function that raises when it fails.
Persist = str | Callable[[], object]


class EffectHistory:
    def __init__(self, ledger: Ledger, effect_id: str) -> None:
        self.effect_id = filled_text("the effect id", effect_id)
        self._ledger = ledger
        self._observations: dict[tuple[str, ...], Any] = {}
        self._withdrawals: list[Amendment] = []
        with reporting_io("lock the effect"):
            self.claim = claim_on(ledger, self.effect_id)

    def close(self) -> None:
        self.claim.close()

    def lock(self) -> None:
        with reporting_io("lock the effect"):
            if self.claim.lock():
                return
        raise EffectInProgress(
            f"effect {quoted(self.effect_id)} is being run or settled right now. Wait for that to end.\n"
            f"{self.claim.hint}"
        )

    def persist(self, how: Persist | None) -> None:
        """Hand the ledger to its lasting place. A command's output stays out of the effect's own."""
        if isinstance(how, str):
            import subprocess

            environment = os.environ | {"ROS_ROOT": self._ledger.folder}
            with reporting_io("run the persist command"):
                code = subprocess.call(how, shell=True, env=environment, stdin=subprocess.DEVNULL, stdout=2)
            if code:
                raise NotPersisted(f"the persist command ended with {code}.")
        elif how is not None:
            _require_success(how)

    def read(self) -> None:
        with reporting_io("read the effect's journal"):
            found = [seen | {"effectId": self.effect_id} for seen in self.claim.observations()]
        for ledger in self.claim.ledgers:
            found += ledger.observations(self.effect_id)
            self._withdrawals += ledger.withdrawals(self.effect_id)
        withdrawn = {each["recordId"] for each in self._withdrawals if each["action"] != "merge"}
        known = {_key(seen): seen for seen in found} | self._observations
        self._observations = {
            key: seen for key, seen in known.items() if seen["observationId"] not in withdrawn
        }

    def attempts(self) -> list[Attempt]:
        """One that lost an observation to an amendment may have happened, until it is reconciled anew."""
        observations = list(self._observations.values())
        for each in self.doubts():
            latest = self._latest_times(each["attemptedAt"])
            observations.append(_observation(self.effect_id, "unknown", each["attemptedAt"], now(latest)))
        return attempts_of(cast("list[Effect]", observations))

    def doubts(self) -> list[Amendment]:
        return [each for each in self._withdrawals if not self._is_reconciled_after(each)]

    def _is_reconciled_after(self, amendment: Amendment) -> bool:
        return any(
            seen["reconciledAt"]
            and _digest(seen["observationId"]) not in amendment["reconciliations"]
            and _same_time(seen["attemptedAt"], amendment["attemptedAt"])
            and datetime.fromisoformat(seen["observedAt"]) > datetime.fromisoformat(amendment["amendedAt"])
            for seen in self._observations.values()
        )

    def _latest_times(self, attempted_at: str | None) -> list[str]:
        """What a new observation must follow, since the latest decides whether a retry is blocked."""
        times = [(seen["attemptedAt"], seen["observedAt"]) for seen in self._observations.values()]
        times += [(each["attemptedAt"], each["amendedAt"]) for each in self._withdrawals]
        return [time for attempt, time in times if _same_time(attempt, attempted_at)] + (
            [attempted_at] if attempted_at else []
        )

    def observe(self, attempted_at: str | None, outcome: str, **members: Any) -> str:
        """Durably add to an attempt, or begin one, and return when it was attempted."""
        known = self._observations.values()
        time = now(self._latest_times(attempted_at))
        while attempted_at is None and any(_same_time(seen["attemptedAt"], time) for seen in known):
            time = now([time])
        observation = _observation(self.effect_id, outcome, attempted_at, time) | members
        if "reconciliationResult" in members:
            observation["reconciledAt"] = time
        self._ledger.observe_effect(observation)
        self._observations[_key(observation)] = observation
        with reporting_io("write the effect's journal"):
            # No text of the caller's goes in, since `redact` could not reach it there.
            result = "" if observation["reconciledAt"] else None
            self.claim.add(
                observation | {"effectId": "", "resolutionId": None, "reconciliationResult": result}
            )
        return attempted_at or time


def _require_success(persist: Callable[[], object]) -> None:
    try:
        result = persist()
    except Exception as error:
        raise NotPersisted(f"the persist function raised {type(error).__name__}.") from error
    if isinstance(result, Coroutine):
        result.close()
        raise NotPersisted("the persist function is async. Give a plain one; in asyncio it runs on a thread.")
    # As `subprocess.run` and `os.system` report a failure, without raising.
    if result is False or (type(result) is int and result) or getattr(result, "returncode", 0):
        raise NotPersisted("the persist function returned a failure.")


def is_on_ci() -> bool:
    return os.environ.get("CI", "").lower() not in ("", "0", "false")


def _observation(effect_id: str, outcome: str, attempted_at: str | None, time: str) -> dict[str, Any]:
    return {
        "schema": "ros.effect-observation",
        "schemaVersion": 1,
        "observationId": new_id("effect"),
        "resolutionId": None,
        "effectId": effect_id,
        "outcome": outcome,
        "attemptedAt": attempted_at or time,
        "observedAt": time,
        "reconciliationRequested": False,
        "reconciliationResult": None,
        "reconciledAt": None,
        "retryBlocked": outcome == "unknown",
        "compensationBlocked": False,
    }


def _key(seen: dict[str, Any]) -> tuple[str, ...]:
    """Copies of an observation are one. Two worktrees that used one id for other facts are both heard."""
    return (
        seen["observationId"],
        seen["attemptedAt"],
        seen["observedAt"],
        seen["outcome"],
        seen["retryBlocked"],
    )


def _digest(text: str) -> str:
    return f"sha256:{sha256(text.encode()).hexdigest()}"


def _same_time(first: str, second: str | None) -> bool:
    return second is not None and datetime.fromisoformat(first) == datetime.fromisoformat(second)
