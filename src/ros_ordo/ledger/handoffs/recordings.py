"""The recorded handoffs of a ledger, and how they replace each other. No clock orders them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ros_ordo.digests import digest, name_of
from ros_ordo.ledger.catalog import Catalog
from ros_ordo.records.codec import encode
from ros_ordo.records.identity import sort_key
from ros_ordo.records.kinds import RECORDING, JsonObject
from ros_ordo.store.columns import RECORDINGS
from ros_ordo.store.layout import IN_ROOT


class _Summary(NamedTuple):
    name: str | None
    replaces: list[str]
    overrules: list[str]
    handoff: str
    resolution_id: str | None
    superseded: list[str]


def path_of(recording: str) -> str:
    return f"{IN_ROOT}/{RECORDING.folder}/{name_of(recording)}"


class Recordings:
    """Each recording is known by its digest."""

    def __init__(self, catalog: Catalog) -> None:
        self._store = catalog.store
        columns = ("id", "name", "replaces", "overrules", "handoff", "resolutionId", "superseded")
        rows = zip(*catalog.select(RECORDINGS, columns), strict=True)
        self._all = {recording: _Summary(*summary) for recording, *summary in rows}
        self._replaced = {earlier for summary in self._all.values() for earlier in summary.replaces}
        # Redacting a handoff must not bring back the one that it replaced.
        self._replaced.update(
            *(redaction["replaces"] for redaction in catalog.standing.redactions().values())
        )

    def read(self, recording: str) -> JsonObject:
        return self._store.read_document(RECORDING, name_of(recording))

    def names(self) -> dict[str, list[str]]:
        """Each name with the recordings that nothing has replaced. More than one is a fork."""
        heads: dict[str, list[str]] = {}
        for recording, summary in self._all.items():
            if summary.name is not None and recording not in self._replaced:
                heads.setdefault(summary.name, []).append(recording)
        return {name: heads[name] for name in sorted(heads, key=sort_key)}

    def in_order(self, recordings: Iterable[str]) -> list[str]:
        """By name, the unnamed last. Within a name, each comes before those that it replaced."""
        waiting = Counter(earlier for summary in self._all.values() for earlier in summary.replaces)
        latest_first = [recording for recording in self._all if not waiting[recording]]
        for recording in latest_first:
            waiting.subtract(self._all[recording].replaces)
            latest_first += [r for r in self._all[recording].replaces if r in self._all and not waiting[r]]
        names = {recording: self._all[recording].name for recording in recordings}
        return sorted(
            filter(names.__contains__, dict.fromkeys(latest_first)),
            key=lambda recording: (names[recording] is None, sort_key(names[recording] or "")),
        )

    def called(self, word: str) -> list[str]:
        """The recording with this digest, or the latest ones under this name."""
        return [word] if word in self._all else self.names().get(word, [])

    def of(self, handoff: Mapping[str, object]) -> list[str]:
        """The recordings of exactly this document, those that nothing has replaced first."""
        wanted = digest(encode(handoff))
        return sorted(
            (r for r, summary in self._all.items() if summary.handoff == wanted), key=self.is_replaced
        )

    def is_replaced(self, recording: str) -> bool:
        return recording in self._replaced

    def is_forked(self, recording: str) -> bool:
        name = self._all[recording].name
        return name is not None and len(self.names().get(name, ())) > 1

    def superseding(self, resolution_id: str) -> list[str]:
        """The recordings that declare a resolution superseded, and that no other has overruled."""
        overruled = {earlier for summary in self._all.values() for earlier in summary.overrules}
        return [
            r
            for r, summary in self._all.items()
            if resolution_id in summary.superseded and r not in overruled
        ]

    def reversed_by(self, current: str | None, superseded: list[str]) -> list[str]:
        """The recordings that declare the opposite: one of `superseded` in place of `current`."""
        return [r for r, s in self._all.items() if s.resolution_id in superseded and current in s.superseded]
