"""The commands that get out of a mistake."""

import click

from ros_ordo.cli.options import (
    FOUND_SOMETHING,
    example,
    json_option,
    ledger_options,
    open_ledger,
    single_option,
)
from ros_ordo.cli.streams import report, show_result
from ros_ordo.ledger.receipts import Receipt
from ros_ordo.quoting import inert, quoted
from ros_ordo.render import text


def _show_receipts(done: str, receipts: list[Receipt], as_json: bool) -> None:
    documents = [{"status": receipt.status, "amendmentId": receipt.identity} for receipt in receipts]
    lines = [
        f"{'already ' * (status != 'stored')}{done} by {inert(identity)}" for status, identity, _ in receipts
    ]
    for warning in (warning for receipt in receipts for warning in receipt.warnings):
        report(f"WARNING {warning}")
    show_result(as_json, {"amendments": documents}, lines)


def _retract(kind: str, identity: str, reason: str, as_json: bool) -> None:
    _show_receipts("retracted", [open_ledger().retract(kind, identity, reason=reason)], as_json)


def _redact(kind: str, identity: str, reason: str, as_json: bool) -> None:
    _show_receipts("redacted", open_ledger().redact(kind, identity, reason=reason), as_json)
    report(
        "WARNING git's history, backups, clones and exports may still hold it. If it was a secret, rotate it."
    )


def _resolve_merge(
    keep: str | None, identity: str | None, reason: str | None, reference: str | None, as_json: bool
) -> int:
    clashes = open_ledger().resolve_merge(keep, identity, reason=reason, reference=reference)
    if identity is not None and keep and not any(clash.identity == identity for clash in clashes):
        report(f"WARNING {quoted(identity)} was settled earlier, and stays as it is.")
    show_result(as_json, {"clashes": [clash._asdict() for clash in clashes]}, text.clashes(clashes))
    return FOUND_SOMETHING if any(clash.kept is None for clash in clashes) else 0


def _withdrawal_parameters() -> list[click.Parameter]:
    return [
        click.Argument(["kind"]),
        click.Argument(["identity"], metavar="ID"),
        single_option(
            "--reason", metavar="TEXT", required=True, filled=True, help="Why. It is kept for good."
        ),
        json_option(),
        *ledger_options(),
    ]


COMMANDS = {
    "retract": click.Command(
        "retract",
        callback=_retract,
        help="Stop counting a record, which stays in the ledger.\n\n"
        "KIND is resolution, assessment, search or effect; or amendment, to undo a retraction.",
        epilog=example('ros ordo retract assessment asm-1 --reason "dated 2062 by a slip"'),
        params=_withdrawal_parameters(),
    ),
    "redact": click.Command(
        "redact",
        callback=_redact,
        help="Remove a record's content for good, and keep its id from being used again.\n\n"
        "KIND is resolution, assessment, search, effect, handoff or amendment. For ID, a file's name serves "
        "too, and a handoff's name stands for every recording under it.",
        epilog=example('ros ordo redact search search-1 --reason "its query held a token"'),
        params=_withdrawal_parameters(),
    ),
    "resolve-merge": click.Command(
        "resolve-merge",
        callback=_resolve_merge,
        help="Settle a git conflict in the ledger, and stage the result.\n\n"
        "The side that is not kept goes into an amendment. Exits 3 while any record needs a choice.",
        epilog=example("ros ordo resolve-merge", "ros ordo resolve-merge --keep ours"),
        params=[
            single_option("--keep", type=click.Choice(["ours", "theirs"]), help="As git calls the sides."),
            single_option("--reason", metavar="TEXT", filled=True, help="Why, for the amendment."),
            single_option(
                "--from",
                "reference",
                metavar="GIT_REF",
                filled=True,
                help="Theirs, where git has no conflict left; ours is then HEAD.",
            ),
            json_option(),
            *ledger_options(),
            click.Argument(["identity"], metavar="[ID]", required=False),
        ],
    ),
}
