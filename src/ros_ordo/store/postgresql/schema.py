"""Creates the tables on first use, and refuses a format that this release does not know."""

import os
from hashlib import sha256
from typing import Any

from psycopg import Connection

from ros_ordo.errors import UnsupportedVersion

FORMAT_VERSION = 1

# The ways to the rows of a ledger's folder, each of which leaves the planner one index.
_ENTRIES = "FROM ros_ordo.entries WHERE"
BY_NAME = f"{_ENTRIES} ledger = %s AND folder = %s AND name = ANY(%b::text[])"
BY_LINK = f"{_ENTRIES} ledger || '' = %s AND folder || '' = %s"
IN_ORDER = f"{_ENTRIES} ledger = %s AND folder = %s AND at >= 0"

# Not `to_regclass`, whose cache may not show what a racing creator has just committed.
_FIND = """
SELECT tables.oid IS NOT NULL FROM pg_catalog.pg_namespace AS schemas
LEFT JOIN pg_catalog.pg_class AS tables ON relnamespace = schemas.oid AND relname = 'format'
WHERE nspname = 'ros_ordo'
"""


def lock_key(*words: str) -> int:
    """Advisory locks have numbers, which all the users of a database share."""
    return int.from_bytes(sha256("\0".join(("ros-ordo", *words)).encode()).digest()[:8], signed=True)


def is_created(connection: Connection[Any]) -> bool:
    return connection.execute(_FIND).fetchone() == (True,)


def create(connection: Connection[Any]) -> None:
    with connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        connection.execute("SELECT pg_advisory_xact_lock(%s)", [lock_key("create")])
        found = connection.execute(_FIND).fetchone()
        # An administrator may have made the schema for a role that has no right to.
        if found is None:
            connection.execute("CREATE SCHEMA ros_ordo")
        if found != (True,):
            with open(os.path.join(os.path.dirname(__file__), "schema.sql"), "rb") as script:
                connection.execute(script.read())


def require_known(connection: Connection[Any], place: str) -> None:
    versions = [version for (version,) in connection.execute("SELECT version FROM ros_ordo.format")]
    if versions != [FORMAT_VERSION]:
        raise UnsupportedVersion(
            f"{place} has format {max(versions, default='none')}, and this release reads only format "
            f"{FORMAT_VERSION}. Upgrade ros-ordo."
        )
