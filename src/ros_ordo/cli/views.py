"""The commands that project views."""

from typing import Any

import click

from ros_ordo.cli.options import example, file_argument, ledger_options, open_ledger, single_option
from ros_ordo.cli.streams import show_json
from ros_ordo.records.codec import encode

_STATEMENTS = (
    ("--authority-artifact", "authority_artifacts", "A file that is authoritative now."),
    ("--historical-decision", "historical_decisions", "A decision that is history, not authority."),
    ("--fact", "facts", "Something established."),
    ("--assumption", "assumptions", "Something taken as true without proof."),
    ("--unknown", "unknowns", "Something still open."),
    ("--obligation", "obligations", "Something the successor must do."),
    ("--verification", "verifications", "A check that was completed."),
    ("--next-action", "next_actions", "Something the successor may do next."),
)


def _authority_options(required: bool) -> list[click.Option]:
    return [
        single_option(
            "--resolution-id",
            metavar="ID",
            required=required,
            help="The resolution that you declare current.",
        ),
        click.Option(
            ["--superseded-resolution", "superseded"],
            metavar="ID",
            multiple=True,
            help="A resolution that the current one replaces. Repeatable.",
        ),
    ]


def _current(resolution_id: str, superseded: tuple[str, ...]) -> None:
    show_json(encode(open_ledger().current(resolution_id, superseded=superseded)))


def _handoff(output: str | None, **declared: Any) -> None:
    if output is None or output == "-":
        show_json(encode(open_ledger().handoff(**declared)))
    else:
        open_ledger().handoff(**declared, output=file_argument(output))


COMMANDS = {
    "current": click.Command(
        "current",
        callback=_current,
        help="Print the resolution that you declare current, with its assessment.\n\n"
        "Of several assessments, the one with the greatest assessedAt, then recordedAt, then id is shown.",
        epilog=example("ros ordo current --resolution-id res-1"),
        params=[*_authority_options(required=True), *ledger_options()],
    ),
    "handoff": click.Command(
        "handoff",
        callback=_handoff,
        help="Print what the next agent may rely on, as you declare it.",
        epilog=example(
            'ros ordo handoff --revision "$(git rev-parse HEAD)" --source STATE.md \\',
            '  --resolution-id res-1 --unknown "whether 1.8.0 was published"',
        ),
        params=[
            single_option(
                "--revision",
                metavar="REV",
                required=True,
                filled=True,
                help="The revision that it speaks of.",
            ),
            single_option(
                "--source",
                metavar="PATH",
                required=True,
                filled=True,
                help="The document that holds the state.",
            ),
            *_authority_options(required=False),
            *(
                click.Option([flag, name], metavar="TEXT", multiple=True, help=f"{meaning} Repeatable.")
                for flag, name, meaning in _STATEMENTS
            ),
            single_option(
                "--output",
                metavar="FILE",
                type=click.Path(readable=False),
                filled=True,
                help="Write to this file, atomically, instead of printing.",
            ),
            click.Option(
                ["--record"], is_flag=True, help="Also keep it in the ledger, with what it rests on."
            ),
            single_option(
                "--name", metavar="NAME", filled=True, help="Record it under this name, replacing the last."
            ),
            click.Option(
                ["--effect-id", "effect_ids"],
                metavar="ID",
                multiple=True,
                help="Record the state of this effect too. Repeatable.",
            ),
            *ledger_options(),
        ],
    ),
}
