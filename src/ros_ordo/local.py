"""`.ros/local`: the locks, logs and caches of one checkout, which git never sees."""

import os

from ros_ordo.durable import BINARY


def local_path(root: str, *names: str) -> str:
    return os.path.join(root, ".ros", "local", *names)


def local_folder(root: str, *names: str) -> str:
    """The same path, created as a folder."""
    folder = local_path(root, *names)
    os.makedirs(folder, exist_ok=True)
    hide_from_git(local_path(root))
    return folder


def hide_from_git(folder: str) -> None:
    # Written in place, since a staged copy would itself be in git's sight. Racers write the same bytes,
    # and the next writer fills in a file that a kill left empty.
    path = os.path.join(folder, ".gitignore")
    if not (os.path.lexists(path) and os.lstat(path).st_size):
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | BINARY, 0o666)
        try:
            os.write(descriptor, b"*\n")
        finally:
            os.close(descriptor)
