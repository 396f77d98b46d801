"""Finds the root: the folder that holds `.ros`."""

import os
import re

from ros_ordo.errors import UsageError
from ros_ordo.quoting import inert


def find_root(declared: str | None) -> tuple[str, list[str]]:
    """The declared folder, else `ROS_ROOT`, else the nearest; and the folders that were searched for it."""
    chosen = (os.environ.get("ROS_ROOT") or None) if declared is None else declared
    if chosen is None:
        folders = up_to_repository(os.getcwd())
        return nearest_root(folders), folders
    if is_address(chosen):
        raise UsageError("the root is a folder. Give a database's URL as the store: --store or ROS_STORE.")
    if not chosen.strip():
        raise UsageError(f"{'ROS_ROOT' if declared is None else 'the root'} is blank. Give a folder.")
    if os.path.exists(chosen) and not os.path.isdir(chosen):
        raise UsageError(f"the root {inert(chosen)} is not a folder. Give the one that holds .ros/ordo.")
    return os.path.realpath(chosen), []


def nearest_root(folders: list[str]) -> str:
    """The first with a ledger or a repository, else the first of all."""
    # A bare .ros does not count: robotics tools keep one in home folders.
    roots = (
        each for each in folders if os.path.isdir(os.path.join(each, ".ros", "ordo")) or is_repository(each)
    )
    return next(roots, folders[0])


def repository_of(folder: str) -> str | None:
    top = up_to_repository(folder)[-1]
    return top if is_repository(top) else None


def is_repository(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def up_to_repository(folder: str) -> list[str]:
    """A folder and those above it, as far as the top of its repository or else of the file system."""
    folders = [folder]
    while not is_repository(folders[-1]) and folders[-1] != os.path.dirname(folders[-1]):
        folders.append(os.path.dirname(folders[-1]))
    return folders


def is_address(text: str) -> bool:
    """Whether a text was meant for a database, however it is spelled."""
    return (
        "://" in text[2:]
        or text.startswith(("postgresql:", "postgres:"))
        or (
            ("@" in text or "=" in text)
            and bool(re.search(r"^[^/\\:]{2,}:[^/\\]*@|\b(password|dbname)=|^(host|service)=", text))
        )
    )
