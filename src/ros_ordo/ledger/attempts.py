"""Finds attempts at effects. The index picks them out, and their files give the answer."""

from collections.abc import Collection, Iterable, KeysView
from functools import cache
from typing import TYPE_CHECKING, cast

from ros_ordo.ledger.catalog import Catalog
from ros_ordo.projections.effects import OPEN_STATES, attempts_of, state_of
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import EFFECT
from ros_ordo.store.columns import EFFECTS
from ros_ordo.store.conditions import Condition

if TYPE_CHECKING:
    from ros_ordo.projections.shapes import Attempt
    from ros_ordo.records.shapes import Effect

# An effect's id and the instant of the attempt.
AttemptKey = tuple[str, int]

_state_of = cache(state_of)


class Attempts:
    def __init__(self, catalog: Catalog, *where: Condition) -> None:
        """`where` must keep all the observations of an attempt, or none."""
        self._catalog = catalog
        columns = ("id", "effectId", "attemptedAt", "resolutionId", "outcome", "reconciled")
        ids, effect_ids, times, self._resolution_ids, *seen = catalog.select(EFFECTS, columns, *where)
        self._keys: list[AttemptKey] = list(zip(effect_ids, times, strict=True))
        self._ids: dict[AttemptKey, tuple[str, ...]] = {}
        self._seen: dict[AttemptKey, tuple[tuple[str, bool], ...]] = {}
        for key, observation_id, outcome, reconciled in zip(self._keys, ids, *seen, strict=True):
            self._ids[key] = (*self._ids.get(key, ()), observation_id)
            self._seen[key] = (*self._seen.get(key, ()), (outcome, reconciled))

    def all(self) -> KeysView[AttemptKey]:
        return self._ids.keys()

    def open(self) -> list[AttemptKey]:
        return [key for key, seen in self._seen.items() if _state_of(seen) in OPEN_STATES]

    def linked_to(self, resolution_id: str | None) -> set[AttemptKey]:
        """The attempts of which any observation names this resolution."""
        if resolution_id is None:
            return set()
        return {
            key for key, named in zip(self._keys, self._resolution_ids, strict=True) if named == resolution_id
        }

    def by_resolution(self) -> dict[str | None, set[AttemptKey]]:
        linked: dict[str | None, set[AttemptKey]] = {}
        for key, resolution_id in zip(self._keys, self._resolution_ids, strict=True):
            linked.setdefault(resolution_id, set()).add(key)
        return linked

    def of_effects(self, effect_ids: Collection[str]) -> list[AttemptKey]:
        return [key for key in self._ids if key[0] in effect_ids] if effect_ids else []

    def file_names(self, keys: Iterable[AttemptKey]) -> list[str]:
        return [file_name(observation_id) for key in keys for observation_id in self._ids[key]]

    def read(self, keys: Iterable[AttemptKey]) -> list[Attempt]:
        """Project attempts from their files, oldest first."""
        observations = self._catalog.facts(EFFECT, (i for key in keys for i in self._ids[key]))
        return attempts_of(cast("list[Effect]", observations))
