"""Calibration and stats for a terminal, a block for each group."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ros_ordo.formats import figures
from ros_ordo.projections.calibration import ENOUGH_LABELS
from ros_ordo.quoting import abridged, inert, quoted
from ros_ordo.render.columns import aligned, table

if TYPE_CHECKING:
    from ros_ordo.projections.calibration import Calibration
    from ros_ordo.projections.groups import Group
    from ros_ordo.projections.stats import Stats

_MOST_LISTED = 20


def calibration(groups: Sequence[Calibration]) -> Iterator[str]:
    for group in groups:
        yield _heading(group, group["resolutions"])
        labels, accuracy, mean, brier, ece, not_labelled = figures.calibration_row(group)
        rows = [("labelled", labels), ("not labelled", not_labelled)]
        if group["labelled"]:
            rows += [("accuracy", accuracy), ("mean confidence", mean), ("Brier score", brier), ("ECE", ece)]
        yield from aligned(rows, "  ")
        if group["labelled"]:
            yield from (f"    {line}" for line in table(figures.BIN_HEADER, figures.bin_rows(group)))
        yield ""
    few = sum(group["fewLabels"] for group in groups)
    yield figures.counted(len(groups), "group") + f", {few} with under {ENOUGH_LABELS} labels" * bool(few)


def stats(groups: Sequence[Stats]) -> Iterator[str]:
    for group in groups:
        yield _heading(group, group["resolutions"])
        outcomes = [f"{count} {outcome}" for outcome, count in group["outcomes"].items()]
        unsummed = [f"{quoted(each['value'])} x{each['count']}" for each in group["cost"]["notSummed"]]
        rows = [
            ("outcomes", ", ".join(abridged(outcomes, _MOST_LISTED))),
            ("latency", figures.latency(group)),
            ("input tokens", figures.tokens(group["inputTokens"], group)),
            ("output tokens", figures.tokens(group["outputTokens"], group)),
            ("cached tokens", figures.tokens(group["cachedInputTokens"], group)),
            ("cost", figures.cost(group)),
            *[("not summed", ", ".join(abridged(unsummed, _MOST_LISTED)))] * bool(unsummed),
            ("assessed", f"{group['assessed']} of {group['resolutions']}"),
        ]
        yield from aligned(rows, "  ")
        yield from _verdicts(group["semanticByOperational"])
        yield ""
    brackets = ". In brackets: how many of the resolutions each figure comes from." * bool(groups)
    yield figures.counted(len(groups), "group") + brackets


def _heading(group: Group, resolutions: int) -> str:
    name = ", ".join((figures.contract(group), figures.model(group), figures.provenance(group)))
    return f"{inert(name)}: {figures.counted(resolutions, 'resolution')}"


def _verdicts(counts: dict[str, dict[str, int]]) -> Iterator[str]:
    """Rows and columns that hold only zeros are dropped."""
    rows = {semantic: row for semantic, row in counts.items() if any(row.values())}
    columns = [name for name in counts["confirmed"] if any(row[name] for row in rows.values())]
    body = [(semantic, *(str(row[name]) for name in columns)) for semantic, row in rows.items()]
    return aligned([("", *columns), *body] if rows else [], "    ")
