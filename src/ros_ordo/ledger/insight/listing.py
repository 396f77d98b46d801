"""Lists the records of one kind."""

import sys
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from ros_ordo.ledger.catalog import Catalog
from ros_ordo.ledger.insight import entries
from ros_ordo.ledger.insight.filters import OF_VERDICT, conditions
from ros_ordo.records.kinds import JsonObject
from ros_ordo.store.columns import RECORDINGS, RESOLUTIONS, TABLE_OF
from ros_ordo.store.conditions import Condition, between

_LATEST_TRIED = 2_000


class Listing(NamedTuple):
    """`more` says that the limit left out records which match."""

    records: list[JsonObject]
    more: bool


def listing(catalog: Catalog, plural: str, filters: Mapping[str, Any], limit: int | None) -> Listing:
    others = {name: value for name, value in filters.items() if name not in OF_VERDICT}
    if plural == "resolutions" and limit and catalog.store.is_shared and len(others) < len(filters):
        # A database finds the assessments of the latest resolutions far sooner than it reads them all.
        latest, times = catalog.select(
            RESOLUTIONS,
            ("id", "at"),
            *conditions(catalog, plural, others),
            latest_first=True,
            limit=_LATEST_TRIED,
            with_retracted="retracted" in filters,
        )
        period = between("at", min(times, default=0), max(times, default=0))
        found = _listing(
            catalog, plural, filters, limit, [period, *conditions(catalog, plural, filters, latest)]
        )
        if found.more or len(latest) < _LATEST_TRIED:
            return found
    return _listing(catalog, plural, filters, limit, conditions(catalog, plural, filters))


def _listing(
    catalog: Catalog, plural: str, filters: Mapping[str, Any], limit: int | None, where: list[Condition]
) -> Listing:
    spec = TABLE_OF[plural]
    one_more = None if limit is None else min(limit + 1, sys.maxsize)
    verdict = {name: filters[name] for name in ("semantic", "operational") if name in filters}
    if spec is RESOLUTIONS and verdict:
        found = list(
            islice(_still_assessed_as(catalog, verdict, where, limit, "retracted" in filters), one_more)
        )
        return Listing(found[:limit], len(found) == one_more)
    if spec is RECORDINGS:
        from ros_ordo.ledger.handoffs.recordings import Recordings

        ids = Recordings(catalog).in_order(catalog.ids(spec, *where))[:one_more]
    else:
        ids = catalog.ids(spec, *where, limit=one_more, with_retracted="retracted" in filters)
    return Listing(entries.READERS[plural](catalog, ids[:limit]), len(ids) == one_more)


def _still_assessed_as(
    catalog: Catalog, verdict: JsonObject, where: list[Condition], limit: int | None, retracted: bool
) -> Iterator[JsonObject]:
    """Drop the resolutions whose verdict was outranked. Few are, so the first candidates mostly suffice."""
    seen = 0
    for window in [None] if limit is None else [4 * limit, None]:
        candidates = catalog.ids(RESOLUTIONS, *where, limit=window, with_retracted=retracted)[seen:]
        seen = len(candidates)
        for entry in entries.each_resolution(catalog, candidates):
            if entry["assessment"] and verdict.items() <= entry["assessment"].items():
                yield entry
        if seen != window:
            return
