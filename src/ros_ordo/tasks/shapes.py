"""The one declaration of a workflow, of `.ros/tasks.yaml`, and of what tasks store.

As for the records, `make generate` derives the JSON Schemas and `core_schemas.py` from these.
"""

from typing import Annotated, Any, Literal, TypedDict

from pydantic import Field

from ros_ordo.tasks.names import NAME, SUFFIX

Name = Annotated[str, Field(pattern=f"^{NAME}$")]
OptionalName = Annotated[Name | None, Field(default=None)]
Digest = Annotated[str, Field(pattern="^blake3:[0-9a-f]{64}$")]
Suffix = Annotated[str, Field(pattern=f"^({SUFFIX})?$")]
Command = Annotated[str, Field(pattern=r"^[^\x00]*[^\x00\s][^\x00]*$")]
Seconds = Annotated[float, Field(gt=0, le=1_000_000)]
ExitCodes = list[Annotated[int, Field(ge=1, le=255)]]
Texts = Annotated[list[str], Field(default_factory=list)]
Flag = Annotated[bool, Field(default=False)]
Role = Literal["analysis", "decision", "plan", "build-spec", "review", "verification"]


class Check(TypedDict):
    """A command that a gate runs."""

    name: Name
    run: Annotated[Command | None, Field(default=None, description="Without it, the name is looked up.")]
    expect: Annotated[Literal["success", "failure"], Field(default="success")]
    timeout: Annotated[Seconds | None, Field(default=None)]
    pendingOn: Annotated[ExitCodes | None, Field(default=None)]
    failedOn: Annotated[ExitCodes | None, Field(default=None, description="For `expect: failure`.")]


class Gate(TypedDict):
    """What must hold before the stage's artifact is accepted."""

    checks: Annotated[list[Check], Field(default_factory=list)]
    approval: Flag
    noBlockingQuestion: Annotated[bool, Field(default=True)]
    survivesCodeChanges: Flag


class Entry(TypedDict):
    """What must hold, besides `needs`, before the stage takes a submission."""

    files: Texts
    noBlockingQuestion: Flag


class Stage(TypedDict):
    id: Name
    role: Role
    request: str
    needs: Annotated[list[Name] | None, Field(default=None, description="By default, the stage above.")]
    output: Annotated[dict[str, Any] | None, Field(default=None, description="A JSON Schema.")]
    entry: Annotated[Entry, Field(default_factory=dict, validate_default=True)]
    gate: Annotated[Gate, Field(default_factory=dict, validate_default=True)]
    skippable: Flag
    external: Flag
    lock: OptionalName
    writes: Annotated[list[str] | None, Field(default=None, description="For the guard. By default, all.")]


class Workflow(TypedDict):
    """A graph of stages, each of which ends in a gate."""

    schemaVersion: Literal[1]
    name: Name
    version: Annotated[int, Field(default=1, ge=0, le=2**31 - 1)]
    description: Annotated[str, Field(default="")]
    stages: Annotated[list[Stage], Field(min_length=1, max_length=200)]


class NamedCheck(TypedDict):
    run: Command
    timeout: Annotated[Seconds | None, Field(default=None)]
    pendingOn: Annotated[ExitCodes | None, Field(default=None)]
    failedOn: Annotated[ExitCodes | None, Field(default=None, description="For `expect: failure`.")]


class Configuration(TypedDict):
    """`.ros/tasks.yaml`: what the names of checks mean in this repository, and its standing documents."""

    schemaVersion: Annotated[Literal[1], Field(default=1)]
    checks: Annotated[dict[Name, NamedCheck], Field(default_factory=dict)]
    documents: Texts


class Event(TypedDict):
    schema: Literal["ros.task-event"]
    schemaVersion: Literal[1]
    task: str
    sequence: Annotated[int, Field(ge=1)]
    after: Digest | None
    at: str
    type: str


class Started(Event):
    goal: str
    workflow: Workflow
    checks: dict[Name, NamedCheck]


class Pinned(Event):
    checks: dict[Name, NamedCheck]


class Submitted(Event):
    stage: Name
    artifact: Digest
    suffix: Suffix
    code: Digest | None


class Skipped(Event):
    stage: Name
    reason: str


class Reason(TypedDict):
    kind: Literal[
        "failed", "timed-out", "pending", "missing", "output", "unstable", "upstream", "approval", "question"
    ]
    text: str
    check: Name | None


class Gated(Event):
    stage: Name
    startedAt: str
    artifact: Digest
    code: Digest | None
    checks: list[Check]
    reasons: list[Reason]


class Reviewed(Event):
    stage: Name
    artifact: Digest
    code: Digest | None
    by: str | None
    reason: str | None


class Decided(Event):
    text: str
    why: str | None
    supersedes: list[str]


class Asked(Event):
    text: str
    stage: Name | None
    blocking: bool


class Answered(Event):
    question: str
    text: str


class Finalized(Event):
    code: Digest | None


class Promoted(Event):
    stage: Name
    name: str
    supersedes: list[str]


class Settled(Event):
    abandons: list[Digest]


class Origin(TypedDict):
    name: str
    task: Name
    stage: Name
    artifact: Digest


class Provenance(Origin):
    schema: Literal["ros.canonical-provenance"]
    schemaVersion: Literal[1]
    suffix: Suffix
    role: Role
    goal: str
    workflow: Name
    verdict: Digest
    finalized: Digest
    code: Digest | None
    supersedes: list[Origin]


SETTINGS = {"workflow": Workflow, "tasks": Configuration}
STORED = {
    "started": Started,
    "pinned": Pinned,
    "submitted": Submitted,
    "skipped": Skipped,
    "gated": Gated,
    "approved": Reviewed,
    "rejected": Reviewed,
    "decided": Decided,
    "asked": Asked,
    "answered": Answered,
    "finalized": Finalized,
    "promoted": Promoted,
    "settled": Settled,
    "provenance": Provenance,
}
