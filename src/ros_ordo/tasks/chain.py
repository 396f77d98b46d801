"""A task's files. Each event is named by its own digest, and names the digest of the one before.

Two branches therefore never write one name with different content, so git merges them, and a task that was
advanced on both has two heads. An artifact is on disk before the event that names it.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

import orjson
from pydantic_core._pydantic_core import SchemaValidator, ValidationError

from ros_ordo import durable, locks
from ros_ordo.digests import PREFIX, digest
from ros_ordo.errors import UnknownReference, UnsupportedVersion, reporting_io
from ros_ordo.local import local_folder, local_path
from ros_ordo.quoting import quoted
from ros_ordo.tasks.core_schemas import CORE_SCHEMAS
from ros_ordo.tasks.errors import DamagedTask

IN_ROOT = ".ros/tasks"
# Two branches may each add these files, and git merges them only while they are equal. Never change them.
# The second keeps a project's `artifacts/` or `*.log` from leaving out a part of a task.
_FOR_GIT = {".gitattributes": b"* -text\n", ".gitignore": b"![!.]*\n"}
RESTORE = "Restore it with git."

_EVENT_NAME = r"\d{4,}-([0-9a-f]{64})\.json"


class Event(NamedTuple):
    digest: str
    # From the root.
    path: str
    facts: Any


class Chain:
    def __init__(self, root: str, task: str) -> None:
        self.root, self.task = root, task
        self.folder = f"{IN_ROOT}/{task}"

    def place(self, path: str) -> str:
        return os.path.join(self.root, *path.split("/"))

    def local(self, *names: str) -> str:
        return local_path(self.root, "tasks", self.task, *names)

    def local_folder(self, *names: str) -> str:
        return local_folder(self.root, "tasks", self.task, *names)

    def files_in(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(self.place(f"{self.folder}/{folder}")))
        except FileNotFoundError, NotADirectoryError:
            return []

    def exists(self) -> bool:
        return bool(self._event_names())

    def sides(self) -> list[list[Event]]:
        """For each head, the events that lead to it. More than one is a fork."""
        events = {event.digest: event for event in map(self._read, self._event_names())}
        if not events or any(event.facts["task"] != self.task for event in events.values()):
            raise UnknownReference(f"there is no task {quoted(self.task)}. See `ros task list`.")
        passed = set()
        for event in events.values():
            after = event.facts["after"]
            if (after is None) != (event.facts["type"] == "started") or (after and after not in events):
                raise DamagedTask(f"the event before {event.path} is missing. {RESTORE}")
            passed |= {after, *event.facts.get("abandons", ())}
        sides = [[events[head]] for head in sorted(events.keys() - passed)]
        for side in sides:
            while after := side[-1].facts["after"]:
                side.append(events[after])
        return [side[::-1] for side in sides]

    @contextmanager
    def writing(self) -> Iterator[None]:
        with reporting_io("write the task"), locks.holding(os.path.join(self.local_folder(), ".lock")):
            yield

    def append(self, head: Event | None, kind: str, **members: Any) -> Event:
        facts = {
            "schema": "ros.task-event",
            "schemaVersion": 1,
            "task": self.task,
            "sequence": head.facts["sequence"] + 1 if head else 1,
            "after": head and head.digest,
            "at": now(),
            "type": kind,
            **members,
        }
        data = encode(_validator(kind).validate_python(facts))
        path = f"{self.folder}/events/{facts['sequence']:04}-{hex_of(digest(data))}.json"
        self.prepare_for_git(IN_ROOT)
        # A recorded handoff rests on such a file, and so goes stale with the task's next step.
        for name in self.files_in("handoff"):
            durable.remove(self.place(f"{self.folder}/handoff/{name}"))
        self.put(path, data)
        return Event(digest(data), path, facts)

    def make_durable(self, head: Event) -> None:
        """Before a repeat is acknowledged: whoever wrote the event may have been killed before its sync."""
        durable.sync([os.path.dirname(self.place(head.path))])

    def prepare_for_git(self, folder: str) -> None:
        for name, content in _FOR_GIT.items():
            if not os.path.lexists(self.place(f"{folder}/{name}")):
                self.put(f"{folder}/{name}", content)

    def put(self, path: str, data: bytes) -> None:
        durable.install(self.local(".staged"), self.place(path), data)

    def artifact_path(self, submission: Event) -> str:
        return self.artifact_named(submission.facts["artifact"], submission.facts["suffix"])

    def artifact_named(self, content: str, suffix: str) -> str:
        return f"{self.folder}/artifacts/{hex_of(content)[:32]}{suffix}"

    def artifact(self, submission: Event) -> bytes | None:
        """None if the file is gone, or is no longer what was submitted."""
        return intact(self.place(self.artifact_path(submission)), submission.facts["artifact"])

    def _event_names(self) -> list[str]:
        return [name for name in self.files_in("events") if re.fullmatch(_EVENT_NAME, name)]

    def _read(self, name: str) -> Event:
        path, named = f"{self.folder}/events/{name}", PREFIX + name[-69:-5]
        data = intact(self.place(path), named)
        if data is None:
            raise DamagedTask(f"{path} was changed after it was written. {RESTORE}")
        return Event(named, path, parse_stored(path, data))


def parse_stored(path: str, data: bytes, kind: str | None = None) -> Any:
    try:
        document = orjson.loads(data)
        kind = kind or document["type"]
        if document["schemaVersion"] != 1 or kind not in CORE_SCHEMAS:
            raise UnsupportedVersion(f"{path} was written by a later release. Upgrade ros-ordo.")
        return _validator(kind).validate_python(document)
    except orjson.JSONDecodeError, ValidationError, KeyError, TypeError:
        raise DamagedTask(f"{path} is not as ros wrote it. {RESTORE}") from None


def intact(place: str, expected: str) -> bytes | None:
    if not os.path.isfile(place):
        return None
    with open(place, "rb") as file:
        data = file.read()
    return data if digest(data) == expected else None


def encode(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def hex_of(content_digest: str) -> str:
    return content_digest.removeprefix(PREFIX)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


@cache
def _validator(kind: str) -> SchemaValidator:
    return SchemaValidator(CORE_SCHEMAS[kind])
