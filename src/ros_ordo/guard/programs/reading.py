"""Programs that show what files hold. A pattern or a script is not a file."""

import os
import re

from ros_ordo.guard.programs.invocation import Handler, Invocation, for_each
from ros_ordo.guard.shell.marks import ENVIRONMENT, SECRET, UNKNOWN, is_known, is_secret_name
from ros_ordo.guard.shell.options import Options

_SHOWING = """
less more most bat batcat nl tac rev od xxd hexdump hd strings base64 base32 basenc paste column fold fmt pr
expand diff diff3 sdiff colordiff cmp comm join zcat bzcat xzcat zless iconv look
"""
_GREP_VALUES = """
-e -f -m -A -B -C -d -D --regexp --file --include --exclude --exclude-dir --exclude-from --max-count --context
"""
_RG_VALUES = f"""{_GREP_VALUES} -g -t -T -j -M -r --glob --iglob --type --type-not --replace --ignore
--ignore-file --color --sort --sortr --max-depth --max-columns --max-filesize
"""
# Each means the same to `git grep`.
_SHARED_FLAGS = (
    *("-E --extended-regexp", "-F --fixed-strings", "-P --perl-regexp", "-i --ignore-case"),
    *("-w --word-regexp", "-v --invert-match", "-o --only-matching"),
)
_TYPES = {"sh": ".env*", "yaml": "*.{yaml,yml}"}
# With one of these, a search of the environment is likely to show a secret.
_TELLING = r"(?i)secret|token|pass|key|cred|auth|api|aws|azure|gcp|google|github|openai|anthropic|database"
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


def _grep(call: Invocation) -> str:
    options = call.options(_GREP_VALUES if "grep" in call.name else _RG_VALUES)
    has_own_pattern = options.has("-e -f") or options.values("--regexp --file") or options.has("--files")
    patterns = options.values("-e --regexp") if has_own_pattern else options.operands[:1]
    files = options.operands[0 if has_own_pattern else 1 :]
    # In ripgrep, -L follows links.
    if options.has("-q -c -l --quiet --count --files-with-matches --files-without-match") or (
        options.has("-L") and call.name != "rg"
    ):
        return UNKNOWN
    call.act.read(*files, *(each for each in options.values("--include -g --glob") if each[:1] != "!"))
    if (options.has("-r -R --recursive") or options.has("--hidden -u")) and not options.has(
        "--include -g -t"
    ):
        # A search of the home folder goes through its keys.
        call.act.read(
            *("~/.ssh" for each in files if os.path.normpath(call.act.place(each)) == call.act.place("~"))
        )
    _note_search(call, options, patterns, files)
    if files:
        return call.passed_on()
    if ENVIRONMENT in call.stdin:
        return ENVIRONMENT if options.has("-v -f -A -B -C") or any(map(_finds_secrets, patterns)) else UNKNOWN
    # Some of the lines are no longer all of a folder.
    return re.sub(r"(?m)(^|/)(\*\*/)?\*$", rf"\1{UNKNOWN}", call.stdin)


def _note_search(call: Invocation, options: Options, patterns: list[str], files: list[str]) -> None:
    is_grep = "grep" in call.name
    if is_grep:
        is_recursive = options.has("-r -R --recursive --dereference-recursive")
        descends = is_recursive or "recurse" in options.values("-d")
    else:
        descends = bool(files or not call.stdin) and not options.has("--files")
    if not (descends and patterns and all(map(is_known, patterns))):
        return
    from ros_ordo.guard.searches import Search

    globs, types = options.values("--include -g --glob --iglob"), options.values("-t --type")
    only = [each for each in globs if each[:1] != "!"]
    # In ripgrep, a file that a glob asks for is neither hidden nor ignored.
    unrestricted = (
        2 if is_grep or only else sum(name in ("-u", "--unrestricted") for name, _ in options.given)
    )
    dialect = {"grep": "-G", "zgrep": "-G", "egrep": "-E", "fgrep": "-F"}.get(call.name, "-P")
    is_smart = (options.has("-S --smart-case") or call.name == "ag") and "".join(patterns).islower()
    flags = [each.split()[0] for each in _SHARED_FLAGS if options.has(each)]
    call.act.sweeps.append(
        Search(
            [call.act.place(each) for each in files or ["."]],
            patterns,
            [dialect, *flags, *["-i"] * is_smart],
            only=[*only, *(_TYPES.get(each, f"*.{each}") for each in types)],
            but=[
                *options.values("--exclude"),
                *(f"**/{each}/**" for each in options.values("--exclude-dir")),
                *(each[1:] for each in globs if each[:1] == "!"),
            ],
            excluding="--exclude=" if is_grep else "--glob=!",
            takes_hidden=unrestricted > 1 or options.has("--hidden -."),
            takes_ignored=unrestricted > 0 or options.has("--no-ignore --no-ignore-vcs"),
            shows_context=options.has("-A -B -C --context --after-context --before-context"),
        )
    )


def _finds_secrets(pattern: str) -> bool:
    words = re.findall(r"[A-Za-z_]{2,}", pattern)
    secrets = " ".join(filter(is_secret_name, os.environ)).lower()
    return not words or bool(re.search(_TELLING, pattern)) or any(word.lower() in secrets for word in words)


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
    **for_each("grep egrep fgrep zgrep rg ag ack", _grep),
    **for_each("sed gsed awk gawk mawk jq yq", _scripted),
    "cut": _cut,
    "tr": Invocation.passed_on,
    "openssl": _openssl,
}
