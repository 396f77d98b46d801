"""What every operation of a `Task` starts from."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ros_ordo.checks import filled_text
from ros_ordo.errors import LimitExceeded, reporting_io
from ros_ordo.roots import find_root
from ros_ordo.tasks.chain import Chain, Event, hex_of
from ros_ordo.tasks.checkout import Checkout
from ros_ordo.tasks.errors import IllegalStep, TaskForked
from ros_ordo.tasks.history import History
from ros_ordo.tasks.names import checked_name
from ros_ordo.tasks.standing import Standing

if TYPE_CHECKING:
    from ros_ordo import Ledger

Root = str | os.PathLike[str] | None

_LONGEST_TEXT = 100_000


class Base:
    def __init__(
        self, id: str, root: Root = None, *, store: str | None = None, name: str | None = None
    ) -> None:
        self.id = checked_name("a task's id", id)
        self.root = root_of(root)
        self.chain = Chain(self.root, self.id)
        self._store, self._name = store, name

    def __repr__(self) -> str:
        return f"Task({self.id!r}, {self.root!r})"

    @cached_property
    def ledger(self) -> Ledger:
        """Opened on first use, since a task goes on without it."""
        from ros_ordo import Ledger

        return Ledger(self.root, store=self._store, name=self._name)

    def standing(self) -> Standing:
        with reporting_io("read the task"):
            sides = self.chain.sides()
        if len(sides) > 1:
            heads = " and ".join(short(side[-1]) for side in sides)
            raise TaskForked(
                f"task {self.id} was advanced on {len(sides)} branches, up to {heads}.\n"
                f"See `ros task status {self.id}`, then choose: ros task settle {self.id} --keep HEAD"
            )
        return Standing(History(sides[0]), Checkout(self.chain))

    @contextmanager
    def _stepping(self) -> Iterator[Standing]:
        """The task cannot move between this look at it and the event that follows."""
        if not self.chain.exists():
            self.standing()
        with self.chain.writing():
            standing = self.standing()
            head = standing.history.head
            yield standing
            if standing.history.head is head:
                self.chain.make_durable(head)

    def _append(self, standing: Standing, kind: str, **members: Any) -> Event:
        standing.history.apply(self.chain.append(standing.history.head, kind, **members))
        return standing.history.head


def root_of(root: Root) -> str:
    with reporting_io("find the root"):
        return find_root(None if root is None else os.fspath(root))[0]


def short(event: Event) -> str:
    return hex_of(event.digest)[:12]


def statement(name: str, value: object) -> str:
    text = filled_text(name, value)
    if len(text) > _LONGEST_TEXT:
        raise LimitExceeded(f"{name} is longer than {_LONGEST_TEXT:,} characters. Refer to a file instead.")
    return text


def optional_statement(name: str, value: object) -> str | None:
    return None if value is None else statement(name, value)


def require_caller(doing: str) -> None:
    """Stops a worker, or a check, that follows the hints which were meant for a person."""
    if os.environ.get("ROS_WORKER"):
        raise IllegalStep(f"a worker cannot {doing}. Finish your stage, and leave that to a person.")
