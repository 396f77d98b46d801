"""Keeps a few idle connections for each URL, and words the errors that come from them."""

import atexit
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg import errors
from psycopg.pq import TransactionStatus

from ros_ordo.errors import REPEAT_IS_SAFE, DatabaseError
from ros_ordo.quoting import inert
from ros_ordo.store.postgresql.address import parameters_of

_MOST_IDLE = 4

# Otherwise its remarks on a broken connection would reach stderr, ahead of our error.
logging.getLogger("psycopg").addHandler(logging.NullHandler())


class Connection(psycopg.Connection[Any]):
    # Once the tables were seen, they need not be looked for again.
    has_tables = False


# Also by process, since a forked one must leave its parent's connections alone.
_idle: dict[tuple[int, str], list[Connection]] = {}


def take(url: str) -> tuple[Connection, bool]:
    """A connection, and whether it has lain idle, in which time the server may have dropped it."""
    with suppress(IndexError):
        return _idle_for(url).pop(), True
    # A prepared statement would keep a plan that was made for an empty table, and troubles poolers.
    return Connection.connect(autocommit=True, prepare_threshold=None, **parameters_of(url)), False


def give_back(url: str, connection: Connection) -> None:
    idle = _idle_for(url)
    if connection.info.transaction_status == TransactionStatus.IDLE and len(idle) < _MOST_IDLE:
        idle.append(connection)
    else:
        connection.close()


def close_idle(url: str) -> None:
    idle = _idle_for(url)
    with suppress(IndexError):
        while True:
            idle.pop().close()


@atexit.register
def _close_all() -> None:
    for _, url in list(_idle):
        close_idle(url)


def _idle_for(url: str) -> list[Connection]:
    return _idle.setdefault((os.getpid(), url), [])


@contextmanager
def reporting(doing: str) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        # Not chained, so that no traceback shows psycopg's error, whose connection holds the password.
        raise DatabaseError(f"cannot {doing}: {_cause(error)}\n{_way_out(error)}") from None


def _cause(error: psycopg.Error) -> str:
    lines = (error.diag.message_primary or str(error)).strip().splitlines() or [type(error).__name__]
    return inert(lines[0].removeprefix("connection failed: ").strip())


def _way_out(error: psycopg.Error) -> str:
    if isinstance(error, errors.InsufficientPrivilege):
        return "Use a role with that right. Only the owner creates tables and redacts."
    if isinstance(error, errors.LockNotAvailable):
        return "A batch is still open in this ledger, perhaps the caller's own. Write once it has ended."
    return REPEAT_IS_SAFE
