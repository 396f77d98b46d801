"""`Ledger`, the class that the commands wrap."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING, cast

from ros_ordo import durable
from ros_ordo.errors import UsageError, reporting_io
from ros_ordo.ledger import arguments
from ros_ordo.ledger.references import ingested
from ros_ordo.projections.current import current_view, declared_superseded
from ros_ordo.projections.handoff import handoff_view
from ros_ordo.quoting import inert, quoted
from ros_ordo.records.codec import MAX_RECORD_BYTES, encode
from ros_ordo.records.kinds import ASSESSMENT, EFFECT, KINDS, RESOLUTION, SEARCH, Kind
from ros_ordo.store.files import FileStore
from ros_ordo.store.layout import find_root

if TYPE_CHECKING:
    from pathlib import Path

    from ros_ordo.ledger.inputs import Input
    from ros_ordo.ledger.receipts import BatchReceipt, Progress, Receipt
    from ros_ordo.projections.shapes import CurrentView, Handoff
    from ros_ordo.records.shapes import Assessment, Resolution


class Ledger:
    """The ledger under `root`/.ros/ordo.

    Without `root` it is `ROS_ROOT`, else the nearest folder upward that holds `.ros/ordo` or `.git`, else
    the working folder. An instance holds no open file and no records, so threads may share one.
    """

    def __init__(self, root: str | os.PathLike[str] | None = None) -> None:
        with reporting_io("find the ledger"):
            self._root = find_root(None if root is None else os.fspath(root))
        self._store = FileStore(self._root)

    def __repr__(self) -> str:
        return f"Ledger({self._root!r})"

    @property
    def root(self) -> Path:
        from pathlib import Path

        return Path(self._root)

    def ingest(self, record: Input, *, dry_run: bool = False) -> Receipt:
        """Store a resolution: one decision by a program or a model."""
        return self._write(RESOLUTION, record, dry_run)

    def assess(self, record: Input, *, dry_run: bool = False) -> Receipt:
        """Store an assessment of a resolution that is already ingested."""
        return self._write(ASSESSMENT, record, dry_run)

    def observe_search(self, record: Input, *, dry_run: bool = False) -> Receipt:
        """Store what a search covered and whether it found its target."""
        return self._write(SEARCH, record, dry_run)

    def observe_effect(self, record: Input, *, dry_run: bool = False) -> Receipt:
        """Store what was seen of an attempt to change the outside world."""
        return self._write(EFFECT, record, dry_run)

    def import_records(
        self,
        inputs: Input | Iterable[Input],
        *,
        kind: str | None = None,
        dry_run: bool = False,
        keep_going: bool = False,
        progress: Progress | None = None,
    ) -> BatchReceipt:
        """Store many records, of any kinds or of only `kind`, in any order.

        If one is refused, `BatchRefused` is raised and none is stored; with `keep_going` the others are.
        """
        from ros_ordo.ledger.batches import Batch
        from ros_ordo.ledger.intake import Intake

        kinds = {None: None} | {row.name: row for row in KINDS}
        if kind not in kinds:
            raise UsageError(
                f"kind must be one of {', '.join(row.name for row in KINDS)}, not {quoted(kind)}."
            )
        with closing(Intake(self._store, dry_run, progress)) as intake:
            return Batch(intake, kinds[kind], keep_going).write(inputs)

    def current(self, resolution_id: str, *, superseded: Iterable[str] = ()) -> CurrentView:
        """Project the resolution that you declare current, with its selected assessment."""
        resolution_id = arguments.text("resolution_id", resolution_id)
        superseded_ids = declared_superseded(resolution_id, arguments.texts("superseded", superseded))
        with reporting_io("read the ledger"):
            resolution, assessments = self._authority(resolution_id, superseded_ids)
            return current_view(resolution, assessments, superseded_ids, self._store.count(RESOLUTION))

    def handoff(
        self,
        *,
        revision: str,
        source: str,
        resolution_id: str | None = None,
        superseded: Iterable[str] = (),
        authority_artifacts: Iterable[str] = (),
        historical_decisions: Iterable[str] = (),
        facts: Iterable[str] = (),
        assumptions: Iterable[str] = (),
        unknowns: Iterable[str] = (),
        obligations: Iterable[str] = (),
        verifications: Iterable[str] = (),
        next_actions: Iterable[str] = (),
        output: str | os.PathLike[str] | None = None,
    ) -> Handoff:
        """Project what the next agent may rely on. With `output`, also write it there atomically."""
        revision = arguments.filled_text("revision", revision)
        source = arguments.filled_text("source", source)
        given = {
            "authority_artifacts": authority_artifacts,
            "historical_decisions": historical_decisions,
            "facts": facts,
            "assumptions": assumptions,
            "unknowns": unknowns,
            "obligations": obligations,
            "verifications": verifications,
            "next_actions": next_actions,
        }
        statements = {name: arguments.texts(name, values) for name, values in given.items()}
        if resolution_id is not None:
            resolution_id = arguments.text("resolution_id", resolution_id)
        superseded_ids = declared_superseded(resolution_id, arguments.texts("superseded", superseded))
        with reporting_io("read the ledger"):
            resolution = None if resolution_id is None else self._authority(resolution_id, superseded_ids)[0]
        handoff = handoff_view(revision, source, resolution, superseded_ids, statements)
        if output is not None:
            self._save(os.fspath(output), encode(handoff))
        return handoff

    def _authority(self, resolution_id: str, superseded: list[str]) -> tuple[Resolution, list[Assessment]]:
        """Read all that a declaration of authority rests on, so that damage to any of it is met."""
        resolution = ingested(self._store, resolution_id)
        for superseded_id in superseded:
            ingested(self._store, superseded_id)
        assessments = self._store.referring_to(ASSESSMENT, resolution_id)
        return cast("Resolution", resolution), cast("list[Assessment]", assessments)

    def _write(self, kind: Kind, record: Input, dry_run: bool) -> Receipt:
        from ros_ordo.ledger.inputs import opened, read_up_to
        from ros_ordo.ledger.intake import Intake
        from ros_ordo.ledger.receipts import Receipt
        from ros_ordo.ledger.tally import Place

        with reporting_io("read the input"), opened(record) as (file, stream):
            raw = read_up_to(stream, MAX_RECORD_BYTES + 1)
        with reporting_io("write to the ledger"), closing(Intake(self._store, dry_run)) as intake:
            identity = intake.admit(kind, raw, Place(0, file, None))
            intake.settle()
        tally = intake.tally
        if identity is None or tally.refused:
            raise tally.refusals()[0]
        return Receipt(tally.status, identity, tuple(tally.warnings))

    def _save(self, path: str, data: bytes) -> None:
        if not os.path.basename(path).strip() or os.path.isdir(path):
            raise UsageError(f"the output '{inert(path)}' is blank or a folder. Give the name of a file.")
        target, ledger = (os.path.normcase(os.path.realpath(p)) for p in (path, self._store.location))
        if f"{target}{os.sep}".startswith(f"{ledger}{os.sep}"):
            raise UsageError(
                f"the output {inert(path)} is inside the ledger. Choose a place outside .ros/ordo."
            )
        with reporting_io(f"write {inert(path)}"):
            durable.replace_whole(path, data)
