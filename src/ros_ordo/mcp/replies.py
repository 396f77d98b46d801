"""Keeps a reply small enough for an agent's context, and says wherever it was cut."""

from typing import Any

import orjson

from ros_ordo.quoting import abridged

MOST_CHARACTERS = 16_000

# The longest text and the longest list, tried in turn.
_CUTS = ((2_000, 50), (500, 20), (200, 10), (100, 5), (50, 2), (50, 0))


def reply(document: dict[str, Any]) -> str:
    """JSON of at most `MOST_CHARACTERS`."""
    text = _dumped(document)
    for longest, most in _CUTS:
        if len(text) > MOST_CHARACTERS:
            text = _dumped(_cut(document, longest, most) | {"cut": True})
    return text


def clipped(text: str, longest: int = MOST_CHARACTERS // 4) -> str:
    return text if len(text) <= longest else f"{text[:longest]} [{len(text) - longest} more characters]"


def _dumped(document: object) -> str:
    return orjson.dumps(document, default=str).decode()


def _cut(value: Any, longest: int, most: int, is_free_form: bool = False) -> Any:
    if isinstance(value, str):
        return clipped(value, longest)
    if isinstance(value, list | tuple):
        return [_cut(item, longest, most, is_free_form) for item in abridged(value, most)]
    if not isinstance(value, dict):
        return value
    if is_free_form:
        # Its names are the producer's, so they may be many or long.
        return clipped(_dumped(value), longest)
    return {
        name: _cut(child, longest, most, name in ("unlisted", "escalation")) for name, child in value.items()
    }
