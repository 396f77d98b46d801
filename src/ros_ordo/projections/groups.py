"""Decisions that may be measured together. No figure spans two groups, and their order ranks nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, cast

from ros_ordo.records.identity import sort_key

# Lists of equal length, each with one value for each decision.
Columns = Mapping[str, Sequence[Any]]
# The semantic and operational verdicts of a selected assessment.
Verdict = tuple[str, str]


class Group(TypedDict):
    contractId: str
    contractVersion: int
    provider: str | None
    model: str | None
    modelVersion: str | None
    provenance: str | None


GROUPED_BY = tuple(Group.__annotations__)


def grouped(columns: Columns) -> list[tuple[Group, list[int]]]:
    """Each group with the positions of its decisions."""
    positions: defaultdict[tuple[Any, ...], list[int]] = defaultdict(list)
    for position, key in enumerate(zip(*(columns[name] for name in GROUPED_BY), strict=True)):
        positions[key].append(position)
    return [
        (cast("Group", dict(zip(GROUPED_BY, key, strict=True))), positions[key])
        for key in sorted(positions, key=_order)
    ]


def picked(column: Sequence[Any], positions: Sequence[int]) -> list[Any]:
    return list(map(column.__getitem__, positions))


def _order(key: tuple[Any, ...]) -> list[tuple[bool, Any]]:
    return [(part is None, sort_key(part) if isinstance(part, str) else part) for part in key]
