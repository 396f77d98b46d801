"""Gathers the columns that calibration and stats are computed from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ros_ordo.ledger.catalog import Catalog
from ros_ordo.ledger.insight.filters import conditions
from ros_ordo.projections.groups import GROUPED_BY, Columns, Group, Verdict, grouped
from ros_ordo.store.columns import ASSESSMENTS, RESOLUTIONS


def decision_columns(catalog: Catalog, filters: Mapping[str, Any], wanted: Sequence[str]) -> Columns:
    """Of each decision, oldest first: its id, its group, the columns wanted, and its selected verdict."""
    names = ("id", *GROUPED_BY, *wanted)
    selected = catalog.select(RESOLUTIONS, names, *conditions(catalog, "resolutions", filters))
    verdicts = list(map(_selected_verdicts(catalog).get, selected[0]))
    return dict(zip(names, selected, strict=True)) | {"verdict": verdicts}


def of_each_group[Measure](
    catalog: Catalog,
    filters: Mapping[str, Any],
    wanted: Sequence[str],
    measure: Callable[[Group, Columns, Sequence[int]], Measure],
) -> list[Measure]:
    columns = decision_columns(catalog, filters, wanted)
    return [measure(group, columns, positions) for group, positions in grouped(columns)]


def _selected_verdicts(catalog: Catalog) -> dict[str, Verdict]:
    resolution_ids, *verdicts = catalog.select(ASSESSMENTS, ("resolutionId", "semantic", "operational"))
    return dict(zip(resolution_ids, zip(*verdicts, strict=True), strict=True))
