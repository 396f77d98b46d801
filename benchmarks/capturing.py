"""The rows for `ros capture` and `ros mcp`, on a ledger that another workload has built."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import Figure, Operation, Sample, as_command, as_tool, beyond_syncs, measure

Rows = Iterator[tuple[str, Figure]]
Run = Callable[[Operation], Sample]


def effects(root: Path, run: Run, runs: int, suffix: str, with_block: bool = True) -> Rows:
    """Each run leaves records, so the next meets an index that is out of date, as in real use."""
    ids = []

    def effect() -> Sample:
        ids.append(os.urandom(8).hex())
        arguments = ["effect", "--effect-id", ids[-1], "--ephemeral", "true"]
        return run(Operation(root, arguments, "effect", {"effect_id": ids[-1], "ephemeral": True}, "capture"))

    def reconcile() -> Sample:
        return run(
            _operation(
                root, "reconcile", "reconcile", effect_id=ids.pop(), outcome="succeeded", result="live"
            )
        )

    effect()
    yield f"`capture effect`{suffix}", measure(effect, runs)
    yield f"`capture reconcile`{suffix}", measure(reconcile, runs)
    if with_block and run is not as_command:
        yield (
            f"an effect block, for each record, less its syncs{suffix}",
            measure(partial(beyond_syncs, root, "effect"), 1),
        )


def records(root: Path, run: Run, runs: int, resolution_id: str) -> Rows:
    assessment = _operation(
        root, "assessment", "record_assessment", resolution_id=resolution_id, semantic="confirmed"
    )
    search = _operation(root, "search", "search", target="state", pattern="work\\b")
    operations = {
        "`capture decision`": _operation(root, "decision", "record_decision", choice="ship", why="it passes"),
        "`capture assessment`": assessment._replace(
            arguments=[*assessment.arguments, "--evidence=ci"],
            keywords=assessment.keywords | {"evidence": ["ci"]},
        ),
        "`capture search`": search._replace(keywords=search.keywords | {"folder": str(root)}),
    }
    for label, operation in operations.items():
        yield label, measure(partial(run, operation), runs)
    if run is not as_command:
        yield "a decision block, less its syncs", measure(partial(beyond_syncs, root, "decision"), 1)
        for tool, arguments in (
            ("record_decision", {"choice": "ship"}),
            ("find_searches", {"target": "cache"}),
        ):
            yield f"MCP `{tool}`", measure(partial(as_tool, root, tool, arguments), 1)


def _operation(root: Path, command: str, function: str, **keywords: str) -> Operation:
    options = [f"--{name.replace('_', '-')}={value}" for name, value in keywords.items()]
    return Operation(root, [command, *options], function, keywords, "capture")
