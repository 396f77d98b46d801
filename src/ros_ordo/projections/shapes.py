"""The one declaration of each output. Consumers refuse unknown members, so a new one needs a new version."""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from ros_ordo.records.shapes import Assessment, Resolution


class CurrentView(TypedDict):
    """The resolution that the caller declared current, with its selected assessment."""

    schema: Literal["ros.effective-current"]
    schemaVersion: Literal[1]
    basisCount: Annotated[int, Field(ge=0)]
    supersededResolutionIds: list[str]
    resolution: Resolution
    assessment: Assessment | None


class HandoffAuthority(TypedDict):
    """The revision, document and state from which a handoff speaks."""

    repositoryRevision: str
    source: str
    stateFingerprint: str | None


class Handoff(TypedDict):
    """What the next agent may rely on, as the caller declared it."""

    schema: Literal["ros.handoff-authority"]
    schemaVersion: Literal[1]
    authority: HandoffAuthority
    resolutionId: str | None
    authoritativeArtifacts: list[str]
    historicalDecisionReferences: list[str]
    facts: list[str]
    assumptions: list[str]
    unknowns: list[str]
    obligations: list[str]
    completedVerification: list[str]
    legalNextActions: list[str]
    supersededResolutionIds: list[str]


SHAPES = {"current": CurrentView, "handoff": Handoff}
