"""The one declaration of each output. Consumers refuse unknown members, so a new one needs a new version."""

from typing import Annotated, Literal, NotRequired, TypedDict

from pydantic import Field

from ros_ordo.records.shapes import Assessment, Resolution, Timestamp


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


AttemptState = Literal["succeeded", "failed", "disputed", "reconciled", "unknown"]


class Attempt(TypedDict):
    """All that was observed of one `effectId` and `attemptedAt`."""

    effectId: str
    attemptedAt: str
    state: AttemptState
    open: bool
    retryBlocked: bool
    compensationBlocked: bool
    secondsToReconcile: float | None
    reconciliationResults: list[str]
    resolutionIds: list[str]
    observationIds: list[str]


class RecordedAssessment(TypedDict):
    assessmentId: str
    digest: str


class RecordedAttempt(TypedDict):
    effectId: str
    attemptedAt: Timestamp
    state: AttemptState


class Recording(TypedDict):
    """A handoff with what it rested on."""

    schema: Literal["ros.handoff-recording"]
    schemaVersion: Literal[1]
    name: str | None
    replaces: list[str]
    overrules: list[str]
    handoff: Handoff
    files: dict[str, str]
    assessment: RecordedAssessment | None
    effectIds: list[str]
    attempts: list[RecordedAttempt]
    # Those that already bore on it. Absent if there were none.
    amendmentIds: NotRequired[list[str]]


class Seal(TypedDict):
    """The digests of the files that its parents do not cover."""

    schema: Literal["ros.ledger-seal"]
    schemaVersion: Literal[1]
    parents: list[str]
    files: dict[str, str]


SHAPES = {"current": CurrentView, "handoff": Handoff}
READ_BACK = {"handoff": Handoff, "recording": Recording, "seal": Seal}
