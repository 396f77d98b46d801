"""Finds where each record of a batch starts and ends, holding little more than one record at a time."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ros_ordo.errors import InvalidInput
from ros_ordo.records.codec import MAX_RECORD_BYTES

# Files joined with `cat` keep their byte-order marks.
_BETWEEN = re.compile(rb"(?:[ \t\r\n]+|\xef\xbb\xbf)*")
_FIRST_WINDOW = 4096
# A parser that fails this near the end of its window may only have met a token cut in two.
_LONGEST_TOKEN = 16
# Only the extent of a value matters here, so its numbers need not be built.
_parse_prefix = json.JSONDecoder(parse_int=len, parse_float=len).raw_decode


class Member(NamedTuple):
    """A record's own text, valid or not. `line` is None when the input is that record and nothing else."""

    raw: bytes
    line: int | None


def split(head: bytes, rest: Iterator[bytes]) -> Iterator[Member]:
    """Yield the members of JSON Lines, arrays or concatenated documents.

    `head` is the whole input, or more than a record's limit of it. A fault after which no further record
    can be told apart is raised, with its line.
    """
    text = _Cursor(_as_utf8(json.detect_encoding(head), chain([head], rest)))
    if not text.peek():
        yield Member(head, None)
    is_first, one_per_line = True, False
    while opening := text.peek():
        if opening == b"[":
            yield from _items(text)
            is_first = False
            continue
        line = text.line
        length = text.value_length() if opening == b"{" else None
        # Text that does not parse is taken to run until the next record would start.
        separator = b"\n" if one_per_line else b"\n{"
        raw = text.take(length or text.length_until(separator))
        if length:
            one_per_line = text.line == line
        too_large = len(raw) > MAX_RECORD_BYTES
        yield Member(head, None) if is_first and not too_large and not text.peek() else Member(raw, line)
        is_first = False
        while too_large:
            too_large = len(text.take(text.length_until(separator))) > MAX_RECORD_BYTES


def _items(text: "_Cursor") -> Iterator[Member]:
    text.take(1)
    if text.peek() == b"]":
        text.take(1)
        return
    while text.peek() not in (b"]", b""):
        line, length = text.line, text.value_length()
        yield Member(text.take(length or MAX_RECORD_BYTES + 1), line)
        if not length:
            raise _unreadable(line, "the array cannot be read past this record")
        follower = text.peek()
        if follower == b"]":
            text.take(1)
            return
        if follower not in (b",", b""):
            raise _unreadable(text.line, "a comma is missing between two items of the array")
        text.take(len(follower))
    raise _unreadable(text.line, "the array ends in a comma" if text.peek() else "the array is cut off")


def _unreadable(line: int | None, reason: str) -> InvalidInput:
    error = InvalidInput(f"{reason}. Nothing after that was read.")
    error.line = line
    return error


def _as_utf8(encoding: str, chunks: Iterator[bytes]) -> Iterator[bytes]:
    if encoding.startswith("utf-8"):
        # Left as bytes, so that one that is not UTF-8 costs only its own record.
        yield from chunks
        return
    try:
        yield from (text.encode() for text in codecs.iterdecode(chunks, encoding))
    except UnicodeError:
        raise _unreadable(None, f"the input is not valid {encoding.upper()}; save it as UTF-8") from None


class _Cursor:
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._buffer = b""
        self._at = 0
        self.line = 1

    def peek(self) -> bytes:
        """Pass over white space and return the next byte, or nothing at the end."""
        while True:
            self._fill(len(codecs.BOM_UTF8))
            between = _BETWEEN.match(self._buffer, self._at)
            if not between or between.end() == self._at:
                return self._buffer[self._at : self._at + 1]
            self.take(between.end() - self._at)

    def take(self, length: int) -> bytes:
        self._fill(length)
        taken = self._buffer[self._at : self._at + length]
        self._at += len(taken)
        self.line += taken.count(b"\n")
        return taken

    def value_length(self) -> int | None:
        """The length of the JSON value here, or None if it is malformed or past the limit."""
        size = _FIRST_WINDOW
        while True:
            self._fill(size)
            # As Latin-1, each byte is a character, and JSON's structure reads the same.
            window = self._buffer[self._at : self._at + size].decode("latin-1")
            try:
                return _parse_prefix(window)[1]
            except RecursionError:
                return None
            except json.JSONDecodeError as error:
                ran_out = error.pos > size - _LONGEST_TOKEN or error.msg.startswith("Unterminated")
                if not ran_out or len(window) < size or size > MAX_RECORD_BYTES:
                    return None
            size = min(size * 8, MAX_RECORD_BYTES + 1)

    def length_until(self, separator: bytes) -> int:
        """The distance to a separator or the end, but no more than shows a record to be too large."""
        most = MAX_RECORD_BYTES + 1
        found = self._buffer.find(separator, self._at, self._at + most)
        if found < 0:
            self._fill(most + len(separator))
            found = self._buffer.find(separator, self._at, self._at + most + len(separator))
        return most if found < 0 else found - self._at

    def _fill(self, length: int) -> None:
        while len(self._buffer) - self._at < length and (chunk := next(self._chunks, None)) is not None:
            self._buffer, self._at = self._buffer[self._at :] + chunk, 0
