"""The one declaration of each record, as it is once normalized.

`make generate` derives the JSON Schemas and `core_schemas.py` from these. Commands load only the latter,
because importing pydantic takes longer than the rest of a command.
"""

from typing import Annotated, Any, Literal, TypedDict

from pydantic import AfterValidator, Field

from ros_ordo.records.identity import NAME_PATTERN
from ros_ordo.records.timestamps import normalize_timestamp

_TIMESTAMP_FORMS = (
    r"^([0-9]{4}-[0-9]{2}-[0-9]{2}[Tt ][0-9]{2}:[0-9]{2}(:[0-9]{2}([.,][0-9]+)?)?"
    r"([Zz]|[+-][0-9]{2}(:?[0-9]{2})?)"
    r"|[A-Z][a-z]{2}, [0-9]{2} [A-Z][a-z]{2} [0-9]{4} [0-9]{2}:[0-9]{2}:[0-9]{2} GMT)$"
)

Integer = Annotated[int, Field(ge=-(2**31), le=2**31 - 1)]
Timestamp = Annotated[
    str, AfterValidator(normalize_timestamp), Field(json_schema_extra={"pattern": _TIMESTAMP_FORMS})
]
Evidence = Annotated[list[str], Field(min_length=1)]
OptionalText = Annotated[str | None, Field(default=None)]
OptionalTexts = Annotated[list[str], Field(default_factory=list)]
OptionalInteger = Annotated[Integer | None, Field(default=None)]
CoverageStatus = Literal["complete", "partial", "unknown"]


class StateViewSchema(TypedDict):
    """The shape of the state that the decider was shown."""

    id: str
    version: Integer


class Coverage(TypedDict):
    """How much of one scope the evidence covers, and what shows that."""

    scope: str
    status: CoverageStatus
    provenanceEvidenceIds: Evidence


class Provider(TypedDict):
    """The service or model that was asked."""

    id: str
    model: OptionalText
    modelVersion: OptionalText
    adapterVersion: str


class Confidence(TypedDict):
    """How sure the decider was, and where that figure came from."""

    magnitude: Annotated[float, Field(ge=0, le=1)]
    provenance: str


class Policy(TypedDict):
    """The policy under which the decision was made."""

    id: str
    version: Integer
    experimental: bool


class Usage(TypedDict):
    """What the provider reported. Null means not reported, never zero."""

    inputTokens: OptionalInteger
    outputTokens: OptionalInteger
    cachedInputTokens: OptionalInteger
    providerReportedCost: OptionalText


class Resolution(TypedDict):
    """One decision by a program or a model."""

    schema: Literal["ordo.resolution-observation"]
    schemaVersion: Literal[2]
    resolutionId: str
    correlationId: OptionalText
    causedBy: OptionalText
    mode: str
    contractId: str
    contractVersion: Integer
    requestId: str
    stateFingerprint: str
    stateViewSchema: StateViewSchema
    coverage: list[Coverage]
    provider: Annotated[Provider | None, Field(default=None)]
    startedAt: Timestamp
    completedAt: Timestamp
    outcome: str
    selectedChoice: OptionalText
    confidence: Annotated[Confidence | None, Field(default=None)]
    evidenceUsed: list[str]
    escalation: list[Any]
    transition: OptionalText
    policy: Annotated[Policy | None, Field(default=None)]
    usage: Usage
    transportRetries: Integer
    experimentReference: OptionalText


class Assessment(TypedDict):
    """Later evidence on whether a resolution was right, and on what came of it."""

    schema: Literal["ros.resolution-assessment"]
    schemaVersion: Literal[1]
    assessmentId: str
    resolutionId: str
    semantic: Literal["confirmed", "incorrect", "unresolved", "not-assessable"]
    operational: Literal[
        "succeeded",
        "neutral",
        "refused-or-dead-end",
        "harmful-or-failed",
        "outcome-unknown",
        "not-assessable",
    ]
    assessor: str
    assessedAt: Timestamp
    recordedAt: Timestamp
    evidenceReferences: Evidence
    method: str
    limitations: OptionalTexts


class Search(TypedDict):
    """One search of a stated scope and state. A miss says nothing about the rest."""

    schema: Literal["ros.search-observation"]
    schemaVersion: Literal[1]
    observationId: str
    target: str
    scope: str
    method: str
    query: OptionalText
    stateReference: str
    coverage: CoverageStatus
    coverageEvidenceIds: Evidence
    exclusions: OptionalTexts
    errors: OptionalTexts
    outcome: Literal["found", "searched-not-found"]
    observedAt: Timestamp


class Effect(TypedDict):
    """What was seen of one attempt to change the outside world."""

    schema: Literal["ros.effect-observation"]
    schemaVersion: Literal[1]
    observationId: str
    resolutionId: OptionalText
    effectId: str
    outcome: Literal["succeeded", "failed", "unknown"]
    attemptedAt: Timestamp
    observedAt: Timestamp
    reconciliationRequested: bool
    reconciliationResult: OptionalText
    reconciledAt: Annotated[Timestamp | None, Field(default=None)]
    retryBlocked: bool
    compensationBlocked: bool


class Amendment(TypedDict):
    """A correction to the ledger itself: what was done to which record, and why."""

    schema: Literal["ros.ledger-amendment"]
    schemaVersion: Literal[1]
    amendmentId: str
    action: Literal["retract", "redact", "merge", "reformat"]
    kind: Literal["resolution", "assessment", "search", "effect", "handoff", "amendment"]
    recordId: OptionalText
    fileName: Annotated[Annotated[str, Field(pattern=f"^{NAME_PATTERN}$")] | None, Field(default=None)]
    reason: str
    amendedAt: Timestamp
    formerDigests: OptionalTexts
    keptDigests: OptionalTexts
    otherSide: OptionalText
    subjectDigest: OptionalText
    attemptedAt: Annotated[Timestamp | None, Field(default=None)]
    replaces: OptionalTexts
    reconciliations: OptionalTexts


SHAPES = {
    "resolution": Resolution,
    "assessment": Assessment,
    "search": Search,
    "effect": Effect,
    "amendment": Amendment,
}
