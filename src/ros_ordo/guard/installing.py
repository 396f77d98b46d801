"""Merges the hooks into an agent's settings, and takes them out again. All else in the file stays."""

import json
import os
import re
import shlex
import shutil
import sys
import sysconfig
from contextlib import suppress
from typing import Any

from ros_ordo import durable
from ros_ordo.errors import InvalidInput, UsageError, reporting_io
from ros_ordo.guard.agents import AGENTS, Agent
from ros_ordo.guard.project import POLICY_FILE, Project
from ros_ordo.guard.rules import PRESETS
from ros_ordo.quoting import inert
from ros_ordo.settings.parsing import parse_json

_POLICY = """\
# What agents may do here. See `ros ordo schema guard`, and try `ros guard explain -- COMMAND`.
schemaVersion: 1

# default: external calls ask. strict: all but reads ask. minimal: only the ledger and the brief.
preset: {preset}

# effects: {{external: deny}}               # read, write, exec or external: pass, ask or deny
# commands: {{"./deploy.sh": external}}     # the effect of your own commands
# handoff: release                        # whose brief an agent gets at its start
# budgets: {{external: {{run: 5, day: 20}}}}
# context: {{window: 200000}}               # Claude Code's thresholds need the window's size in tokens
# roles: true                             # a coordinator writes no code, and a worker starts no worker
"""


class Settings:
    def __init__(self, project: Project, agent: Agent) -> None:
        self._agent, self.path = agent, os.path.join(project.root, *agent.settings.split("/"))
        self._text, self.value = "", {}
        with (
            reporting_io(f"read {agent.settings}"),
            suppress(FileNotFoundError),
            open(self.path, "rb") as file,
        ):
            data = file.read()
            try:
                self._text = data.decode(json.detect_encoding(data))
                self.value = parse_json(self._text.strip() or "{}")
                self.commands()
            except (ValueError, TypeError, AttributeError, RecursionError) as error:
                cause = (
                    inert(str(error))
                    if isinstance(error, ValueError)
                    else "`hooks` is not as the agent defines it"
                )
                raise InvalidInput(
                    f"{agent.settings} was left as it is, since it is not plain JSON settings: {cause}. "
                    "Correct it, and take out any comments."
                ) from None

    def commands(self) -> dict[str, str]:
        """Our command for each event that has one."""
        return {
            event: hook["command"]
            for event, groups in self.value.get("hooks", {}).items()
            if isinstance(groups, list) and groups and isinstance(groups[0], dict)
            for group in groups
            for hook in group.get("hooks", [])
            if _is_ours(hook)
        }

    def covers_all_tools(self) -> bool:
        groups = self.value.get("hooks", {}).get(self._agent.before, [])
        ours = (group for group in groups if any(map(_is_ours, group.get("hooks", []))))
        return all(group.get("matcher", "") in ("*", ".*", "") for group in ours)

    def remove_ours(self) -> None:
        hooks = self.value.get("hooks", {})
        for event in (ours := self.commands()):
            kept = [
                group | {"hooks": others} if any(map(_is_ours, given)) else group
                for group in hooks[event]
                for given in [group.get("hooks", [])]
                if (others := [hook for hook in given if not _is_ours(hook)]) or not given
            ]
            hooks[event] = kept
            if not kept:
                del hooks[event]
        if ours and not hooks:
            del self.value["hooks"]

    def add_ours(self, program: str) -> None:
        agent = self._agent
        for event in (agent.before, *agent.after, agent.start, agent.stop):
            hook: dict[str, Any] = {"type": "command", "command": f"{program} guard hook {agent.name}"}
            hook["timeout"] = agent.timeout
            if event == agent.before:
                # Any other exit code, such as the shell's for a missing program, would let the call through.
                hook["command"] += " || exit 2" * (sys.platform != "win32")
                hook |= {"onFailure": "block"} if agent.name == "claude-code" else {}
            matcher = {"matcher": "*"} if event in (agent.before, *agent.after) else {}
            groups = self.value.setdefault("hooks", {}).setdefault(event, [])
            if not isinstance(groups, list):
                raise InvalidInput(f"{agent.settings} was left as it is, since hooks.{event} is not a list.")
            groups.append({**matcher, "hooks": [hook]})

    def save(self) -> bool:
        """Return whether anything changed."""
        if self.value == parse_json(self._text.strip() or "{}"):
            return False
        if not self.value and not os.path.islink(self.path):
            durable.remove(self.path)
            with suppress(OSError):
                os.rmdir(os.path.dirname(self.path))
            return True
        indent = re.search(r"\n([ \t]+)", self._text)
        text = json.dumps(self.value, indent=indent[1] if indent else 2, ensure_ascii=False)
        text += "\n" * (self._text[-1:] in "\n")
        text = text.replace("\n", "\r\n") if "\r\n" in self._text else text
        durable.replace_whole(self.path, [text.encode(errors="backslashreplace")])
        return True


def install(project: Project, agent: Agent, preset: str | None, program: str | None) -> list[str]:
    """Return the files that it changed."""
    has_policy = os.path.lexists(project.policy_path)
    if has_policy and project.policy["preset"] != (preset or project.policy["preset"]):
        raise UsageError(f"{POLICY_FILE} exists, with another preset. Change `preset` there.")
    settings = Settings(project, agent)
    installed = settings.commands().get(agent.before, "").partition(" guard hook ")[0]
    settings.remove_ours()
    settings.add_ours(program or installed or _this_program())
    with reporting_io("install the guard"):
        if not has_policy:
            durable.replace_whole(project.policy_path, [_POLICY.format(preset=preset or "default").encode()])
        return [POLICY_FILE] * (not has_policy) + [agent.settings] * settings.save()


def uninstall(project: Project, agent: Agent) -> list[str]:
    """The policy goes with the last agent, unless somebody has edited it."""
    settings = Settings(project, agent)
    settings.remove_ours()
    with reporting_io("uninstall the guard"):
        changed = [agent.settings] * settings.save()
        with suppress(FileNotFoundError, InvalidInput), open(project.policy_path, "rb") as file:
            text = file.read().replace(b"\r\n", b"\n")
            is_ours = any(text == _POLICY.format(preset=preset).encode() for preset in PRESETS)
            changed += [POLICY_FILE] * (
                is_ours and not any(Settings(project, each).commands() for each in AGENTS.values())
            )
        if POLICY_FILE in changed:
            durable.remove(project.policy_path)
            with suppress(OSError):
                os.rmdir(os.path.dirname(project.policy_path))
        return changed


def _is_ours(hook: Any) -> bool:
    return bool(re.search(rf" guard hook ({'|'.join(AGENTS)})( \|\| exit 2)?$", str(hook.get("command"))))


def _this_program() -> str:
    """A bare name serves everyone who shares the settings, so a path is the last resort."""
    return "ros" if shutil.which("ros") else shlex.quote(os.path.join(sysconfig.get_path("scripts"), "ros"))
