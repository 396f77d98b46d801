"""Breaks the Nth call to the file system.

As a script, it runs the real command with one fault: `faults.py kill|ENOSPC|EIO STEP ARGUMENT...`.
"""

import errno
import os
import signal
import sys
from importlib import import_module

CALLS = (
    "open",
    "read",
    "write",
    "fsync",
    "close",
    "mkdir",
    "link",
    "rename",
    "replace",
    "unlink",
    "rmdir",
    "chmod",
)
NEVER_REACHED = 99


def intercept(set_attribute, before):
    """Call `before(name, arguments)` ahead of each file system call."""

    def watched(name, call):
        def wrapper(*arguments, **options):
            before(name, arguments)
            return call(*arguments, **options)

        return wrapper

    for name in CALLS:
        set_attribute(os, name, watched(name, getattr(os, name)))


def refuse_hard_links(*arguments, **options):
    raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))


def killed_at(step, operation, *arguments):
    """Run in a fork that is killed ahead of its Nth change to the disk, and say whether it got that far."""
    child = os.fork()
    if not child:
        changes = []

        def before(name, _):
            changes.extend([name] * (name in ("write", "mkdir", "link", "replace", "unlink", "rmdir")))
            if len(changes) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            intercept(setattr, before)
            operation(*arguments)
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


def _run_with_fault(fault, step):
    from ros_ordo.cli import execute

    real_write, calls = os.write, []

    def before(name, arguments):
        calls.append(name)
        if len(calls) != step:
            return
        if name == "write":
            real_write(arguments[0], arguments[1][: len(arguments[1]) // 2])
        if fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        number = getattr(errno, fault)
        raise OSError(number, os.strerror(number))

    if os.environ.get("WITHOUT_HARD_LINKS"):
        os.link = refuse_hard_links
    if os.environ.get("INDEX_ALL"):
        import_module("ros_ordo.store.changes").INDEXED_FROM = 1
    intercept(setattr, before)
    code = execute()
    sys.exit(NEVER_REACHED if len(calls) < step and not code else code)


if __name__ == "__main__":
    _run_with_fault(sys.argv.pop(1), int(sys.argv.pop(1)))
