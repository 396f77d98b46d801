"""Lines up cells for a terminal, and makes their text inert."""

from collections.abc import Iterator, Sequence
from unicodedata import combining, east_asian_width

from ros_ordo.quoting import inert

# One long cell should not push every other row's columns out of sight.
_WIDEST_PADDING = 48


def aligned(rows: Sequence[Sequence[str]], indent: str = "") -> Iterator[str]:
    lines = [[inert(cell) for cell in row] for row in rows]
    widths = [min(max(map(_width, column)), _WIDEST_PADDING) for column in zip(*lines, strict=True)]
    for line in lines:
        padded = (cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True))
        yield indent + "  ".join(padded).rstrip()


def table(
    header: Sequence[str], rows: Sequence[Sequence[str]], details: Sequence[Sequence[tuple[str, str]]] = ()
) -> Iterator[str]:
    """Each row may have details, which stand under it as labelled lines."""
    lines = aligned([[title.upper() for title in header], *rows])
    yield next(lines)
    for at, line in enumerate(lines):
        yield line
        yield from (f"  {label}: {inert(text)}" for label, text in (details[at] if details else ()))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(letter) else 2 if east_asian_width(letter) in "WF" else 1 for letter in text)
