"""The command that runs workers."""

from typing import TYPE_CHECKING

from ros_ordo.cli.options import FOUND_SOMETHING, persist_options
from ros_ordo.cli.streams import report, show_result
from ros_ordo.cli.task_options import task_command

if TYPE_CHECKING:
    from ros_ordo.tasks.api import Task


def _run(task: Task, as_json: bool, persist: str | None, ephemeral: bool) -> int:
    from ros_ordo.flow.runner import run
    from ros_ordo.render import tasks

    outcome = run(task, persist=persist, ephemeral=ephemeral, say=report)
    halted = [f"{stage}: halted: {why}" for stage, why in outcome.halted.items()]
    show_result(as_json, outcome._asdict(), [*halted, *tasks.status(outcome.status)])
    return 0 if outcome.done else FOUND_SOMETHING


COMMANDS = {
    "run": task_command(
        "run",
        _run,
        "Take a task as far as it goes without a person.\n\n"
        "Each ready stage goes to the worker that .ros/flow.yaml names, and then to its gate. "
        "This exits 0 when only finalizing is left, and 3 when it has to stop before that.",
        [
            'ros task start T1 --goal "Add a greeting"',
            """echo 'workers: {agent: {run: "echo done"}}' > .ros/flow.yaml""",
            'ros flow run T1 || echo "a person is needed"',
        ],
        options=persist_options(),
    )
}
