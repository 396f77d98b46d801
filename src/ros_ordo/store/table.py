"""A few columns of every record of a kind, kept in an index and brought up to date on use."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, compress
from typing import Any

import orjson

from ros_ordo.store import changes, scanning, segments, stamps
from ros_ordo.store.columns import TableSpec
from ros_ordo.store.conditions import Condition
from ros_ordo.store.index import Index, Unusable
from ros_ordo.store.layout import Layout
from ros_ordo.store.segments import LEADING_COLUMNS, Row, packed


class Table:
    """Shows the folder as it was at the first query. Closing it keeps what it learnt, if the cache allows."""

    def __init__(self, layout: Layout, spec: TableSpec) -> None:
        self._layout, self._spec = layout, spec
        self._folder = layout.normalized(spec.kind)
        # A checkout may change a record's unlisted members, and so its raw copy alone.
        self._raw_folder = layout.raw(spec.kind)
        self._is_indexed = changes.is_worth_indexing(self._folder)
        self._index = Index(
            layout.index(f"{spec.kind.name}-table-{spec.revision}"), empty=not self._is_indexed
        )
        self._resources = ExitStack()
        self._stage: str | None = None
        self._revised: dict[str, bytes] = {}
        self._segments: list[int] | None = None

    def close(self) -> None:
        with self._resources:
            if self._stage and self._segments is not None:
                self._index.replace(self._stage, self._revised)
            self._index.close()

    def select(
        self,
        columns: Sequence[str],
        where: Sequence[Condition] = (),
        *,
        latest_first: bool = False,
        limit: int | None = None,
    ) -> list[list[Any]]:
        try:
            if self._segments is None:
                self._open()
            return self._select(columns, where, latest_first, limit)
        except Unusable:
            self._rebuild()
            return self._select(columns, where, latest_first, limit)

    def _select(
        self, columns: Sequence[str], where: Sequence[Condition], latest_first: bool, limit: int | None
    ) -> list[list[Any]]:
        assert self._segments is not None
        found: list[list[Any]] = [[] for _ in columns]
        step = -1 if latest_first else 1
        for number in self._segments[::step]:
            if limit is not None and len(found[0]) >= limit:
                break
            positions = self._matches(number, where)
            for column, selected in zip(columns, found, strict=True) if positions != [] else ():
                values = orjson.loads(self._read(f"{number}/{column}"))
                selected.extend((values if positions is None else [values[at] for at in positions])[::step])
        return found if limit is None else [selected[:limit] for selected in found]

    def _matches(self, number: int, where: Sequence[Condition]) -> list[int] | None:
        """The positions in a segment that meet the conditions. None stands for all."""
        positions = None
        for column, holds, traces, words, *_ in where:
            if words and not all(map(self._read(f"{number}/words").__contains__, words)):
                return []
            piece = self._read(f"{number}/{column}")
            if not any(map(piece.__contains__, traces)):
                return []
            values = orjson.loads(piece)
            if positions is None:
                positions = list(compress(range(len(values)), map(holds, values)))
            else:
                positions = [at for at in positions if holds(values[at])]
            if not positions:
                break
        return positions

    def _read(self, piece: str) -> bytes:
        return self._revised.get(piece) or self._index.read(piece)

    def _open(self) -> None:
        if not self._is_indexed:
            self._rebuild()
        elif self._index.read("folder") == stamps.folder_stamp([self._folder, self._raw_folder]):
            self._segments = segments.numbers(self._read)
        else:
            self._catch_up(array("q", self._index.read("stamps")))

    def _rebuild(self) -> None:
        self._index.close()
        self._segments, self._revised = None, {"segments": b"[]"}
        self._catch_up(())

    def _catch_up(self, known: Sequence[int]) -> None:
        look = changes.Look(None, 0, b"")
        if self._is_indexed:
            look = self._resources.enter_context(
                changes.fresh_look(self._layout, [self._folder, self._raw_folder])
            )
        unread, kept, gone = changes.since(self._folder, known, self._raw_folder)
        present = array("q", kept)

        def added() -> Iterator[Row]:
            for row in _scan_all(partial(_scan, self._layout, self._spec, look.now), unread):
                present.append(row[3])
                yield row

        revised = segments.revise(self._read, LEADING_COLUMNS + self._spec.columns, added(), gone)
        self._revised = revised | {"stamps": present.tobytes(), "folder": look.folder_stamp}
        self._stage, self._segments = look.stage, segments.numbers(self._read)


def _scan_all(scan: Callable[[list[str]], list[Row]], names: list[str]) -> Iterator[Row]:
    from ros_ordo.store.cores import in_tasks, on_every_core

    return chain.from_iterable(on_every_core(scan, in_tasks(names)))


def _scan(layout: Layout, spec: TableSpec, now: int, names: list[str]) -> list[Row]:
    kind, order, values = spec.kind, spec.order, spec.values
    if not kind.identity:
        return [
            packed(*order(document), digest, stamp, *values(document, document))
            for digest, document, stamp in scanning.documents(layout, kind, names, now)
        ]
    return [
        packed(*order(facts), facts[kind.identity], stamp, *values(facts, given))
        for (facts, _, given, _), stamp in scanning.held_records(layout, kind, names, now)
    ]
