"""Opens what a caller offers: a mapping, JSON text, a path or a binary stream."""

import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import IO, cast

from ros_ordo.errors import InvalidInput, UsageError, reporting_io
from ros_ordo.quoting import inert, quoted
from ros_ordo.records.codec import MAX_RECORD_BYTES

type Input = Mapping[str, object] | bytes | str | os.PathLike[str] | IO[bytes]


_RECORD_FILES = (".json", ".jsonl", ".ndjson")


class FilePath(os.PathLike[str]):
    """Marks text as a path. `pathlib` would do, but its import is a twentieth of a command."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __fspath__(self) -> str:
        return self._path


def each_input(inputs: Input | Iterable[Input]) -> Iterator[tuple[Input, bool]]:
    """Yield each input, a folder as its files, and whether it came from a folder."""
    is_one = (
        isinstance(inputs, Mapping | str | bytes)
        or hasattr(inputs, "read")
        or not isinstance(inputs, Iterable)
    )
    for source in cast("Iterable[Input]", [inputs] if is_one else inputs):
        if not (isinstance(source, os.PathLike) and os.path.isdir(source)):
            yield source, False
        elif paths := list(_record_files(os.fspath(source))):
            yield from ((FilePath(path), True) for path in paths)
        else:
            raise InvalidInput(
                f"the folder {inert(os.fspath(source))} holds no {' or '.join(_RECORD_FILES)} file."
            )


def _record_files(folder: str) -> Iterator[str]:
    with os.scandir(folder) as listing:
        entries = sorted((entry.path, entry.is_dir()) for entry in listing if not entry.name.startswith("."))
    for path, is_folder in entries:
        if is_folder:
            yield from _record_files(path)
        elif path.lower().endswith(_RECORD_FILES):
            yield path


@contextmanager
def opened(source: Input) -> Iterator[tuple[str | None, IO[bytes]]]:
    """Yield the name by which messages call an input, if it has one, and its bytes."""
    if isinstance(source, os.PathLike):
        path = os.fspath(source)
        if not os.path.exists(path):
            raise UsageError(f"the input '{inert(path)}' does not exist.")
        if os.path.isdir(path):
            raise UsageError(f"the input '{inert(path)}' is a folder. Pass it to import_records.")
        with open(path, "rb") as stream:
            yield inert(path), stream
    elif isinstance(source, Mapping | str | bytes):
        yield None, io.BytesIO(as_bytes(source))
    elif hasattr(source, "read") and not source.closed and isinstance(source.read(0), bytes):
        name = getattr(source, "name", None)
        yield (inert(name) if isinstance(name, str) else None), source
    else:
        raise UsageError(
            f"a record is a mapping, JSON text, a Path or an open binary stream, not {type(source).__name__}."
        )


def read_one(source: Input) -> tuple[str | None, bytes]:
    """The name and bytes of an input that is one document, read just far enough to show it too large."""
    with reporting_io("read the input"), opened(source) as (file, stream):
        return file, read_up_to(stream, MAX_RECORD_BYTES + 1)


def read_up_to(stream: IO[bytes], limit: int) -> bytes:
    """Read until the limit or the end. An unbuffered stream returns only what has arrived so far."""
    data = stream.read(limit)
    while len(data) < limit and (more := stream.read(limit - len(data))):
        data += more
    return data


def as_bytes(record: Mapping[str, object] | str | bytes) -> bytes:
    if isinstance(record, Mapping):
        try:
            # The standard encoder writes NaN as such, for the decoder to refuse. orjson would write null.
            record = json.dumps(record, ensure_ascii=False, default=_plain)
        except (TypeError, ValueError, RecursionError) as error:
            raise InvalidInput(f"the record cannot be written as JSON: {error}.") from None
    elif isinstance(record, str) and record.endswith(_RECORD_FILES):
        raise UsageError(f"a string is read as JSON text. To read the file, pass Path({quoted(record)}).")
    return record.encode(errors="backslashreplace") if isinstance(record, str) else record


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it holds a {type(value).__name__}; convert that to a string, number, list or dict")
