"""Lists of records, and one record with its links, for a terminal."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ros_ordo.formats import figures
from ros_ordo.formats.figures import NOTHING
from ros_ordo.projections.texts import reasoning
from ros_ordo.quoting import inert
from ros_ordo.records.kinds import JsonObject
from ros_ordo.records.timestamps import in_utc
from ros_ordo.render.columns import aligned, table

if TYPE_CHECKING:
    from ros_ordo.ledger.insight.dossier import Dossier
    from ros_ordo.ledger.insight.listing import Listing

Details = list[tuple[str, str]]
Line = tuple[Sequence[str], Details]

_LONGEST_CELL = 40
# Members that a query adds to a record. `show` gives them in its own way.
_ADDED = ("assessment", "selected", "attempt", "unlisted", "retracted", "redacted")


def listing(kind: str, found: Listing) -> Iterator[str]:
    if found.records:
        yield from _table(kind, found.records)
    more = "; more match, so raise --limit to see them" * found.more
    yield figures.counted(len(found.records), "effect observation" if kind == "effect" else kind) + more
    if kind == "search" and not found.records:
        yield "No such search is recorded. That says nothing about whether the target exists."


def dossier(found: Dossier) -> Iterator[str]:
    record = found["record"]
    yield f"{found['kind']} {inert(found['id'])}" + "".join(
        f" ({mark.upper()})" for mark in ("retracted", "redacted") if record.get(mark)
    )
    own = {name: value for name, value in record.items() if name not in _ADDED}
    yield from aligned(list(figures.members(own)) if own else [], "  ")
    if record.get("unlisted"):
        yield "\nUnlisted members"
        yield from aligned(list(figures.members(record["unlisted"])), "  ")
    if found["kind"] == "search" and record.get("outcome") == "searched-not-found":
        yield figures.MISSES_PROVE_NOTHING
    if found["kind"] == "resolution" and own and not record["assessment"]:
        yield "\nNot assessed."
    chain_goes_on = ["The chain goes on: show the last of these."]
    missing = [f"{inert(cause)} is named, but is not in the ledger." for cause in found["missingCauses"]]
    for title, kind, records, remarks in (
        ("Amendments", "amendment", found["amendments"], []),
        (
            "Causes, nearest first",
            "resolution",
            found["causes"],
            missing + chain_goes_on * found["furtherCauses"],
        ),
        ("Consequences", "resolution", found["consequences"], chain_goes_on * found["furtherConsequences"]),
        ("Assessments", "assessment", found["assessments"], []),
        ("Searches cited", "search", found["searches"], []),
        ("Effects", "effect", found["effects"], []),
        ("Handoffs", "handoff", found["handoffs"], []),
    ):
        if records or remarks:
            yield f"\n{title}"
            yield from (f"  {line}" for line in [*(_table(kind, records) if records else ()), *remarks])


def _table(kind: str, records: Sequence[JsonObject]) -> Iterator[str]:
    header, line_of = _LAYOUTS[kind]
    rows, details = zip(*map(line_of, records), strict=True)
    marks = ([("RETRACTED", "no view counts it")] * record.get("retracted", False) for record in records)
    yield from table(header, rows, [mark + lines for mark, lines in zip(marks, details, strict=True)])
    if kind == "search" and any(search["outcome"] != "found" for search in records):
        yield figures.MISSES_PROVE_NOTHING


def _short(text: str | None) -> str:
    """Ids are never cut, so that they can be copied."""
    if text is None:
        return NOTHING
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 3]}..."


def _resolution(entry: JsonObject) -> Line:
    row = (
        *(entry["resolutionId"], in_utc(entry["completedAt"])),
        *(
            figures.contract(entry),
            figures.model_of(entry),
            entry["outcome"],
            _short(entry["selectedChoice"]),
        ),
        *(figures.confidence_of(entry), figures.verdict(entry["assessment"])),
    )
    return row, reasoning(entry["unlisted"])


def _assessment(entry: JsonObject) -> Line:
    row = (
        *(entry["assessmentId"], in_utc(entry["assessedAt"]), entry["resolutionId"]),
        *(entry["semantic"], entry["operational"], _short(entry["assessor"])),
        "yes" if entry["selected"] else "no",
    )
    return row, reasoning(entry["unlisted"])


def _search(entry: JsonObject) -> Line:
    """A miss never appears without all that limits it."""
    row = (
        entry["observationId"],
        in_utc(entry["observedAt"]),
        entry["outcome"],
        entry["coverage"],
        entry["target"],
    )
    details = [("scope", entry["scope"]), ("state", entry["stateReference"])]
    details += [("query", entry["query"])] * (entry["query"] is not None)
    for label, member in (("excluded", "exclusions"), ("error", "errors")):
        details += [(label, text) for text in entry[member]] or [(member, "none recorded")]
    return row, details + reasoning(entry["unlisted"])


def _effect(entry: JsonObject) -> Line:
    attempt: Any = entry["attempt"]
    row = (
        *(entry["observationId"], in_utc(entry["observedAt"]), entry["effectId"], entry["outcome"]),
        attempt["state"] + " (open)" * attempt["open"] if attempt else NOTHING,
        NOTHING if entry["resolutionId"] is None else entry["resolutionId"],
    )
    result = entry["reconciliationResult"]
    return row, [("reconciled", result)] * (result is not None) + reasoning(entry["unlisted"])


def _handoff(entry: JsonObject) -> Line:
    handoff = entry["handoff"]
    row = (
        *(NOTHING if name is None else name for name in (entry["name"], handoff["resolutionId"])),
        *(_short(handoff["authority"]["repositoryRevision"]), "yes" if entry["replaced"] else "no"),
        entry["digest"],
    )
    return row, [("supersedes", superseded) for superseded in handoff["supersededResolutionIds"]]


def _amendment(entry: JsonObject) -> Line:
    row = (
        entry["amendmentId"],
        in_utc(entry["amendedAt"]),
        entry["action"],
        entry["kind"],
        figures.amended_record(entry),
    )
    return row, [("reason", entry["reason"])]


_LAYOUTS: dict[str, tuple[Sequence[str], Callable[[JsonObject], Line]]] = {
    "resolution": (
        ("resolution", "completed", "contract", "model", "outcome", "choice", "conf.", "assessed"),
        _resolution,
    ),
    "assessment": (
        ("assessment", "assessed", "resolution", "semantic", "operational", "assessor", "selected"),
        _assessment,
    ),
    "search": (("search", "observed", "outcome", "coverage", "target"), _search),
    "effect": (("observation", "observed", "effect", "saw", "attempt is", "resolution"), _effect),
    "handoff": (("name", "resolution", "revision", "replaced", "recording"), _handoff),
    "amendment": (("amendment", "made", "action", "kind", "record"), _amendment),
}
