"""Why a step was not taken."""

from ros_ordo.errors import RosError


class IllegalStep(RosError):
    """The workflow, or the state of the task, does not allow the step now."""

    code = "illegal-step"


class TaskForked(RosError):
    """The task was advanced on two branches, and the caller must choose a side."""

    code = "task-forked"


class DamagedTask(RosError):
    """A stored file of a task, or of the canonical folder, cannot be trusted."""

    code = "damaged-task"
