"""The commands that add what another ledger, or another commit, has."""

from typing import TYPE_CHECKING

import click

from ros_ordo.cli.options import (
    example,
    file_argument,
    given,
    json_option,
    ledger_options,
    open_ledger,
    opened,
    single_option,
)
from ros_ordo.cli.streams import report, show_result
from ros_ordo.errors import UsageError
from ros_ordo.formats.figures import counted
from ros_ordo.quoting import abridged
from ros_ordo.roots import is_address
from ros_ordo.store.opening import FILES

if TYPE_CHECKING:
    from ros_ordo import Ledger, Transfer


def _show(done: str, added: Transfer, as_json: bool) -> None:
    records, handoffs, seals, warnings = added
    for warning in abridged(warnings):
        report(f"WARNING {warning}")
    line = f"{done} {counted(records, 'record')}, {counted(handoffs, 'handoff')} and {counted(seals, 'seal')}"
    show_result(as_json, {"records": records, "handoffs": handoffs, "seals": seals}, [line])


def _restore(reference: str, keep_going: bool, as_json: bool) -> None:
    _show("restored", open_ledger().restore(reference, keep_going=keep_going), as_json)


def _copy(
    source: str | None, target: str | None, source_name: str | None, target_name: str | None, as_json: bool
) -> None:
    origin, destination = _side(source, source_name), _side(target, target_name)
    if origin.place == destination.place and (source == target or not origin.is_shared):
        raise UsageError("the source and the target are the same ledger. Name another with --from or --to.")
    _show("copied", origin.copy_to(destination), as_json)


def _side(place: str | None, name: str | None) -> Ledger:
    if place is None or is_address(place):
        store = place or given("store")
        return opened(given("root"), store, name or (None if store == FILES else given("ledger")))
    return opened(given("root") if place == FILES else file_argument(place), FILES, name)


COMMANDS = {
    "restore": click.Command(
        "restore",
        callback=_restore,
        help="Bring back the records that a commit has and the ledger lacks.\n\n"
        "It only adds. If an id has other facts there, it restores nothing.",
        epilog=example("git add .ros && git commit --quiet --message Record", "ros ordo restore --from HEAD"),
        params=[
            single_option(
                "--from",
                "reference",
                metavar="GIT_REF",
                required=True,
                filled=True,
                help="A commit or branch.",
            ),
            click.Option(["--keep-going"], is_flag=True, help="Restore all but the conflicts; still exit 1."),
            json_option(),
            *ledger_options(),
        ],
    ),
    "copy": click.Command(
        "copy",
        callback=_copy,
        help="Copy a ledger between folders and databases, byte for byte.\n\n"
        "It verifies the source, and only adds. If an id has other facts in the target, it copies nothing. "
        "A side that is left out is the ledger that other commands use.",
        epilog=example(
            "ros ordo example resolution | ros ordo ingest --input -", "ros ordo copy --to backup"
        ),
        params=[
            single_option(
                "--from", "source", metavar="DIR|URL", filled=True, help="A root folder, or a database."
            ),
            single_option(
                "--to", "target", metavar="DIR|URL", filled=True, help="A root folder, or a database."
            ),
            single_option(
                "--from-ledger",
                "source_name",
                metavar="NAME",
                filled=True,
                help="In place of --ledger, for the source.",
            ),
            single_option(
                "--to-ledger",
                "target_name",
                metavar="NAME",
                filled=True,
                help="In place of --ledger, for the target.",
            ),
            json_option(),
            *ledger_options(),
        ],
    ),
}
