"""Gathers an overview of the ledger, and fits it into a report of bounded size."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from heapq import nlargest
from typing import Any

from ros_ordo.ledger.attempts import AttemptKey, Attempts
from ros_ordo.ledger.catalog import Catalog
from ros_ordo.ledger.insight import entries
from ros_ordo.ledger.insight.measures import decision_columns
from ros_ordo.projections import calibration, stats
from ros_ordo.projections.groups import grouped
from ros_ordo.projections.overview import Decision, Excerpt, Limits, Overview
from ros_ordo.projections.texts import cited_in_all
from ros_ordo.projections.timeline import standing_of, timeline_of
from ros_ordo.records.kinds import ASSESSMENT, RESOLUTION, SEARCH, JsonObject
from ros_ordo.store.columns import AMENDMENTS, ASSESSMENTS, EFFECTS, SEARCHES
from ros_ordo.store.conditions import among

_MOST_EVIDENCE = 5


def report(catalog: Catalog, filters: Mapping[str, Any], form: str) -> str:
    if form == "html":
        from ros_ordo.formats.page import LIMITS, MOST_BYTES, render
    else:
        from ros_ordo.formats.markdown import LIMITS, MOST_BYTES, render
    gatherer, limits = _Gatherer(catalog, filters), LIMITS
    while len((text := render(gatherer.overview(limits))).encode()) > MOST_BYTES:
        limits = limits.halved()
    return text


def _excerpt[Key, Item](
    keys: Sequence[Key], most: int, read: Callable[[Sequence[Key]], Iterable[Item]]
) -> Excerpt[Item]:
    return Excerpt(list(read(keys[:most])), len(keys))


class _Gatherer:
    def __init__(self, catalog: Catalog, filters: Mapping[str, Any]) -> None:
        self._catalog, self._filters = catalog, dict(filters)
        self._columns = decision_columns(catalog, filters, ("at", *calibration.COLUMNS, *stats.COLUMNS))
        self._groups = grouped(self._columns)
        self._timeline = timeline_of(self._columns["at"], self._columns["verdict"])
        self._attempts = Attempts(catalog)
        self._search_ids = set(catalog.ids(SEARCHES))

    def overview(self, limits: Limits) -> Overview:
        catalog, ids, verdicts = self._catalog, self._columns["id"], self._columns["verdict"]
        is_adverse = {verdict: standing_of(verdict) == "adverse" for verdict in set(verdicts)}
        adverse = [i for i, verdict in zip(ids, verdicts, strict=True) if is_adverse[verdict]][::-1]
        backlog = [i for i, verdict in zip(ids, verdicts, strict=True) if verdict is None]
        named = {*adverse[: limits.items], *backlog[: limits.items]}
        latest = [i for i in ids[: -limits.decisions - 1 : -1] if i not in named]
        shown = {*named, *latest[: max(limits.decisions - len(named), 0)]}
        decisions = self._decisions([i for i in reversed(ids) if i in shown])

        def of_decisions(chosen: Sequence[str]) -> list[Decision]:
            return [decisions[i] for i in chosen if i in decisions]

        misses = catalog.ids(SEARCHES, among("outcome", ["searched-not-found"]))
        return Overview(
            counts={
                "decision": len(ids),
                "assessment": len(catalog.select(ASSESSMENTS, ["then"])[0]),
                "search": len(self._search_ids),
                "effect observation": len(catalog.select(EFFECTS, ["then"])[0]),
            },
            open_attempts=self._latest_attempts(self._attempts.open(), limits.items),
            adverse=_excerpt(adverse, limits.items, of_decisions),
            backlog=_excerpt(backlog, limits.items, of_decisions),
            amendments=_excerpt(catalog.ids(AMENDMENTS), limits.items, partial(entries.amendments, catalog)),
            groups=self._largest_groups(limits.groups),
            timeline=self._timeline,
            misses=_excerpt(misses, limits.items, self._searches),
            decisions=Excerpt(list(decisions.values()), len(ids)),
            limits=limits,
            filters=self._filters,
        )

    def _largest_groups(self, most: int) -> Excerpt[tuple[calibration.Calibration, stats.Stats]]:
        """Those with labels come before any without, which have no diagram."""
        verdicts = self._columns["verdict"]

        def weight(at: int) -> tuple[bool, int]:
            group, positions = self._groups[at]
            semantics = (verdict[0] for verdict in map(verdicts.__getitem__, positions) if verdict)
            has_labels = group["provenance"] is not None and any(
                each in calibration.LABELS for each in semantics
            )
            return has_labels, len(positions)

        largest = nlargest(most, range(len(self._groups)), key=weight)
        measures = [
            (calibration.calibration_of(group, self._columns, of), stats.stats_of(group, self._columns, of))
            for group, of in map(self._groups.__getitem__, sorted(largest))
        ]
        return Excerpt(measures, len(self._groups))

    def _decisions(self, ids: list[str]) -> dict[str, Decision]:
        catalog = self._catalog
        assessments = entries.assessment_ids(catalog, ids)
        linked = self._attempts.by_resolution()

        def decision(resolution: JsonObject) -> Decision:
            identity = resolution["resolutionId"]
            assessed = _excerpt(
                assessments[identity], _MOST_EVIDENCE, partial(entries.read, catalog, ASSESSMENT)
            )
            cited = [i for i in cited_in_all(resolution, assessed.shown) if i in self._search_ids]
            return Decision(
                resolution,
                assessed,
                self._latest_attempts(linked.get(identity, ()), _MOST_EVIDENCE),
                _excerpt(cited, _MOST_EVIDENCE, self._searches),
            )

        return {found["resolutionId"]: decision(found) for found in entries.read(catalog, RESOLUTION, ids)}

    def _searches(self, ids: Sequence[str]) -> list[JsonObject]:
        return self._catalog.facts(SEARCH, ids)

    def _latest_attempts(self, keys: Iterable[AttemptKey], most: int) -> Excerpt[Any]:
        latest_first = sorted(keys, key=lambda key: key[::-1], reverse=True)
        return _excerpt(latest_first, most, lambda shown: reversed(self._attempts.read(shown)))
