"""The canonical folder: a folder for each piece of truth, with its content and its provenance.

Replacing `provenance.json` is the one step that promotes. What it supersedes stops counting at that moment,
and is cleared away afterwards.
"""

import os
from typing import TYPE_CHECKING, NamedTuple

from ros_ordo import durable
from ros_ordo.digests import digest_of_file
from ros_ordo.tasks.chain import Chain, encode, intact, parse_stored
from ros_ordo.tasks.names import listed

if TYPE_CHECKING:
    from ros_ordo.tasks.shapes import Origin, Provenance

IN_ROOT = ".ros/canonical"
_PROVENANCE = "provenance.json"


class Truth(NamedTuple):
    provenance: Provenance

    @property
    def origin(self) -> Origin:
        of = self.provenance
        return {"name": of["name"], "task": of["task"], "stage": of["stage"], "artifact": of["artifact"]}

    @property
    def path(self) -> str:
        of = self.provenance
        return f"{IN_ROOT}/{of['name']}/{of['task']}-{of['stage']}-{of['artifact'][-8:]}{of['suffix']}"

    @property
    def evidence(self) -> str:
        return f"{IN_ROOT}/{self.provenance['name']}/{_PROVENANCE}"


class Canon:
    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self.folder = chain.place(IN_ROOT)
        stored = {}
        for name in listed(self.folder):
            path = f"{IN_ROOT}/{name}/{_PROVENANCE}"
            if os.path.isfile(chain.place(path)):
                with open(chain.place(path), "rb") as file:
                    stored[name] = Truth(parse_stored(path, file.read(), "provenance") | {"name": name})
        ended = {tuple(each.values()) for truth in stored.values() for each in truth.provenance["supersedes"]}
        self.current = {
            name: each for name, each in stored.items() if tuple(each.origin.values()) not in ended
        }
        self._superseded = stored.keys() - self.current.keys()

    def rivals(self, truth: Truth) -> list[str]:
        """Others that superseded the same truth, on another branch."""
        ended = truth.provenance["supersedes"]
        others = (each for each in self.current.values() if each is not truth) if ended else ()
        return [
            each.origin["name"]
            for each in others
            if any(old in ended for old in each.provenance["supersedes"])
        ]

    def content(self, truth: Truth) -> bytes | None:
        """None if the file is no longer what was promoted."""
        return intact(self._chain.place(truth.path), truth.provenance["artifact"])

    def publish(self, truth: Truth, content: bytes) -> None:
        self._clear_superseded()
        self._chain.prepare_for_git(IN_ROOT)
        self._chain.put(truth.path, content)
        self._chain.put(truth.evidence, encode(truth.provenance))
        self._clear(truth.provenance["name"], but=(truth.path, truth.evidence))
        Canon(self._chain)._clear_superseded()

    def _clear_superseded(self) -> None:
        for name in self._superseded:
            self._clear(name)

    def _clear(self, name: str, but: tuple[str, ...] = ()) -> None:
        """Only a task's copies go. A file that somebody put beside them is not ours to remove."""
        folder = self._chain.place(f"{IN_ROOT}/{name}")
        for entry in sorted(os.listdir(folder), key=_PROVENANCE.__eq__):
            if f"{IN_ROOT}/{name}/{entry}" not in but and _is_ours(os.path.join(folder, entry)):
                durable.remove(os.path.join(folder, entry))
        if not os.listdir(folder):
            os.rmdir(folder)


def _is_ours(place: str) -> bool:
    stem = os.path.splitext(os.path.basename(place))[0]
    if not os.path.isfile(place):
        return False
    return os.path.basename(place) == _PROVENANCE or stem.endswith(f"-{digest_of_file(place)[-8:]}")
