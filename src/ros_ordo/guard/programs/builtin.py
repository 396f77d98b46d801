"""The shell's own commands, and those that only print something."""

import os
import re

from ros_ordo.guard.programs.invocation import Handler, Invocation, for_each
from ros_ordo.guard.shell.marks import ENVIRONMENT, UNKNOWN, is_known, obscured
from ros_ordo.guard.shell.words import unescaped

# They look at names, sizes or the machine, and never show what a file holds.
_LOOKING = """
: true false test [ [[ exit return break continue shift wait sleep unset alias unalias ulimit umask shopt hash
type whereis stat file du df tree readlink wc cksum md5sum sha1sum sha256sum sha512sum shasum b3sum date cal
whoami id groups uname hostname nproc uptime free ps pgrep top lsof jobs seq expr yes tput clear man help
locale getconf arch lsblk lscpu netstat ss history dirs
"""


def _look(call: Invocation) -> str:
    call.act.serves_handoff = call.name in ("date", "true", ":", "test", "wc")
    return UNKNOWN


def _echo(call: Invocation) -> str:
    call.act.serves_handoff = True
    words = list(call.arguments)
    has_escapes = False
    while words and re.fullmatch("-[neE]+", words[0]):
        has_escapes |= "e" in words.pop(0)
    return (unescaped(" ".join(words)) if has_escapes else " ".join(words)) + "\n"


def _printf(call: Invocation) -> str:
    call.act.serves_handoff = True
    options = call.options("-v", leading=True)
    form, *values = options.operands or [""]
    pieces, output = re.split(r"%[-.\d]*[a-z]", unescaped(form)), ""
    while True:
        output += pieces[0] + "".join((values.pop(0) if values else "") + piece for piece in pieces[1:])
        if not values or len(pieces) == 1:
            break
    call.shell.variables.update(dict.fromkeys(options.values("-v"), output))
    return "" if options.has("-v") else output


def _cd(call: Invocation) -> str:
    call.act.serves_handoff = True
    shell, (target, *_) = call.shell, [*call.options().operands, "~"]
    is_return = target == "-" or call.name == "popd"
    folder = shell.variables.get("OLDPWD", UNKNOWN) if is_return else call.act.place(target)
    may_be_made = any(act.effect != "read" for act in shell.acts) or not is_known(folder) or "*" in folder
    # After a `cd` that fails, the next line runs where the shell was.
    if shell.is_in_list or may_be_made or os.path.isdir(folder):
        shell.variables.update(OLDPWD=call.act.folder, PWD=folder)
    return ""


def _set(call: Invocation) -> str:
    call.shell.has_pipefail |= "pipefail" in call.arguments
    return "" if call.arguments else ENVIRONMENT


def _read(call: Invocation) -> str:
    lines = set(call.stdin.splitlines())
    value = lines.pop() if len(lines) == 1 else obscured(call.stdin)
    call.shell.variables.update(dict.fromkeys(call.options("-d -p -n -t -u").operands, value))
    return ""


def _printenv(call: Invocation) -> str:
    return "\n".join(map(call.shell.words.variable, call.options().operands)) or ENVIRONMENT


def _of_path(call: Invocation) -> str:
    call.act.serves_handoff = True
    path = (call.options().operands or ["."])[0]
    if call.name == "dirname":
        return obscured(path) if not is_known(path[-1:]) else os.path.dirname(path.rstrip("/")) or "."
    return os.path.basename(path) if call.name == "basename" else call.act.place(path)


def _ls(call: Invocation) -> str:
    options = call.options()
    return "\n".join(options.operands if options.has("-d") else [UNKNOWN] if options.operands else ["*"])


def _mktemp(call: Invocation) -> str:
    call.act.has_effect("write")
    return f"{call.shell.variables['TMPDIR']}/tmp.new"


def _source(call: Invocation) -> str:
    (file, *_) = [*call.arguments, ""]
    if file.startswith("/dev/fd/") or file == "/dev/stdin":
        return call.evaluate(call.stdin if file == "/dev/stdin" else file.removeprefix("/dev/fd/"))
    call.act.has_effect("exec")
    call.act.read(file)
    return UNKNOWN


HANDLERS: dict[str, Handler] = {
    **for_each(_LOOKING, _look),
    **for_each("cd pushd popd", _cd),
    **for_each("pwd realpath dirname basename", _of_path),
    **for_each("source .", _source),
    "echo": _echo,
    "printf": _printf,
    "set": _set,
    "read": _read,
    "printenv": _printenv,
    "ls": _ls,
    "mktemp": _mktemp,
    "which": lambda call: "\n".join(call.options().operands),
    "eval": lambda call: call.evaluate(" ".join(call.arguments), call.stdin),
    "trap": lambda call: call.script(call.arguments[0]) if len(call.arguments) > 1 else "",
}
