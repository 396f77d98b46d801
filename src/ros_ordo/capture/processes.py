"""Runs a command as if nothing stood between it and its caller."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

if sys.platform == "win32":
    # The console gives these to the command too.
    _ENDING = _FROM_KEYBOARD = (signal.SIGINT, signal.SIGBREAK)
    _OTHERS = ()
else:
    _FROM_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)
    _ENDING = (*_FROM_KEYBOARD, signal.SIGTERM, signal.SIGHUP)
    _OTHERS = (signal.SIGUSR1, signal.SIGUSR2)


class Relay:
    """Passes signals on to a command. `ended_by` is the first that asked for an end, if any did."""

    def __init__(self) -> None:
        self.ended_by: int | None = None
        self.timed_out = self.was_cut_short = False
        self._tree: list[psutil.Process] = []
        self._command: subprocess.Popen[bytes] | None = None

    @contextmanager
    def listening(self) -> Iterator[None]:
        # One that the caller ignores, as `nohup` does, stays ignored for the command.
        heard = [number for number in (*_ENDING, *_OTHERS) if signal.getsignal(number) != signal.SIG_IGN]
        earlier = {number: signal.signal(number, self._hear) for number in heard}
        try:
            yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    def start(self, command: Sequence[str], lock: int | None) -> None:
        """The command shares the lock, so that nobody settles an effect that outlives its killed wrapper."""
        with ExitStack() as afterwards:
            if lock is not None:
                os.set_inheritable(lock, True)
                afterwards.callback(os.set_inheritable, lock, False)
            self._command = subprocess.Popen(command, close_fds=False, preexec_fn=_dying_with_us())  # noqa: PLW1509
        if self.ended_by and sys.platform != "win32":
            self._command.send_signal(self.ended_by)

    def wait(self, timeout: float | None) -> int:
        """The exit code, or the negated number of the signal that killed the command."""
        assert self._command
        try:
            self._command.wait(timeout)
        except subprocess.TimeoutExpired:
            self.timed_out = True
            self._note_tree()
        if self._tree:
            # A shell that is told to stop leaves its running child, which would carry on with the effect.
            from ros_ordo.trees import end

            end(self._tree)
        code = self._command.wait()
        self.was_cut_short = bool(self.timed_out or self.ended_by or code < 0)
        return code

    def _note_tree(self) -> None:
        if self._command and self._command.returncode is None:
            from ros_ordo.trees import tree_of

            self._tree += tree_of(self._command.pid)

    def _hear(self, number: int, _: FrameType | None) -> None:
        if number in _ENDING and not self.ended_by:
            self.ended_by = number
            self._note_tree()
        # A terminal signals the command itself, and many tools take a second Ctrl-C as an order to abort.
        if self._command and not (number in _FROM_KEYBOARD and _has_the_keyboard()):
            self._command.send_signal(number)


def _has_the_keyboard() -> bool:
    if sys.platform != "win32":
        with suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return sys.platform == "win32"


def _dying_with_us() -> Callable[[], object] | None:
    """SIGKILL cannot be heard, but Linux can be asked to pass it on."""
    if sys.platform == "linux":
        import ctypes

        control, set_parent_death_signal = ctypes.CDLL(None).prctl, 1
        return lambda: control(set_parent_death_signal, signal.SIGKILL)
    else:  # noqa: RET505 - mypy follows only one branch
        return None
