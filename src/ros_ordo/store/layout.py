"""Where a ledger and its files are."""

import os
from collections.abc import Sequence

from ros_ordo.records.kinds import Kind

IN_ROOT = ".ros/ordo"
# Under raw/, so that git leaves the bytes alone.
SET_ASIDE = "raw/set-aside"


def paths_of(kind: Kind, name: str) -> list[str]:
    """A record's copies, the raw one first, or a document's one file."""
    return [f"raw/{kind.folder}/{name}"] * bool(kind.identity) + [f"{kind.folder}/{name}"]


def set_aside_prefix(kind: Kind, name: str) -> str:
    return f"{kind.folder}-{name[:16]}-"


class Layout:
    def __init__(self, root: str, searched: Sequence[str] = ()) -> None:
        self.root = root
        # The folders that would have been the root, had they held a ledger.
        self.possible_roots = list(searched) or [root]
        self.ledger = os.path.join(root, ".ros", "ordo")
        self.cache = os.path.join(self.ledger, "cache")

    def normalized(self, kind: Kind) -> str:
        return f"{self.ledger}{os.sep}{kind.folder}"

    def raw(self, kind: Kind) -> str:
        return f"{self.ledger}{os.sep}raw{os.sep}{kind.folder}"

    def path(self, in_ledger: str) -> str:
        return os.path.join(self.ledger, *in_ledger.split("/"))

    def index(self, name: str) -> str:
        return os.path.join(self.cache, f"{name}.sqlite")

    def shared_folders(self) -> list[str]:
        """The folders above those of the kinds. A record is durable only if their entries are too."""
        above = [os.path.dirname(self.root), self.root, os.path.dirname(self.ledger)]
        return [*above, self.ledger, os.path.join(self.ledger, "raw")]
