"""The names of tasks, stages, checks and locks. Each can be a file's name, and a word in any shell."""

import os
import re

from ros_ordo.errors import UsageError
from ros_ordo.quoting import quoted

NAME = r"[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?"
SUFFIX = r"\.[A-Za-z0-9]{1,10}"
_WINDOWS_DEVICE = r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?"


def is_name(text: str) -> bool:
    return bool(re.fullmatch(NAME, text)) and not re.fullmatch(_WINDOWS_DEVICE, text)


def checked_name(called: str, value: object) -> str:
    if not (isinstance(value, str) and is_name(value)):
        raise UsageError(
            f"{called} cannot be {quoted(value)}. Use up to 64 ASCII letters, digits and . _ -, with a "
            "letter or a digit at each end, and no name of a Windows device."
        )
    return value


def listed(folder: str) -> list[str]:
    """The entries of a folder that are names, which leaves out what editors and git put there."""
    try:
        return sorted(filter(is_name, os.listdir(folder)))
    except FileNotFoundError, NotADirectoryError:
        return []


def other_case(name: str, folder: str) -> str | None:
    """An entry that a clone on macOS or Windows could not tell from this name."""
    return next((other for other in listed(folder) if other != name and other.lower() == name.lower()), None)
