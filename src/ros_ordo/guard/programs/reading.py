"""Programs that show what files hold. A script is not a file."""

import re

from ros_ordo.guard.credentials import is_secret_name
from ros_ordo.guard.programs.invocation import Handler, Invocation, for_each
from ros_ordo.guard.shell.marks import ENVIRONMENT, SECRET, UNKNOWN

_SHOWING = """
less more most bat batcat nl tac rev od xxd hexdump hd strings base64 base32 basenc paste column fold fmt pr
expand diff diff3 sdiff colordiff cmp comm join zcat bzcat xzcat zless iconv look
"""
_SECRET_VARIABLE = r"""ENVIRON\[\s*"(\w+)|\$ENV\.(\w+)|\benv\.(\w+)"""


def _show(call: Invocation) -> str:
    call.act.read(*call.options("-x --exclude --label").operands)
    return call.passed_on()


def _copy_through(call: Invocation) -> str:
    """What these print is their input, or some of its lines."""
    call.act.serves_handoff = True
    options = call.options("" if call.name == "cat" else "-n -c -k -t -o")
    files = [each for each in options.operands if each != "-"]
    call.act.read(*files)
    call.act.write(*options.values("-o"), *files[1:] * (call.name == "uniq"))
    piped = "".join(
        each.removeprefix("/dev/fd/") if each.startswith("/dev/fd/") else UNKNOWN for each in files
    )
    return piped or call.stdin


def _cut(call: Invocation) -> str:
    options = call.options("-d -f -c -b")
    call.act.read(*options.operands)
    return UNKNOWN if (options.values("-d"), options.values("-f")) == (["="], ["1"]) else call.passed_on()


def _scripted(call: Invocation) -> str:
    """sed, awk, jq and yq take a script, and then files."""
    is_sed, is_awk = "sed" in call.name, "awk" in call.name
    # BSD sed wants a suffix after -i, and mostly gets an empty one.
    call.arguments = [word for word in call.arguments if word]
    valued = "-e -f --expression --file" if is_sed else "-f -v -F -i" if is_awk else "-o -p --indent"
    for at in reversed([n for n, word in enumerate(call.arguments) if word in ("--arg", "--argjson")]):
        del call.arguments[at : at + 3]
    options = call.options(valued)
    operands = options.operands[call.name == "yq" and options.operands[:1] in (["e"], ["eval"]) :]
    given = options.values("-e -f --expression --file")
    script, files = ("\n".join(given), operands) if given else ("".join(operands[:1]), operands[1:])
    is_in_place = "inplace" in options.values("-i") if is_awk else options.has("-i --in-place --inplace")
    (call.act.write if is_in_place else call.act.read)(*files)
    if is_awk:
        for command in re.findall(r'system\(\s*"((?:\\.|[^"\\])*)"', script):
            call.script(command)
        call.act.write(*re.findall(r'printf?\b[^;}]*>\s*"([^"]+)"', script))
        call.act.has_effect("exec" if re.search(r"system\(|getline|\|\s*\"", script) else "read")
    if script.strip() in ("env", "$ENV") or re.search(r"\bin ENVIRON", script):
        return ENVIRONMENT
    if any(is_secret_name("".join(names)) for names in re.findall(_SECRET_VARIABLE, script)):
        return SECRET
    keeps_only_names = script.startswith("s/=.*/") or (
        options.values("-F") == ["="] and "$1}" in script.replace(" ", "")
    )
    return UNKNOWN if keeps_only_names else call.passed_on()


def _openssl(call: Invocation) -> str:
    call.act.has_effect("exec")
    options = call.options("-in -out -keyout")
    shows_only_public = options.operands[:1] in (["x509"], ["req"], ["crl"]) or "-pubout" in call.arguments
    call.act.read(*() if shows_only_public else options.values("-in"))
    call.act.write(*options.values("-out -keyout"))
    return call.passed_on()


HANDLERS: dict[str, Handler] = {
    **for_each(_SHOWING, _show),
    **for_each("cat head tail sort uniq shuf", _copy_through),
    **for_each("sed gsed awk gawk mawk jq yq", _scripted),
    "cut": _cut,
    "tr": Invocation.passed_on,
    "openssl": _openssl,
}
