"""`ros` itself, whose steps of approving, promoting, amending and granting are a person's."""

import re

from ros_ordo.guard.programs.invocation import Invocation
from ros_ordo.guard.shell.marks import UNKNOWN, is_known
from ros_ordo.guard.shell.options import Options

_WHERE = "--root --store --ledger"
_EFFECT_VALUES = f"{_WHERE} --effect-id --resolution-id --failed-on --timeout --persist"
_RULES = {
    "ledger": "ordo (retract|redact|resolve-merge|restore)",
    "own-rules": "task (approve|promote|pin)|guard (grant|resume|install|uninstall|focus|hook)",
    "persons-word": "task (answer|reject|settle)",
}
_LOOKING = (
    "ordo (current|check-handoff|brief|effects|list|show|calibration|stats|report|export|verify|schema"
    "|example)|task (status|context|request|list|workflow)|guard (explain|log|grants)|completion .*"
)
_HANDING_OVER = f"{_LOOKING}|ordo handoff|task (handoff|submit|decide|ask)|capture decision"


def ros(call: Invocation) -> str:
    act = call.act
    group, *rest = call.options(_WHERE, leading=True).operands or [""]
    name, *arguments = Options(rest, _WHERE, leading=True).operands or [""]
    command = f"{group} {name}"
    if not name or arguments[:1] in (["--help"], ["-h"]):
        act.has_effect("exec" if group == "mcp" else "read")
        act.serves_handoff = group != "mcp"
        return UNKNOWN
    if command == "capture effect":
        options, first = Options(arguments, _EFFECT_VALUES, leading=True), len(call.shell.acts)
        output = call.run(options.operands)
        for inner in call.shell.acts[first:]:
            inner.records_itself = True
        act.has_effect("exec")
        return output + "".join(map(call.script, options.values("--persist")))
    options = Options(arguments, f"{_WHERE} --output --input --state --check --goal --why --reason")
    if not re.fullmatch(_LOOKING, command) or options.has("--repair"):
        act.has_effect("exec" if command in ("task gate", "flow run") else "write")
    act.serves_handoff, act.spawns = bool(re.fullmatch(_HANDING_OVER, command)), command == "flow run"
    act.write(*options.values("--output"))
    act.read(*options.values("--input"), *options.operands[2:] * (command == "task submit"))
    if not is_known(command):
        act.alarm("unreadable", "only running it would tell which ros command it is")
    if command == "task start" and options.has("--check"):
        act.alarm("persons-word", "it would choose the checks of its own task")
    for rule, pattern in _RULES.items():
        if re.fullmatch(pattern, command):
            act.alarm(rule, f"`ros {command}` is a person's step")
    return ":" if group == "completion" else UNKNOWN


def note_uninstalling(call: Invocation) -> None:
    if {"uninstall", "remove"} & set(call.arguments) and {"ros-ordo", "ros_ordo"} & set(call.arguments):
        call.act.alarm("own-rules", "it would uninstall the guard")
