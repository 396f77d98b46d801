"""Answers a table's queries. The database only narrows the rows down, and the conditions decide."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

import orjson

from ros_ordo.store.columns import TableSpec
from ros_ordo.store.conditions import Condition
from ros_ordo.store.postgresql.database import Database
from ros_ordo.store.postgresql.schema import BY_LINK, IN_ORDER
from ros_ordo.store.postgresql.summaries import LINKED_BY, cell_names, link_of
from ros_ordo.store.segments import row_key

# Past this, a scan is no slower than the look-ups.
_MOST_LINKS = 20_000
_LARGEST_BIGINT = 2**63 - 1


class Selection:
    def __init__(self, database: Database, spec: TableSpec) -> None:
        self._database, self._spec = database, spec
        self._positions = {name: at for at, name in enumerate((*cell_names(spec), "text"))}

    def close(self) -> None:
        pass

    def select(
        self,
        columns: Sequence[str],
        where: Sequence[Condition] = (),
        *,
        latest_first: bool = False,
        limit: int | None = None,
    ) -> list[list[Any]]:
        needs_text = "text" in (*columns, *(condition.column for condition in where))
        clauses, values, is_by_link = self._narrowing(where)
        query = f"SELECT cells{', words' * needs_text} {' AND '.join(clauses)}"
        # The first three order the rows.
        kept = itemgetter(0, 1, 2, *map(self._positions.__getitem__, columns))
        window = None if is_by_link else limit
        while True:
            first = ""
            if window is not None:
                order = "DESC" if latest_first else "ASC"
                first = f" ORDER BY at {order} FETCH FIRST {min(window, _LARGEST_BIGINT)} ROWS WITH TIES"
            found = self._database.rows(query + first, *values)
            rows = list(map(kept, self._matching(found, where, needs_text)))
            if window is None or len(found) < window or len(rows) >= (limit or 0):
                break
            window *= 16
        rows.sort(key=row_key, reverse=latest_first)
        return [list(map(itemgetter(3 + at), rows[:limit])) for at in range(len(columns))]

    def _matching(
        self, found: list[Any], where: Sequence[Condition], needs_text: bool
    ) -> Iterator[list[Any]]:
        tests = [(condition.holds, self._positions[condition.column]) for condition in where]
        for cells, *words in found:
            row = orjson.loads(cells)
            if needs_text:
                row.append(orjson.loads(*words))
            if not tests or all(holds(row[at]) for holds, at in tests):
                yield row

    def _narrowing(self, where: Sequence[Condition]) -> tuple[list[str], list[Any], bool]:
        kind, is_by_link = self._spec.kind, False
        clauses = ["cells IS NOT NULL"]
        values: list[Any] = [self._database.ledger, kind.folder]
        for column, _, traces, _, among, bounds in where:
            is_linked = column == LINKED_BY.get(kind.name)
            if is_linked and among is not None and len(among) <= _MOST_LINKS and None not in among:
                clauses.append("link = ANY(%b::bigint[]) AND link IS NOT NULL")
                values.append(list(map(link_of, among)))
                is_by_link = True
            elif column == "at" and bounds:
                clauses.append("at BETWEEN %s AND %s")
                values += [min(bound, _LARGEST_BIGINT) for bound in bounds]
            elif all(traces):
                test = f"position(%b IN {'words' if column == 'text' else 'cells'}) > 0"
                clauses.append(f"({' OR '.join([test] * len(traces)) or 'false'})")
                values += traces
        return [BY_LINK if is_by_link else IN_ORDER, *clauses], values, is_by_link
