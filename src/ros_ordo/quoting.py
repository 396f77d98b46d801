"""How users' text appears inside messages: short, on one line, and inert in a terminal."""

import json
import re
from collections.abc import Iterable, Sequence

_LONGEST_VALUE = 120
_MOST_ITEMS = 40
# Control characters, and those that reorder the text around them.
_UNSEEN = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)"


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
