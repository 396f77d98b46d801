"""The options that choose records."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from ros_ordo.cli.options import single_option
from ros_ordo.cli.streams import report
from ros_ordo.quoting import inert

if TYPE_CHECKING:
    from ros_ordo.ledger.api import Ledger

_MEANINGS = {
    "contract": ("ID", "Only decisions under this contract."),
    "provider": ("ID", "Only decisions by this provider."),
    "model": ("NAME", "Only decisions by this model."),
    "correlation": ("ID", "Only decisions with this correlation id."),
    "since": ("TIME", "From this time with its offset, or this day in UTC."),
    "until": ("TIME", "Up to and including this time or day."),
    "outcome": ("VALUE", "Only this outcome. Of assessments, either verdict."),
    "semantic": ("VALUE", "Resolutions and assessments: only this semantic verdict."),
    "operational": ("VALUE", "Resolutions and assessments: only this operational verdict."),
    "text": ("TEXT", "Only records with this text in some value, in any case."),
    "resolution_id": ("ID", "Assessments, effects and handoffs: only of this resolution."),
    "assessor": ("NAME", "Assessments: only by this assessor."),
    "target": ("TEXT", "Searches: only with this text in their target, in any case."),
    "coverage": ("VALUE", "Searches: only this coverage."),
    "effect_id": ("ID", "Effects: only of this effect."),
    "name": ("NAME", "Handoffs: only under this name."),
}


def filter_options(names: Iterable[str] = _MEANINGS) -> list[click.Option]:
    return [
        single_option(f"--{name.replace('_', '-')}", metavar=_MEANINGS[name][0], help=_MEANINGS[name][1])
        for name in names
    ]


def warn_if_absent(ledger: Ledger) -> None:
    """An empty answer from the wrong folder would pass for a true one."""
    if not ledger.exists():
        report(
            f"WARNING there is no {ledger.place}. Check --store and --ledger."
            if ledger.is_shared
            else f"WARNING there is no ledger under {inert(ledger.folder)}. Check --root."
        )
