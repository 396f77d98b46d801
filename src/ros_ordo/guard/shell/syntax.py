"""Parses with tree-sitter-bash, and steers round the forms that it misreads."""

import re
import time
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from ros_ordo.lazy import compiled_alone

HEREDOC = "ros-heredoc-"
_OPENING = rb"""<<(-?)[ \t]*((?:'[^'\n]*'|"[^"\n]*"|\\.|[^\s;&|<>()'"\\])+)((?:\\\n|[^\n])*)\n?"""


class Heredoc(NamedTuple):
    body: str
    is_quoted: bool


class Unreadable(Exception):
    """The line is past a limit, or holds what cannot be followed."""


def parse(script: str, heredocs: list[Heredoc], deadline: float) -> Node:
    """Each here-document is moved to `heredocs`, and becomes input from a file named `HEREDOC` and its index.

    The grammar fails on a pipe, a list or a second document on the opening line, and misses substitutions
    in the body. It also runs some lines into the next, and knows no base before a variable.
    """
    source = re.sub(rb"\b10#(?=\$)", b"", script.encode(errors="replace"))
    while time.monotonic() < deadline:
        tree = tree_of(source)
        repaired = _repaired(tree, source, heredocs) if b"\n" in source or b"<<" in source else None
        if repaired is None:
            return tree
        source = repaired
    raise Unreadable


def tree_of(source: bytes) -> Node:
    return _parser().parse(source).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def descendants(top: Node) -> Iterator[Node]:
    """In the order of the text."""
    waiting = [top]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def _repaired(tree: Node, source: bytes, heredocs: list[Heredoc]) -> bytes | None:
    for node in descendants(tree):
        at, parent = node.start_byte, node.parent
        if parent is None:
            continue
        if source.startswith(b"<<<", at) and node.type in ("<<", "<<<") and parent.type == "ERROR":
            # After another redirection, the grammar takes no here-string.
            return source[:at] + b"<" + HEREDOC.encode() + b"=" + source[at + 3 :].lstrip(b" \t")
        if node.type in ("<<", "<<-") and parent.type in ("heredoc_redirect", "ERROR"):
            return _without_heredoc(source, at, heredocs)
        if parent.type in ("command", "file_redirect") and (before := node.prev_sibling):
            gap = source[before.end_byte : node.end_byte]
            if found := re.match(rb"(?:[ \t\r]|\\\n)*\n", gap):
                end = before.end_byte + found.end() - 1
                return source[:end] + b";" + source[end:]
    return None


def _without_heredoc(source: bytes, at: int, heredocs: list[Heredoc]) -> bytes | None:
    opening = re.compile(_OPENING).match(source, at)
    if opening is None:
        return None
    indent, word, rest_of_line = opening.groups()
    delimiter = re.sub(rb"""['"\\]""", b"", word)
    closing = re.compile(rb"(?m)^%b%b(?=\r?$|\))" % (rb"\t*" * bool(indent), re.escape(delimiter)))
    found = closing.search(source, opening.end())
    body_end, resume = found.span() if found else (len(source), len(source))
    heredocs.append(Heredoc(source[opening.end() : body_end].decode(errors="replace"), delimiter != word))
    placeholder = f"<{HEREDOC}{len(heredocs) - 1} ".encode()
    return source[:at] + placeholder + rest_of_line + source[resume:]


@cache
def _parser() -> Parser:
    # The package around the grammar imports `importlib.resources`, which takes a fifth of a hook's time.
    return Parser(Language(compiled_alone("tree_sitter_bash._binding").language()))
