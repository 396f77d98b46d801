"""Programs that run another command."""

import re
from contextlib import suppress

from ros_ordo.guard.programs.invocation import Handler, Invocation, for_each
from ros_ordo.guard.shell.marks import ENVIRONMENT, UNKNOWN
from ros_ordo.guard.shell.options import Options

# Of each: the options that take a value, and how many operands come before the command.
_PREFIXES = {
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C -S -P --unset --chdir --split-string", 0),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n", 0),
    "time": ("-f -o --format --output", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "stdbuf": ("-i -o -e", 0),
    "exec": ("-a", 0),
    "flock": ("-w -E --timeout", 1),
    "taskset": ("", 1),
    "strace": ("-e -o -p -s", 0),
    "npx": ("-p --package", 0),
    "uvx": ("-p --from --with --python", 0),
    "dotenv": ("-e -f -c -v", 0),
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "busybox", "chronic", "unbuffer"), ("", 0)),
    **dict.fromkeys(("caffeinate", "xvfb-run", "bunx", "coproc", "cross-env", "pkexec", "noglob"), ("", 0)),
}
# Tools that run a command only after one of these words.
_RUNNERS = {
    **dict.fromkeys(("uv", "poetry", "pipenv", "pdm", "hatch", "pipx", "rye", "pixi"), ("run",)),
    **dict.fromkeys(("conda", "mamba", "micromamba", "op", "doppler"), ("run",)),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bundle", "mise", "asdf", "pyenv", "rbenv"), ("exec", "dlx")),
}
_RUNNER_VALUES = (
    "-n -p --name --with --python --project --directory --extra --group --env-file --package --spec"
)
_XARGS_VALUES = "-I -n -P -L -s -d -E -a -j --max-args --max-procs --delimiter --arg-file --jobs"
_MOST_ITEMS = 50


def launched_by(call: Invocation) -> list[str]:
    if call.name not in _RUNNERS:
        return []
    first, *rest = call.options(_RUNNER_VALUES, leading=True).operands or [""]
    return Options(rest, _RUNNER_VALUES, leading=True).operands if first in _RUNNERS[call.name] else []


def _prefix(call: Invocation) -> str:
    valued, skipped = _PREFIXES[call.name]
    options = call.options(valued, leading=True)
    words = options.operands[skipped:]
    if call.name == "command" and options.has("-v -V"):
        return "\n".join(words)
    while words and re.match(r"\w+=|-$|--$", words[0]):
        del words[0]
    if call.name == "env" and (joined := options.values("-S --split-string")):
        return call.script(" ".join([*joined, *words]))
    if words[:1] == ["-c"]:
        return call.script(" ".join(words[1:]))
    if call.name == "dotenv" and words[:1] == ["run"]:
        words = Options(words[1:], leading=True).operands
    if not words:
        is_dump = call.name == "env" and not options.has("-i --help --version")
        return ENVIRONMENT if is_dump else _shell_on_stdin(call) if options.has("-s -i") else ""
    if call.name in ("command", "builtin", "time"):
        call.act.serves_handoff = True
        return call.shell.run(words, call.stdin)
    return call.run(words, "".join(options.values("--chdir -C" if call.name == "env" else "--chdir -D")[-1:]))


def _shell(call: Invocation) -> str:
    options = call.options("-o -O --rcfile --init-file", leading=True)
    first, *rest = options.operands or ["-"]
    if options.has("-n --version --help"):
        return UNKNOWN
    if options.has("-c --command"):
        return call.script(first, rest[1:], call.stdin)
    if first.startswith("/dev/fd/"):
        return call.script(first.removeprefix("/dev/fd/"))
    if first in ("-", "/dev/stdin") or options.has("-s"):
        return _shell_on_stdin(call)
    call.act.has_effect("exec")
    call.act.read(first)
    return UNKNOWN


def _shell_on_stdin(call: Invocation) -> str:
    return call.script(call.stdin)


def _su(call: Invocation) -> str:
    commands = call.options("-c -s -g --command").values("-c --command")
    return call.script(commands[0]) if commands else _shell_on_stdin(call)


def _xargs(call: Invocation) -> str:
    options = call.options(_XARGS_VALUES, leading=True)
    call.act.read(*options.values("-a --arg-file"))
    command, items = options.operands or ["echo"], call.stdin.split()[:_MOST_ITEMS] or [UNKNOWN]
    with suppress(ValueError):
        at = command.index(":::")
        command, items = command[:at], command[at + 1 :]
    if call.name == "parallel":
        template = " ".join(command) + " {}" * ("{" not in "".join(command))
        return "".join(call.script(template.replace("{}", item)) for item in items)
    call.stdin = ""
    for marker in options.values("-I") or ["{}"] * options.has("-i --replace"):
        return "".join(call.run([word.replace(marker, item) for word in command]) for item in items)
    return call.run([*command, *items])


def _foreign_shell(call: Invocation) -> str:
    call.act.has_effect("exec")
    if any(
        word.lower() in ("-c", "-command", "/c", "-e", "-enc", "-encodedcommand") for word in call.arguments
    ):
        call.act.alarm("unreadable", "the guard reads only POSIX shell")
    return UNKNOWN


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(_PREFIXES, _prefix),
    **for_each("sh bash zsh dash ksh ash fish", _shell),
    **for_each("su runuser script", _su),
    **for_each("xargs parallel", _xargs),
    **for_each("pwsh powershell cmd", _foreign_shell),
    "watch": lambda call: call.script(" ".join(call.options("-n --interval", leading=True).operands)),
}
