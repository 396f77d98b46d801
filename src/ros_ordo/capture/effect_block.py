"""A context manager whose block runs only if the effect has not happened before."""

from collections.abc import Callable

from ros_ordo import Ledger, RosError, UsageError
from ros_ordo.capture.blocks import Block, log
from ros_ordo.capture.gate import Gate
from ros_ordo.capture.history import Persist
from ros_ordo.quoting import quoted


class EffectAttempt(Block):
    """One attempt at an effect. Entering raises, and so skips the block, unless the effect may run."""

    def __init__(self, new_gate: Callable[[], Gate], failed_on: tuple[type[BaseException], ...]) -> None:
        self._new_gate, self._failed_on = new_gate, failed_on
        self._said: str | None = None

    def mark_failed(self) -> None:
        """Say that the effect certainly did not happen, so that it may be tried again."""
        self._said = "failed"

    def mark_unknown(self) -> None:
        """Say that the effect may or may not have happened, though the block raises nothing."""
        self._said = "unknown"

    def _begin(self) -> None:
        gate = self._new_gate()
        gate.begin()
        self._gate, self._said = gate, None

    def _withdraw(self) -> None:
        self._close("failed", "never started")

    def _end(self, error: BaseException | None) -> None:
        if self._said:
            self._close(self._said, "so marked by the caller")
        elif error is None:
            self._close("succeeded", "ran to its end")
        else:
            self._close("failed" if isinstance(error, self._failed_on) else "unknown", "raised an exception")

    def _close(self, outcome: str, summary: str) -> None:
        gate = self._gate
        try:
            gate.end(outcome, summary)
        except RosError as error:
            log.error(
                "Effect %s ended as %s, but may still read as unknown: %s",
                quoted(gate.history.effect_id),
                outcome,
                error,
            )


def effect(
    effect_id: str,
    *,
    resolution_id: str | None = None,
    failed_on: type[BaseException] | tuple[type[BaseException], ...] = (),
    persist: Persist | None = None,
    ephemeral: bool = False,
    ledger: Ledger | None = None,
) -> EffectAttempt:
    """Run a block at most once. Only the exceptions in `failed_on` mean that the effect did not happen."""
    listed = failed_on if isinstance(failed_on, tuple) else (failed_on,)
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in listed):
        raise UsageError("failed_on must be an exception class, or a tuple of them.")
    return EffectAttempt(
        lambda: Gate(ledger or Ledger(), effect_id, resolution_id, persist, ephemeral), listed
    )
