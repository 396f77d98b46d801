"""What the commands of `ros task` and `ros flow` share."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from ros_ordo.cli.options import example, given, json_option, ledger_options, single_option
from ros_ordo.errors import UsageError

if TYPE_CHECKING:
    from ros_ordo.tasks.api import Task


def task_command(
    name: str,
    callback: Callable[..., int | None],
    purpose: str,
    examples: Sequence[str],
    arguments: str = "",
    options: Sequence[click.Option] = (),
) -> click.Command:
    """The callback gets the `Task` that the first argument names."""

    def with_task(id: str, **others: Any) -> int | None:
        from ros_ordo.tasks.api import Task

        return callback(Task(id, given("root"), store=given("store"), name=given("ledger")), **others)

    positional = [click.Argument([each]) for each in ("id", *arguments.split())]
    return click.Command(
        name,
        callback=with_task,
        help=purpose,
        epilog=example(*examples),
        params=[*positional, *options, json_option(), *ledger_options()],
    )


def text_option(*names: str, meaning: str, metavar: str = "TEXT", **attributes: Any) -> click.Option:
    return single_option(*names, metavar=metavar, filled=True, help=meaning, **attributes)


def check_option() -> click.Option:
    def as_mapping(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
        checks = {name: command for name, _, command in (value.partition("=") for value in values)}
        if len(checks) < len(values) or not all("=" in value for value in values):
            raise UsageError("--check takes NAME=COMMAND, once for each name.")
        return checks

    meaning = "The shell command for a check that the workflow names. Repeatable. Default: .ros/tasks.yaml."
    return click.Option(
        ["--check", "checks"], metavar="NAME=COMMAND", multiple=True, callback=as_mapping, help=meaning
    )


def show_status(task: Task, as_json: bool) -> bool:
    """Return whether the task is forked."""
    from ros_ordo.cli.streams import show_result
    from ros_ordo.render import tasks

    status = task.status()
    show_result(as_json, status, tasks.status(status))
    return status["state"] == "forked"
