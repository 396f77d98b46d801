"""The SQLite index of one folder of records: a disposable note of which files are worth reading.

An index file is never changed. A new one replaces it whole, so readers take no lock and need no write access.
Each gets a fixed modification time, which any other program's write would disturb; only then is it believed.
"""

import os
import sqlite3
from array import array
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing, suppress
from operator import itemgetter

from ros_ordo import durable

_VERSION = 1
_UNTOUCHED = 1_000_000_000
_TABLES = f"""
PRAGMA page_size = 16384;
PRAGMA user_version = {_VERSION};
CREATE TABLE folder (stamp INTEGER, record_count INTEGER);
CREATE TABLE stamps (packed BLOB);
CREATE TABLE files (bucket INTEGER, name TEXT, stamp INTEGER, PRIMARY KEY (bucket, name)) WITHOUT ROWID;
"""

# A file's bucket (the checksum of the resolution id that it refers to), name and stamp.
Row = tuple[int, str, int]


class Index:
    """An index as it was when opened, with one bucket's rows. One that is in any way unusable is empty."""

    def __init__(self, path: str, bucket: int | None = None) -> None:
        self._path = path
        self._database: sqlite3.Connection | None = None
        self.folder_stamp: int | None = None
        self.record_count = 0
        self.rows: list[Row] = []
        try:
            if os.stat(path).st_mtime == _UNTOUCHED and os.path.isfile(path):
                address = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
                database = self._database = sqlite3.connect(f"file:{address}?immutable=1", uri=True)
                if database.execute("PRAGMA user_version").fetchone() == (_VERSION,):
                    self.folder_stamp, self.record_count = database.execute("SELECT * FROM folder").fetchone()
                    self.rows = database.execute("SELECT * FROM files WHERE bucket = ?", [bucket]).fetchall()
                    return
        except (OSError, sqlite3.Error):
            pass
        self._forget()

    def close(self) -> None:
        if self._database:
            self._database.close()

    def stamps(self) -> Sequence[int]:
        """The stamp of every file that the index knows."""
        try:
            if self._database:
                return array("q", self._database.execute("SELECT * FROM stamps").fetchone()[0])
        except sqlite3.Error:
            self._forget()
        return ()

    def replace(
        self,
        stage: str,
        folder_stamp: int,
        record_count: int = 0,
        stamps: Iterable[int] = (),
        gone: Collection[int] = (),
        added: Iterable[Row] = (),
    ) -> None:
        """Put a successor in this index's place, if the cache allows it."""
        staged = os.path.join(stage, "index")
        with suppress(OSError, sqlite3.Error):
            with closing(sqlite3.connect(staged)) as successor:
                successor.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
                if self._database:
                    self._database.backup(successor)
                    successor.executescript("DELETE FROM folder; DELETE FROM stamps;")
                else:
                    successor.executescript(_TABLES)
                successor.execute("INSERT INTO folder VALUES (?, ?)", (folder_stamp, record_count))
                successor.execute("INSERT INTO stamps VALUES (?)", [array("q", stamps).tobytes()])
                if gone:
                    successor.create_function("is_gone", 1, gone.__contains__)
                    successor.execute("DELETE FROM files WHERE is_gone(stamp)")
                successor.executemany("REPLACE INTO files VALUES (?, ?, ?)", sorted(added, key=itemgetter(0)))
                successor.commit()
            # Synced before it is marked as whole, or a power cut could leave holes in a believed file.
            durable.sync([staged])
            os.utime(staged, (_UNTOUCHED, _UNTOUCHED))
            self.close()  # Windows replaces no file that is open.
            os.replace(staged, self._path)

    def _forget(self) -> None:
        self.close()
        self._database, self.folder_stamp, self.rows = None, None, []
