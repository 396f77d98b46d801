"""The files that a patch changes."""

import os
import re

from ros_ordo.guard.acts import Act

_MOST_BYTES = 4 * 1024 * 1024


def note_patch(act: Act, patch: str) -> None:
    """In Codex's format."""
    paths = re.findall(r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.*\S)", patch)
    act.has_effect("write")
    act.write(*paths)
    act.serves_handoff = bool(paths)
    if not paths:
        act.alarm("unreadable", "the patch names no file")


def note_diff(act: Act, files: list[str], stdin: str) -> None:
    """In the unified format, as far as it can be seen."""
    texts = [stdin]
    for place in filter(os.path.isfile, map(act.place, files)):
        with open(place, "rb") as file:
            texts.append(file.read(_MOST_BYTES).decode(errors="replace"))
    act.has_effect("write")
    act.write(*dict.fromkeys(re.findall(r"(?m)^(?:---|\+\+\+) [ab]/([^\t\r\n]+)", "\n".join(texts))))
