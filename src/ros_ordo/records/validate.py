"""The version gate, then a record's shape and rules."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Any

# By the compiled module's own name, which lets the command load it without the rest of the package.
from pydantic_core._pydantic_core import SchemaValidator, ValidationError

from ros_ordo.errors import InvalidRecord, UnsupportedVersion, WrongKind
from ros_ordo.quoting import EXPECTATIONS, indented, member_path, quoted
from ros_ordo.records.codec import decode, decode_stored
from ros_ordo.records.core_schemas import CORE_SCHEMAS
from ros_ordo.records.kinds import KINDS, RESOLUTION, JsonObject, Kind
from ros_ordo.records.timestamps import normalize_timestamp, precedes

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

Faults = dict[str, str]


def read_offered(raw: bytes, expected: Kind | None = None) -> tuple[Kind, JsonObject, JsonObject]:
    """Take a record's bytes to its kind, the document as given, and its facts."""
    kind, document = open_offered(raw, expected)
    return kind, document, normalize(kind, document, offered=True)


def open_offered(raw: bytes, expected: Kind | None, first_line: int = 1) -> tuple[Kind, JsonObject]:
    document = decode(raw, first_line)
    kind = kind_of(document, expected)
    # Only the second reading shows which numbers would not survive.
    return kind, decode_stored(raw) if any(map(document.get, kind.free_form)) else document


def kind_of(document: JsonObject, expected: Kind | None = None) -> Kind:
    """Check `schema` and `schemaVersion`, and nothing else: an unknown version may have any shape."""
    schema = document.get("schema")
    kind = expected if expected and expected.schema == schema else _kind_named(schema)
    if kind is None:
        wanted = " or ".join(quoted(kind.schema) for kind in ([expected] if expected else KINDS))
        raise WrongKind(
            f"schema {_is(document, 'schema')}; it must be {wanted}{_see_example(expected or RESOLUTION)}."
        )
    if expected and kind is not expected:
        raise WrongKind(
            f"schema is {quoted(schema)}, not {quoted(expected.schema)}. "
            f"That record belongs to `ros ordo {kind.command}`."
        )
    version = document.get("schemaVersion")
    if type(version) is not int or version != kind.version:
        newer = type(version) is int and version > kind.version
        raise UnsupportedVersion(
            f"schemaVersion {_is(document, 'schemaVersion')}; this release reads {kind.schema} only in "
            f"version {kind.version}. "
            + ("Upgrade ros-ordo." if newer else f"Write that version, as the integer {kind.version}.")
        )
    return kind


def normalize(kind: Kind, document: JsonObject, *, offered: bool = False) -> JsonObject:
    """Return the listed members, or name every fault at once.

    An `offered` record also meets the rules that the original lacked, which a stored one need not.
    """
    faults = _entry_faults(kind, document) if offered else {}
    try:
        facts: JsonObject = _validator(kind.name).validate_python(document)
    except ValidationError as error:
        details = error.errors(include_url=False)
        faults |= {member_path(detail["loc"]): _fault(detail) for detail in details}
        facts = _sound_members(kind, document, faults)
    for later, earlier in kind.not_before:
        if facts.get(later) and facts.get(earlier) and precedes(facts[later], facts[earlier]):
            faults[later] = f"must not be before {earlier} ({facts[earlier]}), but is {facts[later]}"
    for pair in kind.set_together:
        for given, lacking in (pair, pair[::-1]):
            if document.get(given) is not None and document.get(lacking) is None:
                faults[lacking] = f"must be set when {given} is"
    for first, second in kind.either:
        if document.get(first) is None and document.get(second) is None:
            faults[first] = f"must be set unless {second} is"
    if faults:
        raise InvalidRecord(
            f"not a valid {kind.name}{_see_example(kind) if offered else ''}:\n"
            f"{indented([f'{path}: {fault}' for path, fault in faults.items()])}",
            faults,
        )
    return facts


def lookalike(name: str, candidates: Iterable[str]) -> str | None:
    """Find the member that differs from `name` only in case and separators."""
    letters = _letters(name)
    return next((other for other in candidates if other != name and _letters(other) == letters), None)


def _letters(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


@cache
def _validator(name: str) -> SchemaValidator:
    return SchemaValidator(CORE_SCHEMAS[name])


def _kind_named(schema: object) -> Kind | None:
    return next((kind for kind in KINDS if kind.schema == schema), None)


def _see_example(kind: Kind) -> str:
    return f" (see `ros ordo example {kind.name}`)" if kind.command else ""


def _is(document: JsonObject, name: str) -> str:
    return f"is {quoted(document[name])}" if name in document else _missing(name, document)


def _missing(name: str, parent: JsonObject) -> str:
    other = lookalike(name, parent)
    return f"is missing (found {quoted(other)}; names are exact)" if other else "is missing"


def _fault(detail: ErrorDetails) -> str:
    if detail["type"] == "missing":
        return _missing(str(detail["loc"][-1]), detail["input"])
    template = EXPECTATIONS.get(detail["type"])
    expectation = template.format_map(detail.get("ctx", {})) if template else detail["msg"]
    return f"{expectation}; found {quoted(detail['input'])}"


def _sound_members(kind: Kind, document: JsonObject, faults: Faults) -> JsonObject:
    """The timestamps of a faulty record that can still be held against each other."""
    names = {name for pair in kind.not_before for name in pair if name not in faults}
    return {name: normalize_timestamp(document[name]) for name in names if document.get(name) is not None}


def _entry_faults(kind: Kind, document: JsonObject) -> Faults:
    faults = {}
    identity = document.get(kind.identity)
    if isinstance(identity, str) and not identity.strip():
        faults[kind.identity] = f"must not be blank; found {quoted(identity)}"
    for name in kind.free_form:
        if value := document.get(name):
            for path in _lossy_numbers(value, (name,)):
                faults[member_path(path)] = (
                    "is a number outside the range of a 64-bit integer or float; write it as a string"
                )
    return faults


def _lossy_numbers(value: Any, path: tuple[str | int, ...]) -> Iterator[tuple[str | int, ...]]:
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(child, str):
                yield from _lossy_numbers(child, (*path, step))
    elif isinstance(value, Decimal):
        yield path
