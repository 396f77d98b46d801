"""`Task`, whose methods are the commands of `ros task`."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

from ros_ordo.checks import filled_text
from ros_ordo.errors import UnknownReference, UnsupportedVersion, reporting_io
from ros_ordo.quoting import quoted
from ros_ordo.tasks.base import Root, require_caller, root_of, short, statement
from ros_ordo.tasks.chain import IN_ROOT, Chain, hex_of
from ros_ordo.tasks.checkout import Checkout
from ros_ordo.tasks.closing import Closing
from ros_ordo.tasks.commitments import Commitments
from ros_ordo.tasks.errors import DamagedTask, IllegalStep
from ros_ordo.tasks.history import History
from ros_ordo.tasks.names import listed, other_case
from ros_ordo.tasks.stages import Stages
from ros_ordo.tasks.standing import Standing
from ros_ordo.tasks.status import Status, Summary, fork_status, status_of

if TYPE_CHECKING:
    from ros_ordo import Handoff
    from ros_ordo.tasks.context import Context


class Task(Stages, Commitments, Closing):
    """One task under a root. `store` and `name` choose the ledger that hears its verdicts."""

    def start(
        self,
        goal: str,
        *,
        workflow: str | os.PathLike[str] = "standard",
        checks: Mapping[str, str] | None = None,
    ) -> Self:
        """Begin the task, and pin its workflow and the commands of its checks."""
        from ros_ordo.tasks.workflows import checks_to_pin, read_workflow, workflow_file

        goal = statement("the goal", goal)
        pinned = read_workflow(workflow_file(self.root, filled_text("the workflow", os.fspath(workflow))))
        said = {"goal": goal, "workflow": pinned, "checks": checks_to_pin(self.root, pinned, checks or {})}
        with self.chain.writing():
            if other := other_case(self.id, self.chain.place(IN_ROOT)):
                raise IllegalStep(f"cannot start {self.id}: its id differs only in case from task {other}.")
            if not self.chain.exists():
                self.chain.append(None, "started", **said)
                return self
            first = self.standing().history.events[0]
            if differing := [member for member, value in said.items() if first.facts[member] != value]:
                raise IllegalStep(
                    f"task {self.id} exists, and differs in its {' and '.join(differing)}. Choose another id."
                )
            self.chain.make_durable(first)
        return self

    def pin(self, checks: Mapping[str, str] | None = None) -> dict[str, str]:
        """Pin the commands of the named checks anew, from `.ros/tasks.yaml` and `checks`, and return them."""
        from ros_ordo.tasks.workflows import checks_to_pin

        require_caller("change a check")
        with self._stepping() as standing:
            history = standing.history
            standing.require_open("pin checks")
            pinned = history.pinned | checks_to_pin(self.root, history.workflow, checks or {})
            if pinned != history.pinned:
                self._append(standing, "pinned", checks=pinned)
            return {name: check["run"] for name, check in pinned.items()}

    def settle(self, keep: str) -> None:
        """End a fork. `keep` is the head of the side that counts; the events of the others stay as files."""
        keep = hex_of(filled_text("the head", keep))
        require_caller("settle a fork")
        with self.chain.writing():
            heads = [side[-1] for side in self.chain.sides()]
            if len(heads) == 1:
                if heads[0].facts["type"] == "settled" and hex_of(heads[0].facts["after"]).startswith(keep):
                    return self.chain.make_durable(heads[0])
                raise IllegalStep(f"task {self.id} is not forked.")
            chosen = [head for head in heads if hex_of(head.digest).startswith(keep)]
            if len(chosen) != 1:
                raise UnknownReference(f"{quoted(keep)} is not one of {', '.join(map(short, heads))}.")
            self.chain.append(chosen[0], "settled", abandons=[h.digest for h in heads if h not in chosen])
        return None

    def status(self) -> Status:
        with reporting_io("read the task"):
            sides = self.chain.sides()
            if len(sides) > 1:
                return fork_status(sides)
            history = History(sides[0])
            status = status_of(self.chain, Standing(history, Checkout(self.chain)))
        for stage in status["stages"]:
            if stage["state"] == "ready" and history.stages[stage["id"]]["external"]:
                from ros_ordo.tasks.attempts import note_attempts

                note_attempts(self, status, stage, history.effect_id(stage["id"]))
        return status

    def context(self) -> Context:
        """What the next stage may build on."""
        from ros_ordo.tasks.context import context_of

        with reporting_io("read the task"):
            return context_of(self.chain, self.standing())

    def request(self, stage: str) -> str:
        """What a worker gets for a stage: its template, the gate's terms and reasons, and the context."""
        from ros_ordo.tasks.requests import request_of

        with reporting_io("read the task"):
            return request_of(self.chain, self.standing(), stage)

    def handoff(self, name: str | None = None) -> Handoff:
        """Record the context in the ledger, by default under the name `task/ID`."""
        from ros_ordo.tasks.handing import hand_over

        with self._stepping() as standing:
            return hand_over(self.chain, standing, self.ledger, f"task/{self.id}" if name is None else name)


def list_tasks(root: Root = None) -> list[Summary]:
    folder = root_of(root)
    with reporting_io("read the tasks"):
        chains = (Chain(folder, name) for name in listed(os.path.join(folder, IN_ROOT)))
        return [_summary(chain) for chain in chains if chain.exists()]


def _summary(chain: Chain) -> Summary:
    try:
        first, *others = chain.sides()
    except DamagedTask, UnsupportedVersion, UnknownReference:
        return {"task": chain.task, "state": "damaged", "workflow": None, "goal": None}
    history = History(first)
    return {
        "task": chain.task,
        "state": "forked" if others else "finalized" if history.finalization else "open",
        "workflow": history.workflow["name"],
        "goal": history.goal,
    }
