"""Holds checked records until they are published, so that a batch's size does not set the memory used."""

import io
from typing import IO

_MOST_IN_MEMORY = 16 * 1024 * 1024


class Spool:
    """`tempfile.SpooledTemporaryFile` would do, but its import costs a tenth of a single write."""

    def __init__(self) -> None:
        self._file: IO[bytes] = io.BytesIO()
        self._size = 0

    def append(self, data: bytes) -> int:
        """Add bytes and return their offset. All appending comes before any reading."""
        offset = self._size
        self._size += len(data)
        if self._size > _MOST_IN_MEMORY and isinstance(self._file, io.BytesIO):
            import tempfile

            held, self._file = self._file.getvalue(), tempfile.TemporaryFile()  # noqa: SIM115
            self._file.write(held)
        self._file.write(data)
        return offset

    def read(self, offset: int, size: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(size)

    def close(self) -> None:
        self._file.close()
