"""The commands that move a task. Those with nothing else to tell print its status."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ros_ordo.cli.options import FOUND_SOMETHING, file_argument
from ros_ordo.cli.streams import report, show_result
from ros_ordo.cli.task_options import check_option, show_status, task_command, text_option
from ros_ordo.quoting import inert

if TYPE_CHECKING:
    from ros_ordo.tasks.api import Task


def _step(method: str) -> Callable[..., None]:
    def take(task: Task, as_json: bool, **arguments: Any) -> None:
        getattr(task, method)(**arguments)
        show_status(task, as_json)

    return take


def _answering(method: str, member: str) -> Callable[..., None]:
    def take(task: Task, as_json: bool, **arguments: Any) -> None:
        answer = getattr(task, method)(**arguments)
        show_result(as_json, {member: answer}, [answer])

    return take


def _start(task: Task, as_json: bool, goal: str, workflow: str | None, checks: dict[str, str]) -> None:
    from ros_ordo.tasks.workflows import is_file_name

    chosen = workflow or "standard"
    task.start(goal, workflow=file_argument(chosen) if is_file_name(chosen) else chosen, checks=checks)
    show_status(task, as_json)


def _submit(task: Task, as_json: bool, stage: str, file: str) -> None:
    task.submit(stage, (sys.stdin.buffer if sys.stdin else b"") if file == "-" else Path(file_argument(file)))
    show_status(task, as_json)


def _gate(task: Task, as_json: bool, stage: str) -> int:
    from ros_ordo.render import tasks

    verdict = task.gate(stage, say=report)
    show_result(as_json, verdict._asdict(), tasks.verdict(verdict))
    if verdict.warning:
        report(f"WARNING {verdict.warning}")
    return 0 if verdict.accepted else FOUND_SOMETHING


def _pin(task: Task, as_json: bool, checks: dict[str, str]) -> None:
    pinned = task.pin(checks)
    show_result(as_json, pinned, [f"{name}: {inert(run)}" for name, run in pinned.items()] or ["no checks"])


def _ask(task: Task, non_blocking: bool, **others: Any) -> None:
    _answering("ask", "id")(task, blocking=not non_blocking, **others)


def _reason(meaning: str) -> click.Option:
    return text_option("--reason", required=True, meaning=meaning)


def _supersedes(metavar: str, meaning: str) -> click.Option:
    return click.Option(["--supersedes"], metavar=metavar, multiple=True, help=f"{meaning} Repeatable.")


_BY = text_option("--by", metavar="NAME", meaning="Who says so.")

COMMANDS = {
    command.name: command
    for command in (
        task_command(
            "start",
            _start,
            "Begin a task, and pin its workflow and checks.",
            ['ros task start T1 --goal "Round half up" --workflow bugfix --check tests="test -d ."'],
            options=[
                text_option("--goal", required=True, meaning="What the task is to achieve."),
                text_option("--workflow", metavar="NAME|FILE", meaning="Default: standard."),
                check_option(),
            ],
        ),
        task_command(
            "skip",
            _step("skip"),
            "Go on without a stage that the workflow declares skippable.",
            ['ros task skip T1 reproduce --reason "a test shows it already"'],
            "stage",
            [_reason("Why it is not needed.")],
        ),
        task_command(
            "submit",
            _submit,
            "Store a stage's output as a claim. FILE may be -.\n\nEvery stage downstream becomes stale.",
            ['echo "Use Decimal" | ros task submit T1 fix -'],
            "stage file",
        ),
        task_command(
            "gate",
            _gate,
            "Run a stage's checks, and accept its artifact or exit 3 with every reason.",
            ["ros task gate T1 fix"],
            "stage",
        ),
        task_command(
            "reject",
            _step("reject"),
            "Refuse a stage's artifact, as a person.",
            ['echo "Checked" | ros task submit T1 verify -', 'ros task reject T1 verify --reason "try -0.5"'],
            "stage",
            [_reason("What is wrong. The worker is told."), _BY],
        ),
        task_command(
            "approve",
            _step("approve"),
            "Approve a stage's artifact, as a person. Its gate must still accept it.",
            ["ros task approve T1 verify", "ros task gate T1 verify"],
            "stage",
            [text_option("--artifact", metavar="DIGEST", meaning="Only if it is still this one."), _BY],
        ),
        task_command(
            "decide",
            _answering("decide", "id"),
            "Commit the task to something, and print the decision's id.",
            ['ros task decide T1 "Prices stay in cents" --why "no float is exact"'],
            "text",
            [text_option("--why", meaning="The reason."), _supersedes("ID", "A decision that it replaces.")],
        ),
        task_command(
            "ask",
            _ask,
            "Raise a question, and print its id. It blocks gates until it is answered.",
            ['ros task ask T1 "Are refunds rounded too?"'],
            "text",
            [
                text_option("--stage", metavar="STAGE", meaning="Block only this stage's gate."),
                click.Option(["--non-blocking"], is_flag=True, help="Block nothing."),
            ],
        ),
        task_command(
            "answer", _step("answer"), "Answer a question.", ["ros task answer T1 Q1 Yes"], "question text"
        ),
        task_command(
            "pin",
            _pin,
            "Pin the commands of the task's checks anew.\n\nA verdict by other commands becomes stale.",
            ["ros task pin T1"],
            options=[check_option()],
        ),
        task_command(
            "finalize",
            _step("finalize"),
            "End a task whose gates have all accepted. It promotes nothing.",
            ["ros task finalize T1"],
        ),
        task_command(
            "promote",
            _answering("promote", "path"),
            "Copy an accepted artifact of a finalized task into .ros/canonical.",
            ["ros task promote T1 fix --as rounding"],
            "stage",
            [
                text_option("--as", "name", metavar="NAME", meaning="Its name there. Default: ID-STAGE."),
                _supersedes("NAME", "Canonical truth that it replaces."),
            ],
        ),
        task_command(
            "settle",
            _step("settle"),
            "Choose the side of a task that was advanced on two branches.",
            ["ros task status T1 || ros task settle T1 --keep 3fa9c2d41b07"],
            options=[text_option("--keep", metavar="HEAD", required=True, meaning="As `status` names it.")],
        ),
    )
}
