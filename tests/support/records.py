"""Records to test with, and the ledger's files as an outsider finds them."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import psycopg

from ros_ordo import Ledger, example
from ros_ordo.records.kinds import KINDS

REPOSITORY = Path(__file__).parent.parent.parent
FIXTURES = REPOSITORY / "fixtures"
KIND_NAMED = {kind.name: kind for kind in KINDS}
KIND_OF_SCHEMA = {kind.schema: kind for kind in KINDS}


@cache
def _example_text(name):
    return json.dumps(example(name))


def record(name, **changes):
    return json.loads(_example_text(name)) | changes


def resolution(identity="res-1", **changes):
    return record("resolution", resolutionId=identity, **changes)


def assessment(identity="asm-1", of="res-1", **changes):
    return record("assessment", assessmentId=identity, resolutionId=of, **changes)


def effect(identity, effect_id="deploy", outcome="unknown", of="res-1", **changes):
    return record(
        "effect", observationId=identity, effectId=effect_id, outcome=outcome, resolutionId=of, **changes
    )


def as_bytes(document):
    return json.dumps(document).encode()


def writer(ledger, kind):
    return getattr(ledger, kind.command.replace("-", "_"))


def write(ledger, document, **options):
    return writer(ledger, KIND_OF_SCHEMA[document["schema"]])(document, **options)


def paths(root, kind_name, identity):
    """The raw and the normalized file of a record."""
    name = f"{hashlib.sha256(identity.encode()).hexdigest()}.json"
    ledger, folder = Path(root, ".ros", "ordo"), KIND_NAMED[kind_name].folder
    return ledger / "raw" / folder / name, ledger / folder / name


def snapshot(root):
    """Every file outside the cache and git's own folder, and every one in the database, with its bytes."""
    files = {path.relative_to(root): path for path in Path(root).rglob("*") if path.is_file()}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in files.items()
        if not {"cache", ".git"} & {*name.parts}
    } | files_in_database(name_for(root))


def name_for(root):
    """In a database, each folder of a test has a ledger of its own."""
    return hashlib.sha256(os.fsencode(os.path.realpath(root))).hexdigest()[:20]


def ledger_at(root):
    return Ledger(root, name=name_for(root) if "ROS_STORE" in os.environ else None)


def stored(root, kind_name, identity):
    """The bytes of a record's raw copy."""
    return snapshot(root)[paths(root, kind_name, identity)[0].relative_to(root).as_posix()]


def files_in_database(name, url=None):
    files = {}
    for folder, file, raw, normalized in _rows("folder, name, raw, normalized", name, url):
        files |= {f".ros/ordo/raw/{folder}/{file}": raw, f".ros/ordo/{folder}/{file}": normalized}
    return {path: data for path, data in files.items() if data is not None}


def _rows(columns, name, url=None):
    if not (url := url or os.environ.get("ROS_STORE")):
        return []
    with psycopg.connect(url) as connection, suppress(psycopg.errors.UndefinedTable):
        query = f"SELECT {columns} FROM ros_ordo.entries WHERE ledger = %s"
        return connection.execute(query, [name]).fetchall()
    return []


def search(identity, **changes):
    return record("search", observationId=identity, **changes)


def at(time):
    """The times of a resolution that took none."""
    return {"startedAt": time, "completedAt": time}


def release():
    return sorted((FIXTURES / "release").glob("*.json"))


def with_text_everywhere(text):
    """One record of each kind, with this text in every member that takes any."""
    provider = dict.fromkeys(("id", "model", "modelVersion", "adapterVersion"), text)
    free = ("correlationId", "causedBy", "mode", "contractId", "requestId", "stateFingerprint", "outcome")
    shown = {"summary": text, "why": text, "rejected": [text], text: text}
    return [
        resolution(text, **dict.fromkeys((*free, "selectedChoice", "transition"), text), provider=provider)
        | {"confidence": {"magnitude": 0.5, "provenance": text}, "usage": {"providerReportedCost": text}}
        | {"coverage": [{"scope": text, "status": "partial", "provenanceEvidenceIds": [text]}]}
        | {"evidenceUsed": [f"{text}s"], "escalation": [{text: text}], **shown},
        assessment(f"{text}a", text, semantic="incorrect", assessor=text, method=text)
        | {"evidenceReferences": [text], "limitations": [text]},
        search(f"{text}s", **dict.fromkeys(("target", "scope", "method", "query", "stateReference"), text))
        | {"exclusions": [text], "errors": [text]},
        effect(f"{text}e", text, of=text),
    ]


def holding(root, text):
    """The files under `.ros`, the cache included, and the database's rows, that have a text in them."""
    rows = _rows("name, raw, normalized, cells, words", name_for(root))
    return [name for name, *values in rows if text.encode() in b" ".join(filter(None, values))] + [
        path
        for path in Path(root, ".ros").rglob("*")
        if path.is_file() and text.encode() in path.read_bytes()
    ]
