"""Holds a file to its declared shape, and names each fault with its line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core._pydantic_core import SchemaValidator, ValidationError

from ros_ordo.errors import InvalidInput, LimitExceeded, RosError, UnsupportedVersion, reporting_io
from ros_ordo.quoting import EXPECTATIONS, abridged, inert, member_path, quoted
from ros_ordo.settings.parsing import Path, lines_of, parse

_MOST_BYTES = 256 * 1024
_VERSION = 1

Fault = tuple[Path, str]


class SettingsFile:
    """`value` has every member of the shape. An empty file is an empty mapping."""

    def __init__(self, path: str, shape: Any) -> None:
        self._name, self._is_json = inert(path), path.lower().endswith(".json")
        with reporting_io(f"read {self._name}"), open(path, "rb") as file:
            data = file.read(_MOST_BYTES + 1)
        try:
            self._text = _as_text(data)
            given = parse(self._text, self._is_json)
        except RosError as error:
            error.file = self._name
            raise
        given = {} if given is None else given
        version = given.get("schemaVersion", _VERSION) if isinstance(given, dict) else _VERSION
        if type(version) is not int or version != _VERSION:
            fault = f"is {quoted(version)}, but this release reads only version {_VERSION}"
            self.refuse([(["schemaVersion"], fault)], UnsupportedVersion)
        try:
            self.value: Any = SchemaValidator(shape).validate_python(given)
        except ValidationError as error:
            self.refuse(_faults(error, shape))

    def refuse(self, faults: Iterable[Fault], kind: type[RosError] = InvalidInput) -> None:
        """Raise, if there is any fault."""
        if found := list(faults):
            lines = lines_of(self._text, self._is_json, [path for path, _ in found])
            placed = sorted(zip(lines, found, strict=True), key=lambda each: each[0])
            said = [f"{member_path(path) or 'the file'} {fault}." for _, (path, fault) in placed]
            others = [f"{self._name}:{line}: {text}" for (line, _), text in zip(placed, said, strict=True)]
            error = kind("\n".join(abridged([said[0], *others[1:]])))
            error.file, error.line = self._name, placed[0][0]
            raise error


def _as_text(data: bytes) -> str:
    if len(data) > _MOST_BYTES:
        raise LimitExceeded("the file is larger than the limit of 256 KiB.")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InvalidInput(f"byte {error.start} is not valid text. Save the file as UTF-8.") from None


def _faults(error: ValidationError, shape: Any) -> Iterator[Fault]:
    for detail in error.errors(include_url=False):
        path, given = [step for step in detail["loc"] if step != "[key]"], detail["input"]
        if detail["type"] == "missing":
            yield path, "is missing"
        elif detail["type"] == "extra_forbidden":
            yield path, f"is an unknown key. These exist here: {', '.join(_keys(shape, path[:-1]))}"
        elif detail["type"] == "string_pattern_mismatch":
            # The shapes have only these two patterns.
            is_name = "A-Za-z" in detail["ctx"]["pattern"]
            expectation = "be a name, of ASCII letters, digits and . _ -" if is_name else "not be blank"
            yield path, f"must {expectation}; found {quoted(given)}"
        else:
            template = EXPECTATIONS.get(detail["type"])
            expectation = template.format_map(detail.get("ctx", {})) if template else detail["msg"]
            needs_quotes = detail["type"] == "string_type" and isinstance(given, int | float)
            yield path, f"{expectation}; found {quoted(given)}{'. Put it in quotes' * needs_quotes}"


def _keys(shape: Any, path: Path) -> list[str]:
    while "schema" in shape:
        shape = shape["schema"]
    if not path:
        return list(shape["fields"])
    inner = shape.get("items_schema") or shape.get("values_schema") or shape["fields"][path[0]]
    return _keys(inner, path[1:])
