"""Holds an artifact to its stage's JSON Schema."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from ros_ordo.quoting import inert, member_path, quoted
from ros_ordo.settings.parsing import Path, parse_json

_MOST_FAULTS = 20
_LONGEST_MESSAGE = 200


def schema_faults(schema: dict[str, Any]) -> Iterator[tuple[Path, str]]:
    try:
        _validator_class(schema).check_schema(schema)
    except SchemaError as error:
        yield list(error.absolute_path), f"is no valid JSON Schema: {_shortened(error.message)}"
        return
    resolver = Registry().resolver_with_root(DRAFT202012.create_resource(schema))
    for path, reference in _references(schema, ()):
        try:
            is_schema = isinstance(resolver.lookup(reference).contents, dict | bool)
        except Unresolvable, ValueError, TypeError:
            is_schema = False
        if not is_schema:
            yield path, f"is {quoted(reference)}, which is no schema within this one"


def output_faults(schema: dict[str, Any], artifact: bytes) -> list[str]:
    try:
        value = parse_json(artifact.decode(json.detect_encoding(artifact)))
        # With an empty registry, no reference is ever fetched.
        errors = _validator_class(schema)(schema, registry=Registry()).iter_errors(value)
        return [
            f"{member_path(error.absolute_path) or 'the output'}: {_shortened(error.message)}"
            for error in islice(errors, _MOST_FAULTS)
        ]
    except ValueError as error:
        fence = " Leave out the Markdown code fence." * (b"```" in artifact)
        return [f"the output must be JSON and nothing else: {inert(str(error))}.{fence}"]
    except RecursionError:
        return ["the output, or its schema, nests too deeply."]
    except Exception as error:  # The library lets many kinds through, as for a number out of range.
        return [f"the output cannot be held to its schema: {_shortened(str(error))}"]


def _validator_class(schema: dict[str, Any]) -> Any:
    is_named = isinstance(schema.get("$schema"), str)
    return validator_for(schema, Draft202012Validator) if is_named else Draft202012Validator


def _references(node: Any, path: tuple[str | int, ...]) -> Iterator[tuple[Path, str]]:
    for step, child in node.items() if isinstance(node, dict) else enumerate(node):
        if step == "$ref" and isinstance(child, str):
            yield (*path, step), child
        elif isinstance(child, dict | list):
            yield from _references(child, (*path, step))


def _shortened(message: str) -> str:
    """The value comes first, and what is wrong with it last."""
    half = _LONGEST_MESSAGE // 2
    return inert(message if len(message) <= _LONGEST_MESSAGE else f"{message[:half]}...{message[-half:]}")
