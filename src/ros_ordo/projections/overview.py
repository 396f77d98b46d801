"""All that a report shows, in whichever format."""

from typing import TYPE_CHECKING, Any, NamedTuple

from ros_ordo.records.kinds import JsonObject

if TYPE_CHECKING:
    from ros_ordo.projections.calibration import Calibration
    from ros_ordo.projections.shapes import Attempt
    from ros_ordo.projections.stats import Stats
    from ros_ordo.projections.timeline import Timeline


class Excerpt[Item](NamedTuple):
    shown: list[Item]
    total: int

    @property
    def left_out(self) -> int:
        return self.total - len(self.shown)


class Decision(NamedTuple):
    """A resolution with its evidence. Of the assessments, the selected one comes first."""

    resolution: JsonObject
    assessments: Excerpt[JsonObject]
    attempts: Excerpt[Attempt]
    searches: Excerpt[JsonObject]


class Limits(NamedTuple):
    """How much an overview may hold."""

    decisions: int
    groups: int
    # Of each sort that needs attention, and of the misses.
    items: int
    # Of one text, and of one list, inside a record.
    characters: int
    details: int

    def halved(self) -> Limits:
        decisions, groups, items, characters, details = (limit // 2 for limit in self)
        return Limits(decisions, groups, items, max(characters, 80), max(details, 2))


class Overview(NamedTuple):
    counts: dict[str, int]
    open_attempts: Excerpt[Attempt]
    adverse: Excerpt[Decision]
    backlog: Excerpt[Decision]
    amendments: Excerpt[JsonObject]
    groups: Excerpt[tuple[Calibration, Stats]]
    timeline: Timeline
    misses: Excerpt[JsonObject]
    decisions: Excerpt[Decision]
    limits: Limits
    # The filters that chose the decisions.
    filters: dict[str, Any]
