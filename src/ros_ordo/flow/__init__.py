"""Runs workers through a task's stages. Every verdict is the task's own."""

from typing import TYPE_CHECKING

from ros_ordo.lazy import attributes

__all__ = ["FlowRunning", "MissingWorker", "Outcome", "run"]

if TYPE_CHECKING:
    from ros_ordo.flow.errors import FlowRunning, MissingWorker
    from ros_ordo.flow.runner import Outcome, run
else:
    __getattr__, __dir__ = attributes(
        __name__, {"errors": ("FlowRunning", "MissingWorker"), "runner": ("Outcome", "run")}
    )
