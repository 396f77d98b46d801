"""What the operations ask of a store. Paths are relative to the ledger, and are the same in every store."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, Protocol

from ros_ordo.errors import DamagedLedger, UnsupportedVersion, UsageError
from ros_ordo.records.codec import encode
from ros_ordo.records.copies import Copies
from ros_ordo.records.kinds import SEAL, JsonObject, Kind
from ros_ordo.store.layout import SET_ASIDE, Layout, set_aside_prefix
from ros_ordo.store.reading import Held, blaming, interpret

if TYPE_CHECKING:
    from ros_ordo.store.columns import TableSpec
    from ros_ordo.store.conditions import Condition
    from ros_ordo.store.inspection import Inspection
    from ros_ordo.store.writing import Draft

    class Rows(Protocol):
        def select(
            self,
            columns: Sequence[str],
            where: Sequence[Condition] = (),
            *,
            latest_first: bool = False,
            limit: int | None = None,
        ) -> list[list[Any]]:
            """One list for each of `columns`, of the rows that meet every condition, in order."""

        def close(self) -> None: ...


NAMES_AT_ONCE = 1_000


class Store(ABC):
    """The methods that do nothing here matter to only one of the stores."""

    # Of the project, whose files and git history a handoff rests on, wherever its records are.
    layout: Layout
    # How messages name the ledger.
    place: str
    # The options to check if it is not the ledger that was meant.
    chosen_by: str
    # Whether it is a database, which outlasts this machine and has no history in git.
    is_shared = False

    def reading(self) -> AbstractContextManager[object]:
        """Where the store can, all reads within see one moment."""
        return nullcontext()

    def writing(self, alone: bool = False) -> AbstractContextManager[Callable[[], bool]]:
        """Where the store can, all writes within take effect together, and those that are `alone` take turns.

        Every write stands within one. It gives a function that asks for the writes to be undone, and says
        whether they will be.
        """
        return nullcontext(lambda: False)

    def apart(self) -> Store:
        """The same ledger, with transactions that a caller's generator or callback cannot join."""
        return self

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def locate(self, path: str) -> str:
        """How messages name a file."""

    @abstractmethod
    def listed(self, folder: str) -> list[str]: ...

    @abstractmethod
    def has_file(self, path: str) -> bool: ...

    @abstractmethod
    def read_file(self, path: str) -> bytes | None: ...

    @abstractmethod
    def copies(self, kind: Kind, name: str) -> Copies: ...

    @abstractmethod
    def names(self, kind: Kind) -> list[str]:
        """Those that readers can see, sorted."""

    @abstractmethod
    def has_any(self, kind: Kind) -> bool:
        """False only if there is none."""

    @abstractmethod
    def count(self, kind: Kind) -> int: ...

    @abstractmethod
    def candidates(self, kind: Kind, member: str, reference: str) -> Iterable[str]:
        """Name every record that has this id in a member, and now and then one that does not."""

    @abstractmethod
    def table(self, spec: TableSpec) -> Rows: ...

    @abstractmethod
    def in_parts[Result](
        self, kind: Kind, names: list[str], work: Callable[[Iterator[Held]], Result]
    ) -> Iterator[Result]:
        """Read many records with no index, and do some work on each part of them, in order."""

    @abstractmethod
    def inspect(self) -> Inspection: ...

    @abstractmethod
    def publish(self, kind: Kind, drafts: Iterable[Draft]) -> set[str]:
        """Store records durably, and return the names that another writer claimed first."""

    @abstractmethod
    def publish_file(self, path: str, data: bytes) -> bool:
        """Store one file durably, unless its name is taken."""

    @abstractmethod
    def reserve(self, kind: Kind, name: str) -> bool:
        """Put a tombstone where there is no record, and say whether that was so. Nothing is removed."""

    @abstractmethod
    def erase(self, kind: Kind, name: str) -> None:
        """Remove a record that an amendment redacts, and leave its tombstone."""

    @staticmethod
    def summarize(kind: Kind, facts: JsonObject, given: JsonObject) -> bytes:
        """What the store keeps beside a record's copies. It may run in another process."""
        return b""

    def prefetch(self, kind: Kind, names: Iterable[str]) -> None:
        """Hear which records are about to be read."""
        return

    def vouch_for(self, kind: Kind, names: Iterable[str]) -> Collection[str]:
        """Those that are known to be stored and sound, without reading them."""
        return ()

    def sync(self, paths: Sequence[str]) -> None:
        """Make files durable that are present."""
        return

    def finish_all(self, kind: Kind) -> None:
        """Complete the writes that were interrupted."""
        return

    def empty_cache(self) -> None:
        return

    def try_lock(self, key: str) -> Callable[[], None] | None:
        raise UsageError("only a ledger in a database has locks.")

    def close(self) -> None:
        return

    def make_durable(self, kind: Kind, names: Collection[str]) -> None:
        """A killed writer, git and the original all leave records unsynced."""
        self.sync([f"{folder}/{name}" for folder in (f"raw/{kind.folder}", kind.folder) for name in names])

    def fetched(self, kind: Kind, names: Iterable[str]) -> Iterator[str]:
        """The same names, each once it is cheap to read."""
        names = iter(names)
        while part := list(islice(names, NAMES_AT_ONCE)):
            self.prefetch(kind, part)
            yield from part

    def read(self, kind: Kind, name: str, copies: Copies | None = None) -> Held | None:
        """Read one record, finished or not, and check its copies against each other."""
        return interpret(self.locate, kind, name, copies or self.copies(kind, name))

    def read_each(self, kind: Kind, names: Iterable[str]) -> Iterator[Held]:
        """Those of the named records that readers can see."""
        return (
            held for name in self.fetched(kind, names) if (held := self.read(kind, name)) and held.finished
        )

    def read_all(self, kind: Kind, names: Iterable[str]) -> list[JsonObject]:
        return [held.facts for held in self.read_each(kind, names)]

    def referring_to(self, kind: Kind, member: str, reference: str) -> list[JsonObject]:
        """Read every record of a kind that has this id in a member, which is never null."""
        records = self.read_all(kind, sorted(set(self.candidates(kind, member, reference))))
        return [facts for facts in records if facts[member] == reference]

    def read_document(self, kind: Kind, name: str) -> JsonObject:
        from ros_ordo.store.documents import parse

        data = self.read_file(path := f"{kind.folder}/{name}")
        with blaming(self.locate(path)):
            return parse(kind, name, data or b"")

    def publish_document(self, kind: Kind, document: JsonObject) -> str:
        """Store a document durably and return its digest. Storing it again changes nothing."""
        from ros_ordo.digests import digest, digest_named, name_of

        data = encode(document)
        name = name_of(digest(data))
        if not self.publish_file(f"{kind.folder}/{name}", data):
            self.read_document(kind, name)
        return digest_named(name)

    def sound_seals(self) -> Iterator[JsonObject]:
        for name in self.names(SEAL):
            with suppress(DamagedLedger, UnsupportedVersion):
                yield self.read_document(SEAL, name)

    def set_aside(self, kind: Kind, name: str) -> list[str]:
        """The paths of the damaged copies that were kept of a record."""
        prefix = set_aside_prefix(kind, name)
        return [f"{SET_ASIDE}/{label}" for label in self.listed(SET_ASIDE) if label.startswith(prefix)]
