"""Outcomes, latency, tokens and cost. Each figure says how many records reported it; none reads as zero."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal, localcontext
from typing import TypedDict

from ros_ordo.projections.groups import Columns, Group, picked
from ros_ordo.records.identity import sort_key
from ros_ordo.records.kinds import ASSESSMENT, JsonObject
from ros_ordo.records.members import choices
from ros_ordo.records.timestamps import TICKS_IN_A_SECOND, instant

COLUMNS = ("outcome", "latency", "inputTokens", "outputTokens", "cachedInputTokens", "cost")
PLAIN_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"


class Latency(TypedDict):
    reported: int
    min: float | None
    p50: float | None
    p90: float | None
    p95: float | None
    p99: float | None
    max: float | None


class Tokens(TypedDict):
    reported: int
    total: int | None


class UnsummedCost(TypedDict):
    value: str
    count: int


class Cost(TypedDict):
    reported: int
    summed: int
    total: str | None
    notSummed: list[UnsummedCost]


class Stats(Group):
    resolutions: int
    outcomes: dict[str, int]
    assessed: int
    unassessed: int
    semanticByOperational: dict[str, dict[str, int]]
    latencyMilliseconds: Latency
    inputTokens: Tokens
    outputTokens: Tokens
    cachedInputTokens: Tokens
    cost: Cost


def latency_of(resolution: JsonObject, given: JsonObject) -> int | None:
    """Both times are required, so a producer that timed nothing gives one twice, and a null duration."""
    ticks = instant(resolution["completedAt"]) - instant(resolution["startedAt"])
    return None if ticks == 0 and given.get("durationMilliseconds", 0) is None else ticks


def stats_of(group: Group, columns: Columns, positions: Sequence[int]) -> Stats:
    def reported(column: str) -> list[int]:
        return [value for value in picked(columns[column], positions) if value is not None]

    outcomes = Counter(picked(columns["outcome"], positions))
    verdicts = Counter(picked(columns["verdict"], positions))
    return {
        **group,
        "resolutions": len(positions),
        "outcomes": {outcome: outcomes[outcome] for outcome in sorted(outcomes, key=sort_key)},
        "assessed": len(positions) - verdicts[None],
        "unassessed": verdicts[None],
        "semanticByOperational": {
            semantic: {result: verdicts[semantic, result] for result in choices(ASSESSMENT, "operational")}
            for semantic in choices(ASSESSMENT, "semantic")
        },
        "latencyMilliseconds": _latency(sorted(reported("latency"))),
        "inputTokens": _tokens(reported("inputTokens")),
        "outputTokens": _tokens(reported("outputTokens")),
        "cachedInputTokens": _tokens(reported("cachedInputTokens")),
        "cost": _cost(Counter(picked(columns["cost"], positions))),
    }


def _latency(ticks: Sequence[int]) -> Latency:
    def nearest_rank(percent: int) -> float | None:
        rank = max(-(-len(ticks) * percent // 100), 1)
        return ticks[rank - 1] * 1000 / TICKS_IN_A_SECOND if ticks else None

    return {
        "reported": len(ticks),
        "min": nearest_rank(0),
        "p50": nearest_rank(50),
        "p90": nearest_rank(90),
        "p95": nearest_rank(95),
        "p99": nearest_rank(99),
        "max": nearest_rank(100),
    }


def _tokens(counts: Sequence[int]) -> Tokens:
    return {"reported": len(counts), "total": sum(counts) if counts else None}


def _cost(seen: Counter[str | None]) -> Cost:
    reported = {value: count for value, count in seen.items() if value is not None}
    plain = list(filter(re.compile(PLAIN_NUMBER).fullmatch, reported))
    with localcontext(Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)):
        total = sum(Decimal(value) * reported[value] for value in plain)
    return {
        "reported": sum(reported.values()),
        "summed": sum(map(reported.__getitem__, plain)),
        "total": f"{total:f}" if plain else None,
        "notSummed": [
            {"value": value, "count": reported[value]}
            for value in sorted(reported.keys() - plain, key=sort_key)
        ],
    }
