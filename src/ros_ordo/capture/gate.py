"""Lets an effect start only when no earlier attempt can have gone through, and records how it ends."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ros_ordo import Ledger, RosError
from ros_ordo.capture.errors import AlreadySucceeded, EffectInProgress, EffectUnsettled, NotPersisted
from ros_ordo.capture.history import EffectHistory, Persist, is_on_ci
from ros_ordo.checks import filled_text
from ros_ordo.quoting import indented, quoted

if TYPE_CHECKING:
    from ros_ordo import Amendment, Attempt


class Gate:
    """`begin` takes the effect's lock and `end` gives it up. If `begin` raises, the effect must not run."""

    def __init__(
        self, ledger: Ledger, effect_id: str, resolution_id: str | None, how: Persist | None, ephemeral: bool
    ) -> None:
        self._link = None if resolution_id is None else filled_text("the resolution id", resolution_id)
        self._persist = how if how is None or callable(how) else filled_text("the persist command", how)
        if how is None and not ephemeral and not ledger.is_shared and is_on_ci():
            raise NotPersisted(
                "CI is set, and a runner forgets its disk, so a re-run would repeat the effect. Give "
                "--persist a command that pushes the ledger, or --ephemeral if this disk lasts or a repeat "
                "does no harm."
            )
        self._is_shared = ledger.is_shared
        self.history = EffectHistory(ledger, effect_id)
        self.attempted_at: str | None = None

    def begin(self) -> None:
        try:
            self._check_and_record()
        except BaseException:
            if self.attempted_at:
                # If this fails too, the attempt stays unknown, which is safe.
                with suppress(RosError):
                    self._record("failed", "never started")
            self.history.close()
            raise

    def end(self, outcome: str, summary: str) -> None:
        try:
            self._record(outcome, summary)
        finally:
            self.history.close()

    def _check_and_record(self) -> None:
        try:
            self.history.lock()
        except EffectInProgress:
            # The holder may only be finding out the same.
            self.history.read()
            _skip_if_succeeded(self.history.attempts())
            raise
        self._require_clear()
        self.attempted_at = self.history.observe(None, "unknown", resolutionId=self._link)
        if self._persist is not None:
            try:
                self.history.persist(self._persist)
            except NotPersisted as error:
                error.args = (f"{error} The effect was not started.",)
                raise
        if self._persist is not None or self._is_shared:
            # Persisting may have fetched the attempt of another machine, which then was first. And a database
            # that restarted has dropped our lock. Of two that each write and then read, one sees the other.
            self._require_clear()

    def _require_clear(self) -> None:
        self.history.read()
        earlier = [each for each in self.history.attempts() if each["attemptedAt"] != self.attempted_at]
        _skip_if_succeeded(earlier)
        if blocking := list(filter(is_unsettled, earlier)):
            raise EffectUnsettled(_how_to_settle(blocking, self.history.doubts()))

    def _record(self, outcome: str, summary: str) -> None:
        needs_looking_into = outcome == "unknown"
        self.history.observe(
            self.attempted_at,
            outcome,
            resolutionId=self._link,
            reconciliationRequested=needs_looking_into,
            summary=summary,
        )
        self.history.persist(self._persist)


def is_unsettled(attempt: Attempt) -> bool:
    return attempt["state"] != "succeeded" and (attempt["state"] != "failed" or attempt["retryBlocked"])


def described(attempts: Sequence[Attempt]) -> str:
    return indented(
        [
            f"{each['attemptedAt']}: {each['state']}{', retry blocked' * each['retryBlocked']}"
            for each in attempts
        ]
    )


def reconcile_command(effect_id: str) -> str:
    import shlex

    argument = shlex.quote(effect_id) if effect_id.isprintable() else "ID"
    return f"ros capture reconcile --effect-id {argument} --outcome succeeded|failed --result TEXT"


def _skip_if_succeeded(attempts: Sequence[Attempt]) -> None:
    for attempt in attempts:
        if attempt["state"] == "succeeded":
            raise AlreadySucceeded(
                f"effect {quoted(attempt['effectId'])} already succeeded, "
                f"in the attempt of {attempt['attemptedAt']}."
            )


def _how_to_settle(blocking: Sequence[Attempt], doubts: Sequence[Amendment]) -> str:
    effect_id = blocking[0]["effectId"]
    lines = [
        f"effect {quoted(effect_id)} was not run, because an earlier attempt is not settled:",
        described(blocking),
        *(f"An observation was taken away by {quoted(each['amendmentId'])}." for each in doubts),
        "Unless a pull brings its outcome, find out whether it went through, and record that in this ledger:",
        f"  {reconcile_command(effect_id)}{' --attempted-at TIME' * (len(blocking) > 1)}",
    ]
    if any(attempt["state"] == "disputed" and attempt["reconciliationResults"] for attempt in blocking):
        lines.append("If two reconciliations disagree, first withdraw one with `ros ordo retract effect ID`.")
    return "\n".join(lines)
