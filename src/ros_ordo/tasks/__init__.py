"""Governed tasks: an output is a claim until a gate accepts it. Start from `Task`."""

from typing import TYPE_CHECKING

from ros_ordo.lazy import attributes

__all__ = ["DamagedTask", "IllegalStep", "Status", "Task", "TaskForked", "Verdict", "list_tasks"]

if TYPE_CHECKING:
    from ros_ordo.tasks.api import Task, list_tasks
    from ros_ordo.tasks.errors import DamagedTask, IllegalStep, TaskForked
    from ros_ordo.tasks.status import Status
    from ros_ordo.tasks.verdicts import Verdict
else:
    __getattr__, __dir__ = attributes(
        __name__,
        {
            "api": ("Task", "list_tasks"),
            "errors": ("DamagedTask", "IllegalStep", "TaskForked"),
            "status": ("Status",),
            "verdicts": ("Verdict",),
        },
    )
