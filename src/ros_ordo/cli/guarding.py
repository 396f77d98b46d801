"""The commands of `ros guard`."""

import os
import shlex
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from ros_ordo.cli.hook import answer
from ros_ordo.cli.options import FOUND_SOMETHING, example, given, json_option, ledger_options, single_option
from ros_ordo.cli.streams import show_result
from ros_ordo.errors import UsageError, reporting_io
from ros_ordo.guard.agents import AGENTS
from ros_ordo.guard.project import Project
from ros_ordo.guard.rules import PRESETS
from ros_ordo.quoting import abridged, inert
from ros_ordo.roots import find_root

if TYPE_CHECKING:
    from ros_ordo.guard.grants import Grant


def _install(project: Project, as_json: bool, agent: str, preset: str | None, program: str | None) -> None:
    from ros_ordo.guard.installing import install

    changed = install(project, AGENTS[agent], preset, program)
    said = [f"wrote {path}" for path in changed] or ["already installed"]
    show_result(
        as_json,
        {"changed": changed},
        [*said, "Commit these files, start the agent anew, and check with `ros guard doctor`."],
    )


def _uninstall(project: Project, as_json: bool, agent: str | None) -> None:
    from ros_ordo.guard.installing import uninstall

    changed = [
        path for each in AGENTS.values() if agent in (None, each.name) for path in uninstall(project, each)
    ]
    show_result(as_json, {"changed": changed}, [f"undid {path}" for path in changed] or ["not installed"])


def _explain(project: Project, as_json: bool, command: Sequence[str]) -> int:
    from ros_ordo.guard.calls import Call
    from ros_ordo.guard.evaluation import evaluate
    from ros_ordo.guard.hook import halt_of

    line = command[0] if len(command) == 1 else shlex.join(command)
    folder = project.root if given("root") else os.getcwd()
    call = Call(project, {"tool_name": "Bash", "tool_input": {"command": line}, "cwd": folder})
    verdict = halt_of(project) or evaluate(project, call)
    document = {
        "verdict": verdict.answer,
        "rule": verdict.rule,
        "effect": call.effect,
        "reason": verdict.reason,
    }
    show_result(
        as_json, document, filter(None, [f"{verdict.answer} [{verdict.rule}]", inert(verdict.reason)])
    )
    return 0 if verdict.answer == "pass" else FOUND_SOMETHING


def _doctor(project: Project, as_json: bool) -> int:
    from ros_ordo.guard.doctor import examine

    notes = list(examine(project))
    show_result(as_json, [note._asdict() for note in notes], (f"{note.level}: {note.text}" for note in notes))
    return FOUND_SOMETHING if any(note.level == "problem" for note in notes) else 0


def _log(project: Project, as_json: bool, last: int | None) -> int:
    from ros_ordo.guard.audit import AuditLog
    from ros_ordo.render.columns import table

    log = AuditLog(project.state, project.audit_path).read(20 if last is None else last)
    columns = ("number", "at", "agent", "event", "tool", "verdict", "rule", "input")
    rows = [
        [str(entry.get(name, "-"))[: 19 if name in ("at", "input") else None] for name in columns]
        for entry in log.entries
    ]
    verdict = [f"broken: {fault}" for fault in abridged(log.faults)] or [f"intact: {log.total:,} in all"]
    show_result(as_json, log._asdict(), [*(table(columns, rows) if rows else ()), *verdict])
    return FOUND_SOMETHING if log.faults else 0


def _grant(
    project: Project,
    as_json: bool,
    command: Sequence[str],
    tool: str | None,
    prefix: bool,
    rule: Sequence[str],
    duration: str | None,
) -> None:
    from ros_ordo.guard.orders import grant

    made = grant(project, command, tool, prefix, rule, duration or "8h")
    show_result(as_json, made, [_described(made)])


def _grants(project: Project, as_json: bool) -> None:
    from ros_ordo.guard.orders import grants

    found = grants(project)
    show_result(as_json, found, list(map(_described, found)) or ["No grant is in force."])


def _described(grant: Grant) -> str:
    what = grant["tool"] or shlex.join(grant["words"]) + " ..." * grant["prefix"]
    lifts = "".join(f", lifting {rule}" for rule in grant["rules"])
    return f"{grant['id']} until {grant['until'][:19]}Z{lifts}: {inert(what)}"


def _order(name: str, said: str) -> Callable[..., None]:
    def give(project: Project, as_json: bool, **arguments: Any) -> None:
        from ros_ordo.guard import orders

        getattr(orders, name)(project, **arguments)
        show_result(as_json, {"status": said}, [said])

    return give


def _focus(project: Project, as_json: bool, task: str | None, clear: bool) -> None:
    if bool(task) == clear:
        raise UsageError("give a task's id, or --clear.")
    _order("focus", "cleared" if clear else "focused")(project, as_json, task=task)


def _command(
    name: str, callback: Callable[..., int | None], purpose: str, shown: str, *params: click.Parameter
) -> click.Command:
    def in_project(**arguments: Any) -> int | None:
        with reporting_io("use the guard's files"):
            root = given("root")
            return callback(Project(find_root(root)[0]) if root else Project.around(os.getcwd()), **arguments)

    return click.Command(
        name,
        callback=in_project,
        help=purpose,
        epilog=example(shown),
        params=[*params, json_option(), *ledger_options()],
        context_settings={"allow_interspersed_args": name not in ("explain", "grant")},
    )


def _agent(required: bool = True) -> click.Argument:
    return click.Argument(["agent"], type=click.Choice(list(AGENTS)), required=required)


COMMANDS = {
    command.name: command
    for command in (
        _command(
            "install",
            _install,
            "Merge the hooks into an agent's settings, and write .ros/guard.yaml.",
            "ros guard install claude-code",
            _agent(),
            single_option("--preset", type=click.Choice(list(PRESETS)), help="For a new policy."),
            single_option(
                "--program",
                metavar="COMMAND",
                filled=True,
                help="How the agent starts ros, such as 'uv run ros'.",
            ),
        ),
        _command(
            "doctor",
            _doctor,
            "Send a real event through each installed hook. A problem exits 3.",
            "ros guard doctor",
        ),
        _command(
            "explain",
            _explain,
            "Show the verdict on a command, and its rule. Nothing is run.\n\nAll but a pass exits 3.",
            "ros guard explain -- rm -rf build",
            click.Argument(["command"], nargs=-1, required=True),
        ),
        click.Command(
            "hook",
            callback=answer,
            help="Answer one event from stdin. The agent runs this.",
            epilog=example(
                """echo '{"hook_event_name": "SessionStart", "cwd": "'"$PWD"'"}' | ros guard hook codex"""
            ),
            params=[_agent()],
        ),
        _command(
            "grant",
            _grant,
            "Let one command or tool pass without asking, for a time.",
            "ros guard grant --for 2h -- git push origin feature",
            single_option("--for", "duration", metavar="TIME", help="Such as 30m or 7d. Default: 8h."),
            click.Option(["--prefix"], is_flag=True, help="Also with more words after these."),
            single_option("--tool", metavar="NAME", filled=True, help="A tool, in place of a command."),
            click.Option(
                ["--rule"], metavar="RULE", multiple=True, help="Also lift this denial. Repeatable."
            ),
            click.Argument(["command"], nargs=-1),
        ),
        _command("grants", _grants, "List the grants in force.", "ros guard grants"),
        _command(
            "revoke",
            _order("revoke", "revoked"),
            "End a grant.",
            "ros guard revoke \"$(ros guard grants | cut -d ' ' -f 1)\"",
            click.Argument(["id"]),
        ),
        _command(
            "stop",
            _order("stop", "stopped"),
            "Deny every tool call in every worktree of this clone, until `resume`.",
            'ros guard stop --reason "the build is on fire"',
            single_option("--reason", metavar="TEXT", filled=True, help="Agents are told."),
        ),
        _command("resume", _order("resume", "resumed"), "Lift the stop.", "ros guard resume"),
        _command(
            "focus",
            _focus,
            "Make a task the active one in this checkout, so that its stages limit what is written.",
            "ros guard focus --clear",
            click.Argument(["task"], required=False),
            click.Option(["--clear"], is_flag=True, help="Have no active task."),
        ),
        _command(
            "log",
            _log,
            "Show the end of the audit log, and verify all of it. A broken chain exits 3.",
            "ros guard log --last 5",
            single_option(
                "--last", metavar="N", type=click.IntRange(0, 2**31), help="Default: 20. 0 is all."
            ),
        ),
        _command(
            "uninstall",
            _uninstall,
            "Take the hooks out of one agent's settings, or of all.",
            "ros guard uninstall",
            _agent(False),
        ),
    )
}
