"""Bytes to JSON values and back."""

import json
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import jiter
import orjson

from ros_ordo.errors import InvalidInput, LimitExceeded
from ros_ordo.quoting import quoted
from ros_ordo.records.kinds import JsonObject

MAX_RECORD_BYTES = 8 * 1024 * 1024
MAX_DEPTH = 64

# Escaped backslashes and whole pairs match too, so that neither is mistaken for a lone half.
SURROGATE_ESCAPES = r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f][0-9a-f]{2})"

_TOO_DEEP = f"the record nests deeper than the limit of {MAX_DEPTH} levels. Flatten its deepest member."


def decode(raw: bytes, first_line: int = 1) -> JsonObject:
    """Read one offered record, refusing whatever two JSON parsers might read differently."""
    if len(raw) > MAX_RECORD_BYTES:
        raise LimitExceeded(
            "the record is larger than the limit of 8 MiB. Keep bulky evidence elsewhere and refer to it."
        )
    utf8 = as_text(raw).encode()
    try:
        value = jiter.from_json(utf8, allow_inf_nan=False, catch_duplicate_keys=True)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise LimitExceeded(_TOO_DEEP) from None
        from ros_ordo.records.syntax import explain

        raise InvalidInput(explain(utf8, str(error), first_line)) from None
    return _as_record(value, raw)


def decode_stored(data: bytes) -> JsonObject:
    """Read a stored copy, with all that the original let in.

    The last of duplicate members counts, a number outside the range of 64 bits becomes a `Decimal`, and
    half a surrogate pair reads as U+FFFD.
    """
    text = as_text(data)
    if "\\u" in text:
        text = re.sub(SURROGATE_ESCAPES, lambda match: "\ufffd" if match[1] else match[0], text)
    try:
        value = _STORED.decode(text)
    except RecursionError:
        raise LimitExceeded(_TOO_DEEP) from None
    except (ValueError, ArithmeticError) as error:
        from ros_ordo.records.syntax import explain_stored

        raise InvalidInput(explain_stored(text, str(error))) from None
    return _as_record(value, data)


def encode(value: object) -> bytes:
    """Write indented UTF-8 JSON that ends with a line feed."""
    return orjson.dumps(value, default=_as_written, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def compact(value: object) -> bytes:
    return orjson.dumps(value, default=_as_written)


def _as_written(number: Decimal) -> orjson.Fragment:
    return orjson.Fragment(str(number))


def on_one_line(document: bytes) -> bytes:
    """A valid document as a line of JSON Lines. JSON has line breaks only as white space between tokens."""
    return b" ".join(filter(None, map(bytes.strip, as_text(document).encode().splitlines()))) + b"\n"


def without_c1_controls(document: bytes) -> bytes:
    """The same JSON value. JSON lets U+0080 to U+009F stand unescaped, and terminals obey them."""
    if b"\xc2" not in document:
        return document
    return re.sub(rb"\xc2([\x80-\x9f])", lambda match: b"\\u%04x" % ord(match[1]), document)


def as_text(raw: bytes) -> str:
    encoding = json.detect_encoding(raw)
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        name = encoding.removesuffix("-sig").upper()
        offset = len(raw) - len(error.object) + error.start
        raise InvalidInput(
            f"byte {offset} (0x{raw[offset]:02x}) is not valid {name}. Save the file as UTF-8."
        ) from None


def _as_record(value: object, data: bytes) -> JsonObject:
    if not isinstance(value, dict):
        raise InvalidInput(f"a record must be a JSON object, not {quoted(value)}.")
    if data.count(b"{") + data.count(b"[") > MAX_DEPTH and _nests_too_deeply(value):
        raise LimitExceeded(_TOO_DEEP)
    return value


def _nests_too_deeply(record: JsonObject) -> bool:
    level: list[Any] = [record]
    for _ in range(MAX_DEPTH):
        level = [child for parent in level for child in _children(parent) if isinstance(child, dict | list)]
    return bool(level)


def _children(container: JsonObject | list[Any]) -> Iterable[Any]:
    return container.values() if isinstance(container, dict) else container


def _exact_integer(text: str) -> int | Decimal:
    return number if len(text) <= 20 and -(2**63) <= (number := int(text)) < 2**64 else Decimal(text)


def _exact_float(text: str) -> float | Decimal:
    number = float(text)
    return number if 0 < abs(number) < float("inf") or not Decimal(text) else Decimal(text)


def _no_constant(text: str) -> None:
    raise ValueError(f"{text} is not a JSON number")


_STORED = json.JSONDecoder(parse_int=_exact_integer, parse_float=_exact_float, parse_constant=_no_constant)
