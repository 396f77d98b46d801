"""Every durable write, one function for each guarantee."""

import errno
import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress

if sys.platform == "win32":
    BINARY = os.O_BINARY
    # Flushing needs write access, and a folder opens only with the C runtime's _O_OBTAIN_DIR.
    _OPEN_TO_SYNC = os.O_RDWR | 0x2000
else:
    import fcntl

    BINARY = 0
    _OPEN_TO_SYNC = os.O_RDONLY

_UNSUPPORTED = {errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS, errno.EINVAL}


def _flush(descriptor: int) -> None:
    if sys.platform == "darwin":
        # There, fsync leaves the data in the drive's own cache. Network volumes offer nothing stronger.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in {*_UNSUPPORTED, errno.ENOTTY}:
                raise
    os.fsync(descriptor)


def write_new(path: str, data: bytes, *, synced: bool = True) -> None:
    """Create a file with all of `data` on disk. With `synced=False` the caller owes the sync."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY, 0o666)
    try:
        written = os.write(descriptor, data)
        while written < len(data):
            written += os.write(descriptor, data[written:])
        if synced:
            _flush(descriptor)
    finally:
        os.close(descriptor)


def sync(paths: Iterable[str]) -> None:
    """Put on disk, in order, the content of files and the names in folders, whoever wrote them."""
    for path in paths:
        try:
            descriptor = os.open(path, _OPEN_TO_SYNC)
        except (FileNotFoundError, PermissionError):
            # Nothing that we wrote lies directly in a folder that is absent or closed to us.
            continue
        try:
            _flush(descriptor)
        except OSError as error:
            # Read-only file systems have nothing to sync, and some others do not sync folders.
            if error.errno not in {*_UNSUPPORTED, errno.EROFS}:
                raise
        finally:
            os.close(descriptor)


def make_folder(path: str) -> None:
    """Create a folder and its missing parents, so that they survive a power cut."""
    parent = os.path.dirname(path)
    if parent == path or os.path.isdir(path):
        return
    make_folder(parent)
    os.makedirs(path, exist_ok=True)
    sync([parent])


def claim(staged: str, target: str) -> bool:
    """Give a staged file its final name in one step, unless the name is taken. Of racers, one wins."""
    try:
        if sys.platform == "win32":
            os.rename(staged, target)  # Windows never renames over a file, and needs no hard links for it.
        else:
            _link(staged, target)
    except FileExistsError:
        return False
    return True


if sys.platform != "win32":

    def _link(staged: str, target: str) -> None:
        try:
            os.link(staged, target)
        except OSError as error:
            if error.errno not in {*_UNSUPPORTED, errno.EPERM, errno.EACCES, errno.EMLINK, errno.EXDEV}:
                raise
            _rename_under_lock(staged, target)

    def _rename_under_lock(staged: str, target: str) -> None:
        # The system drops the lock with its process, so a killed writer blocks nobody.
        folder = os.open(os.path.dirname(target), os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            if os.path.lexists(target):
                raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
            os.rename(staged, target)
        finally:
            os.close(folder)


def replace_whole(path: str, data: bytes) -> None:
    """Replace a file so that a reader, or a crash, finds all of the old content or all of the new."""
    if _is_stream(path):
        with open(path, "ab") as stream:
            stream.write(data)
        return
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    make_folder(folder)
    staged = os.path.join(folder, f".ros-{os.urandom(8).hex()}.tmp")
    try:
        write_new(staged, data)
        with suppress(FileNotFoundError):
            os.chmod(staged, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(staged, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(staged)
        raise
    sync([folder])


def _is_stream(path: str) -> bool:
    """Whether renaming would destroy what `path` stands for: a device, a pipe, or a redirected log."""
    if not os.path.isfile(path):
        return os.path.exists(path)
    for standard_stream in (1, 2):
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(standard_stream)):
                return True
    return path.startswith(("/dev/fd/", "/proc/"))
