"""What the declared shapes say of each kind's members, without loading pydantic."""

from collections.abc import Iterator
from typing import Any

from ros_ordo.records.core_schemas import CORE_SCHEMAS
from ros_ordo.records.kinds import Kind


def choices(kind: Kind, member: str) -> list[str]:
    """The values of a member that is a closed set, and none for any other."""
    expected: list[str] = CORE_SCHEMAS[kind.name]["fields"][member]["schema"].get("expected", [])
    return expected


def flat_paths(kind: Kind) -> list[tuple[str, ...]]:
    """The path to every member that is no object, in order."""
    return list(_paths(CORE_SCHEMAS[kind.name], ()))


def _paths(schema: Any, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    while schema["type"] in ("typed-dict-field", "default", "nullable"):
        schema = schema["schema"]
    if schema["type"] != "typed-dict":
        yield path
    for name, field in schema.get("fields", {}).items():
        yield from _paths(field, (*path, name))
