"""Finds attempts at effects. The index picks them out, and their files give the answer."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from ros_ordo.projections.effects import OPEN_STATES, attempt_view, state_of
from ros_ordo.records.identity import sort_key
from ros_ordo.records.kinds import EFFECT, JsonObject
from ros_ordo.records.timestamps import instant
from ros_ordo.store.files import FileStore

if TYPE_CHECKING:
    from ros_ordo.projections.shapes import Attempt
    from ros_ordo.records.shapes import Effect

# An effect's id and the instant of the attempt.
AttemptKey = tuple[str, int]

_state_of = cache(state_of)


def _effect_summary(facts: JsonObject) -> list[Any]:
    reconciled = facts["reconciliationResult"] is not None
    return [
        facts["effectId"],
        instant(facts["attemptedAt"]),
        facts["resolutionId"],
        facts["outcome"],
        reconciled,
    ]


class Attempts:
    def __init__(self, store: FileStore) -> None:
        self._store = store
        self._rows = store.summaries(EFFECT, _effect_summary)
        self._names: dict[AttemptKey, tuple[str, ...]] = {}
        self._seen: dict[AttemptKey, tuple[tuple[str, bool], ...]] = {}
        for (effect_id, attempted, _, outcome, reconciled), name, _ in self._rows:
            key = (effect_id, attempted)
            self._names[key] = (*self._names.get(key, ()), name)
            self._seen[key] = (*self._seen.get(key, ()), (outcome, reconciled))

    def all(self) -> Collection[AttemptKey]:
        return self._names.keys()

    def open(self) -> list[AttemptKey]:
        return [key for key, seen in self._seen.items() if _state_of(seen) in OPEN_STATES]

    def linked_to(self, resolution_id: str | None) -> set[AttemptKey]:
        """The attempts of which any observation names this resolution."""
        if resolution_id is None:
            return set()
        return {(summary[0], summary[1]) for summary, _, _ in self._rows if summary[2] == resolution_id}

    def of_effects(self, effect_ids: Collection[str]) -> list[AttemptKey]:
        return [key for key in self._names if key[0] in effect_ids] if effect_ids else []

    def file_names(self, keys: Iterable[AttemptKey]) -> list[str]:
        return [name for key in keys for name in self._names[key]]

    def read(self, keys: Iterable[AttemptKey]) -> list[Attempt]:
        """Project attempts from their files, oldest first."""
        ordered = sorted(keys, key=lambda key: (key[1], sort_key(key[0])))
        groups = (self._store.read_all(EFFECT, self._names[key]) for key in ordered)
        return [attempt_view(cast("list[Effect]", group)) for group in groups if group]
