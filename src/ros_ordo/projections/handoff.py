"""The handoff: the caller's own statements, tied to a revision and to a resolution's state."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ros_ordo.projections.shapes import Handoff
    from ros_ordo.records.shapes import Resolution


def handoff_view(
    revision: str,
    source: str,
    resolution: Resolution | None,
    superseded: list[str],
    statements: dict[str, list[str]],
) -> Handoff:
    return {
        "schema": "ros.handoff-authority",
        "schemaVersion": 1,
        "authority": {
            "repositoryRevision": revision,
            "source": source,
            "stateFingerprint": resolution["stateFingerprint"] if resolution else None,
        },
        "resolutionId": resolution["resolutionId"] if resolution else None,
        "authoritativeArtifacts": statements["authority_artifacts"],
        "historicalDecisionReferences": statements["historical_decisions"],
        "facts": statements["facts"],
        "assumptions": statements["assumptions"],
        "unknowns": statements["unknowns"],
        "obligations": statements["obligations"],
        "completedVerification": statements["verifications"],
        "legalNextActions": statements["next_actions"],
        "supersededResolutionIds": superseded,
    }
