"""Finds where each record of a batch starts and ends, holding little more than one record at a time."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import orjson

from ros_ordo.errors import InvalidInput, RosError
from ros_ordo.records.codec import MAX_RECORD_BYTES, decode

# Files joined with `cat` keep their byte-order marks.
_BETWEEN = re.compile(rb"(?:[ \t\r\n]+|\xef\xbb\xbf)*")
# A log line may start with a bracket too.
_ARRAY = re.compile(rb'\[\s*(?:[{\]"]|null|\Z)')
_INDENTED_OBJECT = re.compile(rb"\{[ \t\r]*\n")
_PLAIN_LINE = re.compile(rb"\r?\n(\{.*\})")
_DEEPEST_INDENT = 64
_LOOKAHEAD = 256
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
    faults: list[RosError] = []
    text = _Cursor(_as_utf8(json.detect_encoding(head), chain([head], rest), faults))
    if not text.peek():
        yield Member(head, None)
        return
    is_first = True
    while opening := text.peek():
        if opening == b"[" and text.starts_with(_ARRAY):
            yield from _items(text)
            is_first = False
            continue
        line = text.line
        length, parses = text.measure_value() if opening == b"{" else (0, False)
        boundary = None if parses else _next_record(text)
        raw = text.take(text.length_until(boundary) if boundary else length)
        too_large = len(raw) > MAX_RECORD_BYTES
        if is_first and not too_large and not text.peek():
            yield Member(head, None)
            return
        yield Member(raw, line)
        is_first = False
        while too_large and boundary:
            too_large = len(text.take(text.length_until(boundary))) > MAX_RECORD_BYTES
        yield from text.plain_lines()
    if faults:
        raise _last_read(faults[0], text.line)


def _next_record(text: _Cursor) -> re.Pattern[bytes]:
    """What ends text that does not parse: a line that is indented no deeper, and could not continue it."""
    start = rb"[{\[]" if text.starts_with(_INDENTED_OBJECT) else rb'[^\s}\],"]'
    return re.compile(rb"\n[ \t]{0,%d}(?:\xef\xbb\xbf)?%b" % (min(text.indent, _DEEPEST_INDENT), start))


def _items(text: _Cursor) -> Iterator[Member]:
    text.take(1)
    if text.peek() == b"]":
        text.take(1)
        return
    while text.peek() not in (b"]", b""):
        line = text.line
        length, parses = text.measure_value()
        raw = text.take(length)
        if not parses:
            raise _last_read(_fault_of(raw, line), line)
        yield Member(raw, line)
        follower = text.peek()
        if follower == b"]":
            text.take(1)
            return
        if follower not in (b",", b""):
            raise _last_read(InvalidInput("a comma is missing between two items of the array."), text.line)
        text.take(len(follower))
    error = InvalidInput("the array ends in a comma." if text.peek() else "the array is cut off.")
    raise _last_read(error, text.line)


def _fault_of(raw: bytes, line: int) -> RosError:
    try:
        # The text was cut at an arbitrary byte past its fault, which may have split a character.
        decode(raw if len(raw) > MAX_RECORD_BYTES else raw.decode(errors="ignore").encode(), line)
    except RosError as error:
        return error
    return InvalidInput("this item is not valid UTF-8. Save the file as UTF-8.")


def _last_read(error: RosError, line: int) -> RosError:
    error.args = (f"{error}\nThe rest of this input, if any, could not be read.",)
    error.line = line
    return error


def _as_utf8(encoding: str, chunks: Iterator[bytes], faults: list[RosError]) -> Iterator[bytes]:
    """Transcode so that an undecodable character costs only its own record."""
    if encoding.startswith("utf-8"):
        yield from chunks
        return
    try:
        for text in codecs.iterdecode(chunks, encoding, "surrogatepass"):
            yield text.encode(errors="surrogatepass")
    except UnicodeError:
        faults.append(InvalidInput(f"the input is cut off, or is not valid {encoding.upper()}."))


class _Cursor:
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._buffer = b""
        self._at = 0
        self.line = 1
        # The white space before the text that last started a line.
        self.indent = 0
        self._in_margin = True

    def peek(self) -> bytes:
        """Pass over white space and return the next byte, or nothing at the end."""
        while True:
            self._fill(len(codecs.BOM_UTF8))
            between = _BETWEEN.match(self._buffer, self._at)
            if not between or between.end() == self._at:
                self._in_margin = False
                return self._buffer[self._at : self._at + 1]
            _, line_break, margin = self.take(between.end() - self._at).rpartition(b"\n")
            if line_break:
                self.indent, self._in_margin = 0, True
            if self._in_margin:
                self.indent += len(margin.removeprefix(codecs.BOM_UTF8))

    def starts_with(self, pattern: re.Pattern[bytes]) -> bool:
        self._fill(_LOOKAHEAD)
        return bool(pattern.match(self._buffer, self._at, self._at + _LOOKAHEAD))

    def take(self, length: int) -> bytes:
        self._fill(length)
        taken = self._buffer[self._at : self._at + length]
        self._at += len(taken)
        self.line += taken.count(b"\n")
        return taken

    def plain_lines(self) -> Iterator[Member]:
        """A shortcut for JSON Lines: take the lines at hand that follow, while each is one object."""
        while match := _PLAIN_LINE.match(self._buffer, self._at, self._at + MAX_RECORD_BYTES):
            try:
                orjson.loads(raw := match[1])
            except ValueError:
                return
            self._at, self.line, self.indent, self._in_margin = match.end(), self.line + 1, 0, False
            yield Member(raw, self.line)

    def measure_value(self) -> tuple[int, bool]:
        """The length of the JSON value here and True, or a length that holds its fault and False."""
        size = _FIRST_WINDOW
        while True:
            self._fill(size)
            # As Latin-1, each byte is a character, and JSON's structure reads the same.
            window = self._buffer[self._at : self._at + size].decode("latin-1")
            try:
                return _parse_prefix(window)[1], True
            except RecursionError:
                return len(window), False
            except json.JSONDecodeError as error:
                ran_out = error.pos > size - _LONGEST_TOKEN or error.msg.startswith("Unterminated")
                if not ran_out or len(window) < size or size > MAX_RECORD_BYTES:
                    return len(window), False
            size = min(size * 8, MAX_RECORD_BYTES + 1)

    def length_until(self, boundary: re.Pattern[bytes]) -> int:
        """The distance to a boundary or the end, but no more than shows a record to be too large."""
        most = MAX_RECORD_BYTES + 1
        found = boundary.search(self._buffer, self._at, self._at + most)
        if not found:
            self._fill(most + _LOOKAHEAD)
            found = boundary.search(self._buffer, self._at, self._at + most + _LOOKAHEAD)
        return found.start() - self._at if found else most

    def _fill(self, length: int) -> None:
        while len(self._buffer) - self._at < length and (chunk := next(self._chunks, None)) is not None:
            self._buffer, self._at = self._buffer[self._at :] + chunk, 0
