"""The commands that write the ledger out as a document or as data."""

from functools import partial
from typing import Any

import click

from ros_ordo.cli.filters import filter_options, warn_if_absent
from ros_ordo.cli.options import example, file_argument, ledger_options, open_ledger, single_option
from ros_ordo.cli.streams import report, show
from ros_ordo.errors import reporting_io
from ros_ordo.ledger.insight.vocabulary import EXPORT_FORMATS, FILTERS, REPORT_FORMATS
from ros_ordo.quoting import abridged

_CHUNK_BYTES = 1024 * 1024


def _report(output: str | None, **options: Any) -> None:
    ledger = open_ledger()
    if output in (None, "-"):
        show(ledger.report(**options).encode())
    else:
        ledger.report(file_argument(output or ""), **options)
    warn_if_absent(ledger)


def _export(output: str, **options: Any) -> None:
    ledger = open_ledger()
    if output != "-":
        receipt = ledger.export(file_argument(output), **options)
    else:
        from tempfile import SpooledTemporaryFile

        # Held back until it is whole, so that a damaged record leaves no export that looks complete.
        with reporting_io("export the ledger"), SpooledTemporaryFile(16 * _CHUNK_BYTES) as held_back:
            receipt = ledger.export(held_back, **options)
            held_back.seek(0)
            for chunk in iter(partial(held_back.read, _CHUNK_BYTES), b""):
                show(chunk)
    warn_if_absent(ledger)
    for warning in abridged(receipt.warnings):
        report(f"WARNING {warning}")


def _output_option(required: bool) -> click.Option:
    return single_option(
        "--output",
        metavar="FILE",
        type=click.Path(readable=False),
        required=required,
        filled=True,
        help=f"Replace this file, atomically. - is standard output{'' if required else ', the default'}.",
    )


def _format_option(names: list[str]) -> click.Option:
    return single_option(
        "--format", type=click.Choice(names), help=f"Default: by the file's ending, else {names[0]}."
    )


COMMANDS = {
    "report": click.Command(
        "report",
        callback=_report,
        help="Put the ledger on one self-contained page.\n\n"
        "It leads with what needs attention. Markdown suits a CI job summary.",
        epilog=example("ros ordo report --output report.html", "ros ordo report --format markdown"),
        params=[
            _output_option(required=False),
            _format_option(list(REPORT_FORMATS)),
            *filter_options(FILTERS["measures"]),
            *ledger_options(),
        ],
    ),
    "export": click.Command(
        "export",
        callback=_export,
        help="Write the records out as JSON Lines or CSV.\n\n"
        "JSON Lines holds them as received, ready for `import`. CSV is a flat table of one kind.",
        epilog=example(
            "ros ordo export --output ledger.jsonl",
            "ros ordo export --format csv --kind resolutions --output -",
        ),
        params=[
            _output_option(required=True),
            _format_option(list(EXPORT_FORMATS)),
            single_option("--kind", metavar="KIND", help="Only one kind, such as resolutions."),
            *ledger_options(),
        ],
    ),
}
