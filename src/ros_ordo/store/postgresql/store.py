"""The store whose files are rows of one table."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from copy import copy
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from ros_ordo.records.copies import TOMBSTONE, Copies
from ros_ordo.records.kinds import RECORDING, Kind
from ros_ordo.store.base import NAMES_AT_ONCE, Store
from ros_ordo.store.columns import TableSpec
from ros_ordo.store.cores import batched, in_tasks, on_every_core
from ros_ordo.store.layout import SET_ASIDE, Layout, paths_of
from ros_ordo.store.postgresql import summaries
from ros_ordo.store.postgresql.database import Database
from ros_ordo.store.postgresql.loading import load
from ros_ordo.store.postgresql.schema import BY_LINK, BY_NAME, IN_ORDER
from ros_ordo.store.postgresql.selecting import Selection
from ros_ordo.store.reading import Held, interpret
from ros_ordo.store.writing import Draft

if TYPE_CHECKING:
    from ros_ordo.store.inspection import Inspection

# Larger records are fetched one at a time, so that a thousand of them cannot fill the memory.
_IS_SMALL = "coalesce(length(raw), 0) + coalesce(length(normalized), 0) < 32768"
_MOST_FETCHED = 4 * NAMES_AT_ONCE
_BYTES_IN_A_TASK = 4 * 1024 * 1024
_ABSENT = Copies(None, None)


class DatabaseStore(Store):
    chosen_by = "--store and --ledger"
    is_shared = True
    summarize = staticmethod(summaries.summarize)

    def __init__(self, layout: Layout, database: Database) -> None:
        self.layout, self._database, self.place = layout, database, database.place

    def apart(self) -> Store:
        return DatabaseStore(self.layout, copy(self._database))

    def reading(self) -> AbstractContextManager[object]:
        return self._database.reading()

    def writing(self, alone: bool = False) -> AbstractContextManager[Callable[[], bool]]:
        return self._database.writing(alone)

    def try_lock(self, key: str) -> Callable[[], None] | None:
        return self._database.try_lock(key)

    def close(self) -> None:
        self._database.close()

    def exists(self) -> bool:
        return bool(
            self._database.rows("SELECT 1 FROM ros_ordo.counts WHERE ledger = %s", self._database.ledger)
        )

    def locate(self, path: str) -> str:
        return f"{path} in {self.place}"

    def listed(self, folder: str) -> list[str]:
        column, folder = _column_and_folder(folder)
        return [name for (name,) in self._rows(f"SELECT name {IN_ORDER} AND {column} IS NOT NULL", folder)]

    def has_file(self, path: str) -> bool:
        return self.read_file(path) is not None

    def read_file(self, path: str) -> bytes | None:
        folder, _, name = path.rpartition("/")
        column, folder = _column_and_folder(folder)
        copies = self._copies(folder, name)
        return copies.raw if column == "raw" else copies.normalized

    def copies(self, kind: Kind, name: str) -> Copies:
        return self._copies(kind.folder, name)

    def prefetch(self, kind: Kind, names: Iterable[str]) -> None:
        if not (session := self._database.current()):
            return
        fetched, wanted = session.fetched.setdefault(kind.folder, {}), list(islice(names, _MOST_FETCHED))
        if not all(map(fetched.__contains__, wanted)):
            if len(fetched) + len(wanted) > _MOST_FETCHED:
                fetched.clear()
            fetched |= dict.fromkeys(wanted, _ABSENT)
            for name, is_small, *copies in self._small_rows(kind, wanted, ("raw", "normalized")):
                if is_small:
                    fetched[name] = Copies(*copies)
                else:
                    del fetched[name]

    def vouch_for(self, kind: Kind, names: Iterable[str]) -> Collection[str]:
        query = f"SELECT name {BY_NAME} AND normalized IS NOT NULL"
        return [name for (name,) in self._rows(query, kind.folder, list(names))]

    def names(self, kind: Kind) -> list[str]:
        return sorted(self.listed(kind.folder))

    def has_any(self, kind: Kind) -> bool:
        return bool(self._rows(f"SELECT 1 {IN_ORDER} ORDER BY at LIMIT 1", kind.folder))

    def count(self, kind: Kind) -> int:
        query = "SELECT records FROM ros_ordo.counts WHERE ledger = %s AND folder = %s"
        return sum(records for (records,) in self._rows(query, kind.folder))

    def candidates(self, kind: Kind, member: str, reference: str) -> Iterable[str]:
        assert summaries.LINKED_BY[kind.name] == member
        query = f"SELECT name {BY_LINK} AND link = %s"
        return [name for (name,) in self._rows(query, kind.folder, summaries.link_of(reference))]

    def table(self, spec: TableSpec) -> Selection:
        return Selection(self._database, spec)

    def in_parts[Result](
        self, kind: Kind, names: list[str], work: Callable[[Iterator[Held]], Result]
    ) -> Iterator[Result]:
        return on_every_core(partial(self._work_on, kind, work), self.tasks(kind, names))

    def _work_on[Result](
        self, kind: Kind, work: Callable[[Iterator[Held]], Result], rows: list[Any]
    ) -> Result:
        return work(
            held for name, *copies in rows if (held := interpret(self.locate, kind, name, Copies(*copies)))
        )

    def tasks(self, kind: Kind, names: list[str], more: Sequence[str] = ()) -> Iterator[list[Any]]:
        """The name, the copies and `more` columns of each row, in order, and in parts for other processes."""
        columns = ("raw", "normalized", *more)
        whole = f"SELECT name, {', '.join(columns)} {BY_NAME}"

        def rows() -> Iterator[Any]:
            for part in in_tasks(names):
                for name, is_small, *values in sorted(self._small_rows(kind, part, columns)):
                    yield from [(name, *values)] if is_small else self._rows(whole, kind.folder, [name])

        return batched(rows(), lambda row: 2 * len(row[1] or row[2] or b""), NAMES_AT_ONCE, _BYTES_IN_A_TASK)

    def inspect(self) -> Inspection:
        from ros_ordo.store.postgresql.inspecting import inspect

        with self.reading():
            return inspect(self)

    def publish(self, kind: Kind, drafts: Iterable[Draft]) -> set[str]:
        return self._load(kind.folder, drafts)

    def publish_file(self, path: str, data: bytes) -> bool:
        folder, _, name = path.rpartition("/")
        summary = summaries.of_recording(name, data) if folder == RECORDING.folder else b""
        return not self._load(folder, [Draft(name, None, data, summary)])

    def reserve(self, kind: Kind, name: str) -> bool:
        if kind.identity and self.copies(kind, name) == _ABSENT:
            query = (
                "INSERT INTO ros_ordo.entries (ledger, folder, name, raw, at) VALUES (%s, %s, %s, %b, 0) "
                "ON CONFLICT DO NOTHING RETURNING 1"
            )
            self._change(query, kind.folder, name, TOMBSTONE)
        return self.copies(kind, name) in (_ABSENT, (TOMBSTONE, None))

    def erase(self, kind: Kind, name: str) -> None:
        paths = self.set_aside(kind, name) + paths_of(kind, name)[-1:] * (not self.reserve(kind, name))
        for folder, _, label in (path.rpartition("/") for path in paths):
            self._change(f"DELETE {BY_NAME} RETURNING 1", folder, [label])
        self.reserve(kind, name)

    def _load(self, folder: str, drafts: Iterable[Draft]) -> set[str]:
        return load(self._database.about_to_change(), self._database.ledger, folder, drafts)

    def _copies(self, folder: str, name: str) -> Copies:
        session = self._database.current()
        if session and (copies := session.fetched.get(folder, {}).get(name)):
            return copies
        found = self._rows(f"SELECT raw, normalized {BY_NAME}", folder, [name])
        return Copies(*found[0]) if found else _ABSENT

    def _small_rows(self, kind: Kind, names: list[str], columns: Sequence[str]) -> list[Any]:
        """Each row's name, whether it is small, and the columns if it is."""
        values = ", ".join(f"CASE WHEN {_IS_SMALL} THEN {column} END" for column in columns)
        return self._rows(f"SELECT name, {_IS_SMALL}, {values} {BY_NAME}", kind.folder, names)

    def _change(self, query: str, folder: str, *values: Any) -> None:
        self._database.about_to_change()
        self._rows(query, folder, *values)

    def _rows(self, query: str, folder: str, *values: Any) -> list[Any]:
        return self._database.rows(query, self._database.ledger, folder, *values)


def _column_and_folder(folder: str) -> tuple[str, str]:
    is_raw = folder.startswith("raw/") and folder != SET_ASIDE
    return ("raw", folder.removeprefix("raw/")) if is_raw else ("normalized", folder)
