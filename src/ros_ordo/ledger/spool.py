"""Holds valid records until they are published, so that a batch's bytes need not fit in memory."""

import io
from contextlib import suppress
from typing import IO, NamedTuple

from ros_ordo.errors import reporting_io
from ros_ordo.ledger.tally import Place

_MOST_IN_MEMORY = 8 * 1024 * 1024


class Entry(NamedTuple):
    """A valid record, whose two copies wait in the spool."""

    place: Place
    name: str
    reference: str | None
    offset: int
    raw_size: int
    size: int


class Spool:
    """`tempfile.SpooledTemporaryFile` would do, but its import costs a tenth of a single write."""

    def __init__(self) -> None:
        self._file: IO[bytes] = io.BytesIO()
        self._in_memory = True
        self._size = 0

    def add(self, place: Place, name: str, reference: str | None, raw: bytes, normalized: bytes) -> Entry:
        """Keep a record. All adding comes before any reading."""
        entry = Entry(place, name, reference, self._size, len(raw), len(raw) + len(normalized))
        try:
            self._size += self._file.write(raw + normalized)
            if self._in_memory and self._size > _MOST_IN_MEMORY and entry.offset:
                self._spill()
        except OSError:
            with reporting_io("hold the batch in the temporary folder (set TMPDIR to use another)"):
                raise
        return entry

    def copies(self, entry: Entry) -> tuple[bytes, bytes]:
        self._file.seek(entry.offset)
        return self._file.read(entry.raw_size), self._file.read(entry.size - entry.raw_size)

    def close(self) -> None:
        with suppress(OSError):  # Closing flushes, and nobody needs those bytes now.
            self._file.close()

    def _spill(self) -> None:
        import tempfile

        self._file.seek(0)
        held, self._in_memory = self._file.read(), False
        self._file = tempfile.TemporaryFile(buffering=64 * 1024)  # noqa: SIM115 - closed in close()
        self._file.write(held)
