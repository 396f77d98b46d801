"""The commands that print schemas and example records."""

from collections.abc import Callable

import click

from ros_ordo import published
from ros_ordo.cli.options import example, ledger_options
from ros_ordo.cli.streams import show_json
from ros_ordo.records.codec import encode


def _printer(load: Callable[[str], object], names: tuple[str, ...], purpose: str) -> click.Command:
    def complete(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
        return [name for name in names if name.startswith(typed)]

    return click.Command(
        load.__name__,
        callback=lambda name: show_json(encode(load(name))),
        help=f"{purpose}\n\nNAME is one of {', '.join(names)}.",
        epilog=example(f"ros ordo {load.__name__} {names[0]}"),
        params=[click.Argument(["name"], shell_complete=complete), *ledger_options()],
    )


COMMANDS = {
    "schema": _printer(
        published.schema,
        published.SCHEMA_NAMES,
        "Print the JSON Schema of a record, an output or a settings file.",
    ),
    "example": _printer(published.example, published.EXAMPLE_NAMES, "Print a valid record to start from."),
}
