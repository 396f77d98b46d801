"""What every file of a working tree holds, in terms that survive a commit and a clone."""

import os
import stat
import sys

from ros_ordo.git.running import UNMONITORED, WITH_MAGIC, Answer, ask, failure, finish, start

_LIST = ("ls-files", "-z", "-v", "--stage", "--cached", "--others", "--exclude-standard", "--exclude=.ros/")
# `ls-files --modified` would ask for the status of every file in `.ros` as well.
_DIFFER = ("diff-files", "-z", "--name-only", "--no-renames", "--ignore-submodules=all")
_OUTSIDE_ROS = ("--", ".", ":(exclude,glob)**/.ros/**")
_SUBMODULE, _LINK, _PLAIN, _EXECUTABLE = "160000", "120000", "100644", "100755"


def snapshot(top: str) -> dict[str, str]:
    """The mode and object id that each file would have if all were added. Ignored files are left out."""
    with start(top, [*UNMONITORED, *_DIFFER, *_OUTSIDE_ROS], WITH_MAGIC) as comparing:
        listing = os.fsdecode(_run(top, *_LIST, *_OUTSIDE_ROS))
        differing = set(os.fsdecode(_output(top, _DIFFER[0], finish(comparing))).split("\0"))
    files: dict[str, str] = {}
    # Of each file for which the index cannot vouch, the mode that it has there.
    doubtful: dict[str, str] = {}
    for entry in listing.split("\0")[:-1]:
        if entry[0] == "?":
            doubtful[entry[2:].removesuffix("/")] = _PLAIN
            continue
        header, _, path = entry.partition("\t")
        tag, mode = header[0], header[2:8]
        files[path] = header[2:-2]
        is_outside_sparse_checkout = tag in "Ss" and not os.path.lexists(os.path.join(top, path))
        if (tag != "H" or path in differing or mode == _SUBMODULE) and not is_outside_sparse_checkout:
            doubtful[path] = mode
    regular = {}
    for path, mode in doubtful.items():
        place, indexed = os.path.join(top, path), files.pop(path, None)
        if os.path.islink(place):
            object_id = _run(top, "hash-object", "--stdin", stdin=os.fsencode(os.readlink(place)))
            files[path] = f"{_LINK} {object_id.decode().strip()}"
        elif os.path.isfile(place):
            on_disk = _EXECUTABLE if os.stat(place).st_mode & stat.S_IXUSR else _PLAIN
            regular[path] = mode if sys.platform == "win32" else on_disk
        elif os.path.exists(os.path.join(place, ".git")):
            files |= {f"{path}/{inner}": state for inner, state in snapshot(place).items()}
        elif mode == _SUBMODULE and indexed and os.path.isdir(place):
            files[path] = indexed
    if regular:
        ids = _run(top, "hash-object", "--stdin-paths", stdin=b"".join(map(_quoted, regular))).decode()
        files |= {path: f"{regular[path]} {id}" for path, id in zip(regular, ids.split(), strict=True)}
    return files


def is_ignored(top: str, folder: str) -> bool:
    return (
        ask(top, ["check-ignore", "--quiet", "--", os.path.join(folder, "any")], settings=WITH_MAGIC).code
        == 0
    )


def _quoted(path: str) -> bytes:
    return b'"%b"\n' % b"".join(b"\\%03o" % byte for byte in os.fsencode(path))


def _run(top: str, *arguments: str, stdin: bytes = b"") -> bytes:
    return _output(top, arguments[0], ask(top, [*UNMONITORED, *arguments], stdin, WITH_MAGIC))


def _output(top: str, command: str, answer: Answer) -> bytes:
    if answer.code:
        raise failure(top, command, answer)
    return answer.output
