"""The words that queries take. The commands build their options from these."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import TypedDict

from ros_ordo.errors import UsageError
from ros_ordo.quoting import quoted

PLURALS = {
    "resolution": "resolutions",
    "assessment": "assessments",
    "search": "searches",
    "effect": "effects",
    "handoff": "handoffs",
    "amendment": "amendments",
}
# On any other kind, these ask about the resolution that it names.
OF_DECISIONS = ("contract", "provider", "model", "correlation")
_OF_TIME = ("since", "until")
_OF_ANY = (*_OF_TIME, "text", "retracted")
FILTERS = {
    "resolutions": (*OF_DECISIONS, "outcome", "semantic", "operational", "unassessed", *_OF_ANY),
    "assessments": (
        *(*OF_DECISIONS, "resolution_id", "outcome", "semantic", "operational", "assessor"),
        *_OF_ANY,
    ),
    "searches": ("target", "outcome", "coverage", *_OF_ANY),
    "effects": (*OF_DECISIONS, "resolution_id", "effect_id", "outcome", *_OF_ANY),
    "handoffs": (*OF_DECISIONS, "resolution_id", "name", "text"),
    "amendments": (*_OF_TIME, "text"),
    "measures": (*OF_DECISIONS, *_OF_TIME),
}
REPORT_FORMATS = {"html": (".html", ".htm"), "markdown": (".md", ".markdown")}
EXPORT_FORMATS = {"jsonl": (".jsonl", ".ndjson"), "csv": (".csv",)}


class MeasureFilters(TypedDict, total=False):
    contract: str | None
    provider: str | None
    model: str | None
    correlation: str | None
    since: str | datetime | None
    until: str | datetime | None


class ListFilters(MeasureFilters, total=False):
    resolution_id: str | None
    effect_id: str | None
    name: str | None
    outcome: str | None
    semantic: str | None
    operational: str | None
    assessor: str | None
    coverage: str | None
    unassessed: bool
    retracted: bool
    target: str | None
    text: str | None


def singular(kind: object, allowed: Collection[str] = PLURALS) -> str:
    """A kind's name, whether it was given in the singular or the plural."""
    for name in allowed:
        if kind in (name, PLURALS[name]):
            return name
    raise UsageError(
        f"the kind must be one of {', '.join(PLURALS[name] for name in allowed)}, not {quoted(kind)}."
    )


def format_of(declared: str | None, path: str | None, formats: Mapping[str, tuple[str, ...]]) -> str:
    """The format declared, else the one that the file's name ends in, else the first."""
    if declared is None:
        named = (name for name, endings in formats.items() if path and path.lower().endswith(endings))
        return next(named, next(iter(formats)))
    if declared not in list(formats):
        raise UsageError(f"--format must be {' or '.join(formats)}, not {quoted(declared)}.")
    return declared
