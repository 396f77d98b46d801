"""The commands that prove history intact, and that say what is still open."""

import click

from ros_ordo.cli.options import (
    FOUND_SOMETHING,
    example,
    given,
    json_option,
    ledger_options,
    open_ledger,
    single_option,
)
from ros_ordo.cli.streams import report, show_result
from ros_ordo.render import text


def _verify(
    since: str | None, seals: tuple[str, ...], repair: bool, allow_amendments: bool, as_json: bool
) -> int:
    ledger = open_ledger()
    result = ledger.verify(since=since, seals=seals, repair=repair, allow_amendments=allow_amendments)
    document = {
        "status": "damaged" if result.findings else "intact",
        # A file's name need not be Unicode, and JSON must be.
        "findings": [
            finding._asdict() | {"path": finding.path.encode(errors="backslashreplace").decode()}
            for finding in result.findings
        ],
        "repaired": result.repaired,
        "records": result.records,
        "seals": result.seals,
        "unsealedFiles": result.unsealed_files,
        "amendments": result.amendments,
    }
    if ledger.is_shared and given("root") and not given("store"):
        report(
            f"WARNING ROS_STORE is set, so this is of {ledger.place}. "
            "For the files under --root, add --store files."
        )
    show_result(as_json, document, text.verification(result))
    return FOUND_SOMETHING if result.findings else 0


def _seal(as_json: bool) -> None:
    result = open_ledger().seal()
    show_result(as_json, {"seal": result.seal}, text.sealing(result))


def _effects(
    prefix: str | None, resolution_id: str | None, only_open: bool, fail_on_open: bool, as_json: bool
) -> int:
    attempts = open_ledger().effects(prefix=prefix or "", resolution_id=resolution_id, only_open=only_open)
    show_result(as_json, {"attempts": attempts}, text.attempts(attempts))
    return FOUND_SOMETHING if fail_on_open and any(attempt["open"] for attempt in attempts) else 0


COMMANDS = {
    "verify": click.Command(
        "verify",
        callback=_verify,
        help="Read every file and report all damage.\n\nEach finding has a path and a remedy. Any exits 3.",
        epilog=example("ros ordo verify --since HEAD"),
        params=[
            single_option(
                "--since",
                metavar="GIT_REF",
                filled=True,
                help="Also require every ledger file at the merge base with this ref to be unchanged.",
            ),
            click.Option(["--allow-amendments"], is_flag=True, help="With --since, let new amendments pass."),
            click.Option(
                ["--seal", "seals"],
                metavar="DIGEST",
                multiple=True,
                help="Also require this seal, whose digest you kept elsewhere. Repeatable.",
            ),
            click.Option(
                ["--repair"], is_flag=True, help="First rebuild normalized copies from sound raw ones."
            ),
            json_option(),
            *ledger_options(),
        ],
    ),
    "seal": click.Command(
        "seal",
        callback=_seal,
        help="Checkpoint the digest of every file not yet sealed.\n\nPrints one digest that covers the whole "
        "ledger. Keep it where the ledger's writers cannot change it, for `verify --seal`.",
        epilog=example("ros ordo seal"),
        params=[json_option(), *ledger_options()],
    ),
    "effects": click.Command(
        "effects",
        callback=_effects,
        help="Show the state of each attempt at an effect.\n\nOpen means unknown or disputed.",
        epilog=example("ros ordo effects --effect-prefix deploy- --fail-on-open"),
        params=[
            single_option(
                "--effect-prefix", "prefix", metavar="TEXT", help="Only effects whose id starts so."
            ),
            single_option("--resolution-id", metavar="ID", help="Only attempts linked to this resolution."),
            click.Option(["--open", "only_open"], is_flag=True, help="Only open attempts."),
            click.Option(["--fail-on-open"], is_flag=True, help="Exit 3 if any attempt shown is open."),
            json_option(),
            *ledger_options(),
        ],
    ),
}
