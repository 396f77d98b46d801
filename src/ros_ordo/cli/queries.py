"""The commands that list and show records."""

import sys
from typing import Any

import click

from ros_ordo.cli.filters import filter_options, warn_if_absent
from ros_ordo.cli.options import example, json_option, ledger_options, open_ledger, single_option
from ros_ordo.cli.streams import report, show, show_json, show_result
from ros_ordo.errors import UsageError
from ros_ordo.ledger.insight.vocabulary import PLURALS, singular
from ros_ordo.render import records


def _list(kind: str, as_json: bool, **filters: Any) -> None:
    ledger, kind = open_ledger(), singular(kind)
    found = ledger.list_records(kind, **filters)
    warn_if_absent(ledger)
    if kind == "resolution" and not found.records and filters["outcome"] in ("confirmed", "incorrect"):
        report("WARNING --outcome is how a decision ended. For its verdict, use --semantic.")
    show_result(as_json, {PLURALS[kind]: found.records, "more": found.more}, records.listing(kind, found))


def _show(identity: str, kind: str | None, raw: bool, as_json: bool) -> None:
    if raw and as_json:
        raise UsageError("--raw prints the record's own JSON. Leave out --json.")
    if not raw:
        found = open_ledger().show(identity, kind=kind)
        show_result(as_json, found, records.dossier(found))
    elif sys.stdout and sys.stdout.isatty():
        from ros_ordo.records.codec import as_text

        # As bytes, UTF-16 or a control character could drive the terminal.
        show_json(as_text(open_ledger().raw(identity, kind=kind)).encode())
    else:
        show(open_ledger().raw(identity, kind=kind))


def _kinds(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return [plural for plural in PLURALS.values() if plural.startswith(typed)]


COMMANDS = {
    "list": click.Command(
        "list",
        callback=_list,
        help=f"List the records of one kind, latest first.\n\nKIND is {', '.join(PLURALS.values())}. "
        "A record must pass every filter. Filters of decisions also choose the records that name them.",
        epilog=example(
            "ros ordo list resolutions --unassessed --limit 20", "ros ordo list searches --target retry"
        ),
        params=[
            click.Argument(["kind"], shell_complete=_kinds),
            *filter_options(),
            click.Option(["--unassessed"], is_flag=True, help="Resolutions: only those with no assessment."),
            click.Option(
                ["--retracted"], is_flag=True, help="Only retracted records, which are otherwise left out."
            ),
            single_option("--limit", metavar="N", type=int, help="At most this many. Default: all."),
            json_option(),
            *ledger_options(),
        ],
    ),
    "show": click.Command(
        "show",
        callback=_show,
        help="Show one record with all that is linked to it.\n\n"
        "ID is a record's id, an effect's id, or a recorded handoff's name or digest.",
        epilog=example("ros ordo show res-1"),
        params=[
            click.Argument(["identity"], metavar="ID"),
            single_option(
                "--kind", metavar="KIND", shell_complete=_kinds, help="Where several kinds have the id."
            ),
            click.Option(["--raw"], is_flag=True, help="Print only the record, byte for byte as received."),
            json_option(),
            *ledger_options(),
        ],
    ),
}
