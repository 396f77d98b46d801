"""Seals and handoff recordings: single files named by their own digest, so branches never clash over one."""

from ros_ordo.digests import digest, digest_named
from ros_ordo.records.copies import Mismatch, read_facts
from ros_ordo.records.kinds import JsonObject, Kind


def parse(kind: Kind, name: str, data: bytes) -> JsonObject:
    if digest(data) != digest_named(name):
        raise Mismatch("its content does not have the digest that names it, so it was changed or renamed.")
    return read_facts(kind, data)
