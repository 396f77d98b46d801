"""Finds the record that an id means, and all that is linked to it."""

from typing import NamedTuple, TypedDict

from ros_ordo import checks
from ros_ordo.digests import name_of
from ros_ordo.errors import UnknownReference, UsageError
from ros_ordo.ledger.catalog import Catalog
from ros_ordo.ledger.handoffs.recordings import Recordings
from ros_ordo.ledger.insight import entries
from ros_ordo.ledger.insight.links import Links
from ros_ordo.ledger.insight.vocabulary import PLURALS, singular
from ros_ordo.projections.standing import name_in, target_of
from ros_ordo.quoting import inert, quoted
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import AMENDABLE, KINDS, RECORDING, JsonObject, Kind
from ros_ordo.store.columns import EFFECTS
from ros_ordo.store.conditions import among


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
    amendments: list[JsonObject]


class Subject(NamedTuple):
    kind: str
    identity: str


def find(catalog: Catalog, word: str, kind: str | None) -> Subject:
    """An identity comes first. Failing that, an effect's id means its latest observation."""
    word, kind = checks.text("the id", word), None if kind is None else singular(kind)
    found = [
        Subject(row.name, word) for row in KINDS if kind in (None, row.name) and catalog.facts(row, [word])
    ]
    found += [
        Subject(name, word)
        for name, row in AMENDABLE.items()
        if kind in (None, name) and Subject(name, word) not in found and _is_redacted(catalog, row, word)
    ]
    if not found and kind in (None, "effect"):
        found += [
            Subject("effect", i)
            for i in catalog.ids(EFFECTS, among("effectId", [word]), limit=1, with_retracted=True)
        ]
    if kind in (None, "handoff") and not any(subject.identity == word for subject in found):
        found += [Subject("handoff", digest) for digest in Recordings(catalog).called(word)]
    if not found:
        raise UnknownReference(
            f"no {kind or 'record'} in {inert(catalog.store.place)} has the id {quoted(word)}. "
            "Ids are exact; `ros ordo list KIND --text PART` finds one by a part of it."
        )
    if len({subject.kind for subject in found}) > 1:
        kinds = " or ".join(dict.fromkeys(f"--kind {subject.kind}" for subject in found))
        raise UsageError(f"records of several kinds have the id {quoted(word)}. Choose with {kinds}.")
    if len(found) > 1:
        digests = " or ".join(subject.identity for subject in found)
        raise UsageError(f"the name {quoted(word)} has forked. Choose {digests}.")
    return found[0]


def _is_redacted(catalog: Catalog, kind: Kind, identity: str) -> bool:
    return bool(catalog.standing.of(kind, name_in(kind, identity), "redact"))


def raw_bytes(catalog: Catalog, subject: Subject) -> bytes:
    if _is_redacted(catalog, AMENDABLE[subject.kind], subject.identity):
        raise UnknownReference(f"{subject.kind} {quoted(subject.identity)} was redacted, so it has no bytes.")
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
    target, links = AMENDABLE[kind], Links(catalog)
    record: JsonObject = {"redacted": True}
    if not _is_redacted(catalog, target, identity):
        found = entries.READERS[PLURALS[kind]](catalog, [identity])
        if not found:
            raise UnknownReference(f"{kind} {quoted(identity)} has just left the ledger, as in a checkout.")
        record = found[0]
        links.tracers[kind](record)
    of_it = [a for a in catalog.standing.all if target_of(a) == (target.folder, name_in(target, identity))]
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
        "amendments": entries.amendments(catalog, [each["amendmentId"] for each in reversed(of_it)]),
    }
