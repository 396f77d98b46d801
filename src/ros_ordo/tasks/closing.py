"""The steps that end a task, and that make truth of what it accepted."""

import os
from collections.abc import Iterable

from ros_ordo import locks
from ros_ordo.checks import texts
from ros_ordo.local import local_folder
from ros_ordo.quoting import quoted
from ros_ordo.tasks.base import Base, require_caller
from ros_ordo.tasks.canon import Canon, Truth
from ros_ordo.tasks.names import checked_name, other_case
from ros_ordo.tasks.standing import Standing


class Closing(Base):
    def finalize(self) -> None:
        """End a task whose every stage is accepted or skipped. It promotes nothing."""
        require_caller("finalize a task")
        with self._stepping() as standing:
            if not standing.history.finalization:
                standing.refuse(f"finalize {self.id}", standing.unfinished())
                code = next(filter(None, map(standing.code_for, standing.history.stages)), None)
                self._append(standing, "finalized", code=code)

    def promote(self, stage: str, *, name: str | None = None, supersedes: Iterable[str] = ()) -> str:
        """Copy an accepted artifact of this finalized task into the canonical folder, and return its path."""
        replaced = list(dict.fromkeys(texts("supersedes", supersedes)))
        require_caller("promote")
        with self._stepping() as standing, locks.holding(os.path.join(local_folder(self.root), "canon.lock")):
            doing, history, position = f"promote {stage}", standing.history, standing[stage]
            name = checked_name("the canonical name (--as)", f"{self.id}-{stage}" if name is None else name)
            if not history.finalization:
                standing.refuse(doing, [f"the task is not finalized, and {stage} is {position.state}"])
            if position.state != "accepted":
                standing.refuse(doing, [f"it is {position.state}", *position.reasons])
            canon, offered = Canon(self.chain), self._truth(standing, stage, name)
            said = {"stage": stage, "name": name}
            is_recorded = any(each.facts.items() >= said.items() for each in history.of_type("promoted"))
            there = canon.current.get(name)
            if there and there.origin == offered.origin:
                offered = there
                replaced = [each for each in replaced if each not in _names_superseded(there)]
            elif is_recorded and not replaced:
                standing.refuse(doing, [f"it was promoted as {name} before, and superseded or removed since"])
            elif there and name not in replaced:
                taken = f"{name} holds {there.origin['stage']} of task {there.origin['task']}"
                standing.refuse(doing, [f"{taken}. Give --supersedes {name}, or another name with --as"])
            elif other := other_case(name, canon.folder):
                standing.refuse(doing, [f"{name} differs only in case from {other}"])
            unknown = [each for each in replaced if canon.current.get(each) in (None, offered)]
            standing.refuse(
                doing, [f"there is no other canonical truth named {quoted(each)}" for each in unknown]
            )
            ended = [canon.current[each].origin for each in replaced]
            offered.provenance["supersedes"] += ended
            canon.publish(offered, self.chain.artifact(history.progress[stage].submission) or b"")
            if ended or not is_recorded:
                self._append(standing, "promoted", **said, supersedes=_names_superseded(offered))
            return offered.path

    def _truth(self, standing: Standing, stage: str, name: str) -> Truth:
        history, progress = standing.history, standing.history.progress[stage]
        assert progress.verdict and history.finalization
        return Truth(
            {
                "schema": "ros.canonical-provenance",
                "schemaVersion": 1,
                "name": name,
                "task": self.id,
                "stage": stage,
                "artifact": progress.submission.facts["artifact"],
                "suffix": progress.submission.facts["suffix"],
                "role": history.stages[stage]["role"],
                "goal": history.goal,
                "workflow": history.workflow["name"],
                "verdict": progress.verdict.digest,
                "finalized": history.finalization.digest,
                "code": history.finalization.facts["code"],
                "supersedes": [],
            }
        )


def _names_superseded(truth: Truth) -> list[str]:
    return [each["name"] for each in truth.provenance["supersedes"]]
