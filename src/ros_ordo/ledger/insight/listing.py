"""Lists the records of one kind."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ros_ordo.ledger.catalog import Catalog
from ros_ordo.ledger.insight import entries
from ros_ordo.ledger.insight.filters import conditions, selected_verdicts
from ros_ordo.ledger.tables import RECORDINGS, RESOLUTIONS, TABLE_OF
from ros_ordo.records.kinds import JsonObject
from ros_ordo.store.conditions import Condition, among


class Listing(NamedTuple):
    """`more` says that the limit left out records which match."""

    records: list[JsonObject]
    more: bool


def listing(catalog: Catalog, plural: str, filters: Mapping[str, Any], limit: int | None) -> Listing:
    spec, where = TABLE_OF[plural], conditions(catalog, plural, filters)
    if spec is RECORDINGS:
        from ros_ordo.ledger.handoffs.recordings import Recordings

        ids = Recordings(catalog).in_order(catalog.ids(spec, *where))
    elif spec is RESOLUTIONS and filters.keys() & {"semantic", "operational"}:
        ids = _still_assessed_as(catalog, filters, where, limit)
    else:
        ids = catalog.ids(spec, *where, limit=None if limit is None else limit + 1)
    return Listing(entries.READERS[plural](catalog, ids[:limit]), limit is not None and len(ids) > limit)


def _still_assessed_as(
    catalog: Catalog, filters: Mapping[str, Any], where: list[Condition], limit: int | None
) -> list[str]:
    """Drop the resolutions whose verdict was outranked. Few are, so the first candidates mostly suffice."""
    ids: list[str] = []
    for window in [None] if limit is None else [4 * limit, None]:
        candidates = catalog.ids(RESOLUTIONS, *where, limit=window)
        selected = selected_verdicts(catalog, among("resolutionId", candidates))
        ids = [
            i
            for i in candidates
            if selected[i]
            == (filters.get("semantic", selected[i][0]), filters.get("operational", selected[i][1]))
        ]
        if len(candidates) != window or len(ids) > (limit or 0):
            break
    return ids
