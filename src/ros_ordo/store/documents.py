"""Seals and handoff recordings: single files named by their own digest, so branches never clash over one."""

import os

from ros_ordo.records.codec import encode
from ros_ordo.records.copies import Mismatch, read_facts
from ros_ordo.records.digests import digest, digest_named, name_of
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.store.layout import Layout
from ros_ordo.store.reading import blaming, read_file
from ros_ordo.store.writing import publish_file


def parse(kind: Kind, name: str, data: bytes) -> JsonObject:
    if digest(data) != digest_named(name):
        raise Mismatch("its content does not have the digest that names it, so it was changed or renamed.")
    return read_facts(kind, data)


def read(layout: Layout, kind: Kind, name: str) -> JsonObject:
    path = os.path.join(layout.normalized(kind), name)
    data = read_file(path)
    with blaming(path):
        return parse(kind, name, data or b"")


def publish(layout: Layout, kind: Kind, document: JsonObject) -> str:
    """Store a document durably and return its digest. Storing it again changes nothing."""
    data = encode(document)
    name = name_of(digest(data))
    if not publish_file(layout, layout.normalized(kind), name, data):
        read(layout, kind, name)
    return digest_named(name)
