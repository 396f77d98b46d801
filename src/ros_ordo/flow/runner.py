"""Takes each stage as far as it goes without a person. All that it knows is in the task, so it can resume."""

import os
from collections import Counter
from textwrap import indent
from typing import NamedTuple

from ros_ordo import InvalidInput, LimitExceeded, locks
from ros_ordo.capture.history import Persist
from ros_ordo.errors import reporting_io
from ros_ordo.flow.errors import FlowRunning
from ros_ordo.flow.workers import Crew, Worker
from ros_ordo.quoting import visible
from ros_ordo.supervised import Ending, tail_of
from ros_ordo.tasks.api import Task
from ros_ordo.tasks.base import require_caller
from ros_ordo.tasks.gating import Say, machine_lock
from ros_ordo.tasks.standing import Standing
from ros_ordo.tasks.status import Status

# Another try by the worker cannot mend these.
_NOT_THE_WORKERS = {"pending", "missing", "unstable", "question"}
# Long enough for the worker of a flow that was just killed to be gone.
_SECONDS_TO_WAIT = 2


class Outcome(NamedTuple):
    # Whether nothing is left but to finalize.
    done: bool
    # For each stage that the runner gave up on, why.
    halted: dict[str, str]
    status: Status


def run(
    task: Task, *, persist: Persist | None = None, ephemeral: bool = False, say: Say = lambda _: None
) -> Outcome:
    """Work through the ready stages. `say` hears a line for each step."""

    def give_up(seconds: float) -> None:
        if seconds > _SECONDS_TO_WAIT:
            raise FlowRunning(f"another `ros flow run` has task {task.id}. Wait for it, or end it.")

    require_caller("start a flow")
    task.standing()
    with (
        reporting_io("run the flow"),
        locks.holding(os.path.join(task.chain.local_folder(), ".flow"), give_up) as lock,
    ):
        return _Runner(task, (persist, ephemeral), say, lock).run()


class _Runner:
    def __init__(self, task: Task, keeping: tuple[Persist | None, bool], say: Say, lock: int) -> None:
        self._task, self._keeping, self._say, self._lock = task, keeping, say, lock
        self._crew = Crew(task.chain)
        self._calls: Counter[str] = Counter()
        self._gates: Counter[str] = Counter()
        self._halted: dict[str, str] = {}
        # The stages that owe their worker another call, each with what it must be told besides the request.
        self._owed: dict[str, str] = {}

    def run(self) -> Outcome:
        standing = self._task.standing()
        self._crew.require_spelled(standing.history.stages)
        for stage in standing.history.stages.values():
            if not standing[stage["id"]].is_settled:
                self._crew.worker(stage)
        while name := self._next(standing):
            if self._needs_work(standing, name):
                self._work(name)
            else:
                self._gate(standing, name)
            standing = self._task.standing()
        return Outcome(not standing.unfinished(), self._halted, self._task.status())

    def _next(self, standing: Standing) -> str | None:
        names = () if standing.history.finalization else standing.history.stages
        movable = (name for name in names if standing[name].step in ("submit", "gate"))
        free = (name for name in movable if not _waits_for_an_answer(standing, name))
        return next((name for name in free if name not in self._halted), None)

    def _needs_work(self, standing: Standing, name: str) -> bool:
        if name in self._owed or standing[name].step == "submit":
            return True
        return standing.history.predates_an_answer(name) and not standing.history.stages[name]["external"]

    def _gate(self, standing: Standing, name: str) -> None:
        # Two gates whose checks each rewrite the code would otherwise undo each other for ever.
        self._gates[name] += 1
        if self._gates[name] > self._calls.total() + len(standing.history.stages) + 1:
            return self._halt(name, "the code keeps changing after its gate has run")
        verdict = self._task.gate(name, say=lambda text: self._say(f"{name}: {text}"))
        said = "".join(f"\n  {reason['text']}" for reason in verdict.reasons)
        self._say(f"{name}: {'accepted' if verdict.accepted else 'blocked'}{said}")
        if verdict.warning:
            self._say(f"WARNING {verdict.warning}")
        kinds = {reason["kind"] for reason in verdict.reasons}
        if not kinds - {"approval", "question", "upstream"}:
            return None
        if kinds & _NOT_THE_WORKERS:
            return self._halt(name, "its gate waits for something that the worker cannot supply")
        self._owed[name] = ""
        return None

    def _work(self, name: str) -> None:
        standing = self._task.standing()
        stage = standing.history.stages[name]
        if self._calls[name] == self._crew.attempts:
            return self._halt(name, f"it is not accepted after {self._crew.attempts} attempts")
        worker = self._crew.worker(stage)
        worker.require_program()
        with machine_lock(stage["lock"], lambda text: self._say(f"{name}: {text}")) as held:
            # The task may have moved during the wait.
            standing = self._task.standing()
            if standing[name].is_settled or standing.history.finalization:
                return None
            if closed := standing.unmet_entry(name):
                return self._halt(name, closed[0])
            self._calls[name] += 1
            ending = self._call(standing, name, worker, [self._lock, *held])
        # A worker may submit for itself, and what it then prints is not its output.
        if ending and (
            ending.code != 0 or _submission(self._task.standing(), name) == _submission(standing, name)
        ):
            self._deliver(name, worker, ending, standing.history.basis(name))
        return None

    def _call(self, standing: Standing, name: str, worker: Worker, held: list[int]) -> Ending | None:
        request, attempt = self._task.request(name) + self._owed.pop(name, ""), self._calls[name]

        def call() -> Ending:
            self._say(f"{name}: running {worker.name}, attempt {attempt} of {self._crew.attempts}")
            return worker.call(request, attempt, held)

        if not standing.history.stages[name]["external"]:
            return call()
        from ros_ordo.flow.external import Halted, call_once

        try:
            return call_once(self._task, standing.history, name, worker, call, self._keeping)
        except Halted as halted:
            self._halt(name, str(halted))
            return None

    def _deliver(self, name: str, worker: Worker, ending: Ending, basis: list[str]) -> None:
        if ending.could_not_start:
            raise worker.missing()
        fault = f"worker {worker.name} {ending}"
        if ending.code == 0:
            try:
                self._task.submit(name, worker.output(), basis=basis)
                return
            except (InvalidInput, LimitExceeded) as error:
                if _waits_for_an_answer(self._task.standing(), name):
                    return
                fault = f"the output of worker {worker.name} was refused: {error}"
        self._say(f"{name}: {fault}\n  see {os.path.relpath(worker.log, self._task.root)}")
        tail = indent(visible(tail_of(str(worker.log))), "    ")
        self._owed[name] = f"\n# The last attempt failed\n\n{fault}\n\n{tail}\n"

    def _halt(self, name: str, why: str) -> None:
        self._halted[name] = why


def _waits_for_an_answer(standing: Standing, name: str) -> bool:
    return standing.history.stages[name]["gate"]["noBlockingQuestion"] and bool(standing.open_questions(name))


def _submission(standing: Standing, name: str) -> str | None:
    progress = standing.history.progress.get(name)
    return progress.submission.digest if progress else None
