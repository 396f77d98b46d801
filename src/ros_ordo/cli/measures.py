"""The commands that measure groups of decisions."""

from typing import Any

import click

from ros_ordo.cli.filters import filter_options, warn_if_absent
from ros_ordo.cli.options import example, json_option, ledger_options, open_ledger
from ros_ordo.cli.streams import show_result
from ros_ordo.ledger.insight.vocabulary import FILTERS
from ros_ordo.render import measures

_GROUPS = "A group is one contract and version, provider, model, model version and confidence provenance."


def _calibration(as_json: bool, **filters: Any) -> None:
    ledger = open_ledger()
    groups = ledger.calibration(**filters)
    warn_if_absent(ledger)
    show_result(as_json, {"groups": groups}, measures.calibration(groups))


def _stats(as_json: bool, **filters: Any) -> None:
    ledger = open_ledger()
    groups = ledger.stats(**filters)
    warn_if_absent(ledger)
    show_result(as_json, {"groups": groups}, measures.stats(groups))


COMMANDS = {
    "calibration": click.Command(
        "calibration",
        callback=_calibration,
        help=f"Say, for each group, whether stated confidence is borne out.\n\n{_GROUPS}",
        epilog=example("ros ordo calibration --since 2026-10-01"),
        params=[*filter_options(FILTERS["measures"]), json_option(), *ledger_options()],
    ),
    "stats": click.Command(
        "stats",
        callback=_stats,
        help=f"Give each group's outcomes, verdicts, latency, tokens and cost.\n\n{_GROUPS}",
        epilog=example("ros ordo stats --json"),
        params=[*filter_options(FILTERS["measures"]), json_option(), *ledger_options()],
    ),
}
