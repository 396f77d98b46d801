"""What a handoff rests on in the ledger, and the recording that keeps that."""

import os
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple, cast

from ros_ordo.digests import digest, name_of
from ros_ordo.errors import Conflict, UnknownReference
from ros_ordo.ledger.attempts import AttemptKey, Attempts
from ros_ordo.ledger.catalog import Catalog
from ros_ordo.ledger.handoffs.artifacts import Artifacts
from ros_ordo.ledger.handoffs.recordings import Recordings
from ros_ordo.ledger.references import counted
from ros_ordo.projections.current import select_assessment
from ros_ordo.projections.standing import subject_digest, target_of
from ros_ordo.projections.texts import cited_by_resolution
from ros_ordo.quoting import inert, quoted
from ros_ordo.records.codec import encode
from ros_ordo.records.identity import file_name, sort_key
from ros_ordo.records.kinds import ASSESSMENT, EFFECT, RECORDING, RESOLUTION, SEARCH, JsonObject
from ros_ordo.store.columns import EFFECTS
from ros_ordo.store.conditions import among

if TYPE_CHECKING:
    from ros_ordo.projections.shapes import Attempt, Handoff
    from ros_ordo.records.shapes import Assessment, Resolution


class Basis(NamedTuple):
    """A handoff's records as they are now."""

    resolution: Resolution | None
    assessments: list[Assessment]
    attempt_keys: list[AttemptKey]
    attempts: list[Attempt]
    # Those that bear on the resolution, on the searches that it cites, or on the effects.
    amendments: list[JsonObject]

    @property
    def assessment(self) -> Assessment | None:
        return select_assessment(self.assessments)

    def assessment_note(self) -> JsonObject | None:
        selected = self.assessment
        return (
            {"assessmentId": selected["assessmentId"], "digest": digest(encode(selected))}
            if selected
            else None
        )


def read_basis(catalog: Catalog, attempts: Attempts, handoff: Handoff, effect_ids: Collection[str]) -> Basis:
    """Its effects are those named and those linked to its resolution, each with all of its attempts."""
    resolution_id = handoff["resolutionId"]
    resolutions, assessments = [], []
    if resolution_id is not None:
        resolutions = catalog.facts(RESOLUTION, [resolution_id])
        assessments = counted(catalog.store, catalog.standing, ASSESSMENT, "resolutionId", resolution_id)
    effect_ids = {*effect_ids, *(effect_id for effect_id, _ in attempts.linked_to(resolution_id))}
    keys = attempts.of_effects(effect_ids)
    return Basis(
        cast("Resolution", resolutions[0]) if resolutions else None,
        cast("list[Assessment]", assessments),
        keys,
        attempts.read(keys),
        _amendments(catalog, resolution_id, resolutions, effect_ids) if catalog.standing.in_force else [],
    )


def _amendments(
    catalog: Catalog, resolution_id: str | None, resolutions: list[JsonObject], effect_ids: Collection[str]
) -> list[JsonObject]:
    own = [] if resolution_id is None else [resolution_id]
    once_linked = catalog.select(EFFECTS, ["effectId"], among("resolutionId", own), with_retracted=True)[0]
    subjects = set(map(subject_digest, [*effect_ids, *once_linked]))
    targets = {(RESOLUTION.folder, file_name(identity)) for identity in own} | {
        (SEARCH.folder, file_name(cited)) for facts in resolutions for cited in cited_by_resolution(facts)
    }
    return [
        each
        for each in catalog.standing.in_force
        if each["action"] != "reformat"
        and (
            target_of(each) in targets or (each["kind"] == EFFECT.name and each["subjectDigest"] in subjects)
        )
    ]


def named_files(handoff: Handoff) -> list[str]:
    return list(dict.fromkeys([handoff["authority"]["source"], *handoff["authoritativeArtifacts"]]))


def record(catalog: Catalog, handoff: Handoff, name: str | None, effect_ids: list[str]) -> None:
    store = catalog.store
    basis = read_basis(catalog, Attempts(catalog), handoff, effect_ids)
    recordings = Recordings(catalog)
    heads = recordings.names().get(name, []) if name is not None else []
    recording = {
        "schema": RECORDING.schema,
        "schemaVersion": RECORDING.version,
        "name": name,
        "replaces": heads,
        "overrules": recordings.reversed_by(handoff["resolutionId"], handoff["supersededResolutionIds"]),
        "handoff": handoff,
        "files": dict(_digested(store.layout.root, named_files(handoff))),
        "assessment": basis.assessment_note(),
        "effectIds": sorted(
            {*effect_ids, *(attempt["effectId"] for attempt in basis.attempts)}, key=sort_key
        ),
        "attempts": [
            {key: seen[key] for key in ("effectId", "attemptedAt", "state")} for seen in basis.attempts
        ],
    }
    if basis.amendments:
        recording["amendmentIds"] = sorted(each["amendmentId"] for each in basis.amendments)
    if len(heads) == 1:
        head = recordings.read(heads[0])
        # Saying the same again is a repeat, and must not make a fork with another branch.
        if head == recording | {"replaces": head["replaces"]}:
            recording = head
    if catalog.standing.of(RECORDING, name_of(digest(encode(recording))), "redact"):
        raise Conflict(
            "exactly this handoff was redacted, and cannot be recorded again. Leave the secret out."
        )
    store.publish_document(RECORDING, recording)


def _digested(root: str, paths: list[str]) -> Iterator[tuple[str, str]]:
    artifacts = Artifacts(root)
    for path in paths:
        portable = artifacts.portable(path)
        if portable is None:
            raise _unrecordable(root, path, "leads outside the repository")
        file_digest = artifacts.digest(portable)
        if file_digest is None:
            exists = os.path.exists(os.path.join(root, path))
            raise _unrecordable(root, path, "is not a regular file" if exists else "does not exist")
        yield portable, file_digest


def _unrecordable(root: str, path: str, reason: str) -> UnknownReference:
    return UnknownReference(
        f"{quoted(path)} {reason}. To be recorded, the source and each authority artifact must be a file "
        f"in the repository, named relative to {inert(root)}."
    )
