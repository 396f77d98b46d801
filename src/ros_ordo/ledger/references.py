"""Looks up the resolutions that a record or a caller names."""

import os

from ros_ordo.errors import UnknownReference
from ros_ordo.quoting import inert, quoted
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import RESOLUTION, JsonObject
from ros_ordo.store.files import FileStore


def ingested(store: FileStore, resolution_id: str) -> JsonObject:
    name = file_name(resolution_id)
    held = store.read(RESOLUTION, name)
    if held and held.finished:
        return held.facts
    if held:
        raw_path = inert(store.raw_path(RESOLUTION, name))
        way_out = f"Only its raw copy is there, {raw_path}; ingest the record again to finish the write."
    elif os.path.isdir(store.layout.ledger):
        way_out = "Check the id, or store it first with `ros ordo ingest`."
    else:
        way_out = "There is no ledger there yet: check --root, or store it first with `ros ordo ingest`."
    raise UnknownReference(
        f"resolution {quoted(resolution_id)} is not ingested in {inert(store.layout.ledger)}. {way_out}"
    )
