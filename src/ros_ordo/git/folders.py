"""Reads git's own files, for a hook that has no time to start git."""

import os

from ros_ordo.roots import repository_of


def git_folder(folder: str) -> str | None:
    """That of the worktree which holds a folder."""
    top = repository_of(os.path.abspath(folder))
    if top is None:
        return None
    return os.path.join(top, _line(os.path.join(top, ".git")).removeprefix("gitdir: ") or ".git")


def common_folder(folder: str) -> str | None:
    """The one that all worktrees share."""
    own = git_folder(folder)
    return own and os.path.realpath(os.path.join(own, _line(os.path.join(own, "commondir"))))


def current_branch(folder: str) -> str | None:
    own = git_folder(folder)
    head = _line(os.path.join(own, "HEAD")) if own else ""
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else None


def has_branch(folder: str, name: str) -> bool:
    """Of its own, or of `origin`."""
    common, names = common_folder(folder) or "", (f"refs/heads/{name}", f"refs/remotes/origin/{name}")
    packed = os.path.join(common, "packed-refs")
    if common and os.path.isfile(packed):
        with open(packed, "rb") as file:
            if set(names) & set(os.fsdecode(file.read()).split()):
                return True
    return bool(common) and any(os.path.isfile(os.path.join(common, each)) for each in names)


def _line(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return os.fsdecode(file.readline().strip())
