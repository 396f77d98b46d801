"""Checks on what a caller passes, where a slip would otherwise give a wrong answer in silence."""

from collections.abc import Collection, Iterable, Mapping
from io import TextIOBase
from typing import IO, cast

from ros_ordo.errors import UsageError
from ros_ordo.quoting import quoted


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise UsageError(f"{name} must be a string, not {quoted(value)}.")
    try:
        # Under an ASCII locale, Python hands over the bytes of a UTF-8 argument as surrogates.
        return value.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise UsageError(f"{name} is not Unicode text: {quoted(value)}. Pass it as UTF-8.") from None


def filled_text(name: str, value: object) -> str:
    checked = text(name, value)
    if not checked.strip():
        raise UsageError(f"{name} is blank. Give it a value.")
    return checked


def texts(name: str, values: object) -> list[str]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise UsageError(f"{name} must be a list of strings, not {quoted(values)}.")
    checked = [text(f"each of {name}", value) for value in values]
    # A set's own order changes from one process to the next.
    return sorted(checked) if isinstance(values, set | frozenset) else checked


def binary_stream(name: str, value: object) -> IO[bytes]:
    if not hasattr(value, "write") or isinstance(value, TextIOBase):
        raise UsageError(f"{name} must be a path or a binary stream, not {type(value).__name__}.")
    return cast("IO[bytes]", value)


def known_names(given: Iterable[str], known: Collection[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise UsageError(f"there is no argument {quoted(unknown[0])}. These exist: {', '.join(known)}.")
