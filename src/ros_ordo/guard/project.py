"""The project that a call concerns, and its policy."""

import os
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, cast

from ros_ordo.errors import InvalidInput, StorageError
from ros_ordo.guard.credentials import Credentials
from ros_ordo.guard.places import Places
from ros_ordo.guard.rules import PRESETS, PROTECTING, RULES
from ros_ordo.guard.state import State, key_of
from ros_ordo.roots import is_repository, nearest_root, up_to_repository

if TYPE_CHECKING:
    from ros_ordo.guard.shapes import Policy

POLICY_FILE = ".ros/guard.yaml"
_PROJECT_VARIABLES = ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR")


class Project:
    def __init__(self, root: str) -> None:
        self.root, self.state = root, State(root)
        self.policy_path = os.path.join(root, *POLICY_FILE.split("/"))

    @classmethod
    def around(cls, folder: str) -> Project:
        """An agent that has gone into a submodule, or out of the project, is still under its policy."""
        folder = os.path.realpath(folder)
        own = up_to_repository(folder)
        above = list(own)
        while above[-1] != os.path.dirname(above[-1]):
            above.append(os.path.dirname(above[-1]))
        declared = map(os.path.realpath, filter(None, map(os.environ.get, _PROJECT_VARIABLES)))
        # Codex gives the command's folder as the event's, and starts the hook in its own.
        started = [] if is_repository(own[-1]) else up_to_repository(os.getcwd())
        governed = (
            each for each in (*above, *declared, *started) if os.path.lexists(os.path.join(each, POLICY_FILE))
        )
        return cls(next(governed, None) or nearest_root(own))

    @cached_property
    def policy(self) -> Policy:
        """Parsed once for each content, since importing YAML takes longer than the rest of a hook."""
        content = b""
        if os.path.lexists(self.policy_path):
            with open(self.policy_path, "rb") as file:
                content = file.read(1024 * 1024)
        # Another release has another file here, and may read the policy otherwise.
        release = os.stat(os.path.join(os.path.dirname(__file__), "core_schemas.py"))
        name = f"cache/{key_of(content.hex(), release.st_mtime_ns, release.st_size)}"
        with suppress(StorageError):
            if cached := self.state.read(name):
                return cast("Policy", cached)
        policy = self._read_policy()
        with suppress(OSError):
            if os.path.isdir(self.state.folder):
                self.state.write(name, policy)
        return policy

    @cached_property
    def places(self) -> Places:
        return Places(self.root, [self.state.folder, self.audit_path])

    @cached_property
    def credentials(self) -> Credentials:
        return Credentials(self.root, self.policy["credentials"], self.policy["notCredentials"])

    @property
    def audit_path(self) -> str:
        declared = self.policy["audit"]
        return (
            os.path.join(self.root, os.path.expanduser(declared))
            if declared
            else self.state.path("audit.jsonl")
        )

    @property
    def is_real(self) -> bool:
        """In just any folder, calls are judged, but nothing is left behind."""
        return (
            os.path.isdir(os.path.join(self.root, ".ros", "ordo"))
            or is_repository(self.root)
            or os.path.lexists(self.policy_path)
        )

    @property
    def is_minimal(self) -> bool:
        return self.policy["preset"] == "minimal"

    def answer_to_rule(self, rule: str) -> str:
        declared = cast("dict[str, str]", self.policy["rules"])
        return declared.get(rule, "pass" if self.is_minimal and rule not in PROTECTING else RULES[rule][0])

    def answer_to_effect(self, effect: str) -> str:
        return cast("dict[str, str]", self.policy["effects"]).get(
            effect, PRESETS[self.policy["preset"]][effect]
        )

    def _read_policy(self) -> Policy:
        from pydantic_core._pydantic_core import SchemaValidator

        from ros_ordo.guard.core_schemas import CORE_SCHEMAS
        from ros_ordo.settings.reading import SettingsFile

        if not os.path.lexists(self.policy_path):
            return cast("Policy", SchemaValidator(CORE_SCHEMAS["guard"]).validate_python({}))
        file = SettingsFile(self.policy_path, CORE_SCHEMAS["guard"])
        context = file.value["context"]
        if not context["warn"] <= context["soft"] <= context["hard"]:
            file.refuse([(["context"], "must have warn, soft and hard in rising order")], InvalidInput)
        return cast("Policy", file.value)
