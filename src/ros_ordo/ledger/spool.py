"""Holds records until they are published, so that a batch's size does not decide its memory."""

import io
import marshal
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from ros_ordo.errors import StorageError, reporting_io

if TYPE_CHECKING:
    import sqlite3

_MOST_IN_MEMORY = 8 * 1024 * 1024
_ENTRIES_IN_A_PAGE = 2_000
MOST_NAMES_IN_MEMORY = 100_000
_HOLDING = "hold the batch in the temporary folder (set TMPDIR to use another)"


class Entry(NamedTuple):
    """A record, whose bytes wait in the spool."""

    name: str
    reference: str | None
    offset: int
    size: int


class Spool:
    """`tempfile.SpooledTemporaryFile` would do, but its import costs a tenth of a single write."""

    def __init__(self) -> None:
        self._file: IO[bytes] = io.BytesIO()
        self._in_memory = self._is_at_end = True
        self._size = 0

    def add(self, data: bytes) -> tuple[int, int]:
        """Keep bytes, and return their offset and size."""
        offset = self._size
        try:
            if not self._is_at_end:
                self._file.seek(offset)
                self._is_at_end = True
            self._size += self._file.write(data)
            if self._in_memory and self._size > _MOST_IN_MEMORY and offset:
                self._spill()
        except OSError:
            with reporting_io(_HOLDING):
                raise
        return offset, len(data)

    def read(self, offset: int, size: int) -> bytes:
        self._is_at_end = False
        self._file.seek(offset)
        return self._file.read(size)

    def clear(self) -> None:
        self._size, self._is_at_end = 0, False

    def close(self) -> None:
        with suppress(OSError):  # Closing flushes, and nobody needs those bytes now.
            self._file.close()

    def _spill(self) -> None:
        import tempfile

        held, self._in_memory = self.read(0, self._size), False
        self._file = tempfile.TemporaryFile(buffering=64 * 1024)  # noqa: SIM115 - closed in close()
        self._file.write(held)
        self._is_at_end = True


class Queue:
    """Entries in the order of their coming. All but the last page of them are in the spool."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._pages: list[tuple[int, int]] = []
        self._last: list[Entry] = []

    def __len__(self) -> int:
        return len(self._pages) * _ENTRIES_IN_A_PAGE + len(self._last)

    def __iter__(self) -> Iterator[Entry]:
        return (entry for page in self.pages() for entry in page)

    def append(self, entry: Entry) -> None:
        self._last.append(entry)
        if len(self._last) == _ENTRIES_IN_A_PAGE:
            self._pages.append(self._spool.add(marshal.dumps(list(map(tuple, self._last)))))
            self._last = []

    def pages(self) -> Iterator[list[Entry]]:
        for page in self._pages:
            yield list(map(Entry._make, marshal.loads(self._spool.read(*page))))
        if self._last:
            yield self._last


class Directory:
    """A small tuple for each name. When there are many, the older ones move to the disk."""

    def __init__(self) -> None:
        self._recent: dict[str, tuple[Any, ...]] = {}
        self._older: sqlite3.Connection | None = None
        # Set for the first digits of each older name, which spares most names the look on disk.
        self._prefixes = bytearray()

    def find(self, name: str) -> tuple[Any, ...] | None:
        found = self._recent.get(name)
        if not found and self._older and self._prefixes[int(name[:6], 16)]:
            for (packed,) in self._older.execute("SELECT value FROM names WHERE name = ?", (name,)):
                found = marshal.loads(packed)
        return found

    def add(self, name: str, value: tuple[Any, ...]) -> None:
        self._recent[name] = value
        if len(self._recent) > MOST_NAMES_IN_MEMORY:
            self._spill()

    def close(self) -> None:
        if self._older:
            self._older.close()

    def _spill(self) -> None:
        import sqlite3

        try:
            if not self._older:
                # With no name, the database is a temporary file that goes with its connection.
                self._older, self._prefixes = sqlite3.connect(""), bytearray(16**6)
                self._older.execute("CREATE TABLE names (name PRIMARY KEY, value) WITHOUT ROWID")
            rows = ((name, marshal.dumps(self._recent[name])) for name in sorted(self._recent))
            self._older.executemany("INSERT INTO names VALUES (?, ?)", rows)
        except sqlite3.OperationalError as error:
            raise StorageError(f"cannot {_HOLDING}: {error}") from error
        for name in self._recent:
            self._prefixes[int(name[:6], 16)] = 1
        self._recent.clear()
