"""grep and its like. A pattern is not a file."""

import os
import re

from ros_ordo.guard.credentials import is_secret_name
from ros_ordo.guard.programs.invocation import Handler, Invocation, for_each
from ros_ordo.guard.shell.marks import ENVIRONMENT, UNKNOWN, is_known
from ros_ordo.guard.shell.options import Options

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
    asks_for_files = any(each[:1] != "!" for each in globs)
    # In ripgrep, a file that a glob asks for is neither hidden nor ignored.
    unrestricted = (
        2 if is_grep or asks_for_files else sum(name in ("-u", "--unrestricted") for name, _ in options.given)
    )
    dialect = {"grep": "-G", "zgrep": "-G", "egrep": "-E", "fgrep": "-F"}.get(call.name, "-P")
    is_smart = (options.has("-S --smart-case") or call.name == "ag") and "".join(patterns).islower()
    flags = [each.split()[0] for each in _SHARED_FLAGS if options.has(each)]
    call.act.sweeps.append(
        Search(
            [call.act.place(each) for each in files or ["."]],
            patterns,
            [dialect, *flags, *["-i"] * is_smart],
            globs=[
                *globs,
                *(_TYPES.get(each, f"*.{each}") for each in types),
                *(f"!{each}" for each in options.values("--exclude")),
                *(f"!**/{each}/**" for each in options.values("--exclude-dir")),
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


HANDLERS: dict[str, Handler] = for_each("grep egrep fgrep zgrep rg ag ack", _grep)
