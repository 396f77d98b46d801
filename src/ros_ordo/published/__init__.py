"""The JSON Schemas and example records that ship with the package."""

from importlib.resources import files
from typing import Any

import orjson

from ros_ordo.errors import UsageError
from ros_ordo.quoting import quoted
from ros_ordo.records.kinds import KINDS

EXAMPLE_NAMES = tuple(kind.name for kind in KINDS)
SCHEMA_NAMES = (*EXAMPLE_NAMES, "current", "handoff", "workflow", "tasks", "flow", "guard")

_BY_SCHEMA_MEMBER = {kind.schema: kind.name for kind in KINDS} | {
    "ros.effective-current": "current",
    "ros.handoff-authority": "handoff",
}


def schema(name: str) -> dict[str, Any]:
    """The JSON Schema of a record, an output or a settings file, by its short name or `schema` member."""
    return _load(name, SCHEMA_NAMES, "schemas/{}.schema.json")


def example(name: str) -> dict[str, Any]:
    """A valid record to start from, by its short name or by its `schema` member."""
    return _load(name, EXAMPLE_NAMES, "examples/{}.json")


def _load(name: str, known: tuple[str, ...], path: str) -> dict[str, Any]:
    short_name = _BY_SCHEMA_MEMBER.get(name, name)
    if short_name not in known:
        raise UsageError(f"{quoted(name)} is not one of {', '.join(known)}.")
    document: dict[str, Any] = orjson.loads(files(__name__).joinpath(path.format(short_name)).read_bytes())
    return document
