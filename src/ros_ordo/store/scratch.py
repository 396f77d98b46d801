"""Temporary files, kept out of git's sight and on the ledger's own file system."""

import errno
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from ros_ordo.local import hide_from_git
from ros_ordo.store.layout import Layout

STAGING_PREFIX = ".staging-"
_ABANDONED_AFTER_SECONDS = 24 * 60 * 60
_UNUSABLE = {errno.EACCES, errno.EPERM, errno.EROFS, errno.EEXIST, errno.ENOTDIR, errno.EXDEV}


def staging(layout: Layout) -> AbstractContextManager[str]:
    """Lend a private folder whose files can be linked into the ledger, whatever state the cache is in."""
    try:
        return cache_staging(layout)
    except OSError as error:
        if error.errno not in _UNUSABLE:
            raise
    folder = _new_folder(layout.ledger)
    hide_from_git(folder)
    return _lent(folder)


def cache_staging(layout: Layout) -> AbstractContextManager[str]:
    os.makedirs(layout.cache, exist_ok=True)
    if os.path.islink(layout.cache) or os.path.ismount(layout.cache):
        raise OSError(errno.EXDEV, os.strerror(errno.EXDEV), layout.cache)
    hide_from_git(layout.cache)
    return _lent(_new_folder(layout.cache))


@contextmanager
def _lent(folder: str) -> Iterator[str]:
    try:
        yield folder
    finally:
        _remove(folder)


def _new_folder(parent: str) -> str:
    for name in os.listdir(parent):
        if name.startswith(STAGING_PREFIX):
            _remove_if_abandoned(os.path.join(parent, name))
    folder = os.path.join(parent, f"{STAGING_PREFIX}{os.urandom(8).hex()}")
    os.mkdir(folder)
    return folder


def _remove_if_abandoned(folder: str) -> None:
    with suppress(OSError):
        if not os.path.islink(folder) and time.time() - os.stat(folder).st_mtime > _ABANDONED_AFTER_SECONDS:
            _remove(folder)


def _remove(folder: str) -> None:
    # What cannot be removed now is harmless, and a later writer sweeps it up.
    with suppress(OSError):
        for name in os.listdir(folder):
            os.unlink(f"{folder}{os.sep}{name}")
        os.rmdir(folder)
