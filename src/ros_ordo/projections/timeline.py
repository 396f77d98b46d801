"""Decisions counted by period and by what their selected assessments say."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from ros_ordo.projections.current import is_adverse
from ros_ordo.projections.groups import Verdict
from ros_ordo.records.timestamps import TICKS_IN_A_DAY

STANDINGS = ("adverse", "confirmed", "unsettled", "unassessed")

_MOST_PERIODS = 60
# A longer run of empty periods becomes one gap, so that a date mistyped by decades flattens nothing.
_LONGEST_LULL = 3
# Each unit numbers a day's period, and names a period's number.
_UNITS: dict[str, tuple[Callable[[date], int], Callable[[int], str]]] = {
    "day": (date.toordinal, lambda day: date.fromordinal(day).isoformat()),
    "week": (lambda day: (day.toordinal() - 1) // 7, lambda week: date.fromordinal(week * 7 + 1).isoformat()),
    "month": (
        lambda day: day.year * 12 + day.month - 1,
        lambda month: f"{month // 12:04}-{month % 12 + 1:02}",
    ),
    "year": (lambda day: day.year, "{:04}".format),
    "century": (lambda day: day.year // 100, "{:02}00".format),
}


class Period(NamedTuple):
    label: str
    # One for each of `STANDINGS`.
    counts: tuple[int, ...]


class Timeline(NamedTuple):
    """None among the `periods` stands for a run of empty ones."""

    unit: str
    periods: list[Period | None]


def standing_of(verdict: Verdict | None) -> str:
    if verdict is None:
        return "unassessed"
    return "adverse" if is_adverse(*verdict) else "confirmed" if verdict[0] == "confirmed" else "unsettled"


def timeline_of(times: Sequence[int], verdicts: Sequence[Verdict | None]) -> Timeline:
    daily = Counter(zip((time // TICKS_IN_A_DAY for time in times), verdicts, strict=True))
    days = {day: date.fromordinal(day + 1) for day, _ in daily}
    fitting = (
        unit for unit, (number, _) in _UNITS.items() if len({*map(number, days.values())}) <= _MOST_PERIODS
    )
    unit = next(fitting, "century")
    number_of, label_of = _UNITS[unit]
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for (day, verdict), count in daily.items():
        counts[number_of(days[day])][standing_of(verdict)] += count
    numbers = sorted(counts)
    periods: list[Period | None] = []
    for number, following in pairwise([*numbers, *(last + 1 for last in numbers[-1:])]):
        is_gap = following - number - 1 > _LONGEST_LULL
        for shown in range(number, number + 1 if is_gap else following):
            periods.append(Period(label_of(shown), tuple(counts[shown][standing] for standing in STANDINGS)))
        periods += [None] * is_gap
    return Timeline(unit, periods)
