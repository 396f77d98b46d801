"""Fits a brief into its budget. What matters most comes first, and whatever is cut is counted."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ros_ordo.projections.freshness import Freshness


class Section(NamedTuple):
    """`lines` is read only as far as the budget reaches."""

    title: str
    lines: Iterable[str]
    length: int


class Brief(NamedTuple):
    """`cut` maps the title of each section that lost items to their number."""

    status: Freshness
    markdown: str
    cut: dict[str, int]


def fit(status: Freshness, sections: Sequence[Section], max_chars: int) -> Brief:
    head = f"# Handoff: {status}\n"
    shown: list[tuple[str, str]] = []
    size = len(head)
    pieces = (
        (section.title, ("" if index else f"\n## {section.title}\n") + f"- {line}\n")
        for section in sections
        for index, line in enumerate(section.lines)
    )
    cut = {section.title: section.length for section in sections}
    for title, piece in pieces:
        if size + len(piece) > max_chars:
            break
        shown.append((title, piece))
        size += len(piece)
        cut[title] -= 1
    while size + len(footer := _footer(cut, max_chars)) > max_chars:
        title, piece = shown.pop()
        size -= len(piece)
        cut[title] += 1
    markdown = head + "".join(piece for _, piece in shown) + footer
    return Brief(status, markdown, {title: count for title, count in cut.items() if count})


def _footer(cut: dict[str, int], max_chars: int) -> str:
    total = sum(cut.values())
    if not total:
        return ""
    details = ", ".join(f"{title.lower()}: {count}" for title, count in cut.items() if count)
    if len(details) > max_chars // 4:
        details = f"warnings: {cut['Warnings']}"
    return f"\nCut to fit --max-chars: {total} item{'s' * (total > 1)} ({details}).\n"
