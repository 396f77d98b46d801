"""One look at the store's tables, shared by the parts of an answer."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ros_ordo.ledger.references import standing_of
from ros_ordo.projections.standing import Standing
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.store.base import Store
from ros_ordo.store.columns import TableSpec
from ros_ordo.store.conditions import Condition, outside

if TYPE_CHECKING:
    from ros_ordo.store.base import Rows


class Catalog(ExitStack):
    """Tables pick records out and count them. Whatever an answer says of one record comes from its files."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self._tables: dict[str, Rows] = {}

    @cached_property
    def standing(self) -> Standing:
        return standing_of(self.store)

    def select(
        self,
        spec: TableSpec,
        columns: Sequence[str],
        *where: Condition,
        latest_first: bool = False,
        limit: int | None = None,
        with_retracted: bool = False,
    ) -> list[list[Any]]:
        if not all(condition.traces for condition in where):
            return [[] for _ in columns]  # Nothing can match, so the table need not be opened.
        if not with_retracted and (withdrawn := self.standing.withdrawn(spec.kind)):
            where = (*where, outside("id", withdrawn))
        if spec.kind.name not in self._tables:
            self._tables[spec.kind.name] = self.enter_context(closing(self.store.table(spec)))
        return self._tables[spec.kind.name].select(columns, where, latest_first=latest_first, limit=limit)

    def ids(
        self, spec: TableSpec, *where: Condition, limit: int | None = None, with_retracted: bool = False
    ) -> list[str]:
        """The latest first."""
        return self.select(
            spec, ["id"], *where, latest_first=True, limit=limit, with_retracted=with_retracted
        )[0]

    def facts(self, kind: Kind, ids: Iterable[str]) -> list[JsonObject]:
        return self.store.read_all(kind, map(file_name, ids))
