"""Compares paths that may hold a pattern, or a mark for what is unknown."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from ros_ordo.guard.shell.marks import is_known


def matches(path: str, patterns: Sequence[str]) -> bool:
    """As in `.gitignore`: a pattern without a slash is for any depth, and a folder's is for all in it."""
    for given in patterns:
        pattern = os.path.expanduser(given).removeprefix("./").rstrip("/")
        start = "" if "/" in pattern else "(.*/)?"
        meaning = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
        body = "".join(meaning.get(part) or re.escape(part) for part in re.split(r"(\*\*/?|\*|\?)", pattern))
        if re.fullmatch(f"(?s){start}{body}(/.*)?", path) or re.fullmatch(f"(?s){body}(/.*)?", f"/{path}"):
            return True
    return False


def tidy(path: str) -> str:
    return re.sub("^//", "/", os.path.normpath(path).replace(os.sep, "/"))


def real(path: str) -> str:
    return tidy(os.path.realpath(path) if is_known(path[:1]) else path)


def _fits(pattern: str, name: str) -> bool:
    """As in a shell, no wildcard stands for a leading dot."""
    return pattern == name or ((name[:1] != "." or pattern[:1] == ".") and fnmatchcase(name, pattern))


def _overlap(place: str, target: str) -> bool:
    return all(map(_fits, place.rstrip("/").split("/"), target.rstrip("/").split("/"), strict=False))


def covers(place: str, target: str) -> bool:
    """Whether a place is the target, or a folder above it."""
    return place.rstrip("/").count("/") <= target.rstrip("/").count("/") and _overlap(place, target)


def is_under(place: str, target: str) -> bool:
    return place.count("/") >= target.rstrip("/").count("/") and _overlap(place, target)
