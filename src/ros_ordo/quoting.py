"""How users' text appears inside messages: short, on one line, and inert in a terminal."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import count

_LONGEST_VALUE = 120
_MOST_ITEMS = 40
# Control characters, and those that reorder the text around them.
_UNSEEN = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)"
# By the type of a validator's error.
EXPECTATIONS = {
    "string_type": "must be a string",
    "int_type": "must be an integer",
    "float_type": "must be a number",
    "bool_type": "must be true or false",
    "list_type": "must be a list",
    "dict_type": "must be an object",
    "string_pattern_mismatch": "must match {pattern}",
    "too_short": "must have at least one item",
    "literal_error": "must be {expected}",
    "greater_than_equal": "must be at least {ge}",
    "greater_than": "must be above {gt}",
    "less_than_equal": "must be at most {le}",
    "value_error": "{error}",
}


def inert(text: str) -> str:
    """Spell out whatever would not show as itself, such as escape sequences and line breaks."""
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() else json.dumps(character)[1:-1] for character in text
    )


def visible(text: str) -> str:
    """Like `inert`, for a page or a cell, where line breaks, tabs and the spaces of every script are text."""
    if text.isprintable():
        return text
    return re.sub(_UNSEEN, lambda match: json.dumps(match[0])[1:-1], text)


def quoted(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return inert(text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 3]}...")


def code_span(text: str, longest: int) -> str:
    """Text as Markdown that cannot pass for anything else."""
    shown = inert(text[:longest])[:longest]
    runs = set(re.findall("`+", shown))
    fence = next(fence for length in count(1) if (fence := "`" * length) not in runs)
    padding = " " if runs or not shown else ""
    cut = len(inert(text)) - len(shown)
    return f"{fence}{padding}{shown}{padding}{fence}" + (f" (+{cut} characters cut)" if cut else "")


def member_path(steps: Iterable[str | int]) -> str:
    """Spell a path such as `coverage[0].status`."""
    return "".join(map(_path_step, steps)).removeprefix(".")


def _path_step(step: str | int) -> str:
    plain = isinstance(step, str) and step.isidentifier() and len(step) <= _LONGEST_VALUE
    return f".{step}" if plain else f"[{quoted(step)}]"


def abridged(items: Sequence[str], most: int = _MOST_ITEMS) -> list[str]:
    left_out = len(items) - most
    return [*items[:most], f"and {left_out} more"] if left_out > 0 else list(items)


def indented(lines: Sequence[str]) -> str:
    return "\n".join(f"  {line}" for line in abridged(lines))
