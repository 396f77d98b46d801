"""Starts git, out of reach of the settings that would change what it sees."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ros_ordo.errors import HistoryUnavailable
from ros_ordo.quoting import inert

if TYPE_CHECKING:
    import subprocess

# Inside a hook the first three name places relative to the hook's folder, which is not ours.
_NOT_INHERITED = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"),
    *(f"GIT_{how}_PATHSPECS" for how in ("GLOB", "NOGLOB", "ICASE")),
)
# Replacement objects would let a repository show another history than the one it has.
_SETTINGS = {"GIT_LITERAL_PATHSPECS": "1", "GIT_NO_REPLACE_OBJECTS": "1", "GIT_OPTIONAL_LOCKS": "0"}
# For a caller whose pathspecs may be patterns.
WITH_MAGIC = {"GIT_LITERAL_PATHSPECS": "0"}
# A monitor is a program that the repository names, and one that lags would hide an edit.
UNMONITORED = ("-c", "core.fsmonitor=")


class Answer(NamedTuple):
    output: bytes
    complaint: str
    code: int


def ask(
    folder: str, arguments: Sequence[str], stdin: bytes = b"", settings: Mapping[str, str] | None = None
) -> Answer:
    with start(folder, arguments, settings) as process:
        return finish(process, stdin)


def start(
    folder: str, arguments: Sequence[str], settings: Mapping[str, str] | None
) -> subprocess.Popen[bytes]:
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    try:
        return subprocess.Popen(
            ["git", *arguments],
            cwd=folder,
            env={**environment, **_SETTINGS, **(settings or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except OSError as error:
        raise HistoryUnavailable(
            f"cannot run git: {error.strerror}. Install it, or put it on PATH."
        ) from error


def finish(process: subprocess.Popen[bytes], stdin: bytes = b"") -> Answer:
    output, complaint = process.communicate(stdin)
    return Answer(output, inert(" ".join(complaint.decode(errors="replace").split())), process.returncode)


def failure(folder: str, command: str, answer: Answer) -> HistoryUnavailable:
    return HistoryUnavailable(f"git {command} failed in {inert(folder)}: {answer.complaint}")
