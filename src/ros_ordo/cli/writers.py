"""The commands that store records."""

import sys
from functools import partial

import click

from ros_ordo.cli.options import FileArgument, example, open_ledger, root_option, single_option
from ros_ordo.cli.streams import report, show
from ros_ordo.errors import UsageError
from ros_ordo.records.kinds import KINDS, Kind

_PURPOSES = {
    "resolution": "Store a resolution: one decision by a program or a model.",
    "assessment": "Store an assessment of a resolution that is already ingested.",
    "search": "Store what a search covered and whether it found its target.",
    "effect": "Store what was seen of an attempt to change the outside world.",
}


def _write(kind: Kind, file: str, dry_run: bool) -> None:
    if file == "-" and not sys.stdin:
        raise UsageError("--input is -, but standard input is closed.")
    write = getattr(open_ledger(), kind.command.replace("-", "_"))
    receipt = write(sys.stdin.buffer if file == "-" else FileArgument(file), dry_run=dry_run)
    for warning in receipt.warnings:
        report(f"WARNING {warning}")
    show(f'{{"status":"{receipt.status}"}}\n'.encode())


def _writer(kind: Kind) -> click.Command:
    return click.Command(
        kind.command,
        callback=partial(_write, kind),
        help=f'{_PURPOSES[kind.name]}\n\nPrints {{"status":"stored"}} once it is on disk, or '
        '{"status":"already-present"} for a repeat. Other facts under the same id are refused.',
        epilog=example(
            f"ros ordo example {kind.name} > {kind.name}.json",
            f"ros ordo {kind.command} --input {kind.name}.json",
        ),
        params=[
            single_option(
                "--input",
                "file",
                metavar="FILE",
                type=click.Path(readable=False),
                required=True,
                filled=True,
                help="The record, as JSON; - is standard input.",
            ),
            click.Option(["--dry-run"], is_flag=True, help="Validate and compare, but write nothing."),
            root_option(),
        ],
    )


COMMANDS = {kind.command: _writer(kind) for kind in KINDS}
