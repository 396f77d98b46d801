"""Chooses the store. No message here repeats what was given, since a password may be in it."""

import os

from ros_ordo.errors import UsageError
from ros_ordo.roots import find_root
from ros_ordo.store.base import Store
from ros_ordo.store.files import FileStore
from ros_ordo.store.layout import Layout

FILES = "files"


def open_store(root: str | None, address: str | None, name: str | None) -> Store:
    layout = Layout(*find_root(root))
    address = _setting("the store", address, "ROS_STORE")
    if address == FILES and name is None:
        return FileStore(layout)
    name = _setting("the ledger's name", name, "ROS_LEDGER")
    if address is None and name is None:
        return FileStore(layout)
    if address is None or address == FILES:
        raise UsageError(
            "only a ledger in a database has a name. Give its URL with --store or ROS_STORE, "
            "or leave out --ledger and ROS_LEDGER."
        )
    if not address.startswith(("postgresql://", "postgres://")):
        raise UsageError(f"the store must be a URL that starts with postgresql://, or the word {FILES}.")
    try:
        import psycopg  # noqa: F401
    except ImportError:
        raise UsageError('a database needs psycopg 3. In a clone, run: pip install ".[postgresql]"') from None
    from ros_ordo.store.postgresql.database import Database
    from ros_ordo.store.postgresql.store import DatabaseStore

    return DatabaseStore(layout, Database(address, name or "default"))


def _setting(called: str, given: object, variable: str) -> str | None:
    value = os.environ.get(variable) if given is None else given
    if value is None:
        return None
    if not isinstance(value, str):
        raise UsageError(f"{called} must be a string, not {type(value).__name__}.")
    if not value.strip():
        # That is how CI hands over a secret that is missing, and files must not stand in for the database.
        raise UsageError(
            f"{variable} is blank. Give it a value, or unset it." if given is None else f"{called} is blank."
        )
    return value.strip()
