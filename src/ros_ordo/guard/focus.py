"""The active task, and the stages of it that may be worked on now."""

import os
from typing import TypedDict

from ros_ordo.errors import RosError
from ros_ordo.guard.project import Project
from ros_ordo.guard.state import key_of


class ActiveStage(TypedDict):
    id: str
    writes: list[str] | None
    # Set while its gate has yet to run, to something that changes with each submission.
    ungated: str | None


def focus_name(project: Project) -> str:
    return f"focus-{key_of(project.root)}"


def active_task(project: Project) -> str | None:
    return os.environ.get("ROS_TASK") or project.state.read(focus_name(project))


def active_stages(project: Project, afresh: bool = False) -> tuple[str | None, list[ActiveStage]]:
    """Worked out once for each event of the task, since loading tasks takes as long as a whole hook."""
    task = active_task(project)
    folder = os.path.join(project.root, ".ros", "tasks", task or "", "events")
    # A branch that lacks the task is not bound by it.
    if task is None or not os.path.isdir(folder):
        return None, []
    name = f"cache/{key_of(project.root, task, sorted(os.listdir(folder)))}"
    stages = None if afresh else project.state.read(name)
    if stages is None:
        try:
            stages = _work_out(project.root, task)
        except RosError as error:
            error.args = (f"{error}\nOr let go of the task: ros guard focus --clear",)
            raise
        project.state.write(name, stages)
    own = [stage for stage in stages if stage["id"] == os.environ.get("ROS_STAGE")]
    return task, own or stages


def _work_out(root: str, task: str) -> list[ActiveStage]:
    from ros_ordo.tasks.base import Base

    standing = Base(task, root).standing()
    history = standing.history
    return [
        {
            "id": name,
            "writes": stage["writes"],
            "ungated": f"{name} {progress.submission.digest if progress else ''}" if is_due else None,
        }
        for name, stage in history.stages.items()
        if not (history.finalization or standing[name].is_settled or standing.unmet_needs(name))
        for position, progress in [(standing[name], history.progress.get(name))]
        for is_due in [position.step and position.state != "blocked" and not standing.open_questions(name)]
    ]
