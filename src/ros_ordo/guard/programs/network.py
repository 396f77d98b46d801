"""Programs that send data to another machine."""

import re

from ros_ordo.guard.programs.invocation import Handler, Invocation, for_each
from ros_ordo.guard.shell.marks import ENVIRONMENT, UNKNOWN, is_secret
from ros_ordo.guard.shell.options import Options

_SENDING = "-d -F -T --data --data-binary --data-raw --data-urlencode --json --form --upload-file"
_CURL_VALUES = f"""
{_SENDING} -X -H -o -u -A -b -c -e -m -w -x -K -E --request --header --output --user --cacert --key --cert
"""
_WGET_SENDING = "--post-data --post-file --body-data --body-file"
_SSH_VALUES = "-i -o -p -P -l -F -J -L -R -D -e -c -b -E -S"
_LOCAL = r"(?:\w+://)?(?:[^/@]*@)?(?:localhost|[\w.-]+\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|(?=:\d))(?:[:/]|$)"
_READING_METHODS = ("GET", "HEAD", "OPTIONS")


def _curl(call: Invocation) -> str:
    options = call.options(_CURL_VALUES)
    sent = options.values(_SENDING)
    files = (found[1] for value in sent if (found := re.match(r"(?:[^=@]*=?[@<])([^;]+)", value)))
    call.act.read(*files, *options.values("-T --upload-file"))
    call.act.read(*(each.removeprefix("file://") for each in options.operands if each.startswith("file://")))
    call.act.write(*options.values("-o --output"))
    if options.has("-v --verbose") and any(map(is_secret, options.values("-H --header -u --user"))):
        call.act.alarm("secrets", "with --verbose it would print a secret in its headers")
    return _request(call, options, [] if options.has("-G --get") else sent, options.values("-X --request"))


def _wget(call: Invocation) -> str:
    options = call.options(f"{_WGET_SENDING} -O -P -o --method --header --output-document")
    call.act.read(*options.values("--post-file --body-file"))
    call.act.write(*options.values("-O --output-document -P"))
    return _request(call, options, options.values(_WGET_SENDING), options.values("--method"))


def _request(call: Invocation, options: Options, sent: list[str], methods: list[str]) -> str:
    call.act.has_effect("exec")
    changes = methods[-1].upper() not in _READING_METHODS if methods else bool(sent)
    if changes and not any(re.match(_LOCAL, each) for each in options.operands):
        call.act.has_effect("external", call.name)
    return _raw(call)


def _raw(call: Invocation) -> str:
    call.act.has_effect("exec")
    if is_secret(call.stdin) or any(ENVIRONMENT in word for word in call.arguments):
        call.act.alarm("secrets", "it would send a secret to another machine")
    return UNKNOWN


def _ssh(call: Invocation) -> str:
    if call.stdin not in ("", UNKNOWN) or len(call.options(_SSH_VALUES, leading=True).operands) > 1:
        call.act.has_effect("external", "ssh")
    return _raw(call)


def _transfer(call: Invocation) -> str:
    is_rsync = call.name == "rsync"
    options = call.options(
        "-e -f --rsh --exclude --include --filter --exclude-from" if is_rsync else _SSH_VALUES
    )
    *sources, target = options.operands or [""]
    call.act.has_effect("exec")
    if not sources or (is_rsync and options.has("-n --dry-run")):
        return UNKNOWN
    call.act.read(*(each.rpartition(":")[2] for each in sources))
    if re.match(r"[^/]+:", target):
        call.act.has_effect("external", call.name)
    elif any(name.startswith("--del") for name, _ in options.given):
        call.act.remove(*(f"{target}/{each.rpartition('/')[2]}" for each in sources))
    else:
        call.act.write(target)
    return UNKNOWN


def _use_key(call: Invocation) -> str:
    call.act.has_effect("exec")
    options = call.options("-f -t -b -C -N -F -R")
    if call.name == "ssh-keygen" and not options.has("-l -y -F -R"):
        call.act.write(*options.values("-f"))
    return UNKNOWN


HANDLERS: dict[str, Handler] = {
    **for_each("scp rsync", _transfer),
    **for_each("nc ncat netcat socat telnet pbcopy xclip", _raw),
    **for_each("ssh-add ssh-keygen", _use_key),
    "curl": _curl,
    "wget": _wget,
    "ssh": _ssh,
}
