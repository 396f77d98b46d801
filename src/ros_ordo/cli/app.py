"""The command tree, and the one place that turns errors into messages and exit codes."""

from importlib import import_module
from typing import Any

import click

from ros_ordo import __version__
from ros_ordo.cli.options import ledger_options
from ros_ordo.cli.streams import report
from ros_ordo.errors import RosError, StorageError, UsageError
from ros_ordo.quoting import inert

_CLOSED_PIPE = 141
_INTERRUPTED = 130


class LazyGroup(click.Group):
    """Loads a subcommand's module only when it is used. `homes` maps each name to a module of `cli`."""

    def __init__(self, homes: dict[str, str], **attributes: Any) -> None:
        super().__init__(**attributes)
        self.homes = homes

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *self.homes]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.homes:
            return self.commands.get(cmd_name)
        command: click.Command = import_module(f"{__package__}.{self.homes[cmd_name]}").COMMANDS[cmd_name]
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}. Choose from {', '.join(names)}.")
        return super().resolve_command(ctx, args)


ordo = LazyGroup(
    name="ordo",
    help="Record decisions, assessments, searches and effects, and project views of them.",
    epilog="\b\nExample:\n  ros ordo example resolution | ros ordo ingest --input -",
    params=[*ledger_options()],
    homes={
        "ingest": "writers",
        "assess": "writers",
        "observe-search": "writers",
        "observe-effect": "writers",
        "import": "writers",
        "current": "views",
        "handoff": "views",
        "check-handoff": "handoffs",
        "brief": "handoffs",
        "effects": "checks",
        "list": "queries",
        "show": "queries",
        "calibration": "measures",
        "stats": "measures",
        "report": "outputs",
        "export": "outputs",
        "verify": "checks",
        "seal": "checks",
        "retract": "amendments",
        "redact": "amendments",
        "resolve-merge": "amendments",
        "restore": "transfers",
        "copy": "transfers",
        "schema": "reference",
        "example": "reference",
    },
)
capture = LazyGroup(
    name="capture",
    help="Write records without hand-made JSON: wrap a command, run a search, or state a decision.",
    epilog="\b\nExample:\n  ros capture decision --choice ship",
    params=[*ledger_options()],
    homes={
        "decision": "capture_records",
        "assessment": "capture_records",
        "search": "capture_search",
        "effect": "capture_effects",
        "reconcile": "capture_effects",
    },
)
task = LazyGroup(
    name="task",
    help="Govern work: an output is a claim until a gate accepts it.",
    epilog='\b\nExample:\n  ros task start T1 --goal "Round half up" --workflow bugfix',
    params=[*ledger_options()],
    homes={
        **dict.fromkeys(("start", "skip", "submit", "gate", "reject", "approve"), "task_steps"),
        **dict.fromkeys(("decide", "ask", "answer", "pin", "finalize", "promote", "settle"), "task_steps"),
        **dict.fromkeys(("status", "context", "request", "handoff", "list", "workflow"), "task_views"),
    },
)
flow = LazyGroup(
    name="flow",
    help="Run workers through the stages of a task.",
    epilog="\b\nExample:\n  ros flow run T1",
    params=[*ledger_options()],
    homes={"run": "flows"},
)
guard = LazyGroup(
    name="guard",
    help="Hold a coding agent to rules, in its hooks. It stops mistakes, and is no sandbox.",
    epilog="\b\nExample:\n  ros guard install claude-code",
    params=[*ledger_options()],
    homes={
        **dict.fromkeys(("install", "doctor", "explain", "hook", "grant", "grants", "revoke"), "guarding"),
        **dict.fromkeys(("stop", "resume", "focus", "log", "uninstall"), "guarding"),
    },
)
ros = LazyGroup(
    name="ros",
    help="Durable, checkable memory for work done by AI agents.",
    epilog="\b\nExample:\n  ros ordo --help",
    params=[*ledger_options()],
    commands=[ordo, capture, task, flow, guard],
    homes={"mcp": "server", "completion": "completion"},
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(__version__, message="ros-ordo %(version)s", help="Show the version and exit.")(ros)


def run() -> int:
    try:
        # Left to itself, click on Windows would expand *, ~ and %NAME% inside users' text.
        return ros.main(prog_name="ros", standalone_mode=False, windows_expand_args=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        return _fail(UsageError(f"a command is missing.\n\n{error.format_message()}"))
    except click.UsageError as error:
        hint = f"\nSee `{error.ctx.command_path} --help`." if error.ctx else ""
        return _fail(UsageError(inert(error.format_message().replace("\n\t", " ")) + hint))
    except click.Abort:
        return _INTERRUPTED
    except RosError as error:
        return _fail(error)
    except OSError as error:
        return _fail(StorageError(f"cannot write the output: {error.strerror}"))
    except Exception as error:
        report(f"ERROR internal-error: {inert(repr(error))}\nThis is a fault in ros-ordo. Please report it.")
        return 1


def _fail(error: RosError) -> int:
    if isinstance(error.__cause__, BrokenPipeError):
        return _CLOSED_PIPE
    report(f"ERROR {error.code}: {error}")
    return 2 if isinstance(error, UsageError) else 1
