"""The rows for `ros task` and `ros flow`, in a repository with `size` finalized tasks and source files."""

import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.timing import Figure, Operation, Sample, as_command, measure
from ros_ordo.tasks import Task

_TWO_STAGES = """
schemaVersion: 1
name: two
stages:
  - {id: plan, role: plan, request: Plan it}
  - {id: verify, role: verification, request: Check it, gate: {checks: [{name: tests}]}}
"""


class Tasks:
    """The checks and the worker do nothing, so the times are those of `ros` alone."""

    def __init__(self, root: Path, size: int, runs: int) -> None:
        self._root, self._runs = root, runs
        for number in range(size):
            path = root / f"src/package{number % 40}/module{number}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"VALUE = {number}\n" * 200)
        (root / ".ros").mkdir()
        (root / ".ros/tasks.yaml").write_text("checks: {tests: {run: exit 0}}")
        (root / ".ros/flow.yaml").write_text("workers: {script: {run: echo Done}}")
        (root / ".ros/workflows").mkdir()
        (root / ".ros/workflows/two.yaml").write_text(_TWO_STAGES)
        (root / ".ros/draft.md").write_text("A finding.\n" * 400)
        self._git("init")
        self._git("add", "src")
        for number in range(size):
            task = self._up_to_approval(f"done-{number}")
            task.approve("verify")
            task.gate("verify")
            task.finalize()
            if number % 10 == 0:
                task.promote("fix")
        self._git("add", ".")
        self._git("commit", "--message", "Tasks")

    def rows(self, run: Callable[[Operation], Sample]) -> Iterator[tuple[str, Figure]]:
        prefix = "command" if run is as_command else "python"
        ids = [f"{prefix}-{number}" for number in range(self._runs)]

        def row(
            label: str, words: str, method: str = "", group: str = "task", **keywords: Any
        ) -> tuple[str, Figure]:
            name, *rest = words.split()
            takes_id = name not in ("list", "workflow")
            operations = (
                Operation(
                    self._root, [name, *[id] * takes_id, *rest], method or name, {"id": id, **keywords}, group
                )
                for id in ids
            )
            return f"`{group} {name}`{label}", measure(lambda: run(next(operations)), self._runs)

        yield row("", "start --goal=Goal --workflow=bugfix", goal="Goal", workflow="bugfix")
        yield row("", "pin --check=tests=:", checks={"tests": ":"})
        yield row("", "skip reproduce --reason=known", stage="reproduce", reason="known")
        yield row("", "submit fix .ros/draft.md", stage="fix", artifact=str(self._root / ".ros/draft.md"))
        yield row("", "gate fix", stage="fix")
        yield row("", "decide This", text="This")
        yield row("", "ask Why?", text="Why?")
        yield row("", "answer Q1 So", question="Q1", text="So")
        yield row("", "request verify", stage="verify")
        for id in ids:
            Task(id, self._root).submit("verify", b"Checked.")
        yield row("", "reject verify --reason=no", stage="verify", reason="no")
        yield row("", "approve verify", stage="verify")
        yield row(", one gate", "run", group="flow")
        yield row(", verified", "status")
        yield row("", "context")
        yield row("", "handoff")
        yield row("", "finalize")
        yield row("", "promote fix", stage="fix")
        for id in ids:
            Task(f"{id}-flow", self._root).start("Goal", workflow="two")
        flows = (
            Operation(self._root, ["run", f"{id}-flow"], "run", {"id": f"{id}-flow"}, "flow") for id in ids
        )
        yield "`flow run`, two stages", measure(lambda: run(next(flows)), self._runs)
        yield row("", "list")
        yield row("", "workflow standard")
        heads = {id: self._fork(f"{id}-fork") for id in ids}
        settlings = (
            Operation(
                self._root,
                ["settle", f"{id}-fork", "--keep", head],
                "settle",
                {"id": f"{id}-fork", "keep": head},
                "task",
            )
            for id, head in heads.items()
        )
        yield "`task settle`", measure(lambda: run(next(settlings)), self._runs)

    def _up_to_approval(self, id: str) -> Task:
        task = Task(id, self._root).start(f"The goal of {id}", workflow="bugfix")
        task.skip("reproduce", "known")
        task.submit("fix", f"The fix of {id}".encode())
        task.gate("fix")
        task.submit("verify", f"The verification of {id}".encode())
        return task

    def _fork(self, id: str) -> str:
        task = Task(id, self._root).start("Goal")
        start = task.standing().history.head
        for text in ("left", "right"):
            side = task.chain.append(start, "decided", text=text, why=None, supersedes=[])
        return side.digest

    def _git(self, *arguments: str) -> None:
        identity = ("-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0")
        subprocess.run(["git", *identity, *arguments], cwd=self._root, check=True, capture_output=True)
