"""Where a ledger and its files are."""

import os
from collections.abc import Sequence

from ros_ordo.errors import UsageError
from ros_ordo.quoting import inert
from ros_ordo.records.kinds import Kind

IN_ROOT = ".ros/ordo"
# Under raw/, so that git leaves the bytes alone.
SET_ASIDE = "raw/set-aside"


def paths_of(kind: Kind, name: str) -> list[str]:
    """A record's copies, the raw one first, or a document's one file."""
    return [f"raw/{kind.folder}/{name}"] * bool(kind.identity) + [f"{kind.folder}/{name}"]


def set_aside_prefix(kind: Kind, name: str) -> str:
    return f"{kind.folder}-{name[:16]}-"


def locate(declared: str | None) -> "Layout":
    """The declared folder, else `ROS_ROOT`, else the nearest with a ledger or a repository, else this one."""
    chosen = (os.environ.get("ROS_ROOT") or None) if declared is None else declared
    if chosen is not None:
        if not chosen.strip():
            raise UsageError(f"{'ROS_ROOT' if declared is None else 'the root'} is blank. Give a folder.")
        if os.path.exists(chosen) and not os.path.isdir(chosen):
            raise UsageError(f"the root {inert(chosen)} is not a folder. Give the one that holds .ros/ordo.")
        return Layout(os.path.realpath(chosen))
    folders = up_to_repository(os.getcwd())
    # A bare .ros does not count: robotics tools keep one in home folders.
    roots = (folder for folder in folders if os.path.isdir(Layout(folder).ledger) or is_repository(folder))
    return Layout(next(roots, folders[0]), searched=folders)


def is_repository(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def up_to_repository(folder: str) -> list[str]:
    """A folder and those above it, as far as the top of its repository or else of the file system."""
    folders = [folder]
    while not is_repository(folders[-1]) and folders[-1] != os.path.dirname(folders[-1]):
        folders.append(os.path.dirname(folders[-1]))
    return folders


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
