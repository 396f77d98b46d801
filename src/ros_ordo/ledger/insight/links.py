"""Follows the links of one record to others."""

from collections.abc import Callable
from functools import partial

from ros_ordo.ledger.catalog import Catalog
from ros_ordo.ledger.handoffs.recordings import Recordings
from ros_ordo.projections.texts import cited_by_resolution, cited_in_all
from ros_ordo.records.kinds import ASSESSMENT, RESOLUTION, JsonObject
from ros_ordo.store.columns import ASSESSMENTS, EFFECTS, RECORDINGS, RESOLUTIONS, citation
from ros_ordo.store.conditions import among, containing

# Steps along `causedBy`, in each direction. Where each decision names the last, a chain is the whole ledger.
MOST_STEPS = 10


class Links:
    """Collects the ids that are linked to one record."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.causes: list[str] = []
        self.consequences: list[str] = []
        self.assessments: list[str] = []
        self.searches: list[str] = []
        self.effects: list[str] = []
        self.handoffs: list[str] = []
        self.further_causes = self.further_consequences = False
        self.tracers: dict[str, Callable[[JsonObject], None]] = {
            "resolution": self.of_resolution,
            "assessment": self.of_assessment,
            "search": self.of_search,
            "effect": self.of_effect,
            "handoff": self.of_handoff,
            "amendment": lambda amendment: None,
        }
        # A retracted record is still linked, and is shown marked.
        self._ids = partial(catalog.ids, with_retracted=True)

    def of_resolution(self, resolution: JsonObject) -> None:
        catalog, identity = self._catalog, resolution["resolutionId"]
        naming_it = among("resolutionId", [identity])
        self._trace_causes([resolution["causedBy"]], identity)
        self._trace_consequences(identity)
        self.assessments = self._ids(ASSESSMENTS, naming_it)
        self.searches = cited_in_all(resolution, catalog.facts(ASSESSMENT, self.assessments))
        self._observations_of(catalog.select(EFFECTS, ["effectId"], naming_it, with_retracted=True)[0])
        superseding = catalog.ids(RECORDINGS, containing("superseded", identity))
        self.handoffs = Recordings(catalog).in_order([*catalog.ids(RECORDINGS, naming_it), *superseding])

    def of_assessment(self, assessment: JsonObject) -> None:
        self._trace_causes([assessment["resolutionId"]])
        self.assessments = self._ids(ASSESSMENTS, among("resolutionId", [assessment["resolutionId"]]))
        self.searches = assessment["evidenceReferences"]

    def of_search(self, search: JsonObject) -> None:
        catalog, identity = self._catalog, search["observationId"]
        citing = containing("cites", citation(identity))
        self.consequences = [
            facts["resolutionId"]
            for facts in catalog.facts(RESOLUTION, self._ids(RESOLUTIONS, citing))
            if identity in cited_by_resolution(facts)
        ]
        self.assessments = [
            facts["assessmentId"]
            for facts in catalog.facts(ASSESSMENT, self._ids(ASSESSMENTS, citing))
            if identity in facts["evidenceReferences"]
        ]

    def of_effect(self, observation: JsonObject) -> None:
        self._trace_causes(self._observations_of([observation["effectId"]]))

    def of_handoff(self, recording: JsonObject) -> None:
        self._trace_causes([recording["handoff"]["resolutionId"]])
        self._observations_of(recording["effectIds"])
        if recording["name"] is not None:
            namesakes = self._catalog.ids(RECORDINGS, among("name", [recording["name"]]))
            self.handoffs = Recordings(self._catalog).in_order(namesakes)

    def _observations_of(self, effect_ids: list[str]) -> list[str | None]:
        """Take in every observation of some effects, and return the resolutions that those name."""
        self.effects, named = self._catalog.select(
            EFFECTS,
            ["id", "resolutionId"],
            among("effectId", set(effect_ids)),
            latest_first=True,
            with_retracted=True,
        )
        return named

    def _trace_causes(self, named: list[str | None], start: str | None = None) -> None:
        for step in range(MOST_STEPS + 1):
            new = [i for i in dict.fromkeys(named) if i is not None and i != start and i not in self.causes]
            if step == MOST_STEPS:
                self.further_causes = bool(new)
            else:
                self.causes += new
                named = [facts["causedBy"] for facts in self._catalog.facts(RESOLUTION, new)]

    def _trace_consequences(self, start: str) -> None:
        new = [start]
        for step in range(MOST_STEPS + 1):
            # A resolution has one cause, so only the start can be met again.
            new = [i for i in self._ids(RESOLUTIONS, among("causedBy", new)) if i != start]
            if step == MOST_STEPS:
                self.further_consequences = bool(new)
            else:
                self.consequences += new
