"""Follows a script through its pipes, lists, loops and substitutions. Each step returns its output."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from ros_ordo.guard.acts import Act
from ros_ordo.guard.programs import dispatch
from ros_ordo.guard.programs.invocation import Invocation
from ros_ordo.guard.shell.marks import ENVIRONMENT, UNKNOWN, is_secret, obscured
from ros_ordo.guard.shell.syntax import HEREDOC, Heredoc, Unreadable, parse, text_of
from ros_ordo.guard.shell.words import Words

# These keep a hook well within its time limit, past which the agent would let the call through.
_LONGEST_LINE = 500_000
_MOST_COMMANDS = 3_000
_MOST_SECONDS = 5
_SEPARATE = ("subshell", "command_substitution", "process_substitution")
_WORDS = ("word", "string", "concatenation", "expansion", "arithmetic_expansion")
_USUAL_PROGRAMS = "PYTHON PIP CC CXX MAKE CARGO GO NODE NPM JAVA EDITOR VISUAL PAGER BROWSER DOCKER GIT"


def acts_of_line(line: str, folder: str, root: str) -> list[Act]:
    shell, whole = Shell(line, folder, root), Act((), folder)
    try:
        if len(line) > _LONGEST_LINE:
            raise Unreadable
        if is_secret(shell.script(line, "")):
            whole.alarm("secrets", "it would print a secret")
    except Unreadable, RecursionError:
        whole.alarm("unreadable", "the command is too long or too intricate to follow")
    return [*shell.acts, whole]


class Shell:
    def __init__(self, line: str, folder: str, root: str) -> None:
        self.line, self.root = line, root
        self.acts: list[Act] = []
        variables = {name: name.lower() for name in _USUAL_PROGRAMS.split()}
        variables |= dict.fromkeys(("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR"), root)
        variables |= {name: os.environ[name] for name in os.environ if name.startswith(("ROS_OUT", "XDG_"))}
        variables |= {"HOME": os.path.expanduser("~"), "TMPDIR": os.environ.get("TMPDIR") or "/tmp"}
        variables |= {"PWD": folder, "SHELL": "sh", "USER": os.environ.get("USER") or UNKNOWN}
        self.words = Words(variables, self._substitute)
        self.has_pipefail = False
        # What `<` gives the command at hand.
        self.input_files: list[str] = []
        # For each folder, the git branch that the line has switched to.
        self.branches: dict[str, str] = {}
        # Whether the line's exit code shows a failure of the command at hand, and whether && or || follows.
        self.is_decisive, self.is_in_list = True, False
        self._is_conditional = False
        self._heredocs: list[Heredoc] = []
        self._functions: dict[str, Node] = {}
        self._calling: list[str] = []
        self._deadline = time.monotonic() + _MOST_SECONDS

    @property
    def variables(self) -> dict[str, str]:
        return self.words.variables

    def script(self, text: str, stdin: str) -> str:
        tree = parse(text, self._heredocs, self._deadline)
        if tree.has_error:
            self._new_act(()).alarm("unreadable", "the command is not shell that the guard can parse")
        return self._walk(tree, stdin)

    def run(self, words: Sequence[str], stdin: str) -> str:
        if not words:
            return ""
        if words[0] in self._functions:
            return self._call(words, stdin)
        return dispatch.run(Invocation(self, self._new_act(words), stdin))

    @contextmanager
    def apart(self, is_decisive: bool = True) -> Iterator[None]:
        """A subshell, whose folder and variables end with it."""
        before = dict(self.variables)
        with self._setting(is_decisive=self.is_decisive and is_decisive):
            yield
        self.words.variables = before

    def set_arguments(self, arguments: Sequence[str]) -> None:
        numbered = {str(number): value for number, value in enumerate(arguments, 1)}
        self.variables.update(numbered | dict.fromkeys("@*", " ".join(arguments)))

    @contextmanager
    def _setting(self, **attributes: bool) -> Iterator[None]:
        before = {name: getattr(self, name) for name in attributes}
        vars(self).update(attributes)
        yield
        vars(self).update(before)

    def _new_act(self, words: Sequence[str]) -> Act:
        if len(self.acts) > _MOST_COMMANDS:
            raise Unreadable
        self.acts.append(Act(tuple(words), self.variables["PWD"], self.is_decisive))
        return self.acts[-1]

    def _walk(self, node: Node, stdin: str, redirects: Sequence[Node] = ()) -> str:
        """The grammar hangs a redirection on a whole list or pipeline, but it is the last command's."""
        if time.monotonic() > self._deadline:
            raise Unreadable
        kind, parts = node.type, [each for each in node.named_children if each.type != "comment"]
        if kind == "redirected_statement":
            body = node.child_by_field_name("body")
            own = [*(each for each in parts if each != body), *redirects]
            return self._walk(body, stdin, own) if body else self._redirected(None, own, stdin)
        if kind == "pipeline":
            for part in parts:
                with self.apart(part == parts[-1] or self.has_pipefail):
                    stdin = self._walk(part, stdin, redirects if part == parts[-1] else ())
            return stdin
        if kind == "list":
            is_decisive = self.is_decisive and any(each.type == "&&" for each in node.children)
            with self._setting(is_decisive=is_decisive, is_in_list=True):
                output = self._walk(parts[0], stdin)
            with self._setting(is_decisive=is_decisive):
                return output + self._walk(parts[-1], stdin, redirects)
        if kind == "command" or redirects:
            return self._redirected(
                node, [*(each for each in parts if each.type.endswith("_redirect")), *redirects], stdin
            )
        return self._compound(node, parts, stdin)

    def _compound(self, node: Node, parts: list[Node], stdin: str) -> str:
        kind = node.type
        if kind == "variable_assignment":
            self._assign(node)
        elif kind == "function_definition":
            self._functions[text_of(parts[0])] = parts[-1]
        elif kind == "for_statement":
            return self._loop(node, stdin)
        elif kind in _WORDS:
            self.words.value(node)
        elif kind == "declaration_command":
            return self._declare(parts)
        elif kind == "file_redirect":
            return self._redirected(None, [node], stdin)
        elif kind in _SEPARATE:
            with self.apart(kind == "subshell"):
                return self._sequence(parts, stdin, ends_with_last=True)
        elif kind in ("if_statement", "case_statement"):
            with self._setting(_is_conditional=True):
                return self._sequence(parts, stdin, ends_with_last=False)
        else:
            return self._sequence(parts, stdin, kind in ("program", "compound_statement"))
        return ""

    def _sequence(self, parts: list[Node], stdin: str, ends_with_last: bool) -> str:
        outputs = []
        for part in parts:
            is_in_background = bool(part.next_sibling and part.next_sibling.type == "&")
            is_last = ends_with_last and part == parts[-1] and not is_in_background
            with self._setting(is_decisive=self.is_decisive and is_last, is_in_list=False):
                outputs.append(self._walk(part, stdin))
        return "".join(outputs)

    def _redirected(self, node: Node | None, redirects: Sequence[Node], stdin: str) -> str:
        words = self._words_of(node) if node and node.type == "command" else []
        sources, targets, is_output_taken = [], [], False
        for redirect in redirects:
            operator = next((each.type for each in redirect.children if not each.is_named), "")
            operands = [each for each in redirect.named_children if each.type != "file_descriptor"]
            place = self.words.value(operands[0]) if operands else "-"
            words += [field for each in operands[1:] for field in self.words.fields(each)]
            if operator == "<<<" or place.startswith(f"{HEREDOC}="):
                stdin = place.removeprefix(f"{HEREDOC}=") + "\n"
            elif re.fullmatch(rf"{HEREDOC}\d+", place):
                stdin = self.words.of_heredoc(self._heredocs[int(place.removeprefix(HEREDOC))])
            elif operator == "<":
                stdin = place.removeprefix("/dev/fd/") if place.startswith("/dev/fd/") else UNKNOWN
                sources.append(place)
            elif not (re.fullmatch(r"\d+|-|/dev/(stdout|stderr|tty)", place) and operator[-1:] != "|"):
                is_output_taken |= not re.match(r"[02-9]", text_of(redirect))
                targets += [place] * (place != "/dev/null")
        act = self._new_act(words) if sources or targets else None
        if node is None or node.type == "command":
            self.input_files = sources
            output = self.run(words, stdin)
        else:
            output = self._compound(node, node.named_children, stdin)
        if act:
            act.serves_handoff = True
            act.read(*sources)
            act.write(*targets)
            if targets and is_output_taken and is_secret(output):
                act.alarm("secrets", "it would write a secret to a file")
        return "" if is_output_taken else output

    def _words_of(self, command: Node) -> list[str]:
        words: list[str] = []
        for part in command.children:
            if part.type == "variable_assignment":
                with self.apart():
                    self._assign(part)
            elif part.type == "subshell":
                self._walk(part, UNKNOWN)
            elif not part.type.endswith("_redirect") and part.type != "comment":
                fields, before = self.words.fields(part), part.prev_sibling
                gap = (command.text or b"")[: part.start_byte - command.start_byte]
                if (
                    words
                    and fields
                    and before
                    and part.start_byte - before.end_byte == 2
                    and gap.endswith(b"\\\n")
                ):
                    words[-1] += fields.pop(0)
                words += fields
        return words

    def _substitute(self, source: Node | str) -> str:
        if not isinstance(source, str) and text_of(source).lstrip().startswith("`"):
            source = text_of(source).strip()[1:-1]
        with self.apart(is_decisive=False):
            if isinstance(source, str):
                return self.script(re.sub(r"\\([`$\\])", r"\1", source), UNKNOWN).rstrip("\n")
            is_file = [each.type for each in source.named_children] == ["file_redirect"]
            return self._walk(source, UNKNOWN).rstrip("\n") + UNKNOWN * is_file

    def _assign(self, node: Node) -> None:
        name, given = re.split(r"[+=\[]", text_of(node))[0], node.child_by_field_name("value")
        value, before = self.words.value(given) if given else "", self.variables.get(name)
        if any(each.type == "+=" for each in node.children):
            value = (
                (UNKNOWN if before is None else before) + " " * (bool(given) and "(" in text_of(node)) + value
            )
        elif self._is_conditional and before not in (None, value):
            value = obscured(f"{before}{value}")
        if len(value) > _LONGEST_LINE:
            raise Unreadable
        self.variables[name] = value

    def _declare(self, parts: list[Node]) -> str:
        named = [self.words.value(each) for each in parts if each.type != "variable_assignment"]
        for part in parts:
            if part.type == "variable_assignment":
                self._assign(part)
        names = [each for each in named if not each.startswith("-")]
        if len(names) + len(parts) == len(named):
            return "" if {"-f", "-F"} & set(named) else ENVIRONMENT
        return "".join(map(self.words.variable, names)) if "-p" in named else ""

    def _loop(self, node: Node, stdin: str) -> str:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        values = [field for each in node.children_by_field_name("value") for field in self.words.fields(each)]
        outputs = []
        if variable is None or body is None:
            raise Unreadable
        for value in dict.fromkeys(values or [UNKNOWN]):
            self.variables[text_of(variable)] = value
            outputs.append(self._walk(body, stdin))
        return "".join(outputs)

    def _call(self, words: Sequence[str], stdin: str) -> str:
        name, body = words[0], self._functions[words[0]]
        if name in self._calling:
            if re.search(rf"{re.escape(name)}\s*\|\s*{re.escape(name)}", text_of(body)):
                self._new_act(words).alarm("destructive", "it is a fork bomb")
            return UNKNOWN
        self._calling.append(name)
        self.set_arguments(words[1:])
        output = self._walk(body, stdin)
        self._calling.pop()
        return output
