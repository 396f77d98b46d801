"""Does one thing and prints the seconds that it took, leaving out start-up."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path


def call(root: str, method: str, keywords_json: str) -> float:
    import sqlite3  # noqa: F401

    import ros_ordo
    from ros_ordo import Ledger, example

    # A first use loads the modules, which is start-up too.
    with tempfile.TemporaryDirectory() as scratch:
        Ledger(scratch).import_records([example("resolution"), example("assessment")])
        Ledger(scratch).brief(Ledger(scratch).handoff(revision="r", source="s", resolution_id="res-1"))
        Ledger(scratch).verify()
        Ledger(scratch).report()
        Ledger(scratch).show("res-1")
    keywords = json.loads(keywords_json)
    keywords |= {
        name: Path(keywords[name])
        for name in ("record", "inputs", "handoff")
        if isinstance(keywords.get(name), str)
    }
    started = time.perf_counter()
    getattr(Ledger(root) if hasattr(Ledger, method) else ros_ordo, method)(**keywords)
    return time.perf_counter() - started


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
    print({"call": call, "plain-loop": plain_loop}[sys.argv[1]](*sys.argv[2:]))
