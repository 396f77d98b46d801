"""Does one thing and prints the seconds that it took, leaving out start-up."""

import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any


def first_use(scratch: str) -> Any:
    from ros_ordo import Ledger

    return Ledger(scratch, name=f"first-use{scratch}" if "ROS_STORE" in os.environ else None)


def call(root: str, method: str, keywords_json: str) -> float:
    import sqlite3  # noqa: F401

    import ros_ordo
    from ros_ordo import Ledger, example

    # A first use loads the modules, which is start-up too.
    with tempfile.TemporaryDirectory() as scratch:
        first_use(scratch).import_records([example("resolution"), example("assessment")])
        first_use(scratch).brief(first_use(scratch).handoff(revision="r", source="s", resolution_id="res-1"))
        first_use(scratch).verify()
        first_use(scratch).report()
        first_use(scratch).show("res-1")
    keywords = json.loads(keywords_json)
    keywords |= {
        name: Path(keywords[name])
        for name in ("record", "inputs", "handoff")
        if isinstance(keywords.get(name), str)
    }
    if method == "copy_to":
        keywords["target"] = Ledger(**keywords["target"])
    started = time.perf_counter()
    getattr(Ledger(root) if hasattr(Ledger, method) else ros_ordo, method)(**keywords)
    return time.perf_counter() - started


def capture_call(root: str, function: str, keywords_json: str) -> float:
    from ros_ordo import Ledger, capture

    call, keywords = getattr(capture, function), json.loads(keywords_json)
    with (
        tempfile.TemporaryDirectory() as scratch,
        capture.effect("e", ephemeral=True, ledger=first_use(scratch)),
    ):
        capture.record_decision("first use", ledger=first_use(scratch))
    started = time.perf_counter()
    result = call(**keywords, ledger=Ledger(root))
    if function == "effect":
        with result:
            pass
    return time.perf_counter() - started


def task_call(root: str, method: str, keywords_json: str) -> float:
    from ros_ordo import flow
    from ros_ordo.tasks import Task, list_tasks, workflows

    with tempfile.TemporaryDirectory() as scratch:
        first = Task("first-use", scratch).start("Goal")
        Path(scratch, ".ros/flow.yaml").write_text("workers: {script: {run: echo Done}}")
        flow.run(first)
        first.handoff()
    keywords = json.loads(keywords_json)
    keywords |= {"artifact": Path(keywords["artifact"])} if "artifact" in keywords else {}
    started = time.perf_counter()
    task = Task(keywords.pop("id"), root)
    others = {
        "run": lambda: flow.run(task),
        "list": lambda: list_tasks(root),
        "workflow": lambda: workflows.read_workflow(workflows.workflow_file(root, "standard")),
    }
    (others.get(method) or getattr(task, method))(**keywords)
    return time.perf_counter() - started


def beyond_syncs(root: str, block: str) -> float:
    """What each record of a context manager costs in a running program, less the time in its syncs."""
    from ros_ordo import Ledger, capture

    ledger, fsync, syncs, samples = Ledger(root), os.fsync, [], []

    def timed_fsync(descriptor: int) -> None:
        started = time.perf_counter()
        fsync(descriptor)
        syncs.append(time.perf_counter() - started)

    os.fsync = timed_fsync
    for _ in range(21):
        syncs.clear()
        started = time.perf_counter()
        if block == "decision":
            with capture.decision(ledger=ledger) as decision:
                decision.choose("ship")
        else:
            with capture.effect(os.urandom(8).hex(), ephemeral=True, ledger=ledger):
                pass
        samples.append(time.perf_counter() - started - sum(syncs))
    return statistics.median(samples) / (1 if block == "decision" else 2)


def tool(root: str, name: str, arguments_json: str) -> float:
    """One round trip to a running MCP server."""
    import asyncio

    from mcp import Client, StdioServerParameters

    async def round_trips() -> list[float]:
        server = StdioServerParameters(command=sys.executable, args=["-m", "ros_ordo", "mcp", "--root", root])
        samples = []
        async with Client(server) as client:
            for _ in range(9):
                started = time.perf_counter()
                result = await client.call_tool(name, json.loads(arguments_json))
                samples.append(time.perf_counter() - started)
                assert not result.is_error
        return samples

    return statistics.median(asyncio.run(round_trips()))


def plain_loop(root: str, destination: str) -> float:
    """Write the same files as a batch did, from memory, with no checks and one sync."""
    files = []
    for folder in ("resolutions", "raw/resolutions"):
        os.makedirs(f"{destination}/{folder}")
        for path in Path(root, ".ros/ordo", folder).iterdir():
            files.append((f"{destination}/{folder}/{path.name}", path.read_bytes()))
    os.sync()
    started = time.perf_counter()
    for name, data in files:
        with open(name, "wb") as file:
            file.write(data)
    os.sync()
    return time.perf_counter() - started


if __name__ == "__main__":
    jobs = {
        "ordo": call,
        "capture": capture_call,
        "task": task_call,
        "flow": task_call,
        "beyond-syncs": beyond_syncs,
        "tool": tool,
        "plain-loop": plain_loop,
    }
    print(jobs[sys.argv[1]](*sys.argv[2:]))
