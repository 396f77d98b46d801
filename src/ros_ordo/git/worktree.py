"""The files of a working tree, and `git grep` over them. Nothing under a `.ros` folder is part of it."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ros_ordo.errors import UsageError
from ros_ordo.git.running import WITH_MAGIC, Answer, ask, failure

_OUTSIDE_ROS = ":(top,exclude,glob)**/.ros/**"
# In a UTF-8 locale, a pattern means the same on every machine.
_SETTINGS = WITH_MAGIC | {"LC_ALL": "C.UTF-8"}
# Each of these overrides a setting that would change what is searched or how it is printed.
_GREP = ("grep", "-I", "-z", "--full-name", "--no-color", "--no-column", "--no-recurse-submodules")
_NO_PART_OF_UTF8 = (
    r"(?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3})"
    r"(*SKIP)(*FAIL)|[\x80-\xff]"
)
_MATCH = re.compile(rb"([^\0]*)\0(\d+)\0([^\n]*)\n")


class Tracked(NamedTuple):
    """`tag` is `S` for a file outside a sparse checkout, and lower case for one assumed unchanged."""

    tag: str
    mode: str


class Match(NamedTuple):
    path: str
    line: int
    text: str


class WorkingTree:
    """Takes pathspecs relative to `folder`, and gives paths relative to `top`."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self.top = os.path.realpath(os.fsdecode(self._run("rev-parse", "--show-toplevel").output[:-1]))
        # What git said about files or folders that it could not read.
        self.complaints: list[str] = []

    def tracked(self, pathspecs: Sequence[str]) -> dict[str, Tracked]:
        entries = (entry.partition("\t") for entry in self._listed(pathspecs, "--stage", "-v"))
        return {path: Tracked(header[0], header[2:8]) for header, _, path in entries if not _is_in_ros(path)}

    def untracked(self, pathspecs: Sequence[str], with_ignored: bool) -> list[str]:
        standard = [] if with_ignored else ["--exclude-standard"]
        return self._listed(pathspecs, "--others", "--exclude=.ros/", *standard)

    def changed(self, pathspecs: Sequence[str]) -> list[str]:
        """The tracked files that are not as they were committed."""
        options = ("--porcelain", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=all")
        return [entry[3:] for entry in _paths(self._run("status", *options, "--", *pathspecs, _OUTSIDE_ROS))]

    def last_commit(self) -> str | None:
        """The latest commit that changed anything outside `.ros`, and so has the same files as HEAD."""
        answer = self._run("rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--", ":/", _OUTSIDE_ROS)
        return answer.output.decode().strip() or None

    def text_files(self, pathspecs: Sequence[str]) -> list[str]:
        """The files of which `git grep` reads at least a line."""
        return _paths(self._run(*_GREP, "-l", "-F", "-e", "", "--", *pathspecs, _OUTSIDE_ROS, allow=1))

    def not_utf8(self, pathspecs: Sequence[str]) -> list[str]:
        arguments = [*_GREP, "-l", "-P", "-e", _NO_PART_OF_UTF8, "--", *pathspecs, _OUTSIDE_ROS]
        answer = ask(self._folder, arguments, settings=_SETTINGS | {"LC_ALL": "C"})
        if answer.code not in (0, 1):
            raise failure(self._folder, "grep", answer)
        return _paths(answer)

    def in_lfs(self) -> list[str]:
        return self._listed([":(top,attr:filter=lfs)"])

    def grep(self, pattern: str, flags: Sequence[str], pathspecs: Sequence[str]) -> list[Match]:
        if "--perl-regexp" in flags and "$" in pattern:
            pattern = f"(*ANYCRLF){pattern}"  # So that a line also ends before CRLF.
        arguments = [*_GREP, "--line-number", *flags, "-e", pattern, "--", *pathspecs, _OUTSIDE_ROS]
        answer = ask(self._folder, arguments, settings=_SETTINGS)
        if answer.code not in (0, 1):
            if "-e option" in answer.complaint or f"'{pattern}'" in answer.complaint:
                raise UsageError(f"git refuses the pattern: {answer.complaint}")
            raise failure(self._folder, "grep", answer)
        self._note(answer)
        return [
            Match(os.fsdecode(path), int(line), text.removesuffix(b"\r").decode(errors="replace"))
            for path, line, text in _MATCH.findall(answer.output)
        ]

    def _listed(self, pathspecs: Sequence[str], *options: str) -> list[str]:
        answer = self._run("ls-files", "-z", "--full-name", *options, "--", *pathspecs)
        self._note(answer)
        return _paths(answer)

    def _note(self, answer: Answer) -> None:
        if answer.complaint and answer.complaint not in self.complaints:
            self.complaints.append(answer.complaint)

    def _run(self, *arguments: str, allow: int = 0) -> Answer:
        answer = ask(self._folder, arguments, settings=_SETTINGS)
        if answer.code not in (0, allow):
            raise failure(self._folder, arguments[0], answer)
        return answer


def _is_in_ros(path: str) -> bool:
    return "/.ros/" in f"/{path}"


def _paths(answer: Answer) -> list[str]:
    return os.fsdecode(answer.output).split("\0")[:-1]
