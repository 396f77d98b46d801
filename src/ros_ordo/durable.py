"""Every durable write, one function for each guarantee."""

import errno
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain

if sys.platform == "win32":
    BINARY = os.O_BINARY
    # Flushing needs write access, and a folder opens only with the C runtime's _O_OBTAIN_DIR.
    _OPEN_TO_SYNC = os.O_RDWR | 0x2000
else:
    import fcntl

    BINARY = 0
    _OPEN_TO_SYNC = os.O_RDONLY

_UNSUPPORTED = {errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS, errno.EINVAL}
# syncfs also waits for other programs' writes, which a few files are not worth.
SYNCFS_FROM = 32
# The magic numbers of ext2 to ext4, XFS, Btrfs, F2FS, overlayfs and tmpfs.
_LOCAL_FILE_SYSTEMS = {0xEF53, 0x58465342, 0x9123683E, 0xF2F52010, 0x794C7630, 0x01021994}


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


def write_new(path: str, chunks: Iterable[bytes], flush: Callable[[int], None] | None = _flush) -> None:
    """Create a file with all of its chunks on disk."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY, 0o666)
    try:
        for data in chunks:
            _write_all(descriptor, data)
        if flush:
            flush(descriptor)
    finally:
        os.close(descriptor)


def append(descriptor: int, path: str, data: bytes) -> None:
    """Put more at the end of an open file, and have that and the file's name on disk."""
    _write_all(descriptor, data)
    _flush(descriptor)
    sync([os.path.dirname(path)])


def _write_all(descriptor: int, data: bytes) -> None:
    written = os.write(descriptor, data)
    while written < len(data):
        written += os.write(descriptor, data[written:])


def sync(paths: Iterable[str], flush: Callable[[int], None] = _flush) -> None:
    """Put on disk, in order, the content of files and the names in folders, whoever wrote them."""
    for path in paths:
        try:
            descriptor = os.open(path, _OPEN_TO_SYNC)
        except FileNotFoundError, PermissionError:
            # Nothing that we wrote lies directly in a folder that is absent or closed to us.
            continue
        try:
            flush(descriptor)
        except OSError as error:
            # Read-only file systems have nothing to sync, and some others do not sync folders.
            if error.errno not in {*_UNSUPPORTED, errno.EROFS}:
                raise
        finally:
            os.close(descriptor)


class SharedSyncs:
    """Makes many files under one folder durable for the price of few syncs, where the system allows."""

    def __init__(self, folder: str, file_count: int) -> None:
        self._folder = folder
        self._descriptor: int | None = None
        self._flush_each: Callable[[int], None] | None = _flush
        if sys.platform == "darwin":
            # One full sync at the end empties the drive's cache of all that fsync has handed to it.
            self._flush_each = os.fsync
        elif sys.platform == "linux" and file_count >= SYNCFS_FROM:
            # Opened before any write, since syncfs reports the errors that came after the opening.
            self._descriptor = os.open(folder, os.O_RDONLY)
            if _syncfs_is_reliable(self._descriptor):
                self._flush_each = None

    def write_new(self, path: str, data: bytes) -> None:
        """Create a file, which is on disk after the next `sync`."""
        write_new(path, (data,), self._flush_each)

    def sync(self, files: Iterable[str] = (), folders: Iterable[str] = ()) -> None:
        """Put on disk all that was written here, and these files and folders."""
        if self._flush_each:
            sync(chain(files, folders), self._flush_each)
        else:
            assert self._descriptor is not None
            _syncfs(self._descriptor)
            sync(folders)  # Those above the ledger may be on another file system.
        if sys.platform == "darwin":
            sync([self._folder])

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)


def _syncfs_is_reliable(descriptor: int) -> bool:
    """Before Linux 5.8 syncfs hid write errors, and FUSE and network file systems may ignore it."""
    import ctypes
    import platform

    status = (ctypes.c_ulong * 32)()
    kernel = [int(number) for number in re.findall(r"\d+", platform.release())[:2]]
    return (
        kernel >= [5, 8]
        and not ctypes.CDLL(None).fstatfs(descriptor, status)
        and status[0] in _LOCAL_FILE_SYSTEMS
    )


def _syncfs(descriptor: int) -> None:
    import ctypes

    if ctypes.CDLL(None, use_errno=True).syncfs(descriptor):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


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


def install(staged: str, target: str, data: bytes) -> None:
    """Put a whole file on disk under a name, by way of a staging name that no other writer is using."""
    make_folder(os.path.dirname(target))
    with suppress(FileNotFoundError):
        os.unlink(staged)
    write_new(staged, [data])
    os.replace(staged, target)
    sync([os.path.dirname(target)])


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)
    sync([os.path.dirname(path)])


def replace_whole(path: str, chunks: Iterable[bytes]) -> None:
    """Replace a file so that a reader, or a crash, finds all of the old content or all of the new."""
    if _is_stream(path):
        with open(path, "ab") as stream:
            stream.writelines(chunks)
        return
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    make_folder(folder)
    staged = os.path.join(folder, f".ros-{os.urandom(8).hex()}.tmp")
    try:
        write_new(staged, chunks)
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
