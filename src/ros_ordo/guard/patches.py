"""The files that a patch in Codex's format changes."""

import re

from ros_ordo.guard.acts import Act


def note_patch(act: Act, patch: str) -> None:
    paths = re.findall(r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.*\S)", patch)
    act.has_effect("write")
    act.write(*paths)
    act.serves_handoff = bool(paths)
    if not paths:
        act.alarm("unreadable", "the patch names no file")
