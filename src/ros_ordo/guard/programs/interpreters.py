"""Code given on the command line or on stdin. Only plain calls with literal arguments are recognized."""

import ast
import re
import warnings
from collections.abc import Iterator

from ros_ordo.guard.credentials import is_secret_name
from ros_ordo.guard.programs.invocation import Invocation
from ros_ordo.guard.shell.marks import ENVIRONMENT, SECRET, UNKNOWN

_READS = "open read_text read_bytes readFile readFileSync readTextFile read readlines file_get_contents"
_WRITES = (
    "write_text write_bytes writeFile writeFileSync appendFileSync write unlink unlinkSync remove delete"
)
_REMOVES = "rmtree rmSync rmdirSync rm_rf rm_r remove_tree"
_RUNS = "system popen exec execSync run call check_call check_output Popen getoutput shell_exec"
_OF_A_PATH = ("open", "read_text", "read_bytes", "write_text", "write_bytes", "unlink")
_CALL = r"""(\w+)\s*[( ]\s*(['"])((?:\\.|(?!\2).)*)\2(?:\s*,\s*['"]([wa]))?"""
_PRINTED = r"""(?x) \b(?:log|print|puts|p|pp|say|stringify) \s*[(\ ]\s* (?:process\.env|\$?ENV|%ENV)\b
    (?:[.\[{]['"]?(\w+))?"""

# A function's name, its first argument, and whether it opens that for writing.
Use = tuple[str, str | list[str], bool]


def interpret(call: Invocation) -> str | None:
    """Return the output, unless the program is in a file."""
    is_python = call.name.startswith("py")
    if is_python and "-m" in call.arguments[:3]:
        return call.run(call.arguments[call.arguments.index("-m") + 1 :])
    valued = "-c -W -X" if is_python else "-e -E -r -I -M --eval --print" + " -p" * ("node" in call.name)
    options = call.options(valued, leading=True)
    inline = options.values("-c" if is_python else "-r" if call.name == "php" else "-e -E -p --eval --print")
    if not inline and (options.operands[:1] not in ([], ["-"]) or not call.stdin):
        return None
    call.act.has_effect("exec")
    code = "\n".join(inline) or call.stdin
    if code.strip() == UNKNOWN:
        call.act.alarm("unreadable", "only running it would tell which code it runs")
    if call.name in ("perl", "ruby") and options.has("-p -n -i"):
        (call.act.write if options.has("-i") else call.act.read)(*options.operands)
    if is_python:
        uses, printed = _in_python(code)
    else:
        # Node's -p prints its expression.
        printed = re.findall(_PRINTED, f"print {code}" if options.values("-p --print") else code)
        uses = [(name, text, bool(mode)) for name, _, text, mode in re.findall(_CALL, code)]
    outputs = [_note(call, *use) for use in uses]
    outputs += (SECRET * is_secret_name(name) if name else ENVIRONMENT for name in printed)
    return "".join(outputs) + (ENVIRONMENT if inline and ENVIRONMENT in call.stdin else UNKNOWN)


def _note(call: Invocation, name: str, argument: str | list[str], writes: bool) -> str:
    if name in _RUNS.split():
        if isinstance(argument, list):
            return call.run(argument)
        return call.script(argument) if re.match(r"[\w/.-]+( |$)(?!=)", argument) else ""
    if isinstance(argument, str):
        if name in _REMOVES.split():
            call.act.remove(argument)
        elif name in _WRITES.split() or (writes and name == "open"):
            call.act.write(argument)
        elif name in _READS.split():
            call.act.read(argument)
    return ""


def _in_python(code: str) -> tuple[list[Use], list[str]]:
    """Also the environment variables that it prints, where an empty name is all of them."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError, ValueError, MemoryError:
        return [], []
    uses: list[Use] = []
    printed: list[str] = []
    assigned = {_name(each.targets[0]): each.value for each in nodes if isinstance(each, ast.Assign)}
    printed += ("" for each in nodes if isinstance(each, ast.For) and _prints_each_variable(each))
    for node in (each for each in nodes if isinstance(each, ast.Call)):
        name = _name(node.func)
        if name in ("print", "pprint"):
            printed += (each for argument in node.args for each in _variables(argument))
        owner = node.func.value if isinstance(node.func, ast.Attribute) else None
        is_of_module = owner is None or _name(owner) in ("os", "shutil", "subprocess", "io", "codecs")
        given = node.args if is_of_module or owner is None else [owner, *node.args]
        arguments = [assigned.get(each.id, each) if isinstance(each, ast.Name) else each for each in given]
        if arguments and (is_of_module or name in _OF_A_PATH) and (first := _literal(arguments[0])):
            modes = [*arguments[1:2], *(each.value for each in node.keywords if each.arg == "mode")]
            uses.append((name, first, any(set(_literal(mode)) & set("wax+") for mode in modes)))
    return uses, printed


def _prints_each_variable(loop: ast.For) -> bool:
    """Under a condition, it may well print only harmless ones."""
    match loop:
        case ast.For(ast.Tuple([_, ast.Name(value)]), over, [ast.Expr(ast.Call(ast.Name("print")) as call)]):
            shown = {each.id for each in ast.walk(call) if isinstance(each, ast.Name)}
            return value in shown and "environ.items()" in ast.unparse(over)
    return False


def _name(function: ast.expr) -> str:
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def _literal(node: ast.expr) -> str | list[str]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    if isinstance(node, ast.List):
        return [each if isinstance(each := _literal(item), str) and each else UNKNOWN for item in node.elts]
    if isinstance(node, ast.Call) and _name(node.func) in ("Path", "expanduser", "home"):
        return _literal(node.args[0]) if node.args else "~" * (_name(node.func) == "home")
    return ""


def _variables(printed: ast.expr) -> Iterator[str]:
    found = r"""(?:dict\(|json\.dumps\(|str\()*(?:os\.)?(?:environ(?:\.get\(|\[)|getenv\()'(\w+)'[^ ]*$"""
    text = ast.unparse(printed)
    if named := re.match(found, text):
        yield named[1]
    elif re.match(
        r"(?:dict\(|json\.dumps\(|str\()*(?:os\.)?environ(?:\.items\(\)|\.copy\(\))?(?:[),]|$)", text
    ):
        yield ""
