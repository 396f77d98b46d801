"""Times one operation in a process of its own, beside B."""

import json
import os
import statistics
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

ROS = os.path.join(sysconfig.get_path("scripts"), "ros")
B = [sys.executable, "-c", "import click, orjson, pydantic_core"]
LEAST_RUNS_OF_B = 6
_INSIDE = [sys.executable, "-m", "benchmarks.inside"]


class Operation(NamedTuple):
    """One thing done to a ledger, as a command's arguments and as a method's."""

    root: Path
    arguments: list[str]
    method: str
    keywords: dict[str, Any]
    group: str = "ordo"


class Sample(NamedTuple):
    seconds: float
    megabytes: float


class Figure(NamedTuple):
    seconds: float
    ratio: float
    megabytes: float
    b_seconds: float


def run_command(
    command: list[str], stdout: int = subprocess.DEVNULL, stdin: bytes = b""
) -> tuple[Sample, bytes]:
    started = time.perf_counter()
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=subprocess.DEVNULL if "search" in command else None,
    ) as process:
        assert process.stdin
        process.stdin.write(stdin)
        process.stdin.close()
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Sample(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)), output


def as_command(operation: Operation) -> Sample:
    return run_command([ROS, "--root", str(operation.root), operation.group, *operation.arguments])[0]


def as_call(operation: Operation) -> Sample:
    return _timed_inside(
        operation.group, str(operation.root), operation.method, json.dumps(operation.keywords)
    )


def beyond_syncs(root: Path, block: str) -> Sample:
    return _timed_inside("beyond-syncs", str(root), block)


def as_tool(root: Path, tool: str, arguments: dict[str, Any]) -> Sample:
    return _timed_inside("tool", str(root), tool, json.dumps(arguments))


def plain_loop(ledger_root: Path, destination: Path) -> Sample:
    return _timed_inside("plain-loop", str(ledger_root), str(destination))


def _timed_inside(*arguments: str) -> Sample:
    sample, output = run_command([*_INSIDE, *arguments], subprocess.PIPE)
    return sample._replace(seconds=float(output))


def measure(sample: Callable[[], Sample], runs: int) -> Figure:
    """The median of some runs. B runs between them, so that both meet the same load."""
    baseline, samples = [], []
    for _ in range(runs):
        baseline += [run_command(B)[0].seconds for _ in range(max(1, LEAST_RUNS_OF_B // runs))]
        samples.append(sample())
    if runs == 1:  # One long run may meet another load than what came before it.
        baseline += [run_command(B)[0].seconds for _ in range(LEAST_RUNS_OF_B)]
    seconds, b_seconds = statistics.median(s.seconds for s in samples), statistics.median(baseline)
    return Figure(seconds, seconds / b_seconds, max(s.megabytes for s in samples), b_seconds)
