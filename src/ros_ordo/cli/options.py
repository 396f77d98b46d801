"""Options that several commands share, and the rule that a single option is given once."""

import os
import sys
from typing import TYPE_CHECKING, Any

import click

from ros_ordo.errors import UsageError

if TYPE_CHECKING:
    from ros_ordo.ledger.api import Ledger
    from ros_ordo.ledger.inputs import Input

FOUND_SOMETHING = 3

_ROOT = "ros.root"


def single_option(*names: str, filled: bool = False, **attributes: Any) -> click.Option:
    """An option that takes one value. Click alone would keep the last of several in silence."""

    def only_value(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
        return _only(ctx, option, values, filled)

    return click.Option(names, multiple=True, callback=only_value, **attributes)


def root_option() -> click.Option:
    def remember(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> None:
        earlier = (ctx.meta[_ROOT],) if ctx.meta.get(_ROOT) else ()
        ctx.meta[_ROOT] = _only(ctx, option, (*earlier, *values), filled=True)

    return click.Option(
        ["--root"],
        metavar="DIR",
        type=click.Path(file_okay=False, readable=False),
        multiple=True,
        callback=remember,
        expose_value=False,
        help="The folder that holds .ros/ordo; relative file options then start there. "
        "Default: ROS_ROOT, else the nearest ledger or repository upward.",
    )


def _only(ctx: click.Context, option: click.Parameter, values: tuple[str, ...], filled: bool) -> str | None:
    if len(values) > 1:
        ctx.fail(f"{option.opts[0]} is given {len(values)} times, but takes one value.")
    if values and filled and not values[0].strip():
        ctx.fail(f"{option.opts[0]} is blank. Give it a value.")
    return values[0] if values else None


def open_ledger() -> "Ledger":
    from ros_ordo.ledger.api import Ledger

    return Ledger(click.get_current_context().meta.get(_ROOT))


def file_argument(name: str) -> str:
    """A file option is relative to --root, where that is given."""
    return os.path.join(click.get_current_context().meta.get(_ROOT) or "", name)


def input_argument(name: str) -> "Input":
    from ros_ordo.ledger.inputs import FilePath

    if not name.strip():
        raise UsageError("--input is blank. Give it a value.")
    if name != "-":
        return FilePath(file_argument(name))
    if not sys.stdin:
        raise UsageError("--input is -, but standard input is closed.")
    return sys.stdin.buffer


def json_option() -> click.Option:
    return click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON document.")


def persist_options() -> list[click.Option]:
    return [
        single_option(
            "--persist",
            metavar="COMMAND",
            filled=True,
            help="A shell command to run after each record of an effect.",
        ),
        click.Option(
            ["--ephemeral"], is_flag=True, help="Start effects without --persist even though CI is set."
        ),
    ]


def example(*lines: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  {line}" for line in lines)
