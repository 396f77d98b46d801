"""The store of files under `.ros/ordo`, as the operations see it."""

import os
from collections.abc import Collection, Sequence

from ros_ordo.records.copies import Copies
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.store import reading, writing
from ros_ordo.store.layout import Layout
from ros_ordo.store.reading import Held
from ros_ordo.store.writing import Draft


class FileStore:
    def __init__(self, root: str) -> None:
        self._layout = Layout(root)
        self.location = self._layout.ledger

    def copies(self, kind: Kind, name: str) -> Copies:
        return reading.read_copies(self._layout, kind, name)

    def read(self, kind: Kind, name: str, copies: Copies | None = None) -> Held | None:
        """Read one record, finished or not, and check its copies against each other."""
        return reading.interpret(self._layout, kind, name, copies or self.copies(kind, name))

    def raw_path(self, kind: Kind, name: str) -> str:
        return os.path.join(self._layout.raw(kind), name)

    def count(self, kind: Kind) -> int:
        from ros_ordo.store.survey import count_records

        return count_records(self._layout, kind)

    def referring_to(self, kind: Kind, resolution_id: str) -> list[JsonObject]:
        """Read every record of a kind whose reference is this resolution."""
        from ros_ordo.store.survey import candidates

        assert kind.reference
        records = (self.read(kind, name) for name in sorted(candidates(self._layout, kind, resolution_id)))
        return [
            held.facts
            for held in records
            if held and held.finished and held.facts[kind.reference] == resolution_id
        ]

    def publish(self, kind: Kind, drafts: Sequence[Draft]) -> set[str]:
        """Store records durably, and return the names that another writer claimed first."""
        published = writing.publish(self._layout, kind, drafts)
        for folder, names in zip(
            (self._layout.raw(kind), self._layout.normalized(kind)), published, strict=True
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
        writing.make_durable(self._layout, kind, names)
