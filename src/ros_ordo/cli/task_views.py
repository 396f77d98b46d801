"""The commands that show a task, a workflow or a schema."""

import json
from typing import TYPE_CHECKING

import click

from ros_ordo.cli.options import FOUND_SOMETHING, example, file_argument, given, json_option, ledger_options
from ros_ordo.cli.streams import show, show_result
from ros_ordo.cli.task_options import show_status, task_command, text_option
from ros_ordo.quoting import inert, visible

if TYPE_CHECKING:
    from ros_ordo.tasks.api import Task


def _status(task: Task, as_json: bool) -> int:
    return FOUND_SOMETHING if show_status(task, as_json) else 0


def _context(task: Task, as_json: bool) -> None:
    from ros_ordo.tasks.context import as_markdown

    context = task.context()
    show_result(as_json, context, [as_markdown(context).removesuffix("\n")])


def _request(task: Task, as_json: bool, stage: str) -> None:
    request = task.request(stage)
    show_result(as_json, {"request": request}, [request.removesuffix("\n")])


def _handoff(task: Task, as_json: bool, name: str | None) -> None:
    show_result(as_json, task.handoff(name), [inert(name or f"task/{task.id}")])


def _list(as_json: bool) -> None:
    from ros_ordo.render.tasks import summaries
    from ros_ordo.tasks.api import list_tasks

    tasks = list_tasks(given("root"))
    show_result(as_json, tasks, summaries(tasks))


def _workflow(workflow: str) -> None:
    from ros_ordo.tasks.base import root_of
    from ros_ordo.tasks.workflows import is_file_name, read_workflow, workflow_file

    path = workflow_file(
        root_of(given("root")), file_argument(workflow) if is_file_name(workflow) else workflow
    )
    read_workflow(path)
    with open(path, "rb") as file:
        data = file.read()
    show(visible(data.decode(json.detect_encoding(data))).encode())


COMMANDS = {
    "status": task_command(
        "status",
        _status,
        "Show each stage, and what may happen next. A fork exits 3.",
        ["ros task status T1"],
    ),
    "context": task_command(
        "context", _context, "Print what the next stage may build on, as Markdown.", ["ros task context T1"]
    ),
    "request": task_command(
        "request", _request, "Print what a worker is asked at a stage.", ["ros task request T1 fix"], "stage"
    ),
    "handoff": task_command(
        "handoff",
        _handoff,
        "Record the context as a handoff in the ledger, and print its name.",
        ['ros ordo brief --name "$(ros task handoff T1)"'],
        options=[text_option("--name", metavar="NAME", meaning="Default: task/ID.")],
    ),
    "list": click.Command(
        "list",
        callback=_list,
        help="List the tasks.",
        epilog=example("ros task list"),
        params=[json_option(), *ledger_options()],
    ),
    "workflow": click.Command(
        "workflow",
        callback=_workflow,
        help="Check a workflow, given by name or as a file, and print it.",
        epilog=example("ros task workflow bugfix"),
        params=[click.Argument(["workflow"], metavar="NAME|FILE"), *ledger_options()],
    ),
}
