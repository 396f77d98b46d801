"""Takes the records of many inputs through one intake."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import count
from typing import IO

from ros_ordo.errors import BatchRefused, InvalidInput, LimitExceeded, RosError, reporting_io
from ros_ordo.ledger.admission import Given, admit
from ros_ordo.ledger.inputs import Input, each_input, opened, read_up_to
from ros_ordo.ledger.intake import Intake
from ros_ordo.ledger.receipts import BatchReceipt
from ros_ordo.quoting import abridged
from ros_ordo.records.codec import MAX_RECORD_BYTES
from ros_ordo.records.kinds import Kind
from ros_ordo.records.split import split
from ros_ordo.store.cores import batched, on_every_core

_CHUNK_BYTES = 1024 * 1024
_RECORDS_IN_A_TASK = 1_000
_MOST_EXPLAINED = 20
# So many refusals mean the wrong file, and there is no use in reading on.
_MOST_REFUSALS = 10_000


class Batch:
    def __init__(self, intake: Intake, kind: Kind | None) -> None:
        self._intake = intake
        self._kind = kind
        self._keep_going = intake.keep_going
        self._is_plain = False

    def write(self, inputs: Input | Iterable[Input]) -> BatchReceipt:
        tasks = batched(self._records(inputs), _size_of, _RECORDS_IN_A_TASK, _CHUNK_BYTES)
        admissions = on_every_core(partial(admit, self._kind, self._intake.store.summarize), tasks)
        with reporting_io("read the input"), closing(admissions):
            for admission in admissions:
                self._intake.take(admission)
                if len(self._intake.tally.refused) >= _MOST_REFUSALS and not self._keep_going:
                    break
        with reporting_io("write to the ledger"):
            self._intake.settle()
        tally = self._intake.tally
        receipt = BatchReceipt(
            tally.status, tally.stored, tally.already_present, tuple(tally.warnings), self._is_plain
        )
        if refusals := tally.refusals():
            raise BatchRefused(
                self._explain(refusals, receipt), refusals, receipt.stored, receipt.already_present
            )
        return receipt

    def _records(self, inputs: Input | Iterable[Input]) -> Iterator[Given]:
        positions = count()
        for number, (source, in_folder) in enumerate(each_input(inputs), 1):
            file, self._is_plain = f"input {number}", False
            try:
                with opened(source) as (name, stream):
                    file = name or file
                    for raw, line in split(*_head_and_rest(stream)):
                        self._is_plain = line is None and number == 1 and not in_folder
                        yield raw, next(positions), file, line
                        # The batch is lost already, and a record past the limit may never end.
                        if len(raw) > MAX_RECORD_BYTES and not self._keep_going:
                            break
            except (InvalidInput, LimitExceeded) as error:
                yield error, next(positions), file, error.line

    def _explain(self, refusals: list[RosError], receipt: BatchReceipt) -> str:
        total = self._intake.seen
        if total == 1 and not self._keep_going:
            return str(refusals[0])
        stored = "would be stored" if self._intake.tally.dry_run else "stored"
        outcome = (
            f"{receipt.stored} {stored}, {receipt.already_present} already present, {len(refusals)} refused"
        )
        if not self._keep_going:
            outcome = f"{len(refusals)} refused of {total} records read, so " + (
                f"the batch stopped with {receipt.stored} stored, after another writer got there first"
                if receipt.stored and not self._intake.tally.dry_run
                else "nothing was stored. Correct them, or store the rest with --keep-going"
            )
        explained = [f"[{error.code}] {error}".replace("\n", "\n  ") for error in refusals[:_MOST_EXPLAINED]]
        warnings = [f"WARNING {warning}" for warning in abridged(receipt.warnings) if self._keep_going]
        return "\n".join([f"{outcome}.", *explained, *_listed(refusals[_MOST_EXPLAINED:]), *warnings])


def _size_of(given: Given) -> int:
    return len(given[0]) if isinstance(given[0], bytes) else 0


def _head_and_rest(stream: IO[bytes]) -> tuple[bytes, Iterator[bytes]]:
    head = read_up_to(stream, MAX_RECORD_BYTES + 1)
    return head, iter(partial(stream.read, _CHUNK_BYTES), b"") if len(head) > MAX_RECORD_BYTES else iter(())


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
