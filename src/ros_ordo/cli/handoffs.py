"""The commands for whoever receives a handoff."""

import click

from ros_ordo.cli.options import (
    FOUND_SOMETHING,
    example,
    input_argument,
    json_option,
    ledger_options,
    open_ledger,
    single_option,
)
from ros_ordo.cli.streams import show_result
from ros_ordo.ledger.arguments import DEFAULT_BUDGET
from ros_ordo.render import text


def _check(file: str | None, name: str | None, as_json: bool) -> int:
    result = open_ledger().check_handoff(None if file is None else input_argument(file), name=name)
    show_result(as_json, result._asdict(), text.check(result))
    return 0 if result.status == "fresh" else FOUND_SOMETHING


def _brief(file: str | None, name: str | None, max_chars: int | None, as_json: bool) -> None:
    if file is None and name is None:
        heads = open_ledger().handoff_names()
        names = [{"name": name, "recordings": recordings} for name, recordings in heads.items()]
        show_result(as_json, {"names": names}, text.names(heads))
        return
    brief = open_ledger().brief(
        None if file is None else input_argument(file),
        name=name,
        max_chars=DEFAULT_BUDGET if max_chars is None else max_chars,
    )
    show_result(as_json, brief._asdict(), [brief.markdown.removesuffix("\n")])


def _handoff_options() -> list[click.Option]:
    path = click.Path(readable=False)
    return [
        single_option("--input", "file", metavar="FILE", type=path, help="A handoff; - is standard input."),
        single_option("--name", metavar="NAME", filled=True, help="The name under which it was recorded."),
    ]


_RECORD_ONE = 'echo state > STATE.md; ros ordo handoff --revision "$(git rev-parse HEAD)" \\'
_RECORD_TWO = "  --source STATE.md --record --name release"

COMMANDS = {
    "check-handoff": click.Command(
        "check-handoff",
        callback=_check,
        help="Say whether a handoff still holds.\n\nExits 0 if it is fresh, and 3 if it is stale or unknown.",
        epilog=example(_RECORD_ONE, _RECORD_TWO, "ros ordo check-handoff --name release"),
        params=[*_handoff_options(), json_option(), *ledger_options()],
    ),
    "brief": click.Command(
        "brief",
        callback=_brief,
        help="Print a handoff as compact Markdown, warnings first.\n\n"
        "With neither --input nor --name, lists the names and picks none.",
        epilog=example("ros ordo brief", "ros ordo brief --name release --max-chars 2000"),
        params=[
            *_handoff_options(),
            single_option(
                "--max-chars", metavar="N", type=int, help=f"The budget. Default: {DEFAULT_BUDGET}."
            ),
            json_option(),
            *ledger_options(),
        ],
    ),
}
