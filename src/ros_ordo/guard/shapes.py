"""The one declaration of `.ros/guard.yaml`."""

from typing import Annotated, Literal, TypedDict

from pydantic import Field

Answer = Literal["pass", "ask", "deny"]
Effect = Literal["read", "write", "exec", "external"]
Rule = Literal[
    "credentials",
    "secrets",
    "removal",
    "discard",
    "forced-push",
    "destructive",
    "ledger",
    "own-rules",
    "persons-word",
    "irreversible",
    "unreadable",
]
Text = Annotated[str, Field(pattern=r"^[^\x00]*[^\x00\s][^\x00]*$")]
Patterns = Annotated[list[Text], Field(default_factory=list)]
Count = Annotated[int, Field(ge=0)]
Percent = Annotated[float, Field(gt=0, le=100)]


class Budget(TypedDict):
    """The most calls in one session of an agent, and on one day, by UTC."""

    run: Annotated[Count | None, Field(default=None)]
    day: Annotated[Count | None, Field(default=None)]


class Context(TypedDict):
    """Percentages of the context window, and its size in tokens where the agent does not report that."""

    warn: Annotated[Percent, Field(default=75.0)]
    soft: Annotated[Percent, Field(default=80.0)]
    hard: Annotated[Percent, Field(default=85.0)]
    window: Annotated[Annotated[int, Field(ge=1000)] | None, Field(default=None)]


class Policy(TypedDict):
    """`.ros/guard.yaml`: what an agent's tool calls may do."""

    schemaVersion: Annotated[Literal[1], Field(default=1)]
    preset: Annotated[Literal["default", "strict", "minimal"], Field(default="default")]
    effects: Annotated[dict[Effect, Answer], Field(default_factory=dict)]
    rules: Annotated[dict[Rule, Answer], Field(default_factory=dict)]
    tools: Annotated[dict[Text, Effect], Field(default_factory=dict)]
    commands: Annotated[dict[Text, Effect], Field(default_factory=dict)]
    credentials: Patterns
    notCredentials: Patterns
    branches: Annotated[
        list[Text],
        Field(default=["main", "master", "trunk", "develop", "production", "release", "release/*"]),
    ]
    roles: Annotated[bool, Field(default=False)]
    notes: Annotated[list[Text], Field(default=["*.md", ".ros", "handoff*.json"])]
    budgets: Annotated[dict[Effect, Budget], Field(default_factory=dict)]
    context: Annotated[Context, Field(default_factory=dict, validate_default=True)]
    handoff: Annotated[Text | None, Field(default=None)]
    audit: Annotated[Text | None, Field(default=None)]


SETTINGS = {"guard": Policy}
STORED: dict[str, type] = {}
