"""What a tool call would do, before any policy is applied. A shell line has an act for each command."""

import os
from typing import TYPE_CHECKING

from ros_ordo.guard.shell.marks import is_known

if TYPE_CHECKING:
    from ros_ordo.guard.searches import Search
    from ros_ordo.guard.staging import Staging

# From the least that a call can do to the most.
EFFECTS = ("read", "write", "exec", "external")


class Act:
    def __init__(self, words: tuple[str, ...], folder: str, is_decisive: bool = True) -> None:
        self.words, self.folder = words, folder
        self.effect = "read"
        # For an external act: a name that holds none of the input, and whether a failure would show.
        self.label, self.is_decisive = "", is_decisive
        # Paths are joined to their folder but not tidied, and may hold patterns and marks.
        self.reads: list[str] = []
        self.writes: list[str] = []
        # Each goes with all that is under it.
        self.removals: list[str] = []
        # What it does to the files in a folder, which only a look at that folder can judge.
        self.sweeps: list[Search | Staging] = []
        # Each is a rule, and what sets it off.
        self.alarms: list[tuple[str, str]] = []
        # The branches that it may overwrite or delete on a remote.
        self.rewrites: list[str] = []
        self.spawns = self.serves_handoff = self.records_itself = False

    def place(self, word: str) -> str:
        word = os.path.expanduser(word.replace("\0", ""))
        return os.path.join(self.folder, word) if is_known(word[:1]) else word

    def has_effect(self, effect: str, label: str = "") -> None:
        self.effect, self.label = max(self.effect, effect, key=EFFECTS.index), self.label or label

    def read(self, *words: str) -> None:
        self.reads += (self.place(word) for word in words if word not in ("", "-"))

    def write(self, *words: str) -> None:
        if places := [self.place(word) for word in words if word not in ("", "-", "/dev/null")]:
            self.writes += places
            self.has_effect("write")

    def remove(self, *words: str) -> None:
        self.removals += (self.place(word) for word in words if word)
        self.has_effect("write")

    def alarm(self, rule: str, what: str) -> None:
        self.alarms.append((rule, what))
