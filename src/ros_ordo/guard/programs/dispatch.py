"""Finds the handler of a command."""

import os
import re
from itertools import pairwise

from ros_ordo.guard.programs import (
    builtin,
    changing,
    git,
    launchers,
    network,
    own,
    reading,
    searching,
    services,
)
from ros_ordo.guard.programs.invocation import Handler, Invocation, for_each
from ros_ordo.guard.shell.marks import ENVIRONMENT, UNKNOWN, is_known

_MOST_OPERANDS = 200


def _interpreter(call: Invocation) -> str:
    from ros_ordo.guard.programs.interpreters import interpret

    return interpret(call) or _unknown(call)


def _agent(call: Invocation) -> str:
    call.act.spawns = not call.options().has("--version --help -h -v -V")
    return _unknown(call)


_HANDLERS: dict[str, Handler] = {
    **builtin.HANDLERS,
    **reading.HANDLERS,
    **searching.HANDLERS,
    **changing.HANDLERS,
    **launchers.HANDLERS,
    **network.HANDLERS,
    **for_each("python pypy py node nodejs deno perl ruby php", _interpreter),
    **for_each("claude codex gemini", _agent),
    **for_each("ros ros_ordo ros-ordo", own.ros),
    "git": git.git,
}


def run(call: Invocation) -> str:
    if not is_known(call.name):
        call.act.has_effect("exec")
        call.act.alarm("unreadable", "only running it would tell which commands it runs")
        return UNKNOWN
    # As in python3.12, twine@6 and mkfs.ext4.
    plain = re.sub(r"@.*|[\d.]+$|(?<=^mkfs)\..*", "", call.name)
    if call.name not in _HANDLERS and (plain in _HANDLERS or "@" in call.name):
        call.name = plain
    if handler := _HANDLERS.get(call.name):
        return handler(call)
    launched = launchers.launched_by(call)
    return call.run(launched) if launched else _unknown(call)


def _unknown(call: Invocation) -> str:
    """A file that follows an option, as after `--env-file` or `-i`, is for use and not for showing."""
    call.act.has_effect("exec")
    for before, word in pairwise(["", *call.arguments[:_MOST_OPERANDS]]):
        if not before.startswith("-") and os.path.isfile(call.act.place(word)):
            call.act.read(word)
    call.act.write(*call.options().values("--output --out --outfile"))
    own.note_uninstalling(call)
    return services.consult(call) or (ENVIRONMENT if ENVIRONMENT in call.stdin else UNKNOWN)
