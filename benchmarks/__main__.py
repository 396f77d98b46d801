"""`make bench`: every command and its Python call, on ledgers of several sizes, as ratios to B."""

import argparse
import compileall
import os
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import product
from pathlib import Path

from benchmarks import timing
from benchmarks.database import CURRENT, DatabaseWorkload
from benchmarks.timing import Figure
from benchmarks.work import BATCH, BATCH_AGAIN, BUSY, INTERFACES, PLAIN_LOOP, Workload

PARTS = ["ledger", "tasks", "guard"]
_LARGEST_ABOVE_THE_LEDGER = 1_000
Results = dict[str, dict[int, Figure]]

# For commands: the words that pick out rows, the size (None for all), and the most in B and in MB.
TARGETS = [
    ("one record", None, 1.05, None),
    ("index warm", 1_000, 1.15, None),
    ("index warm", 100_000, 1.5, 60),
    ("after one `assess`", 100_000, 8, None),
    ("no index", 100_000, 30, None),
    ("`verify`", 100_000, 150, None),
    ("`check-handoff`", 10_000, 2, None),
    ("`brief`", 10_000, 2, None),
    ("`list`, 50", 100_000, 2, None),
    ("`capture effect`", 10_000, 1.5, None),
    ("`show`", 100_000, 2, None),
    ("`calibration`", 100_000, 10, None),
    ("`stats`", 100_000, 10, None),
    ("`report`, as", 100_000, 30, None),
    ("`task status`", 1_000, 1.5, None),
    ("`guard hook`, before", None, 1.0, None),
    ("`guard hook`", None, 1.0, None),
]


def table(results: Results, sizes: list[int], interface: str) -> Iterator[str]:
    columns = " | ".join(f"{size:,}" for size in sizes)
    yield f"| {interface.capitalize()} | {columns} | Peak MB at {sizes[-1]:,} |"
    yield f"|---|{'--:|' * (len(sizes) + 1)}"
    for work, figures in results.items():
        ratios = (figures[size].ratio if size in figures else None for size in sizes)
        cells = ["" if ratio is None else f"{ratio:.{0 if ratio >= 20 else 2}f}" for ratio in ratios]
        # A child's peak memory reads as at least that of this process, which builds tasks and logs itself.
        is_measured = work != PLAIN_LOOP and not work.startswith(("`task", "`flow", "`guard"))
        memory = f"{figures[sizes[-1]].megabytes:.0f}" if is_measured and sizes[-1] in figures else ""
        yield f"| {work} | {' | '.join(cells)} | {memory} |"


def targets(results: Results) -> Iterator[tuple[str, float, float]]:
    """Yield what each target measures, the worst figure for it, and the most that it allows."""
    for words, size, most_b, most_megabytes in TARGETS:
        figures = [
            f
            for work, row in results.items()
            if words in work and BUSY not in work
            for at, f in row.items()
            if size in (None, at)
        ]
        label = f"{words} at {f'{size:,}' if size else 'any size'}"
        if figures:
            yield f"{label}, in B", max(figure.ratio for figure in figures), most_b
        if figures and most_megabytes:
            yield f"{label}, in MB", max(figure.megabytes for figure in figures), most_megabytes
    if batch := results.get(BATCH, {}).get(100_000):
        yield "a batch of 100,000, in plain loops", batch.seconds / results[PLAIN_LOOP][100_000].seconds, 2.5
        yield "a batch of 100,000, in MB", batch.megabytes, 200
        yield "the same batch again, in first times", results[BATCH_AGAIN][100_000].seconds / batch.seconds, 1


def database_targets(results: dict[str, Results]) -> Iterator[tuple[str, float, float]]:
    if batch := results.get("command", {}).get(BATCH, {}).get(1_000_000):
        yield (
            f"a batch of 1,000,000, in seconds, with B at {batch.b_seconds * 1e3:.0f} ms",
            batch.seconds,
            66.7,
        )
        yield "a batch of 1,000,000, in MB", batch.megabytes, 200
    current = results.get("python", {}).get(CURRENT, {})
    if current.keys() >= {1_000, 1_000_000}:
        growth = current[1_000_000].ratio / current[1_000].ratio
        yield "`current` from Python at 1,000,000, in its times at 1,000", growth, 2


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 1_000, 10_000, 100_000])
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--store", choices=["files", "postgresql"], default="files")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    timing.LEAST_RUNS_OF_B = min(timing.LEAST_RUNS_OF_B, options.runs)
    # Installing compiles the package, so users never pay for that.
    compileall.compile_dir(Path(__file__).parent.parent / "src", quiet=1)
    results: dict[str, Results] = {interface: {} for interface in options.interfaces}
    # Removed only at the end, since a file system is slower for a while after freeing many files.
    with tempfile.TemporaryDirectory(prefix="ros-bench-") as scratch, ExitStack() as stack:
        for variable in ("ROS_STORE", "ROS_LEDGER"):
            os.environ.pop(variable, None)
        if options.store == "postgresql":
            from scripts.postgresql import Server

            os.environ["ROS_STORE"] = stack.enter_context(closing(Server())).url()
        for part, size in product([part for part in PARTS if part in options.parts], options.sizes):
            for interface, work, figure in timed(options, part, size, Path(tempfile.mkdtemp(dir=scratch))):
                results[interface].setdefault(work, {})[size] = figure
                print(f"{size:>9,} {interface:8} {work:32} {figure.seconds * 1e3:9.1f} ms", file=sys.stderr)
        report(results, options.sizes, options.store)


def timed(
    options: argparse.Namespace, part: str, size: int, folder: Path
) -> Iterator[tuple[str, str, Figure]]:
    is_on_files = options.store == "files"
    if part == "ledger":
        workload = (Workload if is_on_files else DatabaseWorkload)(folder, size, options.seed, options.runs)
        yield from ((each, *row) for each in options.interfaces for row in workload.rows(each))
    elif is_on_files and size <= _LARGEST_ABOVE_THE_LEDGER:
        # Not sooner, so that the ledger's figures for memory do not include these.
        from benchmarks import governing, guarding

        if part == "tasks":
            tasks = governing.Tasks(folder, size, options.runs)
            yield from ((each, *row) for each in options.interfaces for row in tasks.rows(INTERFACES[each]))
        elif "command" in options.interfaces:
            yield from (("command", *row) for row in guarding.rows(folder, size, options.runs))


def report(results: dict[str, Results], sizes: list[int], store: str) -> None:
    baselines = [f.b_seconds for rows in results.values() for row in rows.values() for f in row.values()]
    print(f"B = {statistics.median(baselines) * 1e3:.0f} ms. Times are in B, by resolutions in the ledger.")
    for interface, rows in results.items():
        print("", *table(rows, sizes, interface), sep="\n")
    print("\n| Target | Measured | At most | |\n|---|--:|--:|---|")
    for label, measured, most in (
        database_targets(results) if store == "postgresql" else targets(results.get("command", {}))
    ):
        print(
            f"| {label} | {measured:.2f} | {most} | {'holds' if measured <= most else 'missed'} |", flush=True
        )


if __name__ == "__main__":
    main()
