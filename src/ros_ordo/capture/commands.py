"""Runs a command as an effect. Nothing of the command is stored but how it ended."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ros_ordo import RosError
from ros_ordo.capture.gate import Gate, reconcile_command
from ros_ordo.capture.processes import Relay
from ros_ordo.quoting import inert, quoted

# As a shell and timeout(1) report these.
_TIMED_OUT, _NOT_EXECUTABLE, _NOT_FOUND, _SIGNALLED = 124, 126, 127, 128


class _Ending(NamedTuple):
    outcome: str
    summary: str
    exit_code: int


def run(
    gate: Gate,
    command: Sequence[str],
    failed_on: Collection[int],
    timeout: float | None,
    say: Callable[[str], None],
) -> int:
    """Return the command's exit code. Once it has started, no trouble of ours takes that code's place."""
    relay, effect_id = Relay(), gate.history.effect_id
    with relay.listening():
        gate.begin()
        if relay.ended_by:
            ending = _Ending("failed", "never started", _SIGNALLED + relay.ended_by)
        else:
            try:
                relay.start(command, gate.history.claim.descriptor)
            except OSError as error:
                say(f"ERROR could-not-start: {inert(command[0])}: {error.strerror}.")
                is_absent = isinstance(error, FileNotFoundError)
                ending = _Ending("failed", "could not start", _NOT_FOUND if is_absent else _NOT_EXECUTABLE)
            else:
                ending = _judge(relay.wait(timeout), relay, failed_on)
                if relay.was_cut_short:
                    gate.history.claim.leave_lock_to_others()
        try:
            gate.end(ending.outcome, ending.summary)
        except RosError as error:
            say(
                f"WARNING effect {quoted(effect_id)} ended ({ending.summary}), "
                f"but may still read as unknown: {str(error).splitlines()[0]}\n"
                f"Once the cause is removed, record it:\n  {reconcile_command(effect_id)}"
            )
    if ending.outcome == "unknown":
        say(
            f"WARNING effect {quoted(effect_id)} is unknown ({ending.summary}): it may have happened. "
            f"Find out, and record that:\n  {reconcile_command(effect_id)}"
        )
    return ending.exit_code


def _judge(code: int, relay: Relay, failed_on: Collection[int]) -> _Ending:
    if relay.timed_out:
        return _Ending("unknown", "timed out", _TIMED_OUT)
    if code < 0:
        return _Ending("unknown", f"killed by signal {-code}", _SIGNALLED - code)
    if relay.ended_by:
        # A command that was told to stop may exit with any code, wherever it had got to.
        return _Ending("unknown", f"exit code {code} after signal {relay.ended_by}", code)
    return _Ending(
        "succeeded" if code == 0 else "failed" if code in failed_on else "unknown", f"exit code {code}", code
    )
