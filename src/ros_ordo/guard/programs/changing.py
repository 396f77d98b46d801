"""Programs that write, move or remove files, or that change the machine."""

import os
import re
from itertools import pairwise

from ros_ordo.guard.credentials import is_template
from ros_ordo.guard.patches import note_diff, note_patch
from ros_ordo.guard.programs.invocation import Handler, Invocation, for_each
from ros_ordo.guard.shell.marks import UNKNOWN, is_known

_NARROWING = ("-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex")
_WHOLE = r"/\.(git|ros|claude|codex|gemini)$|^/[^/]*$"
_EXECUTING = ("-exec", "-execdir", "-ok", "-okdir")


def _rm(call: Invocation) -> str:
    options = call.options("-n -s" if call.name == "shred" else "")
    is_recursive = options.has("-r -R --recursive") or call.name in ("rimraf", "trash", "trash-put")
    for operand in options.operands:
        (call.act.remove if is_recursive or operand.rpartition("/")[2] == "*" else call.act.write)(operand)
    return ""


def _copy(call: Invocation) -> str:
    options = call.options("-t -S --target-directory --suffix" + " -m -o -g" * (call.name == "install"))
    act, operands = call.act, [*options.operands, *options.values("-t --target-directory")]
    if len(operands) < 2 or (call.name == "install" and options.has("-d")):
        act.write(*operands if call.name == "install" else ())
        return ""
    *sources, target = operands
    act.read(*sources)
    act.has_effect("write")
    if call.name == "mv":
        for source in sources:
            # Moving a download into the project, or a file out of it, is no removal.
            place = os.path.normpath(act.place(source.removesuffix("/*")))
            is_whole = place in (call.shell.root, act.place("~")) or re.search(_WHOLE, place)
            (act.remove if is_whole or target == "/dev/null" else act.write)(source)
    if target.endswith("/") or options.has("-t") or os.path.isdir(act.place(target)):
        act.write(*(f"{target}/{os.path.basename(source.rstrip('/'))}" for source in sources))
    elif not _is_first_copy_of_template(call, sources[0], target, options.has("-n --no-clobber")):
        act.write(target)
    return ""


def _is_first_copy_of_template(call: Invocation, source: str, target: str, keeps_what_is_there: bool) -> bool:
    tested = rf"-[ef] +['\"]?{re.escape(target)}['\"]? *\]* *"
    only_if_absent = rf"(?:! +{tested}(?:&&|;? *\s*then)|(?<!! ){tested}\|\|)\s*cp "
    is_absent = keeps_what_is_there or not os.path.lexists(call.act.place(target))
    # A test speaks for one copy, and not for another on the same line.
    copies = sum(
        each.words[:1] in (("cp",), call.act.words[:1]) and each.words[-1:] == (target,)
        for each in call.shell.acts
    )
    return (
        is_template(source)
        and "/." not in target.removeprefix("./")
        and (is_absent or 0 < copies <= len(re.findall(only_if_absent, call.shell.line)))
    )


def _write_operands(call: Invocation) -> str:
    call.act.serves_handoff = call.name == "tee"
    call.act.write(*call.options("-s -r --size" if call.name == "truncate" else "").operands)
    return call.stdin


def _edit(call: Invocation) -> str:
    call.act.has_effect("exec")
    call.act.write(*call.options("-c").operands)
    return UNKNOWN


def _create(call: Invocation) -> str:
    call.act.serves_handoff = call.name == "mkdir"
    call.act.has_effect("write")
    call.act.write(*call.options("-m -d -t -r").operands if call.name == "touch" else ())
    return ""


def _permit(call: Invocation) -> str:
    call.act.has_effect("write")
    options = call.options()
    for path in map(call.act.place, options.operands):
        if re.search(r"/\.ros(/|$)", path):
            call.act.write(path)
        whole = os.path.normpath(path.removesuffix("*"))
        if options.has("-R --recursive") and (
            re.fullmatch(r"/+(?!tmp$|app$|work)[^/]*", whole) or whole == call.act.place("~")
        ):
            call.act.alarm("destructive", "it would change the permissions of a whole system or home folder")
    return ""


def _dd(call: Invocation) -> str:
    settings = dict(word.partition("=")[::2] for word in call.arguments)
    call.act.read(settings.get("if", ""))
    call.act.write(settings.get("of", ""))
    return call.passed_on()


def _archive(call: Invocation) -> str:
    call.act.has_effect("write")
    if call.name == "tar" and call.arguments and not call.arguments[0].startswith("-"):
        call.arguments[0] = f"-{call.arguments[0]}"
    if call.name == "zip" and "-x" in call.arguments:
        del call.arguments[call.arguments.index("-x") :]
    options = call.options(
        "-f -C -X -T --file --directory --exclude" if call.name == "tar" else "-d" * (call.name == "unzip")
    )
    if call.name == "unzip" or (call.name == "tar" and options.has("-x --extract")):
        call.act.write(*options.values("-C --directory -d"))
        return UNKNOWN
    folder = "".join(options.values("-C --directory")[-1:])
    call.act.read(*(os.path.join(folder, each) for each in options.operands))
    is_in_place = call.name not in ("tar", "zip", "7z") and not options.has("-c -k --stdout --keep")
    call.act.write(*options.operands if is_in_place else options.values("-f --file") * options.has("-c"))
    return call.passed_on()


def _find(call: Invocation) -> str:
    words = [word for word in call.arguments if word not in ("-H", "-L", "-P")]
    end = next((at for at, word in enumerate(words) if word.startswith(("-", "(", "!"))), len(words))
    starts, commands, tests = words[:end] or ["."], [], []
    rest = iter(words[end:])
    for word in rest:
        if word in _EXECUTING:
            commands.append(list(iter(lambda: next(rest, ";").replace("+", ";", 1).strip() or " ", ";")))
        else:
            tests.append(word)
    found = [f"{start.rstrip('/')}/{name}" for start in starts for name in _names_found(tests)]
    if "-delete" in tests:
        call.act.remove(*found)
    outputs = [
        call.run([word.replace("{}", path) for word in command]) for command in commands for path in found
    ]
    return "".join(outputs) or "\n".join(found)


def _names_found(tests: list[str]) -> list[str]:
    """`**/x` is any `x` below the start."""
    wanted: dict[bool, list[str]] = {False: [], True: []}
    spared: list[str] = []
    for at, (test, pattern) in enumerate(pairwise(tests)):
        if test in _NARROWING:
            is_spared = tests[at - 1 : at] in (["!"], ["-not"]) or tests[at + 2 : at + 4] == ["-prune", "-o"]
            name = "matched" if "regex" in test else pattern.removeprefix("./").removeprefix("*/")
            (spared if is_spared else wanted["path" in test]).append(name if is_known(name) else "*")
    names, paths = wanted[False] + ["empty"] * ("-empty" in tests or "-xtype" in tests), wanted[True]
    depth = "" if ("-maxdepth", "1") in pairwise(tests) else "**/"
    if names and paths and "-o" not in tests:
        return [f"{paths[0].rstrip('*').rstrip('/')}/{depth}{name}" for name in names]
    if (names or paths) and any(re.search(r"\.ros|^\.\*", each) for each in spared):
        depth = f"elsewhere/{depth}"
    return [f"{depth}{name}" for name in [*names, *paths] or ["*"]]


def _apply_patch(call: Invocation) -> str:
    note_patch(call.act, "\n".join([*call.arguments, call.stdin]))
    return ""


def _patch(call: Invocation) -> str:
    options = call.options("-i -p -d")
    if not options.has("--dry-run"):
        note_diff(
            call.act, [*options.values("-i"), *options.operands[1:], *call.shell.input_files], call.stdin
        )
        call.act.write(*options.operands[:1])
    return UNKNOWN


def _wreck(call: Invocation) -> str:
    call.act.has_effect("exec")
    options = call.options()
    if call.name in ("shutdown", "reboot", "halt", "poweroff"):
        if not options.has("--help"):
            call.act.alarm("destructive", "it would stop the machine")
    elif not options.has("-l --list") and any(word.startswith(("/dev/", UNKNOWN)) for word in call.arguments):
        call.act.alarm("destructive", "it would erase a disk")
    return UNKNOWN


def _kill(call: Invocation) -> str:
    call.act.has_effect("exec")
    if len(call.arguments) > 1 and call.arguments[-1] == "-1":
        call.act.alarm("destructive", "it would kill every process")
    return ""


HANDLERS: dict[str, Handler] = {
    **for_each("rm rmdir unlink shred srm rimraf trash trash-put", _rm),
    **for_each("cp mv install ln", _copy),
    **for_each("tee truncate sponge", _write_operands),
    **for_each("vi vim nvim view ex ed nano emacs code editor", _edit),
    **for_each("mkdir touch", _create),
    **for_each("chmod chown chgrp", _permit),
    **for_each("tar zip unzip 7z gzip bzip2 xz zstd", _archive),
    **for_each("mkfs mkswap wipefs fdisk sfdisk parted blkdiscard shutdown reboot halt poweroff", _wreck),
    "dd": _dd,
    "find": _find,
    "apply_patch": _apply_patch,
    "patch": _patch,
    "kill": _kill,
}
