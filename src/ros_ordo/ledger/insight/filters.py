"""Turns a caller's filters into conditions, and refuses those that could only give a misleading nothing."""

import re
from collections.abc import Mapping
from datetime import datetime
from itertools import chain
from typing import Any

from ros_ordo import checks
from ros_ordo.errors import UsageError
from ros_ordo.ledger.catalog import Catalog
from ros_ordo.ledger.insight.vocabulary import FILTERS, OF_DECISIONS
from ros_ordo.projections.texts import folded
from ros_ordo.quoting import quoted
from ros_ordo.records.kinds import ASSESSMENT, Kind
from ros_ordo.records.members import choices
from ros_ordo.records.timestamps import TICKS_IN_A_DAY, TICKS_IN_A_SECOND, instant, normalize_timestamp
from ros_ordo.store.columns import ASSESSMENTS, RESOLUTIONS, TABLE_OF
from ros_ordo.store.conditions import Condition, among, between, containing, outside

_COLUMN_OF = {
    "contract": "contractId",
    "correlation": "correlationId",
    "resolution_id": "resolutionId",
    "effect_id": "effectId",
}
OF_VERDICT = ("semantic", "operational", "unassessed")
_END_OF_TIME = 2**63


def checked(subject: str, filters: Mapping[str, object]) -> dict[str, Any]:
    """The filters that are set."""
    given = {name: value for name, value in filters.items() if value is not None and value is not False}
    for name, value in given.items():
        if name not in FILTERS[subject]:
            fitting = ", ".join(map(_option, FILTERS[subject]))
            raise UsageError(f"{_option(name)} does not apply to {subject}. These do: {fitting}.")
        if name in ("since", "until") and isinstance(value, datetime):
            given[name] = value.isoformat(timespec="microseconds")
        elif name not in ("unassessed", "retracted"):
            # An id may be blank in a ledger that the original wrote.
            given[name] = (checks.text if name == "resolution_id" else checks.filled_text)(
                _option(name), value
            )
        elif value is not True:
            raise UsageError(f"{name} must be True or False, not {quoted(value)}.")
    if "unassessed" in given and given.keys() & {"semantic", "operational"}:
        raise UsageError("an unassessed resolution has no verdict. Leave out --unassessed or the verdict.")
    return given


def conditions(
    catalog: Catalog, plural: str, filters: Mapping[str, Any], within: list[str] | None = None
) -> list[Condition]:
    """Those that cost least come first. A verdict lets through any resolution that was ever given it.

    With `within`, only those resolutions can pass.
    """
    spec, remaining = TABLE_OF[plural], dict(filters)
    of_verdict = _take(remaining, *OF_VERDICT) if spec is RESOLUTIONS else {}
    of_decision = {} if spec is RESOLUTIONS else _take(remaining, *OF_DECISIONS)
    of_time, of_text = _take(remaining, "since", "until"), _take(remaining, "target", "text")
    of_either = _take(remaining, "outcome") if spec is ASSESSMENTS else {}
    is_retracted = remaining.pop("retracted", False)
    where = [_equal(spec.kind, name, value) for name, value in remaining.items()]
    where += [_either_verdict(catalog, value) for value in of_either.values()]
    if is_retracted:
        where.append(among("id", catalog.standing.withdrawn(spec.kind)))
    if of_time:
        where.append(_period(**of_time))
    if of_decision:
        decisions = catalog.ids(RESOLUTIONS, *conditions(catalog, "resolutions", of_decision))
        where.append(among("resolutionId", decisions))
    of_those = [] if within is None else [among("resolutionId", within)]
    if "unassessed" in of_verdict:
        assessed = catalog.select(ASSESSMENTS, ["resolutionId"], *of_those)[0]
        where.append(
            outside("id", assessed) if within is None else among("id", set(within).difference(assessed))
        )
    elif of_verdict:
        given_it = [_equal(ASSESSMENT, name, value) for name, value in of_verdict.items()]
        where.append(among("id", catalog.select(ASSESSMENTS, ["resolutionId"], *of_those, *given_it)[0]))
    return where + [containing(name, folded(text)) for name, text in of_text.items()]


def _take(filters: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: filters.pop(name) for name in names if name in filters}


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _equal(kind: Kind, name: str, value: str) -> Condition:
    if name in ("outcome", "semantic", "operational", "coverage"):
        _require_choice(name, value, choices(kind, name))
    return among(_COLUMN_OF.get(name, name), [value])


def _either_verdict(catalog: Catalog, value: str) -> Condition:
    allowed = {member: choices(ASSESSMENT, member) for member in ("semantic", "operational")}
    _require_choice("outcome", value, list(dict.fromkeys(chain(*allowed.values()))))
    ways = [among(member, [value]) for member in allowed if value in allowed[member]]
    return (
        ways[0]
        if len(ways) == 1
        else among("id", [i for way in ways for i in catalog.ids(ASSESSMENTS, way, with_retracted=True)])
    )


def _require_choice(name: str, value: str, allowed: list[str]) -> None:
    if allowed and value not in allowed:
        raise UsageError(f"{_option(name)} must be one of {', '.join(allowed)}, not {quoted(value)}.")


def _period(since: str | None = None, until: str | None = None) -> Condition:
    first = 0 if since is None else _span("--since", since)[0]
    last = _END_OF_TIME if until is None else _span("--until", until)[1]
    if first > last:
        raise UsageError(f"--since {quoted(since)} is after --until {quoted(until)}.")
    return between("at", first, last)


def _span(option: str, text: str) -> tuple[int, int]:
    """The first and last instant of what was spelled: a day in UTC, a minute, a second or a moment."""
    is_day = re.fullmatch(r"\d{4}-\d\d-\d\d", text)
    try:
        start = instant(normalize_timestamp(f"{text}T00:00Z" if is_day else text))
    except ValueError as error:
        raise UsageError(f"{option} {quoted(text)} {error}, or a day in UTC such as 2026-10-05.") from None
    if is_day:
        return start, start + TICKS_IN_A_DAY - 1
    seconds = 0 if re.search(r"[.,]\d", text) else 1 if re.search(r"\d:\d\d:\d", text) else 60
    return start, start + max(seconds * TICKS_IN_A_SECOND - 1, 0)
