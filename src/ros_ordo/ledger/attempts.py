"""Finds attempts at effects. The index picks them out, and their files give the answer."""

from collections.abc import Collection, Iterable, KeysView
from functools import cache
from itertools import compress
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
        self._ids, effect_ids, times, self._resolution_ids, outcomes, reconciled = catalog.select(
            EFFECTS, columns, *where
        )
        self._keys: list[AttemptKey] = list(zip(effect_ids, times, strict=True))
        self._seen: list[tuple[str, bool]] = list(zip(outcomes, reconciled, strict=True))

    def all(self) -> KeysView[AttemptKey]:
        return dict.fromkeys(self._keys).keys()

    def open(self) -> list[AttemptKey]:
        seen: dict[AttemptKey, tuple[tuple[str, bool], ...]] = {}
        for key, observed in zip(self._keys, self._seen, strict=True):
            seen[key] = (*seen[key], observed) if key in seen else (observed,)
        return [key for key, observed in seen.items() if _state_of(observed) in OPEN_STATES]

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
        return list(dict.fromkeys(key for key in self._keys if key[0] in effect_ids)) if effect_ids else []

    def file_names(self, keys: Iterable[AttemptKey]) -> list[str]:
        return list(map(file_name, self._observation_ids(keys)))

    def read(self, keys: Iterable[AttemptKey]) -> list[Attempt]:
        """Project attempts from their files, oldest first."""
        observations = self._catalog.facts(EFFECT, self._observation_ids(keys))
        return attempts_of(cast("list[Effect]", observations))

    def _observation_ids(self, keys: Iterable[AttemptKey]) -> Iterable[str]:
        wanted = set(keys)
        return compress(self._ids, map(wanted.__contains__, self._keys)) if wanted else ()
