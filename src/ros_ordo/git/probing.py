"""What a command would find or add, asked before it runs. Where git cannot say, the answer is None."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from ros_ordo.errors import HistoryUnavailable
from ros_ordo.git.running import UNMONITORED, WITH_MAGIC, ask

_OTHERS = (*UNMONITORED, "ls-files", "-z", "--others")
_GREP = ("grep", "--no-index", "-z", "--no-color", "--no-column", "--no-line-number", "--no-full-name")


def untracked(top: str, paths: Sequence[str], with_ignored: bool) -> list[str] | None:
    return _paths(top, _output(top, [*_OTHERS, *_standard(with_ignored), "--", *paths]))


def to_be_added(folder: str, pathspecs: Sequence[str], with_ignored: bool, is_new: bool) -> list[str] | None:
    """The new files that `git add` would take. `is_new` is for a folder that is no repository yet."""
    listing = [*_GREP, "-l", "-e", ""] if is_new else [*_OTHERS, "--exclude=.ros/"]
    return _paths(folder, _output(folder, [*listing, *_standard(with_ignored), "--", *pathspecs], WITH_MAGIC))


def matches_in(paths: Sequence[str], flags: Sequence[str]) -> dict[str, list[str]] | None:
    """For each file, the lines that `git grep` prints from it."""
    folder = os.path.commonpath([os.path.dirname(path) for path in paths])
    output = _output(folder, [*_GREP, "--text", *flags, "--", *(os.path.relpath(p, folder) for p in paths)])
    if output is None:
        return None
    found: dict[str, list[str]] = {}
    for path, line in re.findall(r"([^\0]*)\0([^\n]*)\n", output):
        found.setdefault(os.path.join(folder, os.path.normpath(path)), []).append(line)
    return found


def _standard(with_ignored: bool) -> list[str]:
    return [] if with_ignored else ["--exclude-standard"]


def _paths(folder: str, output: str | None) -> list[str] | None:
    if output is None:
        return None
    return [os.path.normpath(os.path.join(folder, path)) for path in output.split("\0")[:-1]]


def _output(folder: str, arguments: Sequence[str], settings: dict[str, str] | None = None) -> str | None:
    # A ValueError is for an argument that no program can be given, such as one with a NUL.
    with suppress(HistoryUnavailable, ValueError):
        answer = ask(folder, arguments, settings=settings)
        if answer.code in (0, 1):
            return os.fsdecode(answer.output)
    return None
