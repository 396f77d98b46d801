"""Expands a word as far as that can be known: quotes, variables, substitutions and braces."""

import re
from collections.abc import Callable

from tree_sitter import Node

from ros_ordo.guard.credentials import is_secret_name
from ros_ordo.guard.shell.marks import SECRET, UNKNOWN, obscured
from ros_ordo.guard.shell.syntax import Heredoc, Unreadable, descendants, text_of, tree_of

# Where the shell would split a word, and the braces and commas that no quote protects.
_SPLIT, _OPEN, _COMMA, _CLOSE = "\ue003", "\ue004", "\ue005", "\ue006"
_BARE = str.maketrans("{,}", _OPEN + _COMMA + _CLOSE)
_PLAIN = str.maketrans(_OPEN + _COMMA + _CLOSE + _SPLIT, "{,} ")
_MOST_WORDS = 1000


class Words:
    def __init__(self, variables: dict[str, str], substitute: Callable[[Node | str], str]) -> None:
        self.variables, self._substitute = variables, substitute

    def fields(self, node: Node) -> list[str]:
        """The arguments that one word becomes."""
        words = [self._expand(node, quoted=False)]
        while at := next((n + 1 for n, word in enumerate(words) if _OPEN in word), 0):
            words[at - 1 : at] = _one_brace_expanded(words[at - 1])
            if len(words) > _MOST_WORDS:
                raise Unreadable
        pieces = [piece.translate(_PLAIN) for word in words for piece in word.split(_SPLIT)]
        return [piece for piece in pieces if piece or (len(pieces) == 1 and "string" in node.type)]

    def value(self, node: Node) -> str:
        """A word that is not split, as on the right of an assignment."""
        return self._expand(node, quoted=True).translate(_PLAIN)

    def of_heredoc(self, heredoc: Heredoc) -> str:
        if heredoc.is_quoted:
            return heredoc.body
        body, at, parts = heredoc.body, 0, []
        pattern = re.compile(
            r"\\([$`\\])|`((?:\\.|[^`\\])*)`|\$\{?(\w+)(?::-[^}]*)?\}|\$(\w+)|\$\((?!\()", re.S
        )
        while found := pattern.search(body, at):
            escaped, backticked, braced, name = found.groups()
            parts.append(body[at : found.start()])
            at = found.end()
            if backticked is not None:
                parts.append(self._substitute(backticked))
            elif escaped or braced or name:
                parts.append(escaped or self.variable(braced or name))
            else:
                inner = _first_substitution(body[found.start() :])
                parts.append(self._substitute(inner[2:-1]))
                at = found.start() + len(inner)
        return "".join([*parts, body[at:]])

    def _expand(self, node: Node, quoted: bool) -> str:
        kind, text = node.type, text_of(node)
        if kind == "word":
            return re.sub(
                r"\\(.)", lambda escape: escape[1].translate(_PLAIN), text.translate(_BARE), flags=re.S
            )
        if kind == "raw_string":
            return text[1:-1]
        if kind == "ansi_c_string":
            return unescaped(text[2:-1])
        if kind == "string":
            return self._string(node)
        if kind in ("concatenation", "command_name", "translated_string"):
            return "".join(self._expand(child, quoted) for child in node.children)
        if kind == "array":
            return _SPLIT.join(field for child in node.named_children for field in self.fields(child))
        if kind in ("simple_expansion", "expansion", "command_substitution"):
            # In a string, the grammar counts white space before one of these as its own.
            margin = text[: len(text) - len(text.lstrip())]
            value = self._substitute(node) if kind == "command_substitution" else self._parameter(node)
            is_list = "@" in text and kind != "command_substitution"
            return margin + (value if quoted and not is_list else re.sub(r"\s+", _SPLIT, value))
        if kind == "process_substitution":
            return "/dev/fd/" + self._substitute(node)
        if kind == "arithmetic_expansion":
            for child in descendants(node):
                if child.type == "command_substitution":
                    self._substitute(child)
            return "0"
        return "0" if kind == "brace_expression" else text

    def _string(self, node: Node) -> str:
        source, at, parts = node.text or b"", 1, []
        for child in [*(each for each in node.named_children if each.type != "string_content"), None]:
            end = child.start_byte - node.start_byte if child else len(source) - 1
            parts.append(re.sub(r'\\([$`"\\])|\\\n', r"\1", source[at:end].decode(errors="replace")))
            if child:
                parts.append(self._expand(child, quoted=True))
                at = child.end_byte - node.start_byte
        return "".join(parts)

    def _parameter(self, node: Node) -> str:
        found = re.match(r"\s*\$\{?([#!]?)(\w+|[@*$?!#-])(?:\[.*?\])?(:?[-=+?]|[^}]?)", text_of(node))
        others = "".join(self._expand(child, quoted=True) for child in node.named_children[1:])
        if found is None or found[1]:
            return "0" if found and found[1] == "#" else UNKNOWN
        name, operator = found[2], found[3]
        value = self.variable(name)
        if operator.endswith("+"):
            return others
        if operator.endswith(("-", "=")) and value in ("", UNKNOWN):
            # The agent's shell starts afresh, so a variable that the line does not set is most likely unset.
            return others or value
        if operator == ":?" and value == UNKNOWN:
            return UNKNOWN * 2  # At least it is not empty.
        return value if operator in ("", ":-", "-", ":=", "=", ":?", "?") else obscured(value)

    def variable(self, name: str) -> str:
        if name in ("$", "?", "!", "#", "RANDOM"):
            return "0"
        return self.variables.get(name, SECRET if is_secret_name(name) else UNKNOWN)


def unescaped(text: str) -> str:
    """As `$'...'` and `printf` read backslashes."""

    def character(escape: re.Match[str]) -> str:
        hexadecimal, octal, letter = escape.groups()
        if letter:
            return {"n": "\n", "r": "\r", "t": "\t"}.get(letter, letter)
        return chr(int(hexadecimal, 16) if hexadecimal else int(octal, 8)).replace("\0", "\n")

    return re.sub(r"\\(?:x([0-9a-fA-F]{1,2})|([0-7]{1,3})|(.))", character, text)


def _one_brace_expanded(word: str) -> list[str]:
    found = re.search(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}", word)
    if found is None:
        return [word.replace(_OPEN, "{")]
    choices = found[1].split(_COMMA) if _COMMA in found[1] else ["{" + found[1] + "}"]
    return [word[: found.start()] + choice + word[found.end() :] for choice in choices]


def _first_substitution(text: str) -> str:
    """The shortest start of a text that is a whole `$(...)`."""
    for closing, _ in zip(re.finditer(r"\)", text), range(50), strict=False):
        if not tree_of(text[: closing.end()].encode(errors="replace")).has_error:
            return text[: closing.end()]
    raise Unreadable
