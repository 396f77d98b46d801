"""Writes records out, straight from their files."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ros_ordo.errors import RosError
from ros_ordo.formats import spreadsheet
from ros_ordo.ledger.references import standing_of
from ros_ordo.quoting import quoted
from ros_ordo.records.codec import encode, on_one_line, without_c1_controls
from ros_ordo.records.kinds import JsonObject, Kind
from ros_ordo.records.validate import read_offered
from ros_ordo.store.base import Store
from ros_ordo.store.reading import Held


class ExportReceipt(NamedTuple):
    """`warnings` names the records, stored by the original, that `import` will refuse."""

    records: int
    warnings: tuple[str, ...] = ()


class _Part(NamedTuple):
    data: bytes
    records: int
    warnings: list[str]


class Export:
    def __init__(self, store: Store, kinds: Sequence[Kind], form: str) -> None:
        self._store, self._kinds, self._form = store, kinds, form
        self.receipt = ExportReceipt(0)

    def chunks(self) -> Iterator[bytes]:
        # Listed in reverse order of publishing, so that no assessment comes without its resolution.
        names = {kind: self._store.names(kind) for kind in reversed(self._kinds)}
        standing = standing_of(self._store)
        for kind in self._kinds:
            if redacted := {name for folder, name in standing.redactions() if folder == kind.folder}:
                names[kind] = [name for name in names[kind] if name not in redacted]
            if self._form == "csv":
                yield spreadsheet.header(kind)
                work = partial(_as_rows, kind, standing.withdrawn(kind))
            else:
                work = partial(_as_lines, kind)
            for part in self._store.in_parts(kind, names[kind], work):
                records, warnings = self.receipt
                self.receipt = ExportReceipt(records + part.records, (*warnings, *part.warnings))
                yield part.data


def _as_rows(kind: Kind, withdrawn: set[str], records: Iterator[Held]) -> _Part:
    entries = [held.entry() | {"retracted": held.facts[kind.identity] in withdrawn} for held in records]
    return _Part(spreadsheet.rows(kind, entries), len(entries), [])


def _as_lines(kind: Kind, records: Iterator[Held]) -> _Part:
    lines, warnings = [], []
    for held in records:
        line = on_one_line(held.copies.raw or encode(held.facts))
        if not held.is_canonical and _reimported(kind, line) != held.facts:
            # The original let in what we would refuse or read otherwise. This is how it counts here.
            line = on_one_line(encode(held.given))
            if isinstance(refusal := _reimported(kind, line), RosError):
                identity, reason = quoted(held.facts[kind.identity]), str(refusal).splitlines()[-1].strip()
                warnings.append(f"{kind.name} {identity} is exported, but `import` will refuse it: {reason}")
        lines.append(line)
    return _Part(without_c1_controls(b"".join(lines)), len(lines), warnings)


def _reimported(kind: Kind, line: bytes) -> JsonObject | RosError:
    try:
        return read_offered(line.rstrip(), kind)[2]
    except RosError as error:
        return error
