"""What every operation of a `Ledger` starts from."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ros_ordo.errors import reporting_io
from ros_ordo.store.files import FileStore
from ros_ordo.store.layout import locate

if TYPE_CHECKING:
    from pathlib import Path

    from ros_ordo.ledger.catalog import Catalog


class Base:
    def __init__(self, root: str | os.PathLike[str] | None = None) -> None:
        with reporting_io("find the ledger"):
            self._store = FileStore(locate(None if root is None else os.fspath(root)))

    def __repr__(self) -> str:
        return f"Ledger({self._store.layout.root!r})"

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
        return os.path.isdir(self._store.layout.ledger)

    @contextmanager
    def _catalog(self, doing: str = "read the ledger") -> Iterator[Catalog]:
        from ros_ordo.ledger.catalog import Catalog

        with reporting_io(doing), Catalog(self._store) as catalog:
            yield catalog
