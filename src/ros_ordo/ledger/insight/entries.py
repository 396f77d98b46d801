"""Records as queries return them: read from their files, each with what keeps it from being misread."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, cast

from ros_ordo.ledger.attempts import Attempts
from ros_ordo.ledger.catalog import Catalog
from ros_ordo.projections.current import select_assessment
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import AMENDMENT, ASSESSMENT, EFFECT, RESOLUTION, SEARCH, JsonObject, Kind
from ros_ordo.records.timestamps import instant
from ros_ordo.store.base import NAMES_AT_ONCE
from ros_ordo.store.columns import ASSESSMENTS
from ros_ordo.store.conditions import among

if TYPE_CHECKING:
    from ros_ordo.records.shapes import Assessment


def read(catalog: Catalog, kind: Kind, ids: Iterable[str]) -> Iterator[JsonObject]:
    """The facts of those that are stored, with their unlisted members."""
    for held in catalog.store.read_each(kind, map(file_name, ids)):
        yield held.entry() | {"retracted": held.facts[kind.identity] in catalog.standing.withdrawn(kind)}


def resolutions(catalog: Catalog, ids: Sequence[str]) -> list[JsonObject]:
    return list(each_resolution(catalog, ids))


def each_resolution(catalog: Catalog, ids: Sequence[str]) -> Iterator[JsonObject]:
    assessed = assessment_ids(catalog, ids)
    for at in range(0, len(ids), NAMES_AT_ONCE):
        part = ids[at : at + NAMES_AT_ONCE]
        catalog.store.prefetch(ASSESSMENT, (file_name(i) for each in part for i in assessed[each]))
        for entry in read(catalog, RESOLUTION, part):
            rivals = catalog.facts(ASSESSMENT, assessed[entry["resolutionId"]])
            yield entry | {"assessment": _selected(rivals)}


def assessments(catalog: Catalog, ids: Sequence[str]) -> list[JsonObject]:
    entries = {entry["assessmentId"]: entry for entry in read(catalog, ASSESSMENT, ids)}
    selected = set()
    assessed = {entry["resolutionId"] for entry in entries.values()} - catalog.standing.withdrawn(RESOLUTION)
    rivals_of_each = assessment_ids(catalog, assessed).values()
    catalog.store.prefetch(
        ASSESSMENT, (file_name(i) for rivals in rivals_of_each for i in rivals if i not in entries)
    )
    for rivals in rivals_of_each:
        unread = catalog.facts(ASSESSMENT, (i for i in rivals if i not in entries))
        if winner := _selected(unread + [entries[i] for i in rivals if i in entries]):
            selected.add(winner["assessmentId"])
    return [entry | {"selected": identity in selected} for identity, entry in entries.items()]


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


def amendments(catalog: Catalog, ids: Sequence[str]) -> list[JsonObject]:
    undone = catalog.standing.undone
    return [entry | {"retracted": entry["amendmentId"] in undone} for entry in read(catalog, AMENDMENT, ids)]


READERS = {
    reader.__name__: reader for reader in (resolutions, assessments, searches, effects, handoffs, amendments)
}


def assessment_ids(catalog: Catalog, resolution_ids: Collection[str]) -> defaultdict[str, list[str]]:
    """Those of each resolution, the selected one first."""
    of_them = among("resolutionId", resolution_ids)
    by_resolution = defaultdict(list)
    for resolution_id, assessment_id in zip(
        *catalog.select(ASSESSMENTS, ["resolutionId", "id"], of_them, latest_first=True), strict=True
    ):
        by_resolution[resolution_id].append(assessment_id)
    return by_resolution


def _selected(rivals: list[JsonObject]) -> Assessment | None:
    return select_assessment(cast("list[Assessment]", rivals))
