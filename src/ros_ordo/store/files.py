"""The store of files under `.ros/ordo`."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ros_ordo.records.copies import Copies
from ros_ordo.records.kinds import Kind
from ros_ordo.store import reading, writing
from ros_ordo.store.base import Store
from ros_ordo.store.layout import Layout
from ros_ordo.store.reading import Held
from ros_ordo.store.writing import Draft

if TYPE_CHECKING:
    from ros_ordo.store.columns import TableSpec
    from ros_ordo.store.inspection import Inspection
    from ros_ordo.store.table import Table


class FileStore(Store):
    chosen_by = "--root"

    def __init__(self, layout: Layout) -> None:
        self.layout, self.place = layout, layout.ledger

    def exists(self) -> bool:
        return os.path.isdir(self.layout.ledger)

    def locate(self, path: str) -> str:
        return self.layout.path(path)

    def listed(self, folder: str) -> list[str]:
        return reading.listed(self.locate(folder))

    def has_file(self, path: str) -> bool:
        return os.path.lexists(self.locate(path))

    def read_file(self, path: str) -> bytes | None:
        return reading.read_file(self.locate(path))

    def copies(self, kind: Kind, name: str) -> Copies:
        return reading.read_copies(self.layout, kind, name)

    def names(self, kind: Kind) -> list[str]:
        from ros_ordo.store import scanning

        return sorted(scanning.json_files(self.layout.normalized(kind)))

    def has_any(self, kind: Kind) -> bool:
        return os.path.exists(self.layout.normalized(kind))

    def count(self, kind: Kind) -> int:
        from ros_ordo.store.survey import count_records

        return count_records(self.layout, kind)

    def candidates(self, kind: Kind, member: str, reference: str) -> Iterable[str]:
        from ros_ordo.store.survey import candidates

        return candidates(self.layout, kind, member, reference)

    def table(self, spec: TableSpec) -> Table:
        from ros_ordo.store.table import Table

        return Table(self.layout, spec)

    def in_parts[Result](
        self, kind: Kind, names: list[str], work: Callable[[Iterator[Held]], Result]
    ) -> Iterator[Result]:
        from ros_ordo.store.cores import in_tasks, on_every_core

        return on_every_core(partial(self._work_on, kind, work), in_tasks(names))

    def _work_on[Result](
        self, kind: Kind, work: Callable[[Iterator[Held]], Result], names: list[str]
    ) -> Result:
        from ros_ordo.store import scanning

        return work(held for held, _ in scanning.held_records(self.layout, kind, names, 0))

    def inspect(self) -> Inspection:
        from ros_ordo.store.walking import inspect

        return inspect(self)

    def publish(self, kind: Kind, drafts: Iterable[Draft]) -> set[str]:
        published = writing.publish(self.layout, kind, list(drafts))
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

    def publish_file(self, path: str, data: bytes) -> bool:
        return writing.publish_file(self.layout, *os.path.split(self.locate(path)), data)

    def sync(self, paths: Sequence[str]) -> None:
        writing.sync_paths(self.layout, paths)

    def reserve(self, kind: Kind, name: str) -> bool:
        from ros_ordo.store import mending

        return mending.reserve(self.layout, kind, name)

    def erase(self, kind: Kind, name: str) -> None:
        from ros_ordo.store import mending

        mending.erase(self.layout, kind, name, self.set_aside(kind, name))

    def finish_all(self, kind: Kind) -> None:
        from ros_ordo.store import mending

        mending.finish_all(self.layout, kind)

    def empty_cache(self) -> None:
        from ros_ordo.store import mending

        mending.empty_cache(self.layout)
