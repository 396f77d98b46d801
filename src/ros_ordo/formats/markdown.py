"""An overview as GitHub's Markdown. Recorded text stands only in code spans."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, cast

from ros_ordo.formats import figures
from ros_ordo.projections.brief_items import miss, span
from ros_ordo.projections.calibration import ENOUGH_LABELS
from ros_ordo.projections.overview import Decision, Excerpt, Limits, Overview
from ros_ordo.projections.texts import reasoning
from ros_ordo.projections.timeline import STANDINGS
from ros_ordo.records.kinds import JsonObject
from ros_ordo.records.timestamps import in_utc

if TYPE_CHECKING:
    from ros_ordo.projections.groups import Group
    from ros_ordo.projections.shapes import Attempt
    from ros_ordo.projections.stats import Stats
    from ros_ordo.records.shapes import Search


LIMITS = Limits(decisions=0, groups=50, items=10, characters=200, details=5)
# GitHub drops a step's summary past 1 MiB, and the step may add to it.
MOST_BYTES = 500_000

_GROUP_HEADER = ("Contract", "Model", "Confidence")
_LATEST_PERIODS = 12
_MOST_REASONS = 3


def render(overview: Overview) -> str:
    return "".join(f"{line}\n" for line in _lines(overview))


def _lines(overview: Overview) -> Iterator[str]:
    yield "# Ledger report\n"
    yield ", ".join(figures.counted(count, noun) for noun, count in overview.counts.items()) + "."
    if overview.filters:
        chosen = ", ".join(f"{name} {span(value)}" for name, value in overview.filters.items())
        yield f"\nOnly decisions with {chosen}. {figures.NOT_FILTERED}"
    yield "\n## Needs attention"
    yield from _items("Open effects", overview.open_attempts, _attempt, "effects --open")
    adverse = "list resolutions --semantic incorrect` and `--operational harmful-or-failed"
    yield from _items("Incorrect or harmful decisions", overview.adverse, _decision, adverse)
    yield from _items("Unassessed decisions", overview.backlog, _decision, "list resolutions --unassessed")
    if overview.amendments.total:
        yield from _items("Amendments", overview.amendments, _amendment, "list amendments")
    if overview.groups.total:
        yield from _measures(overview)
    misses = "list searches --outcome searched-not-found"
    yield f"\n## Searches\n\n{figures.MISSES_PROVE_NOTHING}"
    yield from _items("Misses", overview.misses, lambda search: miss(cast("Search", search)), misses)


def _measures(overview: Overview) -> Iterator[str]:
    groups = overview.groups
    yield f"\n## Calibration\n\nEach row stands alone. Few means under {ENOUGH_LABELS} labels."
    yield "Accuracy comes with its 95% Wilson interval.\n"
    rows = [(*_group(group), *figures.calibration_row(group)) for group, _ in groups.shown]
    yield from _table((*_GROUP_HEADER, *figures.CALIBRATION_HEADER), rows)
    if groups.left_out:
        yield f"\nLeft out here and under Cost: {groups.left_out} of {groups.total} groups,"
        yield "first those with no labels and then the smallest."
    periods = [period for period in overview.timeline.periods if period and any(period.counts)]
    yield f"\n## Timeline\n\nDecisions by {overview.timeline.unit} in UTC. Adverse is incorrect or harmful.\n"
    rows = [(label, *map(str, counts)) for label, counts in periods[-_LATEST_PERIODS:]]
    yield from _table(("From", *map(str.capitalize, STANDINGS)), rows)
    if len(periods) > _LATEST_PERIODS:
        yield f"\nLeft out: {figures.counted(len(periods) - _LATEST_PERIODS, 'earlier period')}."
    yield "\n## Cost\n\nIn brackets: how many of the decisions each figure comes from.\n"
    header = (*_GROUP_HEADER, "Cost", "Input tokens", "Output tokens", "Latency")
    yield from _table(header, [_cost_row(group, overview.limits) for _, group in groups.shown])


def _items[Item](
    title: str, excerpt: Excerpt[Item], line: Callable[[Item], str], command: str
) -> Iterator[str]:
    yield f"\n### {title}: {excerpt.total}" + "\n" * bool(excerpt.total)
    yield from (f"- {line(item)}" for item in excerpt.shown)
    if excerpt.left_out:
        yield f"- {excerpt.left_out} more are left out: `ros ordo {command}`"


def _attempt(attempt: Attempt) -> str:
    blocks = "".join(f"; {block} blocked" for block in figures.attempt_blocks(attempt))
    return (
        f"{span(attempt['effectId'])} is {attempt['state']} and may have happened; "
        f"attempted {in_utc(attempt['attemptedAt'])}{blocks}"
    )


def _amendment(amendment: JsonObject) -> str:
    return (
        f"{amendment['action']} {amendment['kind']} {span(figures.amended_record(amendment))} "
        f"({in_utc(amendment['amendedAt'])}): {span(amendment['reason'])}"
        + "; since undone"
        * bool(amendment["retracted"])
    )


def _decision(decision: Decision) -> str:
    resolution, choice = decision.resolution, decision.resolution["selectedChoice"]
    reasons = reasoning(resolution["unlisted"])
    return (
        f"{span(resolution['resolutionId'])} ({span(figures.contract(resolution))}, "
        f"{in_utc(resolution['completedAt'])}): "
        + (span(resolution["outcome"]) if choice is None else f"chose {span(choice)}")
        + "".join(f"; {name} {span(text)}" for name, text in reasons[:_MOST_REASONS])
        + f"; {len(reasons) - _MOST_REASONS} more reasons are left out" * (len(reasons) > _MOST_REASONS)
        + "".join(f"; **{figures.verdict(selected)}**" for selected in decision.assessments.shown[:1])
    )


def _group(group: Group) -> list[str]:
    return [span(name) for name in (figures.contract(group), figures.model(group), figures.provenance(group))]


def _cost_row(group: Stats, limits: Limits) -> tuple[str, ...]:
    unsummed = group["cost"]["notSummed"]
    listed = [f"{span(each['value'])} x{each['count']}" for each in unsummed[: limits.details]]
    listed += [f"{len(unsummed) - len(listed)} more"] * (len(unsummed) > len(listed))
    return (
        *_group(group),
        span(figures.cost(group)) + f"; not summed: {', '.join(listed)}" * bool(listed),
        *(figures.tokens(group["inputTokens"], group), figures.tokens(group["outputTokens"], group)),
        figures.latency(group),
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    for cells in (header, ["---"] * len(header), *rows):
        # A bar ends a cell even inside a code span.
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
