"""All that is known of one effect, in this worktree and beside it, under that effect's lock."""

from __future__ import annotations

import os
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any, cast

from ros_ordo import Ledger, attempts_of
from ros_ordo.capture.errors import EffectInProgress, NotPersisted
from ros_ordo.capture.filling import new_id, now
from ros_ordo.capture.journal import Journal
from ros_ordo.capture.worktrees import family_of
from ros_ordo.checks import filled_text
from ros_ordo.errors import reporting_io
from ros_ordo.quoting import inert, quoted

if TYPE_CHECKING:
    from ros_ordo import Attempt, Effect

# A shell command, or a function that raises when it fails.
Persist = str | Callable[[], object]


class EffectHistory:
    def __init__(self, ledger: Ledger, effect_id: str) -> None:
        self.effect_id = filled_text("the effect id", effect_id)
        self._ledger = ledger
        self._observations: dict[tuple[str, ...], Any] = {}
        with reporting_io("lock the effect"):
            self._family = family_of(ledger.folder)
            self.journal = Journal(self._family.shared, f"{self._family.inside}\0{self.effect_id}")

    def close(self) -> None:
        self.journal.close()

    def lock(self) -> None:
        with reporting_io("lock the effect"):
            if self.journal.lock():
                return
        raise EffectInProgress(
            f"effect {quoted(self.effect_id)} is being run or settled right now. Wait for that to end.\n"
            f"If its wrapper was killed, part of the command lives on, "
            f"and has {inert(self.journal.path)} open."
        )

    def read(self) -> None:
        with reporting_io("read the effect's journal"):
            found = self.journal.observations()
        for ledger in (self._ledger, *map(Ledger, self._family.other_roots)):
            found += ledger.observations(self.effect_id)
        self._observations = {_key(seen): seen for seen in found} | self._observations

    def attempts(self) -> list[Attempt]:
        return attempts_of(cast("list[Effect]", self._observations.values()))

    def observe(self, attempted_at: str | None, outcome: str, **members: Any) -> str:
        """Durably add to an attempt, or begin one, and return when it was attempted."""
        known = self._observations.values()
        # The latest observation decides whether a retry is blocked, so this one must be the latest.
        time = now(seen["observedAt"] for seen in known if _same_time(seen["attemptedAt"], attempted_at))
        while attempted_at is None and any(_same_time(seen["attemptedAt"], time) for seen in known):
            time = now([time])
        observation = {
            "schema": "ros.effect-observation",
            "schemaVersion": 1,
            "observationId": new_id("effect"),
            "resolutionId": None,
            "effectId": self.effect_id,
            "outcome": outcome,
            "attemptedAt": attempted_at or time,
            "observedAt": time,
            "reconciliationRequested": False,
            "reconciliationResult": None,
            "reconciledAt": time if "reconciliationResult" in members else None,
            "retryBlocked": outcome == "unknown",
            "compensationBlocked": False,
        } | members
        self._ledger.observe_effect(observation)
        self._observations[_key(observation)] = observation
        with reporting_io("write the effect's journal"):
            self.journal.add(
                observation | ({"reconciliationResult": ""} if observation["reconciledAt"] else {})
            )
        return attempted_at or time


def persist(how: Persist | None) -> None:
    """Hand the ledger to its lasting place. The command's output stays out of the effect's own."""
    if isinstance(how, str):
        import subprocess

        with reporting_io("run the persist command"):
            code = subprocess.call(how, shell=True, stdin=subprocess.DEVNULL, stdout=2)
        if code:
            raise NotPersisted(f"the persist command ended with {code}.")
    elif how is not None:
        try:
            how()
        except Exception as error:
            raise NotPersisted(f"the persist function raised {type(error).__name__}.") from error


def is_on_ci() -> bool:
    return os.environ.get("CI", "").lower() not in ("", "0", "false")


def _key(seen: dict[str, Any]) -> tuple[str, ...]:
    """Copies of an observation are one. Two worktrees that used one id for other facts are both heard."""
    return (
        seen["observationId"],
        seen["attemptedAt"],
        seen["observedAt"],
        seen["outcome"],
        seen["retryBlocked"],
    )


def _same_time(first: str, second: str | None) -> bool:
    return second is not None and datetime.fromisoformat(first) == datetime.fromisoformat(second)
