"""The table of record kinds. The pipeline knows a kind only through its row."""

from typing import Any, NamedTuple

JsonObject = dict[str, Any]


class Kind(NamedTuple):
    name: str
    command: str
    schema: str
    version: int
    identity: str
    folder: str
    # Pairs of timestamps: the first is not before the second.
    not_before: tuple[tuple[str, str], ...] = ()
    # Pairs of members that are both set or both null.
    set_together: tuple[tuple[str, str], ...] = ()
    # Pairs of members of which at least one is set.
    either: tuple[tuple[str, str], ...] = ()
    # Members that hold any JSON, which the shape therefore does not check.
    free_form: tuple[str, ...] = ()
    # The member that names a resolution which must be ingested.
    reference: str | None = None


RESOLUTION = Kind(
    name="resolution",
    command="ingest",
    schema="ordo.resolution-observation",
    version=2,
    identity="resolutionId",
    folder="resolutions",
    not_before=(("completedAt", "startedAt"),),
    free_form=("escalation",),
)
ASSESSMENT = Kind(
    name="assessment",
    command="assess",
    schema="ros.resolution-assessment",
    version=1,
    identity="assessmentId",
    folder="assessments",
    not_before=(("recordedAt", "assessedAt"),),
    reference="resolutionId",
)
SEARCH = Kind(
    name="search",
    command="observe-search",
    schema="ros.search-observation",
    version=1,
    identity="observationId",
    folder="search-observations",
)
EFFECT = Kind(
    name="effect",
    command="observe-effect",
    schema="ros.effect-observation",
    version=1,
    identity="observationId",
    folder="effect-observations",
    not_before=(("observedAt", "attemptedAt"), ("reconciledAt", "attemptedAt")),
    set_together=(("reconciliationResult", "reconciledAt"),),
)

AMENDMENT = Kind(
    name="amendment",
    command="import",
    schema="ros.ledger-amendment",
    version=1,
    identity="amendmentId",
    folder="amendments",
    either=(("recordId", "fileName"),),
)

OBSERVED = (RESOLUTION, ASSESSMENT, SEARCH, EFFECT)
# Kinds are published in this order: no record shows before its amendment, or before its resolution.
KINDS = (AMENDMENT, *OBSERVED)

# Documents that the ledger itself writes. They pass the same gate and validation as records.
HANDOFF = Kind(name="handoff", command="", schema="ros.handoff-authority", version=1, identity="", folder="")
RECORDING = Kind(
    name="recording", command="", schema="ros.handoff-recording", version=1, identity="", folder="handoffs"
)
SEAL = Kind(name="seal", command="", schema="ros.ledger-seal", version=1, identity="", folder="seals")

# By the name that users and amendments call them.
AMENDABLE = {kind.name: kind for kind in KINDS} | {"handoff": RECORDING}
CALLED = {kind: name for name, kind in AMENDABLE.items()}
