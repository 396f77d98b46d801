"""The store of files under `.ros/ordo`, as the operations see it."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ros_ordo.records.copies import Copies
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.store import reading, writing
from ros_ordo.store.layout import Layout
from ros_ordo.store.reading import Held
from ros_ordo.store.writing import Draft

if TYPE_CHECKING:
    from ros_ordo.store.table import Table, TableSpec

Result = TypeVar("Result")


class FileStore:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def copies(self, kind: Kind, name: str) -> Copies:
        return reading.read_copies(self.layout, kind, name)

    def read(self, kind: Kind, name: str, copies: Copies | None = None) -> Held | None:
        """Read one record, finished or not, and check its copies against each other."""
        return reading.interpret(self.layout, kind, name, copies or self.copies(kind, name))

    def read_all(self, kind: Kind, names: Iterable[str]) -> list[JsonObject]:
        """The facts of those of the named records that readers can see."""
        return [held.facts for name in names if (held := self.read(kind, name)) and held.finished]

    def raw_path(self, kind: Kind, name: str) -> str:
        return os.path.join(self.layout.raw(kind), name)

    def has_any(self, kind: Kind) -> bool:
        return os.path.exists(self.layout.normalized(kind))

    def count(self, kind: Kind) -> int:
        from ros_ordo.store.survey import count_records

        return count_records(self.layout, kind)

    def referring_to(self, kind: Kind, member: str, reference: str) -> list[JsonObject]:
        """Read every record of a kind that has this id in a member, which is never null."""
        from ros_ordo.store.survey import candidates

        records = self.read_all(kind, sorted(set(candidates(self.layout, kind, member, reference))))
        return [facts for facts in records if facts[member] == reference]

    def table(self, spec: TableSpec) -> Table:
        from ros_ordo.store.table import Table

        return Table(self.layout, spec)

    def names(self, kind: Kind) -> list[str]:
        from ros_ordo.store import scanning

        return sorted(scanning.json_files(self.layout.normalized(kind)))

    def in_parts(
        self, kind: Kind, names: list[str], work: Callable[[Iterator[Held]], Result]
    ) -> Iterator[Result]:
        """Read many records with no index, and do some work on each part of them, in order."""
        from ros_ordo.store.cores import in_tasks, on_every_core

        return on_every_core(partial(self._work_on, kind, work), in_tasks(names))

    def _work_on(self, kind: Kind, work: Callable[[Iterator[Held]], Result], names: list[str]) -> Result:
        from ros_ordo.store import scanning

        return work(held for held, _ in scanning.held_records(self.layout, kind, names, 0))

    def read_document(self, kind: Kind, name: str) -> JsonObject:
        from ros_ordo.store import documents

        return documents.read(self.layout, kind, name)

    def publish_document(self, kind: Kind, document: JsonObject) -> str:
        from ros_ordo.store import documents

        return documents.publish(self.layout, kind, document)

    def publish(self, kind: Kind, drafts: Sequence[Draft]) -> set[str]:
        """Store records durably, and return the names that another writer claimed first."""
        published = writing.publish(self.layout, kind, drafts)
        for folder, names in zip(
            (self.layout.raw(kind), self.layout.normalized(kind)), published, strict=True
        ):
            for path in (os.path.join(folder, name) for name in names):
                if not os.path.exists(path):
                    raise reading.damaged(path, "its name is taken, yet leads to no file.")
        if published.overtaken:
            # Usually a racer finished our write from our raw copy. A checkout may have put anything there.
            for name in published.overtaken:
                self.read(kind, name)
            self.make_durable(kind, published.overtaken)
        return published.lost

    def make_durable(self, kind: Kind, names: Collection[str]) -> None:
        writing.make_durable(self.layout, kind, names)
