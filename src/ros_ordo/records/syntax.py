"""Says why text is not JSON, in terms of what its author probably did."""

import re

from ros_ordo.quoting import inert
from ros_ordo.records.codec import SURROGATE_ESCAPES

_CONFLICT_MARKER = re.compile(r"^(<{7}|>{7})( |\r?$)", re.MULTILINE)
_EXCERPT = 40

# What stands at the place where the parser stopped, and the way out.
_CAUSES = (
    (r"[-+]?(NaN|Infinity|nan|inf)", "NaN and Infinity are not JSON numbers. Write a finite number or null."),
    (r"/[/*]|#", "JSON has no comments. Remove it."),
    (r"['\u2018\u2019\u201c\u201d]", "JSON text goes in straight double quotes."),
    (r"True|False|None", "JSON spells these true, false and null."),
    (r"```", "Remove the Markdown code fence around the JSON."),
    (r"[\u00a0\u200b\ufeff\x00\x1a]", "Remove this invisible character."),
)


def explain(utf8: bytes, complaint: str, first_line: int) -> str:
    """Word the parser's complaint about an offered record."""
    text = utf8.decode()
    if not text.strip():
        return "the input is empty. Check the program that should have written it."
    if _CONFLICT_MARKER.search(text):
        return "the input holds git conflict markers. Resolve the conflict first."
    found = re.fullmatch(r"(.*) at line (\d+) column (\d+)", complaint, re.DOTALL)
    if found is None:
        return f"not valid JSON: {inert(complaint)}."
    reason, line = found[1], int(found[2])
    source_line = utf8.split(b"\n", line)[line - 1]
    # The parser counts bytes from one; people count characters.
    column = len(source_line[: max(int(found[3]) - 1, 0)].decode(errors="ignore"))
    characters = source_line.decode()
    place = f"line {first_line + line - 1}, column {column + 1}"
    if name := re.fullmatch(r"Detected duplicate key (.*)", reason, re.DOTALL):
        return f"duplicate member {inert(name[1][:120])} at {place}. Keep one of its values."
    if reason.startswith("EOF"):
        return f"the JSON is cut off at {place}. Check that it was written to the end."
    excerpt = inert(characters[max(column - _EXCERPT, 0) : column + _EXCERPT].strip())
    return f"not valid JSON at {place}: {reason}.\n  {excerpt}\n{_way_out(reason, characters, column)}"


def _way_out(reason: str, line: str, column: int) -> str:
    if reason.startswith("trailing comma"):
        return "Remove the comma before the closing bracket."
    if reason.startswith("trailing characters") and line[column:].startswith("{"):
        return "This call takes one record; give several to import_records."
    if reason.startswith("control character"):
        return r"Close the string, or write a line break as \n and a tab as \t."
    if any(match[1] for match in re.finditer(SURROGATE_ESCAPES, line)):
        return "Half a surrogate pair is not Unicode text. Cut strings between characters."
    if reason.startswith("invalid escape"):
        return r"Write a backslash as \\."
    for pattern, way_out in _CAUSES:
        if re.match(pattern, line[column:]) or re.match(pattern, line[column - 1 :]):
            return way_out
    return "Correct the JSON and try again."


def explain_stored(text: str, complaint: str) -> str:
    """Word the parser's complaint about a stored file."""
    if not text.strip():
        return "it is empty."
    if _CONFLICT_MARKER.search(text):
        return "it holds git conflict markers."
    return f"it is truncated or is not JSON ({inert(complaint)})."
