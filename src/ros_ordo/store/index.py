"""The SQLite index of one folder of records: a disposable note of which files are worth reading.

An index file is never changed. A new one replaces it whole, so readers take no lock and need no write access.
Each gets a fixed modification time, which any other program's write would disturb; only then is it believed.
"""

import os
import sqlite3
from array import array
from collections.abc import Iterable
from contextlib import closing, suppress
from typing import NamedTuple

from ros_ordo import durable

_VERSION = 1
_UNTOUCHED = 1_000_000_000
_TABLES = f"""
PRAGMA user_version = {_VERSION};
CREATE TABLE folder (stamp INTEGER, count INTEGER);
CREATE TABLE stamps (packed BLOB);
CREATE TABLE files (bucket INTEGER, name TEXT, stamp INTEGER, PRIMARY KEY (bucket, name)) WITHOUT ROWID;
"""

# A file's bucket (the checksum of the resolution id that it refers to), name and stamp.
Row = tuple[int, str, int]


class Summary(NamedTuple):
    folder_stamp: int
    record_count: int


class Index:
    """An index as it was when opened. One that is missing or in any way unusable reads as empty."""

    def __init__(self, path: str, bucket: int) -> None:
        self._path = path
        self._database: sqlite3.Connection | None = None
        self.summary: Summary | None = None
        self.rows: list[Row] = []
        try:
            if os.stat(path).st_mtime == _UNTOUCHED and os.path.isfile(path):
                address = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
                database = self._database = sqlite3.connect(f"file:{address}?immutable=1", uri=True)
                if database.execute("PRAGMA user_version").fetchone() == (_VERSION,):
                    self.summary = Summary(*database.execute("SELECT * FROM folder").fetchone())
                    self.rows = database.execute("SELECT * FROM files WHERE bucket = ?", [bucket]).fetchall()
                    return
        except (OSError, sqlite3.Error):
            pass
        self._forget()

    def close(self) -> None:
        if self._database:
            self._database.close()

    def stamps(self) -> set[int]:
        """The stamp of every file that the index knows."""
        try:
            if self._database:
                return set(array("q", self._database.execute("SELECT * FROM stamps").fetchone()[0]))
        except sqlite3.Error:
            self._forget()
        return set()

    def replace(
        self, stage: str, summary: Summary, stamps: Iterable[int], gone: set[int], added: list[Row]
    ) -> None:
        """Put a successor in this index's place, if the cache allows it."""
        staged = os.path.join(stage, "index")
        with suppress(OSError, sqlite3.Error):
            with closing(sqlite3.connect(staged)) as successor:
                successor.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
                if self._database:
                    self._database.backup(successor)
                else:
                    successor.executescript(f"PRAGMA page_size = 16384; {_TABLES}")
                successor.executescript("DELETE FROM folder; DELETE FROM stamps;")
                successor.execute("INSERT INTO folder VALUES (?, ?)", summary)
                successor.execute("INSERT INTO stamps VALUES (?)", [array("q", stamps).tobytes()])
                if gone:
                    successor.create_function("is_gone", 1, gone.__contains__)
                    successor.execute("DELETE FROM files WHERE is_gone(stamp)")
                added.sort(key=lambda row: row[0])
                successor.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", added)
                successor.commit()
            # Synced before it is marked as whole, or a power cut could leave holes in a believed file.
            durable.sync([staged])
            os.utime(staged, (_UNTOUCHED, _UNTOUCHED))
            self.close()  # Windows replaces no file that is open.
            os.replace(staged, self._path)

    def _forget(self) -> None:
        self.close()
        self._database, self.summary, self.rows = None, None, []
