"""The columns that the index, or a database, keeps of each kind of record."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple
from zlib import crc32

from ros_ordo.projections.current import precedence
from ros_ordo.projections.stats import latency_of
from ros_ordo.projections.texts import cited_by_resolution, folded, searchable
from ros_ordo.records.codec import encode
from ros_ordo.records.kinds import (
    AMENDMENT,
    ASSESSMENT,
    EFFECT,
    RECORDING,
    RESOLUTION,
    SEARCH,
    JsonObject,
    Kind,
)
from ros_ordo.records.timestamps import instant


class TableSpec(NamedTuple):
    """Rows are ordered by the two numbers of `order`, which are the columns `at` and `then`, and by `id`."""

    kind: Kind
    # Whoever changes what `order` or `values` returns raises this, and migrates the format of databases.
    revision: int
    order: Callable[[Any], tuple[int, int]]
    # The last is always `text`.
    columns: tuple[str, ...]
    # From a record's facts and its document as given.
    values: Callable[[JsonObject, JsonObject], tuple[Any, ...]]


def citation(evidence: str) -> int:
    """Stands for a cited id in little room. Two ids may share one, so the record has the last word."""
    return crc32(evidence.encode())


def _citations(evidence: Iterable[str]) -> list[int]:
    return list(set(map(citation, evidence)))


def _completed(resolution: JsonObject) -> tuple[int, int]:
    return instant(resolution["completedAt"]), 0


def _observed(observation: JsonObject) -> tuple[int, int]:
    return instant(observation["observedAt"]), 0


def _timeless(_: JsonObject) -> tuple[int, int]:
    return 0, 0


def _resolution(facts: JsonObject, given: JsonObject) -> tuple[Any, ...]:
    provider, confidence, usage = facts["provider"] or {}, facts["confidence"] or {}, facts["usage"]
    return (
        *(facts["contractId"], facts["contractVersion"]),
        *(provider.get("id"), provider.get("model"), provider.get("modelVersion")),
        *(confidence.get("provenance"), confidence.get("magnitude")),
        *(facts["outcome"], facts["correlationId"], facts["causedBy"]),
        *(usage["inputTokens"], usage["outputTokens"], usage["cachedInputTokens"]),
        *(usage["providerReportedCost"], latency_of(facts, given)),
        *(_citations(cited_by_resolution(facts)), searchable(given)),
    )


def _assessment(facts: JsonObject, given: JsonObject) -> tuple[Any, ...]:
    verdict = facts["resolutionId"], facts["semantic"], facts["operational"], facts["assessor"]
    return *verdict, _citations(facts["evidenceReferences"]), searchable(given)


def _search(facts: JsonObject, given: JsonObject) -> tuple[Any, ...]:
    return facts["outcome"], facts["coverage"], folded(facts["target"]), searchable(given)


def _effect(facts: JsonObject, given: JsonObject) -> tuple[Any, ...]:
    attempt = facts["effectId"], instant(facts["attemptedAt"]), facts["resolutionId"]
    return *attempt, facts["outcome"], facts["reconciliationResult"] is not None, searchable(given)


def _recording(recording: JsonObject, _: JsonObject) -> tuple[Any, ...]:
    from ros_ordo.digests import digest

    handoff = recording["handoff"]
    return (
        *(recording["name"], recording["replaces"], recording["overrules"], digest(encode(handoff))),
        *(handoff["resolutionId"], handoff["supersededResolutionIds"]),
        searchable(handoff | {"name": recording["name"]}),
    )


def _amended(amendment: JsonObject) -> tuple[int, int]:
    return instant(amendment["amendedAt"]), 0


def _amendment(facts: JsonObject, given: JsonObject) -> tuple[Any, ...]:
    # The other side of a merge may be large, and `show` reads it from the file.
    return facts | {"otherSide": facts["otherSide"] and "..."}, searchable(given)


RESOLUTIONS = TableSpec(
    RESOLUTION,
    revision=1,
    order=_completed,
    columns=(
        *("contractId", "contractVersion"),
        *("provider", "model", "modelVersion"),
        *("provenance", "confidence"),
        *("outcome", "correlationId", "causedBy"),
        *("inputTokens", "outputTokens", "cachedInputTokens"),
        *("cost", "latency"),
        *("cites", "text"),
    ),
    values=_resolution,
)
# In the order that `current` selects by, so that the last row of a resolution is its selected assessment.
ASSESSMENTS = TableSpec(
    ASSESSMENT,
    revision=1,
    order=precedence,
    columns=("resolutionId", "semantic", "operational", "assessor", "cites", "text"),
    values=_assessment,
)
SEARCHES = TableSpec(
    SEARCH, revision=1, order=_observed, columns=("outcome", "coverage", "target", "text"), values=_search
)
EFFECTS = TableSpec(
    EFFECT,
    revision=1,
    order=_observed,
    columns=("effectId", "attemptedAt", "resolutionId", "outcome", "reconciled", "text"),
    values=_effect,
)
RECORDINGS = TableSpec(
    RECORDING,
    revision=1,
    order=_timeless,
    columns=("name", "replaces", "overrules", "handoff", "resolutionId", "superseded", "text"),
    values=_recording,
)
AMENDMENTS = TableSpec(AMENDMENT, revision=1, order=_amended, columns=("facts", "text"), values=_amendment)
TABLE_OF = {
    "resolutions": RESOLUTIONS,
    "assessments": ASSESSMENTS,
    "searches": SEARCHES,
    "effects": EFFECTS,
    "handoffs": RECORDINGS,
    "amendments": AMENDMENTS,
}
