"""Takes the records of many inputs through one intake."""

from collections.abc import Iterable
from functools import partial
from itertools import count
from typing import IO

from ros_ordo.errors import BatchRefused, InvalidInput, RosError, reporting_io
from ros_ordo.ledger.inputs import Input, each_input, opened, read_up_to
from ros_ordo.ledger.intake import Intake
from ros_ordo.ledger.receipts import BatchReceipt
from ros_ordo.ledger.tally import Place
from ros_ordo.quoting import abridged
from ros_ordo.records.codec import MAX_RECORD_BYTES
from ros_ordo.records.kinds import Kind
from ros_ordo.records.split import split

_CHUNK_BYTES = 1024 * 1024
_MOST_EXPLAINED = 20


class Batch:
    def __init__(self, intake: Intake, kind: Kind | None, keep_going: bool) -> None:
        self._intake = intake
        self._kind = kind
        self._keep_going = keep_going
        self._positions = count()

    def write(self, inputs: "Input | Iterable[Input]") -> BatchReceipt:
        shapes = []
        with reporting_io("read the input"):
            for number, (source, in_folder) in enumerate(each_input(inputs), 1):
                with opened(source) as (file, stream):
                    shapes.append(self._admit(file or f"input {number}", stream) and not in_folder)
        with reporting_io("write to the ledger"):
            self._intake.settle(self._keep_going)
        tally = self._intake.tally
        receipt = BatchReceipt(
            tally.status, tally.stored, tally.already_present, tuple(tally.warnings), shapes == [True]
        )
        if refusals := tally.refusals():
            raise BatchRefused(
                self._explain(refusals, receipt), refusals, receipt.stored, receipt.already_present
            )
        return receipt

    def _admit(self, file: str, stream: IO[bytes]) -> bool:
        """Admit the records of one input, and say whether it was one plain object."""
        head = read_up_to(stream, MAX_RECORD_BYTES + 1)
        rest = iter(partial(stream.read, _CHUNK_BYTES), b"") if len(head) > MAX_RECORD_BYTES else iter(())
        plain = False
        try:
            for raw, line in split(head, rest):
                self._intake.admit(self._kind, raw, Place(next(self._positions), file, line))
                plain = line is None
                if len(raw) > MAX_RECORD_BYTES and not self._keep_going:
                    break  # The batch is lost already, and this record may never end.
        except InvalidInput as error:
            self._intake.tally.refuse(Place(next(self._positions), file, error.line), error)
        return plain

    def _explain(self, refusals: list[RosError], receipt: BatchReceipt) -> str:
        total = next(self._positions)
        if total == 1 and not self._keep_going:
            return str(refusals[0])
        stored = "would be stored" if self._intake.tally.dry_run else "stored"
        outcome = (
            f"{receipt.stored} {stored}, {receipt.already_present} already present, {len(refusals)} refused"
        )
        if not self._keep_going:
            outcome = f"{len(refusals)} of {total} records refused, so " + (
                f"the batch stopped with {receipt.stored} stored, after another writer got there first"
                if receipt.stored and not self._intake.tally.dry_run
                else "nothing was stored. Correct them, or store the rest with --keep-going"
            )
        explained = [f"[{error.code}] {error}".replace("\n", "\n  ") for error in refusals[:_MOST_EXPLAINED]]
        warnings = [f"WARNING {warning}" for warning in abridged(receipt.warnings) if self._keep_going]
        return "\n".join([f"{outcome}.", *explained, *_listed(refusals[_MOST_EXPLAINED:]), *warnings])


def _listed(refusals: list[RosError]) -> list[str]:
    """Name the remaining offenders in short: a line for each file and code."""
    lines: dict[tuple[str | None, str], list[int]] = {}
    for error in refusals:
        lines.setdefault((error.file, error.code), []).append(error.line or 1)
    return [f"[{code}] {file}: also at line {_ranges(numbers)}" for (file, code), numbers in lines.items()]


def _ranges(numbers: list[int]) -> str:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and 0 <= number - runs[-1][1] <= 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
