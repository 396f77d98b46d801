"""Adds rows with COPY. The primary key decides a race."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from typing import Any

from psycopg import Connection, Cursor
from psycopg.errors import UniqueViolation
from psycopg.types.string import BytesBinaryDumper

from ros_ordo.store.postgresql.schema import BY_NAME
from ros_ordo.store.postgresql.summaries import unpacked
from ros_ordo.store.writing import Draft

_COPY = """
COPY ros_ordo.entries (ledger, folder, name, raw, normalized, at, link, cells, words)
FROM STDIN (FORMAT BINARY)
"""
_TYPES = ("text", "text", "text", "bytea", "bytea", "int8", "int8", "bytea", "bytea")
_TAKEN = f"SELECT name {BY_NAME}"
# The trigger that counts gets all the rows of a statement, and more would overflow the server's work_mem.
_ROWS_IN_A_STATEMENT = 500


def load(connection: Connection[Any], ledger: str, folder: str, drafts: Iterable[Draft]) -> set[str]:
    """Return the names that were taken. Drafts are read while the server works on the ones before."""
    lost: set[str] = set()
    while True:
        drafts, again = tee(drafts)
        try:
            with connection.transaction(), connection.cursor() as cursor:
                _copy(cursor, ledger, folder, drafts)
            return lost
        except UniqueViolation:
            tried = list(again)
            taken = connection.execute(_TAKEN, [ledger, folder, [draft.name for draft in tried]]).fetchall()
            if not taken:
                raise
        lost.update(name for (name,) in taken)
        drafts = [draft for draft in tried if draft.name not in lost]


def _copy(cursor: Cursor[Any], ledger: str, folder: str, drafts: Iterator[Draft]) -> None:
    # The default for this type is a subclass written in Python, and far slower.
    cursor.adapters.register_dumper(None, BytesBinaryDumper)
    for first in drafts:
        with cursor.copy(_COPY) as copy:
            copy.set_types(_TYPES)
            for name, raw, normalized, summary in chain([first], islice(drafts, _ROWS_IN_A_STATEMENT - 1)):
                copy.write_row((ledger, folder, name, raw, normalized, *unpacked(summary)))
