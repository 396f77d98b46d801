"""The lines of a brief. Recorded text stands only in code spans on one line, so it can forge nothing."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ros_ordo.projections.current import is_adverse
from ros_ordo.quoting import code_span

if TYPE_CHECKING:
    from ros_ordo.projections.shapes import Attempt, Handoff
    from ros_ordo.records.shapes import Assessment, Resolution, Search

_LONGEST_DETAIL = 200
_MOST_DETAILS = 5
_LONGEST_REASON = 500
_MOST_REASONS = 10


def span(text: str, longest: int = _LONGEST_DETAIL) -> str:
    return code_span(text, longest)


def _spans(texts: Sequence[str]) -> str:
    more = f" and {len(texts) - _MOST_DETAILS} more" if len(texts) > _MOST_DETAILS else ""
    return ", ".join(map(span, texts[:_MOST_DETAILS])) + more or "none"


def reason(label: str, text: str, longest: int) -> str:
    return f"**{label.upper()}**: {span(text, longest)}"


def statement(text: str, member: str, longest: int) -> str:
    return f"{span(text, longest)} ({member})"


def open_attempt(attempt: Attempt, own: bool) -> str:
    blocks = (
        "; retry blocked" * attempt["retryBlocked"]
        + "; compensation blocked" * attempt["compensationBlocked"]
    )
    return (
        f"**OPEN EFFECT**{'' if own else ' of other work'}: {span(attempt['effectId'])} is "
        f"{attempt['state']} and may have happened; attempted {attempt['attemptedAt']}{blocks} "
        f"(observations {_spans(attempt['observationIds'])})"
    )


def further_open_attempts(number: int, own: bool) -> list[str]:
    whose = "its own effects" if own else "other work"
    return [
        f"**OPEN EFFECT**: {number} earlier attempts of {whose} are open too (ros ordo effects --open)"
    ] * (number > 0)


def adverse_assessment(assessment: Assessment | None) -> list[str]:
    if assessment is None or not is_adverse(assessment["semantic"], assessment["operational"]):
        return []
    return [
        f"**{'INCORRECT' if assessment['semantic'] == 'incorrect' else 'HARMFUL'}**: resolution "
        f"{span(assessment['resolutionId'])} was {_verdict(assessment)}"
    ]


def _verdict(assessment: Assessment) -> str:
    return (
        f"assessed {assessment['semantic']} and {assessment['operational']} (assessment "
        f"{span(assessment['assessmentId'])}, evidence {_spans(assessment['evidenceReferences'])})"
    )


def basis(
    label: str,
    origin: str,
    handoff: Handoff,
    resolution: Resolution | None,
    assessment: Assessment | None,
    reasoning: Sequence[tuple[str, str]],
) -> Iterator[str]:
    authority = handoff["authority"]
    yield (
        f"{label}source {span(authority['source'])} at revision {span(authority['repositoryRevision'])}; "
        f"members in parentheses are those of the handoff in {span(origin)}"
    )
    if resolution:
        choice = resolution["selectedChoice"]
        yield (
            f"{label}resolution {span(resolution['resolutionId'])}: {span(resolution['outcome'])}"
            f"{'' if choice is None else f', choosing {span(choice)}'}; "
            f"{_verdict(assessment) if assessment else 'not assessed'}"
        )
    yield from (f"{label}{name}: {span(text, _LONGEST_REASON)}" for name, text in reasoning[:_MOST_REASONS])
    if len(reasoning) > _MOST_REASONS:
        yield f"{label}{len(reasoning) - _MOST_REASONS} more reasons are cut (ros ordo show)"
    if superseded := handoff["supersededResolutionIds"]:
        yield f"{label}it supersedes {_spans(superseded)}"


def miss(search: Search) -> str:
    """A miss never appears without what limits it."""
    return (
        f"{span(search['target'])} was not found in {span(search['scope'])} "
        f"at {span(search['stateReference'])}; coverage {search['coverage']}; "
        f"excluded {_spans(search['exclusions'])}; errors {_spans(search['errors'])} "
        f"(search {span(search['observationId'])})"
    )
