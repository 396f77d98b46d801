"""An index file: named pieces of derived data in SQLite, which are disposable and never taken on trust.

A file is never changed. A new one replaces it whole, so readers take no lock and need no write access. Each
piece carries a checksum, because SQLite does not notice a wrong byte inside a value; that also makes a sync
needless.
"""

import os
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import TYPE_CHECKING
from zlib import crc32

# Imported where it is used, since a small ledger has no index and should not pay for loading it.
if TYPE_CHECKING:
    import sqlite3

_VERSION = 1
_TABLE = "PRAGMA page_size = 16384; CREATE TABLE pieces (name TEXT PRIMARY KEY, checksum INTEGER, data BLOB);"


class Unusable(Exception):
    """The index is missing, corrupt or of another version."""


class Index:
    """An index as it was when first read, whatever replaces it meanwhile."""

    def __init__(self, path: str, *, empty: bool = False) -> None:
        self._path = path
        self._database: sqlite3.Connection | None = None
        if not empty and os.path.isfile(path):
            import sqlite3

            address = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
            with suppress(sqlite3.Error):
                self._database = sqlite3.connect(f"file:{address}?immutable=1", uri=True)

    def close(self) -> None:
        """Let go of the file. From then on this index is empty."""
        if self._database:
            self._database.close()
        self._database = None

    def read(self, name: str) -> bytes:
        import sqlite3

        # SQLite quotes a corrupt schema in its error, which then may not decode.
        with suppress(sqlite3.Error, UnicodeError):
            query = "SELECT checksum, data FROM pieces WHERE name = ?"
            for checksum, data in self._database.execute(query, [name]) if self._database else ():
                if isinstance(data, bytes) and checksum == _checksum(name, data):
                    return data
        raise Unusable

    def replace(self, stage: str, changes: Mapping[str, bytes]) -> None:
        """Put a successor in this index's place, if the cache allows it. An empty piece is dropped."""
        import sqlite3

        staged = os.path.join(stage, "index")
        try:
            with closing(sqlite3.connect(staged)) as successor:
                successor.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
                # A redaction that comes with a pull must not live on in a free page.
                successor.execute("PRAGMA secure_delete = ON")
                if self._database:
                    self._database.backup(successor)
                else:
                    successor.executescript(_TABLE)
                pieces = ((name, _checksum(name, data), data) for name, data in changes.items())
                successor.executemany("REPLACE INTO pieces VALUES (?, ?, ?)", pieces)
                successor.execute("DELETE FROM pieces WHERE length(data) = 0")
                successor.commit()
            self.close()  # Windows replaces no file that is open.
            os.replace(staged, self._path)
        except OSError, sqlite3.Error, UnicodeError:
            # If the old file was the cause, it would be so every time.
            self.close()
            with suppress(OSError):
                os.unlink(self._path)


def _checksum(name: str, data: bytes) -> int:
    return crc32(data, crc32(f"{_VERSION} {name}".encode()))
