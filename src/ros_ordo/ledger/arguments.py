"""Checks on what a caller passes, where a slip would otherwise give a wrong answer in silence."""

import os
from collections.abc import Iterable, Mapping
from io import TextIOBase
from typing import IO, cast

from ros_ordo.errors import UsageError
from ros_ordo.quoting import inert, quoted
from ros_ordo.store.layout import Layout

# Of a brief, in characters. The least holds its heading and the count of what was cut.
DEFAULT_BUDGET = 8000
LEAST_BUDGET = 200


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


def check_output(path: str, layout: Layout, watched: list[str]) -> None:
    """Refuse an output that would overwrite a record, or a file on which the handoff is to rest."""
    if not os.path.basename(path).strip() or os.path.isdir(path):
        raise UsageError(f"the output '{inert(path)}' is blank or a folder. Give the name of a file.")
    target = _real(path)
    if f"{target}{os.sep}".startswith(f"{_real(layout.ledger)}{os.sep}"):
        raise UsageError(f"the output {inert(path)} is inside the ledger. Choose a place outside .ros/ordo.")
    if any("\0" not in name and target == _real(os.path.join(layout.root, name)) for name in watched):
        raise UsageError(f"the output {inert(path)} is a file that the handoff rests on. Choose another.")


def _real(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))
