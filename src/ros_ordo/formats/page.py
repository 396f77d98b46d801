"""An overview as one HTML page, which loads nothing and runs only its own script."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache, partial
from hashlib import sha256
from itertools import islice
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from ros_ordo.formats import figures
from ros_ordo.projections.calibration import ENOUGH_LABELS
from ros_ordo.projections.overview import Decision, Limits, Overview
from ros_ordo.projections.texts import reasoning
from ros_ordo.projections.timeline import STANDINGS, standing_of
from ros_ordo.quoting import visible
from ros_ordo.records.timestamps import in_utc

LIMITS = Limits(decisions=2_000, groups=96, items=24, characters=640, details=16)
MOST_BYTES = 4_500_000

_LOADER = PackageLoader(__package__, "assets")


def render(overview: Overview) -> str:
    style, script = (_LOADER.get_source(_environment(), name)[0] for name in ("page.css", "page.js"))
    decisions = overview.decisions.shown
    return _template().render(
        overview._asdict(),
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}",
        anchors={decision.resolution["resolutionId"]: f"d{at}" for at, decision in enumerate(decisions)},
        contracts=sorted({decision.resolution["contractId"] for decision in decisions}),
        text=partial(_clipped, overview.limits.characters),
        texts=partial(_listed, overview.limits),
        nested=partial(_nested, overview.limits),
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=_LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["grouped"] = "{:,}".format
    environment.globals |= {
        "figures": figures,
        "in_utc": in_utc,
        "reasons": _reasons,
        "standing": _standing,
        "STANDINGS": STANDINGS,
        "ENOUGH_LABELS": ENOUGH_LABELS,
    }
    return environment


def _template() -> Template:
    return _environment().get_template("page.html")


def _allowed(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _standing(decision: Decision) -> str:
    shown = decision.assessments.shown
    return standing_of((shown[0]["semantic"], shown[0]["operational"]) if shown else None)


def _reasons(unlisted: dict[str, Any]) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    for name, text in reasoning(unlisted):
        by_name.setdefault(name, []).append(text)
    return by_name


def _clipped(most: int, text: str) -> str:
    if len(text) <= most:
        return visible(text)
    return f"{visible(text[:most])} [{len(text) - most} more characters left out]"


def _listed(limits: Limits, texts: Sequence[str]) -> str:
    shown = "; ".join([_clipped(limits.characters, text) for text in texts[: limits.details]])
    left_out = len(texts) - limits.details
    return f"{shown} [{left_out} more left out]" if left_out > 0 else shown if texts else "none"


def _nested(limits: Limits, value: Mapping[str, Any] | list[Any]) -> str:
    values = [f"{path}: {text}" for path, text in islice(figures.members(value), limits.details + 1)]
    return _listed(limits, values[: limits.details]) + " [more left out]" * (len(values) > limits.details)
