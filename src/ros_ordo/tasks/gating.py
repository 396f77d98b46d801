"""Runs what a gate checks for itself: the output's schema, and the commands."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ros_ordo import locks, supervised
from ros_ordo.quoting import abridged, quoted
from ros_ordo.tasks.chain import Chain
from ros_ordo.tasks.checkout import Checkout
from ros_ordo.tasks.history import History
from ros_ordo.tasks.standing import Standing

if TYPE_CHECKING:
    from ros_ordo.tasks.shapes import Check, Reason, Stage

Say = Callable[[str], object]

# How Python, make, npm and cargo say that what they should run is not there. They exit as for a failed test.
_ABSENT = (
    r"(?m)\A\S*python[\w.]*: (No module named|can't open file)|\Aerror: could not find `Cargo.toml`"
    r"|^npm (ERR!|error) (Missing script|code ENOENT)|^make(\[\d+\])?: \*\*\* No (rule to make|targets)"
)


def examine(
    chain: Chain, standing: Standing, name: str, held: Sequence[int]
) -> tuple[list[Reason], Checkout]:
    """Return what is wrong, and the files that the checks saw."""
    history, before = standing.history, Checkout(chain)
    schema, checks = history.stages[name]["output"], history.checks(name)
    reasons: list[Reason] = []
    if schema is not None:
        from ros_ordo.tasks.outputs import output_faults

        faults = output_faults(schema, chain.artifact(history.progress[name].submission) or b"")
        reasons += ({"kind": "output", "text": fault, "check": None} for fault in faults)
    if not checks:
        return reasons, before
    # A first run often leaves caches that git does not ignore. Only a run that changes nothing has judged
    # the code that is there afterwards.
    for _ in range(2):
        seen = before.files
        failures = [reason for check in checks if (reason := _run(chain, history, name, check, held))]
        before = Checkout(chain)
        changed = sorted({path for path, _ in seen.items() ^ before.files.items()})
        if failures or not changed or standing.code_for(name) is None:
            return reasons + failures, before
    paths = ", ".join(abridged(list(map(quoted, changed)), 5))
    text = f"the code changed while the checks ran: {paths}. If they write that, have git ignore it"
    return [*reasons, {"kind": "unstable", "text": text, "check": None}], before


def variables_of(chain: Chain, stage: Stage, worker: str) -> dict[str, str]:
    held = filter(None, [os.environ.get("ROS_HELD_LOCKS"), stage["lock"]])
    # Only where it is needed, since it would lead the project's own tests to the real ledger.
    is_found_anyway = "ROS_ROOT" not in os.environ and os.path.exists(chain.place(".git"))
    return {
        **({} if is_found_anyway else {"ROS_ROOT": chain.root}),
        "ROS_TASK": chain.task,
        "ROS_STAGE": stage["id"],
        "ROS_WORKER": worker,
        "ROS_HELD_LOCKS": " ".join(held),
    }


@contextmanager
def machine_lock(name: str | None, say: Say) -> Iterator[list[int]]:
    """A worker that asks its own gate already has the lock."""
    if name is None or name in os.environ.get("ROS_HELD_LOCKS", "").split():
        yield []
        return
    # Not TMPDIR, which differs between the users and the sandboxes of one machine.
    shared = os.environ.get("PROGRAMDATA", "") if sys.platform == "win32" else "/tmp"
    message = [f"waiting for the lock {name}"]
    path = os.path.join(os.environ.get("ROS_LOCK_FOLDER") or shared, f"ros-lock-{name}")
    with locks.holding(path, lambda _: message and say(message.pop())) as descriptor:
        yield [descriptor]


def _run(chain: Chain, history: History, name: str, check: Check, held: Sequence[int]) -> Reason | None:
    label = check["name"]
    if check["run"] is None:
        text = f"check {label} has no command. Give it one: ros task pin {chain.task} --check {label}=COMMAND"
        return {"kind": "missing", "text": text, "check": label}
    artifact = chain.place(chain.artifact_path(history.progress[name].submission))
    variables = variables_of(chain, history.stages[name], "check") | {"ROS_ARTIFACT": artifact}
    path = os.path.join(chain.local_folder(name), f"check-{label}.log")
    with open(path, "wb") as log:
        command, streams = supervised.strictly(check["run"]), (subprocess.DEVNULL, log, log)
        ending = supervised.run(command, chain.root, variables, check["timeout"] or 0, streams, held)
    said = f"check {label} {ending}"
    if ending.code is None:
        return {"kind": "timed-out", "text": said, "check": label}
    if ending.could_not_start or (ending.code and re.search(_ABSENT, supervised.tail_of(path))):
        return {"kind": "missing", "text": f"{said}: its program is missing", "check": label}
    if ending.code in (check["pendingOn"] or ()):
        return {"kind": "pending", "text": f"{said}: it is still pending", "check": label}
    if check["expect"] == "failure" and ending.code not in (codes := check["failedOn"] or []):
        text = f"{said}, but a test must fail here (failedOn: {', '.join(map(str, codes))})"
        return {"kind": "failed", "text": text, "check": label}
    if check["expect"] == "success" and ending.code:
        return {"kind": "failed", "text": said, "check": label}
    return None
