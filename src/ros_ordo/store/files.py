"""The store of files under `.ros/ordo`, as the operations see it."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from ros_ordo.records.copies import Copies
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.store import reading, writing
from ros_ordo.store.layout import Layout
from ros_ordo.store.reading import Held
from ros_ordo.store.writing import Draft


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

    def count(self, kind: Kind) -> int:
        from ros_ordo.store.survey import count_records

        return count_records(self.layout, kind)

    def referring_to(self, kind: Kind, resolution_id: str) -> list[JsonObject]:
        """Read every record of a kind whose reference is this resolution."""
        from ros_ordo.store.survey import candidates

        assert kind.reference
        records = self.read_all(kind, sorted(set(candidates(self.layout, kind, resolution_id))))
        return [facts for facts in records if facts[kind.reference] == resolution_id]

    def summaries(self, kind: Kind, summarize: Callable[[JsonObject], Any]) -> list[tuple[Any, str, int]]:
        """Each record's summary, file name and stamp. Summaries pick records out; answers come from files."""
        from ros_ordo.store.survey import summaries

        return summaries(self.layout, kind, summarize)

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
