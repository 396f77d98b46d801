"""Runs an unattended shell command so that it outlives neither its time limit nor its caller."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, NamedTuple

# It reads a process group, and kills that when its input ends, which even SIGKILL of the caller brings about.
_KEEPER = 'read group || exit; read nothing; kill -s KILL -- "-$group"'
# What shells exit with for a program that is absent or not executable.
_NOT_STARTED = (126, 127, 9009)


class Ending(NamedTuple):
    # None if the time ran out.
    code: int | None
    seconds_allowed: float

    @property
    def could_not_start(self) -> bool:
        return self.code in _NOT_STARTED

    def __str__(self) -> str:
        if self.code is None:
            return f"timed out after {self.seconds_allowed:g} s"
        return f"was killed by signal {-self.code}" if self.code < 0 else f"exited with {self.code}"


def run(
    command: str,
    folder: str,
    variables: Mapping[str, str],
    seconds: float,
    streams: tuple[IO[bytes] | int, IO[bytes], IO[bytes]],
    locks: Sequence[int] = (),
) -> Ending:
    """`locks` are descriptors, which stay locked after a kill until the command is gone too."""
    stdin, stdout, stderr = streams
    with _keeper(locks) as groups:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=folder,
            env={**os.environ, **variables},
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        try:
            if groups:
                groups.write(b"%d\n" % process.pid)
            return Ending(process.wait(seconds), seconds)
        except subprocess.TimeoutExpired:
            return Ending(None, seconds)
        finally:
            if process.returncode is None:
                from ros_ordo.trees import end, tree_of

                end(tree_of(process.pid))
                process.wait()


def strictly(command: str) -> str:
    """The same, such that a failure on any line or in any part of a pipe is its failure."""
    if sys.platform == "win32":
        return " && ".join(filter(str.strip, command.splitlines()))
    else:  # noqa: RET505 - mypy follows only one branch
        return f"exec bash -e -o pipefail -c {shlex.quote(command)}"


def tail_of(path: str, size: int = 2000) -> str:
    """The end of a command's log, or nothing if that is gone."""
    try:
        with open(path, "rb") as log:
            log.seek(max(0, os.fstat(log.fileno()).st_size - size))
            return log.read().decode(errors="replace").strip("\r\n")
    except FileNotFoundError:
        return ""


@contextmanager
def _keeper(locks: Sequence[int]) -> Iterator[IO[bytes] | None]:
    if sys.platform == "win32":
        yield None
    else:
        with subprocess.Popen(
            ["/bin/sh", "-c", _KEEPER],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=locks,
            start_new_session=True,
        ) as keeper:
            yield keeper.stdin
