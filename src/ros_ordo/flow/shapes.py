"""The one declaration of `.ros/flow.yaml`."""

from typing import Annotated, Literal, TypedDict

from pydantic import Field

from ros_ordo.tasks.shapes import Command, ExitCodes, Name, OptionalName, Seconds


class Worker(TypedDict):
    """A shell command that reads a request on stdin, and prints the stage's output."""

    run: Command
    resume: Annotated[Command | None, Field(default=None, description="For each call after the first.")]
    timeout: Annotated[Seconds, Field(default=3600.0)]
    failedOn: Annotated[ExitCodes, Field(default_factory=list, description="These mean: nothing happened.")]


class Configuration(TypedDict):
    """`.ros/flow.yaml`: who does the work of each stage."""

    schemaVersion: Annotated[Literal[1], Field(default=1)]
    workers: dict[Name, Worker]
    worker: OptionalName
    stages: Annotated[dict[Name, Name], Field(default_factory=dict)]
    attempts: Annotated[int, Field(default=3, ge=1, le=100)]


SETTINGS = {"flow": Configuration}
STORED: dict[str, type] = {}
