"""Reads a workflow, and the repository's configuration of tasks."""

import os
import re
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING

from ros_ordo.checks import filled_text
from ros_ordo.errors import UsageError
from ros_ordo.quoting import quoted
from ros_ordo.tasks.core_schemas import CORE_SCHEMAS
from ros_ordo.tasks.names import checked_name, is_name, listed

if TYPE_CHECKING:
    from ros_ordo.settings.reading import Fault
    from ros_ordo.tasks.shapes import Configuration, NamedCheck, Stage, Workflow

PLACEHOLDER = r"\{\{\s*(\w+)\s*\}\}"
PLACEHOLDERS = ("goal", "task", "stage")
_SUFFIXES = (".yaml", ".yml", ".json")
_SHIPPED = os.path.join(os.path.dirname(__file__), "shipped")


def is_file_name(given: str) -> bool:
    return not is_name(given) or given.lower().endswith(_SUFFIXES)


def workflow_file(root: str, given: str) -> str:
    """A file is itself. A name is that of the repository's own workflow, or else of a shipped one."""
    if is_file_name(given):
        if not os.path.isfile(given):
            raise UsageError(f"the workflow file {quoted(given)} does not exist.")
        return given
    files = {
        name: os.path.join(folder, entry)
        for folder in (_SHIPPED, os.path.join(root, ".ros", "workflows"))
        for entry in listed(folder)
        for name, suffix in [os.path.splitext(entry)]
        if suffix in _SUFFIXES
    }
    if given not in files:
        raise UsageError(f"no workflow is named {quoted(given)}. Give a file, or one of {', '.join(files)}.")
    return files[given]


def read_workflow(path: str) -> Workflow:
    """With every `needs` spelled out, and each stage after those that it needs."""
    from ros_ordo.settings.reading import SettingsFile

    file = SettingsFile(path, CORE_SCHEMAS["workflow"])
    workflow: Workflow = file.value
    stages = workflow["stages"]
    for index, stage in enumerate(stages):
        if stage["needs"] is None:
            stage["needs"] = [stages[index - 1]["id"]] if index else []
    file.refuse(
        (["stages", index, *path], fault)
        for index, stage in enumerate(stages)
        for path, fault in _faults(stage, [each["id"] for each in stages], index)
    )
    file.refuse(_cycle(stages))
    ordered: dict[str, Stage] = {}
    while waiting := [stage for stage in stages if stage["id"] not in ordered]:
        stage = next(each for each in waiting if all(need in ordered for need in each["needs"] or ()))
        ordered[stage["id"]] = stage
    workflow["stages"] = list(ordered.values())
    return workflow


def read_configuration(root: str) -> Configuration:
    path = os.path.join(root, ".ros", "tasks.yaml")
    if not os.path.lexists(path):
        return {"schemaVersion": 1, "checks": {}, "documents": []}
    from ros_ordo.settings.reading import SettingsFile

    configuration: Configuration = SettingsFile(path, CORE_SCHEMAS["tasks"]).value
    return configuration


def checks_to_pin(root: str, workflow: Workflow, given: Mapping[str, str]) -> dict[str, NamedCheck]:
    """The commands for the checks that the workflow only names."""
    gates = (stage["gate"] for stage in workflow["stages"])
    named = dict.fromkeys(check["name"] for gate in gates for check in gate["checks"] if not check["run"])
    known = read_configuration(root)["checks"]
    for name, command in given.items():
        if checked_name("a check's name", name) not in named:
            raise UsageError(
                f"the workflow names no check {quoted(name)} without a command. "
                f"It names {', '.join(named) or 'none'}."
            )
        if "\0" in filled_text(f"the command of {name}", command):
            raise UsageError(f"the command of {name} holds a NUL character.")
        plain: NamedCheck = {"run": command, "timeout": None, "pendingOn": None, "failedOn": None}
        known[name] = known.get(name, plain) | {"run": command}
    return {name: known[name] for name in named if name in known}


def _faults(stage: Stage, ids: list[str], index: int) -> Iterator[Fault]:
    if stage["id"].lower() in map(str.lower, ids[:index]):
        yield ["id"], f"is {quoted(stage['id'])}, as is that of an earlier stage"
    for at, need in enumerate(stage["needs"] or ()):
        if need not in ids:
            yield ["needs", at], f"names {quoted(need)}, which is no stage"
    for name in re.findall(PLACEHOLDER, stage["request"]):
        if name not in PLACEHOLDERS:
            yield ["request"], f"has the placeholder {quoted(name)}. These exist: {', '.join(PLACEHOLDERS)}"
    names = [check["name"].lower() for check in stage["gate"]["checks"]]
    for at, name in enumerate(names):
        if name in names[:at]:
            yield ["gate", "checks", at, "name"], "is that of an earlier check of this gate"
    if stage["role"] == "verification" and stage["gate"]["survivesCodeChanges"]:
        yield ["gate", "survivesCodeChanges"], "cannot be true for a verification"
    if stage["output"] is not None:
        from ros_ordo.tasks.outputs import schema_faults

        yield from ((["output", *path], fault) for path, fault in schema_faults(stage["output"]))


def _cycle(stages: list[Stage]) -> Iterator[Fault]:
    try:
        TopologicalSorter({stage["id"]: stage["needs"] or () for stage in stages}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        index = [stage["id"] for stage in stages].index(cycle[0])
        yield ["stages", index, "needs"], f"makes a cycle: {' needs '.join(cycle)}"
