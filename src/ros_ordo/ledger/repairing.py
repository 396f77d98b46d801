"""Rebuilds normalized copies from sound raw ones. A kill leaves an unfinished write at worst."""

from ros_ordo import durable
from ros_ordo.digests import digest, name_of
from ros_ordo.projections.seals import held_for
from ros_ordo.projections.standing import Standing
from ros_ordo.records.codec import encode
from ros_ordo.records.kinds import KINDS
from ros_ordo.store import writing
from ros_ordo.store.base import Store
from ros_ordo.store.inspection import Inspection, Rebuildable
from ros_ordo.store.layout import IN_ROOT, SET_ASIDE, set_aside_prefix

_REBUILT_AT_ONCE = 10_000


def repair(store: Store, found: Inspection) -> list[str]:
    layout, standing = store.layout, Standing(found.amendments)
    records = [record for record in found.rebuildable if is_trusted(record, found, standing)]
    for record in records:
        rebuilt = digest(encode(record.facts))
        if former := _at_odds(record.path, rebuilt, found, standing):
            from ros_ordo.ledger.amending.amender import Amender

            # The original lays some records out otherwise than we can.
            Amender(store).replace(
                "reformat", record.kind, record.facts, "rebuilt from its sealed raw copy", former, {rebuilt}
            )
        if record.damaged is not None:
            label = (
                f"{set_aside_prefix(record.kind, record.name)}{name_of(digest(record.damaged))[:32]}.damaged"
            )
            store.publish_file(f"{SET_ASIDE}/{label}", record.damaged)
            durable.remove(layout.path(record.path))
    for kind in KINDS:
        drafts = [writing.Draft(r.name, None, encode(r.facts)) for r in records if r.kind == kind]
        for at in range(0, len(drafts), _REBUILT_AT_ONCE):
            writing.publish(layout, kind, drafts[at : at + _REBUILT_AT_ONCE])
    return [f"{IN_ROOT}/{record.path}" for record in records]


def is_trusted(record: Rebuildable, found: Inspection, standing: Standing) -> bool:
    """Whether the seals rule out that the raw copy is the one that was edited."""
    raw_path = f"raw/{record.path}"
    if standing.of(record.kind, record.name, "redact"):
        return False
    return not _at_odds(record.path, digest(encode(record.facts)), found, standing) or bool(
        held_for(found.seals.values(), [raw_path])
        and not _at_odds(raw_path, found.digests[raw_path], found, standing)
    )


def _at_odds(path: str, actual: str, found: Inspection, standing: Standing) -> set[str]:
    sealed = held_for(found.seals.values(), [path]) - {actual}
    return {then for then in sealed if not standing.accounts_for(path, then, actual)}
