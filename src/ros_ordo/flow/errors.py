"""Why a flow did not run."""

from ros_ordo.errors import RosError


class MissingWorker(RosError):
    """A stage has no worker, or the worker's program is not there."""

    code = "missing-worker"


class FlowRunning(RosError):
    """Another process is running this task in this checkout."""

    code = "flow-running"
