"""One tool call, in terms that no longer depend on the agent."""

import os
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

from ros_ordo.guard.acts import EFFECTS, Act
from ros_ordo.guard.tools import acts_of, is_shell, line_of

if TYPE_CHECKING:
    from ros_ordo.guard.project import Project


class Call:
    def __init__(self, project: Project, event: dict[str, Any]) -> None:
        self.tool, self.input = event["tool_name"], event["tool_input"]
        if not (isinstance(self.tool, str) and self.tool and isinstance(self.input, dict)):
            raise ValueError("tool_name must be a name, and tool_input an object")
        self.line = line_of(self.input) if is_shell(self.tool) else None
        self.is_from_subagent = bool(event.get("agent_id"))
        self.is_from_worker = self.is_from_subagent or bool(os.environ.get("ROS_WORKER"))
        policy = project.policy
        self.acts = acts_of(
            self.tool, self.input, os.path.realpath(event["cwd"]), project.root, policy["tools"]
        )
        for act in self.acts:
            for start, effect in policy["commands"].items():
                if _starts_with(act, start.split()):
                    act.effect, act.label = effect, start
        self.effect = max((act.effect for act in self.acts), key=EFFECTS.index)
        self.external = [act for act in self.acts if act.effect == "external" and not act.records_itself]


def _starts_with(act: Act, patterns: list[str]) -> bool:
    """`deploy.sh` stands for that program in any folder."""
    words = [word.removeprefix("./") for word in act.words]
    if words and "/" not in patterns[0]:
        words[0] = words[0].rpartition("/")[2]
    wanted = [pattern.removeprefix("./") for pattern in patterns]
    return len(words) >= len(wanted) and all(map(fnmatchcase, words, wanted, strict=False))
