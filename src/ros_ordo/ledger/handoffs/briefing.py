"""Gathers what goes into a brief."""

from typing import TYPE_CHECKING, cast

from ros_ordo.ledger.catalog import Catalog
from ros_ordo.ledger.handoffs.basis import Basis
from ros_ordo.ledger.handoffs.judging import Verdict
from ros_ordo.projections import brief_items as items
from ros_ordo.projections.brief import Brief, Section, fit
from ros_ordo.projections.texts import cited_by_resolution, reasoning
from ros_ordo.quoting import abridged
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import ASSESSMENT, RESOLUTION, SEARCH, JsonObject
from ros_ordo.store.columns import SEARCHES
from ros_ordo.store.conditions import among

if TYPE_CHECKING:
    from ros_ordo.records.shapes import Search

_MOST_OF_A_SORT = 10


def brief(catalog: Catalog, verdict: Verdict, max_chars: int) -> Brief:
    sides, longest = verdict.sides, max_chars // 4
    warnings = _warnings(verdict, longest)

    def stated(title: str, member: str) -> Section:
        lines = [
            items.statement(text, f"{_label(number, len(sides))}{member}[{index}]", longest)
            for number, side in enumerate(sides)
            for index, text in enumerate(cast("JsonObject", side.handoff)[member])
        ]
        return Section(title, lines, len(lines))

    basis = [
        line
        for number, side in enumerate(sides)
        for line in items.basis(
            _label(number, len(sides)),
            side.origin,
            side.handoff,
            side.basis.resolution,
            side.basis.assessment,
            _reasoning(catalog, side.basis),
        )
    ]
    sections = [
        Section("Warnings", warnings, len(warnings)),
        stated("Unknowns", "unknowns"),
        stated("Obligations", "obligations"),
        stated("Next actions", "legalNextActions"),
        Section("Basis", basis, len(basis)),
        stated("Facts", "facts"),
        stated("Assumptions", "assumptions"),
        stated("Authority artifacts", "authoritativeArtifacts"),
        stated("Verified", "completedVerification"),
        stated("Historical decisions", "historicalDecisionReferences"),
        _misses(catalog, verdict),
    ]
    return fit(verdict.check.status, sections, max_chars)


def _warnings(verdict: Verdict, longest: int) -> list[str]:
    """No one sort of warning may be so long that it pushes the others out."""
    warnings = [
        items.reason(verdict.check.status, text, longest)
        for text in abridged(verdict.check.reasons, _MOST_OF_A_SORT)
    ]
    for side in verdict.sides:
        warnings += items.adverse_assessment(side.basis.assessment)
        warnings += [items.reason("notice", note, longest) for note in side.notes]
    own = [attempt for side in verdict.sides for attempt in side.basis.attempts if attempt["open"]]
    for attempts, total, is_own in (
        (own[-_MOST_OF_A_SORT:], len(own), True),
        (verdict.other_open, verdict.other_open_count, False),
    ):
        warnings += [items.open_attempt(attempt, is_own) for attempt in reversed(attempts)]
        warnings += items.further_open_attempts(total - len(attempts), is_own)
    return warnings


def _reasoning(catalog: Catalog, basis: Basis) -> list[tuple[str, str]]:
    said = []
    for kind, facts, whose in (
        (RESOLUTION, basis.resolution, "of the resolution"),
        (ASSESSMENT, basis.assessment, "of its assessment"),
    ):
        if facts and (held := catalog.store.read(kind, file_name(cast("JsonObject", facts)[kind.identity]))):
            said += [(f"{name} ({whose})", text) for name, text in reasoning(held.given)]
    return said


def _label(number: int, sides: int) -> str:
    return f"side {number + 1}: " if sides > 1 else ""


def _misses(catalog: Catalog, verdict: Verdict) -> Section:
    """Those that the resolution cites come first, then the latest. Only those that get shown are read."""
    cited = {
        evidence
        for side in verdict.sides
        if (resolution := side.basis.resolution)
        for evidence in cited_by_resolution(cast("JsonObject", resolution))
    }
    ranked = sorted(
        catalog.ids(SEARCHES, among("outcome", ["searched-not-found"])), key=cited.__contains__, reverse=True
    )
    lines = (items.miss(cast("Search", facts)) for miss in ranked for facts in catalog.facts(SEARCH, [miss]))
    return Section("Scoped misses", lines, len(ranked))
