"""What every operation of a `Ledger` starts from."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ros_ordo import checks
from ros_ordo.errors import UsageError, reporting_io
from ros_ordo.store.opening import open_store

if TYPE_CHECKING:
    from pathlib import Path

    from ros_ordo.ledger.catalog import Catalog


class Base:
    def __init__(
        self, root: str | os.PathLike[str] | None = None, *, store: str | None = None, name: str | None = None
    ) -> None:
        with reporting_io("find the ledger"):
            self._store = open_store(None if root is None else os.fspath(root), store, name)

    def __repr__(self) -> str:
        return f"<Ledger: {self.place}>" if self.is_shared else f"Ledger({self.folder!r})"

    @property
    def place(self) -> str:
        """Where the records are, for a message. It never holds a password."""
        return self._store.place

    @property
    def is_shared(self) -> bool:
        """Whether the records are in a database."""
        return self._store.is_shared

    @property
    def root(self) -> Path:
        from pathlib import Path

        return Path(self._store.layout.root)

    @property
    def folder(self) -> str:
        """`root` as a string, for a short-lived program that would rather not load `pathlib`."""
        return self._store.layout.root

    def exists(self) -> bool:
        """Whether anything was ever written here. If not, every query is answered with nothing."""
        return self._store.exists()

    def try_lock(self, key: str) -> Callable[[], None] | None:
        """Take a lock that every user of a shared ledger sees, and return the function that gives it up.

        None means that another holds it. The server also frees it when this process or its connection ends.
        """
        return self._store.try_lock(checks.text("the key", key))

    def close(self) -> None:
        """Close the idle connections to the database. The next call opens one again."""
        self._store.close()

    def _require_files(self, reason: str) -> None:
        if self.is_shared:
            raise UsageError(f"{reason}, so it works on a ledger of files, and not on {self.place}.")

    @contextmanager
    def _reading(self, doing: str = "read the ledger") -> Iterator[None]:
        with reporting_io(doing), self._store.reading():
            yield

    @contextmanager
    def _catalog(self, doing: str = "read the ledger", writes: bool = False) -> Iterator[Catalog]:
        from ros_ordo.ledger.catalog import Catalog

        store = self._store
        with reporting_io(doing), store.writing() if writes else store.reading(), Catalog(store) as catalog:
            yield catalog
