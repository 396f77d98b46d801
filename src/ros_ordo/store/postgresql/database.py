"""Transactions and locks on one ledger of a database."""

import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

import psycopg

from ros_ordo.errors import UsageError
from ros_ordo.records.copies import Copies
from ros_ordo.store.postgresql import connections, schema
from ros_ordo.store.postgresql.address import described, parameters_of
from ros_ordo.store.postgresql.connections import Connection, reporting

# Each query is written for one index. Left to statistics that lag behind an import, the planner would scan.
_PLANNING = """
SET LOCAL enable_seqscan = off;
SET LOCAL enable_sort = off;
SET LOCAL jit = off;
SET LOCAL max_parallel_workers_per_gather = 0;
"""
_TO_READ = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_PLANNING}"
# The server frees the locks of a machine that has vanished only when it notices, by default after hours.
_TO_WRITE = f"""
BEGIN ISOLATION LEVEL READ COMMITTED; {_PLANNING}
SET LOCAL tcp_keepalives_idle = 30;
SET LOCAL tcp_keepalives_interval = 10;
SET LOCAL tcp_keepalives_count = 3;
SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'
"""
_TO_HOLD = """
SELECT set_config(name, '0', true) FROM pg_settings
WHERE name IN ('idle_in_transaction_session_timeout', 'transaction_timeout')
"""


class Session:
    """One transaction."""

    def __init__(self, connection: Connection, writes: bool, doing: str) -> None:
        self.connection, self.writes, self.doing = connection, writes, doing
        # By folder, then by name.
        self.fetched: dict[str, dict[str, Copies]] = {}


class _Open(threading.local):
    def __init__(self) -> None:
        self.sessions: dict[Database, Session] = {}


_open = _Open()


class Database:
    def __init__(self, url: str, ledger: str) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._/-]{0,99}", ledger):
            raise UsageError(
                "a ledger's name has up to 100 ASCII letters, digits and . _ / -, "
                "and starts with a letter or a digit."
            )
        self._url, self.ledger = url, ledger
        self.place = f'ledger "{ledger}" of {described(parameters_of(url))}'

    def close(self) -> None:
        connections.close_idle(self._url)

    def rows(self, query: str, *values: Any) -> list[Any]:
        """Before the first write there are no tables, and so no rows."""
        with self.reading() as session, reporting(session.doing):
            if not session.connection.has_tables:
                return []
            return session.connection.execute(query.encode(), values, binary=True).fetchall()

    def current(self) -> Session | None:
        return _open.sessions.get(self)

    def about_to_change(self) -> Connection:
        """The connection of the write that is open. What it had fetched may no longer hold."""
        session = _open.sessions[self]
        session.fetched.clear()
        return session.connection

    @contextmanager
    def reading(self) -> Iterator[Session]:
        if session := self.current():
            yield session
        else:
            with self._session(writes=False) as session:
                yield session

    @contextmanager
    def writing(self, alone: bool = False) -> Iterator[Callable[[], bool]]:
        with ExitStack() as stack:
            session = self.current() or stack.enter_context(self._session(writes=True))
            assert session.writes
            if alone:
                key = schema.lock_key("write", self.ledger)
                session.connection.execute("SELECT pg_advisory_xact_lock(%s)", [key])
            savepoint = stack.enter_context(session.connection.transaction())

            def undo() -> bool:
                savepoint.force_rollback = True
                session.fetched.clear()
                return True

            yield undo

    def try_lock(self, key: str) -> Callable[[], None] | None:
        """It belongs to a transaction. Behind a pooler, two clients could both hold that of a session."""
        with reporting(f"take a lock in {self.place}"), ExitStack() as stack:
            connection = stack.enter_context(self._connection(_TO_WRITE, creates=False))
            connection.execute(_TO_HOLD)
            # With a parameter, the statement's snapshot would last, and hold up VACUUM in the whole database.
            query = b"SELECT pg_try_advisory_xact_lock(%d)" % schema.lock_key("lock", self.ledger, key)
            is_ours = connection.execute(query).fetchone() == (True,)
            return stack.pop_all().close if is_ours else None

    @contextmanager
    def _session(self, writes: bool) -> Iterator[Session]:
        doing = f"{'write to' if writes else 'read'} {self.place}"
        with reporting(doing), self._connection(_TO_WRITE if writes else _TO_READ, writes) as connection:
            if connection.has_tables:
                schema.require_known(connection, self.place)
            if writes and any(each.writes for each in _open.sessions.values()):
                # The server cannot see that this thread may be waiting for its own batch.
                connection.execute("SET LOCAL lock_timeout = '2s'")
            _open.sessions[self] = Session(connection, writes, doing)
            try:
                yield _open.sessions[self]
            finally:
                del _open.sessions[self]
            if writes:
                with reporting(f"tell whether the write to {self.place} was committed"):
                    connection.commit()

    @contextmanager
    def _connection(self, beginning: str, creates: bool) -> Iterator[Connection]:
        """With a transaction begun, which is rolled back unless it was committed."""
        connection, process = self._begin(beginning, creates), os.getpid()
        try:
            yield connection
        finally:
            if os.getpid() == process:  # A forked child must not end its parent's transaction.
                with suppress(psycopg.Error):
                    connection.rollback()
                connections.give_back(self._url, connection)

    def _begin(self, beginning: str, creates: bool) -> Connection:
        while True:
            connection, was_idle = connections.take(self._url)
            with ExitStack() as on_failure:
                on_failure.enter_context(closing(connection))
                try:
                    if not connection.has_tables:
                        connection.has_tables = schema.is_created(connection)
                    if creates and not connection.has_tables:
                        schema.create(connection)
                        connection.has_tables = True
                    connection.execute(beginning.encode())
                except psycopg.Error:
                    if not (was_idle and connection.broken):
                        raise
                    self.close()
                else:
                    on_failure.pop_all()
                    return connection
