"""The commands that build a decision or an assessment from options."""

from typing import Any

import click

from ros_ordo.cli.options import example, file_argument, ledger_options, open_ledger, single_option
from ros_ordo.cli.streams import show
from ros_ordo.quoting import inert


def _decision(state: tuple[str, ...], **facts: Any) -> None:
    from ros_ordo.capture.records import record_decision

    receipt = record_decision(**facts, state=map(file_argument, state), ledger=open_ledger())
    show(f"{inert(receipt.identity)}\n".encode())


def _assessment(**facts: Any) -> None:
    from ros_ordo.capture.records import record_assessment

    show(f"{inert(record_assessment(**facts, ledger=open_ledger()).identity)}\n".encode())


def _text(name: str, metavar: str, meaning: str, **attributes: Any) -> click.Option:
    return single_option(name, metavar=metavar, filled=True, help=meaning, **attributes)


def _texts(names: str, metavar: str, meaning: str, **attributes: Any) -> click.Option:
    return click.Option(
        names.split(), metavar=metavar, multiple=True, help=f"{meaning} Repeatable.", **attributes
    )


def _count(name: str, meaning: str) -> click.Option:
    return single_option(name, metavar="N", type=click.IntRange(0, 2**31 - 1), help=meaning)


def _shared_options() -> list[click.Option]:
    return [
        _text("--summary", "TEXT", "The gist, in a line."),
        _text("--why", "TEXT", "The reason."),
        _text("--id", "ID", "Makes a retry a no-op. Default: a new, unique one."),
    ]


_SEMANTIC = ["confirmed", "incorrect", "unresolved", "not-assessable"]
_OPERATIONAL = [
    "succeeded",
    "neutral",
    "refused-or-dead-end",
    "harmful-or-failed",
    "outcome-unknown",
    "not-assessable",
]

COMMANDS = {
    "decision": click.Command(
        "decision",
        callback=_decision,
        help="Record a decision, and print its id.\n\nA one-off decision needs only --choice.",
        epilog=example(
            'ros capture decision --id cache --choice sqlite --why "no server to run" --rejected redis'
        ),
        params=[
            _text("--choice", "TEXT", "What was chosen."),
            *_shared_options(),
            _texts("--rejected", "TEXT", "An option that was turned down."),
            _texts("--evidence", "ID", "What it rests on, such as a search's id."),
            _texts(
                "--state",
                "FILE",
                "A file that it was made from, to fingerprint.",
                type=click.Path(readable=False),
            ),
            _text(
                "--outcome",
                "TEXT",
                "Default: decided. Any other, such as insufficient-evidence, needs no choice.",
            ),
            single_option(
                "--confidence", metavar="P", type=click.FloatRange(0, 1), help="How sure, from 0 to 1."
            ),
            _text("--provenance", "TEXT", "Where the confidence came from, such as provider-reported."),
            _text("--contract", "ID", "The sort of question. Default: one-off."),
            _count("--contract-version", "Default: 1."),
            _text("--mode", "TEXT", "Default: decide."),
            _text("--correlation", "ID", "The piece of work that it belongs to."),
            _text("--caused-by", "ID", "The decision that led to it."),
            _text("--provider", "ID", "Who was asked."),
            _text("--model", "NAME", "Which model."),
            _text("--model-version", "TEXT", "Its version."),
            _count("--input-tokens", "As the provider reported."),
            _count("--output-tokens", "Likewise."),
            _count("--cached-input-tokens", "Likewise."),
            _text("--cost", "TEXT", "Likewise; a plain number can be summed."),
            *ledger_options(),
        ],
    ),
    "assessment": click.Command(
        "assessment",
        callback=_assessment,
        help="Record whether a decision proved right, and print the assessment's id.",
        epilog=example(
            "ros capture assessment --resolution-id cache --semantic confirmed --evidence ci-run-812"
        ),
        params=[
            _text("--resolution-id", "ID", "The decision.", required=True),
            single_option("--semantic", type=click.Choice(_SEMANTIC), required=True, help="Was it right?"),
            single_option(
                "--operational",
                type=click.Choice(_OPERATIONAL),
                help="What came of it? Default: outcome-unknown.",
            ),
            _texts("--evidence", "TEXT", "What shows that.", required=True),
            _text("--assessor", "NAME", "Who judged."),
            _text("--method", "TEXT", "How."),
            _texts("--limitation limitations", "TEXT", "What the judgement does not cover."),
            _text("--assessed-at", "TIME", "When, with its offset. Default: now."),
            *_shared_options(),
            *ledger_options(),
        ],
    ),
}
