"""The command that searches and records the search."""

import os
from typing import Any

import click

from ros_ordo.cli.options import (
    example,
    file_argument,
    json_option,
    ledger_options,
    open_ledger,
    single_option,
)
from ros_ordo.cli.streams import report, show_result
from ros_ordo.quoting import inert, visible


def _search(as_json: bool, **request: Any) -> None:
    from ros_ordo.capture.searching import search

    folder = file_argument(".")
    record, matches, top, remarks = search(**request, folder=folder, ledger=open_ledger())
    here = os.path.realpath(folder)
    shown = {
        path: inert(os.path.relpath(os.path.join(top, path), here)) for path in {m.path for m in matches}
    }
    found = (
        [{"path": shown[path], "line": line, "text": text} for path, line, text in matches] if as_json else []
    )
    lines = (f"{shown[path]}:{line}:{visible(text)}" for path, line, text in matches)
    show_result(as_json, {"record": record, "matches": found}, lines)
    if not as_json:
        report(
            f"{record['observationId']}: {record['outcome']} in {record['scope']} "
            f"at {record['stateReference']}; coverage {record['coverage']}"
        )
        named = {remark.partition(" (")[0]: remark for remark in remarks}
        for limit in (
            *(named.pop(text, text) for text in record["exclusions"]),
            *record["errors"],
            *named.values(),
        ):
            report(f"  not searched: {limit}")


COMMANDS = {
    "search": click.Command(
        "search",
        callback=_search,
        help="Run git grep, print its matches, and record the search.\n\n"
        "The record says what was not searched, and holds no matched line. A miss exits 0 too.",
        epilog=example("ros capture search --target 'callers of load_config' --pattern 'load_config\\(' ."),
        params=[
            single_option(
                "--target", metavar="TEXT", required=True, filled=True, help="What you are looking for."
            ),
            single_option(
                "--pattern", metavar="REGEX", required=True, help="In Perl's syntax. It is recorded."
            ),
            click.Option(["--ignore-case", "-i"], is_flag=True, help="Match in any case."),
            click.Option(["--fixed-strings", "-F"], is_flag=True, help="Take the pattern as plain text."),
            json_option(),
            *ledger_options(),
            click.Argument(["paths"], metavar="[PATH]...", nargs=-1, type=click.Path(readable=False)),
        ],
    ),
}
