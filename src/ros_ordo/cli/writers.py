"""The commands that store records."""

from functools import partial

import click

from ros_ordo.cli.options import example, input_argument, ledger_options, open_ledger
from ros_ordo.cli.progress import progress_bar
from ros_ordo.cli.streams import report, show
from ros_ordo.errors import UsageError
from ros_ordo.quoting import abridged
from ros_ordo.records.kinds import OBSERVED, Kind

_PURPOSES = {
    "resolution": "Store a resolution: one decision by a program or a model.",
    "assessment": "Store an assessment of a resolution that is already ingested.",
    "search": "Store what a search covered and whether it found its target.",
    "effect": "Store what was seen of an attempt to change the outside world.",
}
_BATCHES = (
    "An input may also hold JSON Lines, an array or concatenated objects. Such a batch is checked whole "
    "before anything is stored, and its output has counts."
)


def _write(kind: str | None, files: tuple[str, ...], dry_run: bool, keep_going: bool) -> None:
    if files.count("-") > 1:
        raise UsageError("--input - is given twice, but standard input can be read only once.")
    inputs = list(map(input_argument, files))
    with progress_bar() as progress:
        receipt = open_ledger().import_records(
            inputs, kind=kind, dry_run=dry_run, keep_going=keep_going, progress=progress
        )
    for warning in abridged(receipt.warnings):
        report(f"WARNING {warning}")
    counts = f',"stored":{receipt.stored},"alreadyPresent":{receipt.already_present}'
    show(f'{{"status":"{receipt.status}"{"" if kind and receipt.plain else counts}}}\n'.encode())


def _command(name: str, kind: str | None, purpose: str, *example_lines: str) -> click.Command:
    return click.Command(
        name,
        callback=partial(_write, kind),
        help=f"{purpose}\n\n{_BATCHES}",
        epilog=example(*example_lines),
        params=[
            click.Option(
                ["--input", "files"],
                metavar="PATH",
                type=click.Path(readable=False),
                multiple=True,
                required=True,
                help="A JSON file, a folder of them, or - for standard input. Repeatable.",
            ),
            click.Option(["--dry-run"], is_flag=True, help="Validate and compare, but write nothing."),
            click.Option(["--keep-going"], is_flag=True, help="Store a batch's good records; still exit 1."),
            *ledger_options(),
        ],
    )


def _writer(kind: Kind) -> click.Command:
    return _command(
        kind.command,
        kind.name,
        f'{_PURPOSES[kind.name]}\n\nPrints {{"status":"stored"}} once it is on disk. A repeat succeeds and '
        "writes nothing. Other facts under the same id are refused.",
        f"ros ordo example {kind.name} > {kind.name}.json",
        f"ros ordo {kind.command} --input {kind.name}.json",
    )


COMMANDS = {kind.command: _writer(kind) for kind in OBSERVED} | {
    "import": _command(
        "import",
        None,
        "Store records of any kinds, in any order.",
        "{ ros ordo example assessment; ros ordo example resolution; } | ros ordo import --input -",
    )
}
