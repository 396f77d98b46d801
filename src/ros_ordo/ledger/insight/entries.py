"""Records as queries return them: read from their files, each with what keeps it from being misread."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, cast

from ros_ordo.ledger.attempts import Attempts
from ros_ordo.ledger.catalog import Catalog
from ros_ordo.ledger.tables import ASSESSMENTS
from ros_ordo.projections.current import select_assessment
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import ASSESSMENT, EFFECT, RESOLUTION, SEARCH, JsonObject, Kind
from ros_ordo.records.timestamps import instant
from ros_ordo.store.conditions import among

if TYPE_CHECKING:
    from ros_ordo.records.shapes import Assessment


def read(catalog: Catalog, kind: Kind, ids: Iterable[str]) -> Iterator[JsonObject]:
    """The facts of those that are stored, with their unlisted members."""
    for identity in ids:
        held = catalog.store.read(kind, file_name(identity))
        if held and held.finished:
            yield held.entry()


def resolutions(catalog: Catalog, ids: Sequence[str]) -> list[JsonObject]:
    assessed = _assessments_of(catalog, ids)
    return [
        entry | {"assessment": _selected(assessed.get(entry["resolutionId"], []))}
        for entry in read(catalog, RESOLUTION, ids)
    ]


def assessments(catalog: Catalog, ids: Sequence[str]) -> list[JsonObject]:
    entries = list(read(catalog, ASSESSMENT, ids))
    known = {entry["assessmentId"]: entry for entry in entries}
    assessed = _assessments_of(catalog, {entry["resolutionId"] for entry in entries}, known)
    selected = {winner["assessmentId"] for rivals in assessed.values() if (winner := _selected(rivals))}
    return [entry | {"selected": entry["assessmentId"] in selected} for entry in entries]


def searches(catalog: Catalog, ids: Sequence[str]) -> list[JsonObject]:
    return list(read(catalog, SEARCH, ids))


def effects(catalog: Catalog, ids: Sequence[str]) -> list[JsonObject]:
    entries = list(read(catalog, EFFECT, ids))
    keys = [(entry["effectId"], instant(entry["attemptedAt"])) for entry in entries]
    attempts = Attempts(catalog, among("effectId", {effect_id for effect_id, _ in keys}))
    views = {
        (view["effectId"], instant(view["attemptedAt"])): view
        for view in attempts.read(attempts.all() & keys)
    }
    return [entry | {"attempt": views.get(key)} for entry, key in zip(entries, keys, strict=True)]


def handoffs(catalog: Catalog, ids: Sequence[str]) -> list[JsonObject]:
    if not ids:
        return []
    from ros_ordo.ledger.handoffs.recordings import Recordings

    recordings = Recordings(catalog)
    return [
        {"digest": digest, "replaced": recordings.is_replaced(digest), **recordings.read(digest)}
        for digest in ids
    ]


READERS = {reader.__name__: reader for reader in (resolutions, assessments, searches, effects, handoffs)}


def _assessments_of(
    catalog: Catalog, resolution_ids: Iterable[str], known: dict[str, JsonObject] | None = None
) -> dict[str, list[JsonObject]]:
    known = known or {}
    ids = catalog.ids(ASSESSMENTS, among("resolutionId", set(resolution_ids)))
    unread = [identity for identity in ids if identity not in known]
    by_resolution: dict[str, list[JsonObject]] = {}
    for facts in (*known.values(), *catalog.facts(ASSESSMENT, unread)):
        by_resolution.setdefault(facts["resolutionId"], []).append(facts)
    return by_resolution


def _selected(rivals: list[JsonObject]) -> Assessment | None:
    return select_assessment(cast("list[Assessment]", rivals))
