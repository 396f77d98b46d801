"""The text of a record as a search sees it, and the ids that a record cites."""

from typing import Any
from unicodedata import normalize

from ros_ordo.records.core_schemas import TIMESTAMP_MEMBERS
from ros_ordo.records.kinds import JsonObject

# Every record has these, so they would match by accident.
_NOT_SEARCHED = {"schema", *(member for members in TIMESTAMP_MEMBERS.values() for member in members)}


def folded(text: str) -> str:
    """Drop the differences of case, and of the ways in which Unicode can spell one letter."""
    return normalize("NFKC", text).casefold()


def searchable(document: JsonObject) -> str:
    """Every string value, of unlisted members too, on a line each."""
    texts: list[str] = []
    values: list[Any] = [value for name, value in document.items() if name not in _NOT_SEARCHED]
    for value in values:
        if type(value) is str:
            texts.append(value)
        elif type(value) is dict:
            values.extend(value.values())
        elif type(value) is list:
            values.extend(value)
    return folded("\n".join(texts))


def cited_by_resolution(resolution: JsonObject) -> list[str]:
    coverage = (evidence for scope in resolution["coverage"] for evidence in scope["provenanceEvidenceIds"])
    return [*resolution["evidenceUsed"], *coverage]


def cited_in_all(resolution: JsonObject, assessments: list[JsonObject]) -> list[str]:
    later = (evidence for assessment in assessments for evidence in assessment["evidenceReferences"])
    return list(dict.fromkeys([*cited_by_resolution(resolution), *later]))


def reasoning(unlisted: JsonObject) -> list[tuple[str, str]]:
    """The unlisted members in which a producer explains a decision, each with its text."""
    explained = ((name, unlisted.get(name)) for name in ("summary", "why", "rejected"))
    return [
        (name, text)
        for name, value in explained
        for text in (value if isinstance(value, list) else [value])
        if isinstance(text, str)
    ]
