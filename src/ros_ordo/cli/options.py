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


def single_option(*names: str, filled: bool = False, **attributes: Any) -> click.Option:
    """An option that takes one value. Click alone would keep the last of several in silence."""

    def only_value(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
        return _only(ctx, option, values, filled)

    return click.Option(names, multiple=True, callback=only_value, **attributes)


def ledger_options() -> list[click.Option]:
    """They say which ledger, and may stand at any level of the command line."""

    def remember(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> None:
        key = f"ros.{option.name}"
        earlier = (ctx.meta[key],) if ctx.meta.get(key) else ()
        ctx.meta[key] = _only(ctx, option, (*earlier, *values), filled=True)

    shared: dict[str, Any] = {"multiple": True, "callback": remember, "expose_value": False}
    return [
        click.Option(
            ["--root"],
            metavar="DIR",
            type=click.Path(file_okay=False, readable=False),
            help="The folder that holds .ros/ordo; relative file options then start there. "
            "Default: ROS_ROOT, else the nearest ledger or repository upward.",
            **shared,
        ),
        click.Option(
            ["--store"],
            metavar="URL",
            help="A PostgreSQL database that keeps the records, or the word files. "
            "Default: ROS_STORE, else files.",
            **shared,
        ),
        click.Option(
            ["--ledger"],
            metavar="NAME",
            help="Which ledger of that database. Default: ROS_LEDGER, else default.",
            **shared,
        ),
    ]


def _only(ctx: click.Context, option: click.Parameter, values: tuple[str, ...], filled: bool) -> str | None:
    if len(values) > 1:
        ctx.fail(f"{option.opts[0]} is given {len(values)} times, but takes one value.")
    if values and filled and not values[0].strip():
        ctx.fail(f"{option.opts[0]} is blank. Give it a value.")
    return values[0] if values else None


def given(option: str) -> str | None:
    """The value of one of the `ledger_options`."""
    value: str | None = click.get_current_context().meta.get(f"ros.{option}")
    return value


def open_ledger() -> Ledger:
    return opened(given("root"), given("store"), given("ledger"))


def opened(root: str | None, store: str | None, name: str | None) -> Ledger:
    from ros_ordo.ledger.api import Ledger

    ledger = Ledger(root, store=store, name=name)
    click.get_current_context().call_on_close(ledger.close)
    return ledger


def file_argument(name: str) -> str:
    """A file option is relative to --root, where that is given."""
    return os.path.join(given("root") or "", name)


def input_argument(name: str) -> Input:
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
