"""The current view. Authority is what the caller declares, and recency never stands in for it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ros_ordo.errors import InvalidAuthority
from ros_ordo.quoting import quoted
from ros_ordo.records.identity import sort_key
from ros_ordo.records.timestamps import instant

if TYPE_CHECKING:
    from ros_ordo.projections.shapes import CurrentView
    from ros_ordo.records.shapes import Assessment, Resolution


def declared_superseded(current: str | None, superseded: Iterable[str]) -> list[str]:
    """Check a declaration of authority against itself, and put its superseded ids in order."""
    ids = sorted(set(superseded), key=sort_key)
    if ids and current is None:
        raise InvalidAuthority(
            "superseded resolutions need a current one. Name the one that replaced them with --resolution-id."
        )
    if current in ids:
        raise InvalidAuthority(
            f"resolution {quoted(current)} cannot be both current and superseded. Name it as only one."
        )
    return ids


def select_assessment(assessments: Iterable[Assessment]) -> Assessment | None:
    return max(assessments, key=_rank, default=None)


def is_adverse(semantic: str, operational: str) -> bool:
    return semantic == "incorrect" or operational == "harmful-or-failed"


def precedence(assessment: Assessment) -> tuple[int, int]:
    """What decides between assessments before their ids do."""
    return instant(assessment["assessedAt"]), instant(assessment["recordedAt"])


def _rank(assessment: Assessment) -> tuple[int, int, bytes]:
    return *precedence(assessment), sort_key(assessment["assessmentId"])


def current_view(
    resolution: Resolution, assessments: Iterable[Assessment], superseded: list[str], basis_count: int
) -> CurrentView:
    return {
        "schema": "ros.effective-current",
        "schemaVersion": 1,
        "basisCount": basis_count,
        "supersededResolutionIds": superseded,
        "resolution": resolution,
        "assessment": select_assessment(assessments),
    }
