"""Looks up the records that a record or a caller names, and what the amendments say of them."""

from contextlib import closing

from ros_ordo.errors import InvalidAuthority, UnknownReference
from ros_ordo.projections.standing import WITHDRAWING, Standing, described
from ros_ordo.quoting import inert, quoted
from ros_ordo.records.copies import TOMBSTONE
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import AMENDABLE, AMENDMENT, RESOLUTION, JsonObject, Kind
from ros_ordo.store.base import Store


def standing_of(store: Store) -> Standing:
    if not store.has_any(AMENDMENT):
        return Standing(())
    from ros_ordo.store.columns import AMENDMENTS

    with closing(store.table(AMENDMENTS)) as table:
        standing = Standing(table.select(["facts"])[0])
    # A redaction that came from elsewhere leaves the content here, until it is finished.
    for (_, name), redaction in standing.redactions().items():
        if redaction["recordId"] is None and (kind := AMENDABLE[redaction["kind"]]).identity:
            for facts in store.read_all(kind, [name]):
                standing.identify(kind, facts[kind.identity])
    return standing


def counted(store: Store, standing: Standing, kind: Kind, member: str, reference: str) -> list[JsonObject]:
    """The records that have this id in a member, but for those that were withdrawn."""
    found = store.referring_to(kind, member, reference)
    return [facts for facts in found if facts[kind.identity] not in standing.withdrawn(kind)]


def authoritative(store: Store, standing: Standing, resolution_id: str) -> JsonObject:
    facts = ingested(store, resolution_id)
    withdrawals = standing.of(RESOLUTION, file_name(resolution_id), *WITHDRAWING)
    if withdrawals or facts is None:
        why = described(withdrawals[0]) if withdrawals else f"resolution {quoted(resolution_id)} was redacted"
        raise InvalidAuthority(f"{why}. It cannot be current; name another.")
    return facts


def ingested(store: Store, resolution_id: str) -> JsonObject | None:
    """None stands for one that was redacted, which others may still refer to."""
    name = file_name(resolution_id)
    copies = store.copies(RESOLUTION, name)
    if copies.raw == TOMBSTONE:
        return None
    held = store.read(RESOLUTION, name, copies)
    if held and held.finished:
        return held.facts
    if held:
        raw_path = inert(store.locate(f"raw/{RESOLUTION.folder}/{name}"))
        way_out = f"Only its raw copy is there, {raw_path}; ingest the record again to finish the write."
    elif store.exists():
        way_out = "Check the id, or store it first with `ros ordo ingest`."
    else:
        way_out = (
            f"There is no ledger there yet: check {store.chosen_by}, or store it with `ros ordo ingest`."
        )
    raise UnknownReference(
        f"resolution {quoted(resolution_id)} is not ingested in {inert(store.place)}. {way_out}"
    )
