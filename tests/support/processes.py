"""Runs the real command and real git."""

import ctypes
import os
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

SCRIPTS = sysconfig.get_path("scripts")
ROS = os.path.join(SCRIPTS, "ros")

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, modes or shells")


def ros(*arguments, cwd, stdin=b"", env=None, **options):
    return subprocess.run(
        [ROS, *map(str, arguments)],
        cwd=cwd,
        input=stdin,
        env=os.environ | (env or {}),
        capture_output=True,
        check=False,
        timeout=60,
        **options,
    )


def ordo(root, *arguments, **options):
    return ros("--root", root, "ordo", *arguments, cwd=root, **options)


def refusal(done, code, exit_code=1):
    """Check the form that every failure has, and return its message."""
    message = done.stderr.decode()
    assert (done.returncode, done.stdout) == (exit_code, b""), message
    assert message.startswith(f"ERROR {code}: "), message
    assert "Traceback" not in message
    return message


def git(folder, *arguments):
    return subprocess.run(
        ["git", *map(str, arguments)], cwd=folder, capture_output=True, text=True, check=True
    ).stdout


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message", "Record")


def shell_environment():
    return os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}


def obey_file_modes():
    drop_capability, override_modes = 24, (1, 2)
    for capability in override_modes:
        if os.geteuid() == 0 and ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0):
            raise OSError("cannot drop the right to override file modes")


@contextmanager
def read_only(folder):
    """Take away write access, and yield the options that make a process respect that even as root."""
    modes = {path: path.stat().st_mode for path in [Path(folder), *Path(folder).rglob("*")]}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield {"preexec_fn": obey_file_modes}
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
