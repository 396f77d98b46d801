"""Finds the record that an id means, and all that is linked to it."""

from typing import NamedTuple, TypedDict

from ros_ordo import checks
from ros_ordo.errors import UnknownReference, UsageError
from ros_ordo.ledger.catalog import Catalog
from ros_ordo.ledger.handoffs.recordings import Recordings
from ros_ordo.ledger.insight import entries
from ros_ordo.ledger.insight.vocabulary import PLURALS, singular
from ros_ordo.ledger.tables import ASSESSMENTS, EFFECTS, RECORDINGS, RESOLUTIONS, citation
from ros_ordo.projections.texts import cited_by_resolution, cited_in_all
from ros_ordo.quoting import inert, quoted
from ros_ordo.records.digests import name_of
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import ASSESSMENT, KINDS, RECORDING, RESOLUTION, JsonObject
from ros_ordo.store.conditions import among, containing

# Steps along `causedBy`, in each direction. Where each decision names the last, a chain is the whole ledger.
MOST_STEPS = 10


class Dossier(TypedDict):
    """`missingCauses` are named but not ingested. The two `further` members say that a chain goes on."""

    kind: str
    id: str
    record: JsonObject
    causes: list[JsonObject]
    missingCauses: list[str]
    furtherCauses: bool
    consequences: list[JsonObject]
    furtherConsequences: bool
    assessments: list[JsonObject]
    searches: list[JsonObject]
    effects: list[JsonObject]
    handoffs: list[JsonObject]


class Subject(NamedTuple):
    kind: str
    identity: str


def find(catalog: Catalog, word: str, kind: str | None) -> Subject:
    """An identity comes first. Failing that, an effect's id means its latest observation."""
    word, kind = checks.text("the id", word), None if kind is None else singular(kind)
    found = [
        Subject(row.name, word) for row in KINDS if kind in (None, row.name) and catalog.facts(row, [word])
    ]
    if not found and kind in (None, "effect"):
        found += [Subject("effect", i) for i in catalog.ids(EFFECTS, among("effectId", [word]), limit=1)]
    if kind in (None, "handoff") and not any(subject.identity == word for subject in found):
        found += [Subject("handoff", digest) for digest in Recordings(catalog).called(word)]
    if not found:
        raise UnknownReference(
            f"no {kind or 'record'} in {inert(catalog.store.layout.ledger)} has the id {quoted(word)}. "
            "Ids are exact; `ros ordo list KIND --text PART` finds one by a part of it."
        )
    if len({subject.kind for subject in found}) > 1:
        kinds = " or ".join(dict.fromkeys(f"--kind {subject.kind}" for subject in found))
        raise UsageError(f"records of several kinds have the id {quoted(word)}. Choose with {kinds}.")
    if len(found) > 1:
        digests = " or ".join(subject.identity for subject in found)
        raise UsageError(f"the name {quoted(word)} has forked. Choose {digests}.")
    return found[0]


def raw_bytes(catalog: Catalog, subject: Subject) -> bytes:
    if subject.kind == "handoff":
        copies = catalog.store.copies(RECORDING, name_of(subject.identity))
        catalog.store.read_document(RECORDING, name_of(subject.identity))
    else:
        kind, name = next(row for row in KINDS if row.name == subject.kind), file_name(subject.identity)
        copies = catalog.store.copies(kind, name)
        catalog.store.read(kind, name, copies)
    return copies.raw or copies.normalized or b""


def dossier(catalog: Catalog, subject: Subject) -> Dossier:
    kind, identity = subject
    found = entries.READERS[PLURALS[kind]](catalog, [identity])
    if not found:
        raise UnknownReference(f"{kind} {quoted(identity)} has just left the ledger, as in a checkout.")
    record, links = found[0], _Links(catalog)
    {
        "resolution": links.of_resolution,
        "assessment": links.of_assessment,
        "search": links.of_search,
        "effect": links.of_effect,
        "handoff": links.of_handoff,
    }[kind](record)
    decisions = entries.resolutions(catalog, [*links.causes, *links.consequences])
    by_id = {entry["resolutionId"]: entry for entry in decisions}
    return {
        "kind": kind,
        "id": identity,
        "record": record,
        "causes": [by_id[cause] for cause in links.causes if cause in by_id],
        "missingCauses": [cause for cause in links.causes if cause not in by_id],
        "furtherCauses": links.further_causes,
        "consequences": [by_id[later] for later in links.consequences if later in by_id],
        "furtherConsequences": links.further_consequences,
        "assessments": entries.assessments(catalog, links.assessments),
        "searches": entries.searches(catalog, list(dict.fromkeys(links.searches))),
        "effects": entries.effects(catalog, links.effects),
        "handoffs": entries.handoffs(catalog, links.handoffs),
    }


class _Links:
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

    def of_resolution(self, resolution: JsonObject) -> None:
        catalog, identity = self._catalog, resolution["resolutionId"]
        naming_it = among("resolutionId", [identity])
        self._trace_causes([resolution["causedBy"]], identity)
        self._trace_consequences(identity)
        self.assessments = catalog.ids(ASSESSMENTS, naming_it)
        self.searches = cited_in_all(resolution, catalog.facts(ASSESSMENT, self.assessments))
        self._observations_of(catalog.select(EFFECTS, ["effectId"], naming_it)[0])
        superseding = catalog.ids(RECORDINGS, containing("superseded", identity))
        self.handoffs = Recordings(catalog).in_order([*catalog.ids(RECORDINGS, naming_it), *superseding])

    def of_assessment(self, assessment: JsonObject) -> None:
        self._trace_causes([assessment["resolutionId"]])
        self.assessments = self._catalog.ids(ASSESSMENTS, among("resolutionId", [assessment["resolutionId"]]))
        self.searches = assessment["evidenceReferences"]

    def of_search(self, search: JsonObject) -> None:
        catalog, identity = self._catalog, search["observationId"]
        citing = containing("cites", citation(identity))
        self.consequences = [
            facts["resolutionId"]
            for facts in catalog.facts(RESOLUTION, catalog.ids(RESOLUTIONS, citing))
            if identity in cited_by_resolution(facts)
        ]
        self.assessments = [
            facts["assessmentId"]
            for facts in catalog.facts(ASSESSMENT, catalog.ids(ASSESSMENTS, citing))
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
            EFFECTS, ["id", "resolutionId"], among("effectId", set(effect_ids)), latest_first=True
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
            new = [i for i in self._catalog.ids(RESOLUTIONS, among("causedBy", new)) if i != start]
            if step == MOST_STEPS:
                self.further_consequences = bool(new)
            else:
                self.consequences += new
