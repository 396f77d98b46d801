"""The methods of `Ledger` that answer questions about the history."""

import os
from collections.abc import Mapping
from typing import IO, TYPE_CHECKING, Any, Unpack

from ros_ordo import checks, durable
from ros_ordo.errors import UsageError, reporting_io
from ros_ordo.ledger import arguments
from ros_ordo.ledger.base import Base
from ros_ordo.quoting import inert, quoted
from ros_ordo.records.kinds import KINDS

if TYPE_CHECKING:
    from ros_ordo.ledger.insight.dossier import Dossier
    from ros_ordo.ledger.insight.exporting import ExportReceipt
    from ros_ordo.ledger.insight.listing import Listing
    from ros_ordo.ledger.insight.vocabulary import ListFilters, MeasureFilters
    from ros_ordo.projections.calibration import Calibration
    from ros_ordo.projections.stats import Stats


class Insight(Base):
    def list_records(self, kind: str, *, limit: int | None = None, **filters: Unpack[ListFilters]) -> Listing:
        """The resolutions, assessments, searches, effects or handoffs that pass the filters, latest first."""
        from ros_ordo.ledger.insight.filters import checked
        from ros_ordo.ledger.insight.listing import listing
        from ros_ordo.ledger.insight.vocabulary import PLURALS, singular

        if limit is not None and (type(limit) is not int or limit < 1):
            raise UsageError(f"--limit must be an integer of at least 1, not {quoted(limit)}.")
        plural = PLURALS[singular(kind)]
        with self._catalog() as catalog:
            return listing(catalog, plural, checked(plural, filters), limit)

    def show(self, identity: str, *, kind: str | None = None) -> Dossier:
        """One record with all that is linked to it. `kind` chooses among records that share an id."""
        from ros_ordo.ledger.insight.dossier import dossier, find

        with self._catalog() as catalog:
            return dossier(catalog, find(catalog, identity, kind))

    def raw(self, identity: str, *, kind: str | None = None) -> bytes:
        """A record's bytes as they were received, or its only copy where the original kept just one."""
        from ros_ordo.ledger.insight.dossier import find, raw_bytes

        with self._catalog() as catalog:
            return raw_bytes(catalog, find(catalog, identity, kind))

    def calibration(self, **filters: Unpack[MeasureFilters]) -> list[Calibration]:
        """For each group of decisions, whether its stated confidence is borne out."""
        from ros_ordo.ledger.insight.measures import of_each_group
        from ros_ordo.projections.calibration import COLUMNS, calibration_of

        with self._catalog() as catalog:
            return of_each_group(catalog, _of_measures(filters), COLUMNS, calibration_of)

    def stats(self, **filters: Unpack[MeasureFilters]) -> list[Stats]:
        """For each group of decisions, its outcomes, verdicts, latency, tokens and cost."""
        from ros_ordo.ledger.insight.measures import of_each_group
        from ros_ordo.projections.stats import COLUMNS, stats_of

        with self._catalog() as catalog:
            return of_each_group(catalog, _of_measures(filters), COLUMNS, stats_of)

    def report(
        self,
        output: str | os.PathLike[str] | None = None,
        *,
        format: str | None = None,
        **filters: Unpack[MeasureFilters],
    ) -> str:
        """The ledger as one HTML page or as Markdown. With `output`, also write it there atomically."""
        from ros_ordo.ledger.insight.reporting import report
        from ros_ordo.ledger.insight.vocabulary import REPORT_FORMATS, format_of

        path = None if output is None else self._output_path(output)
        form = format_of(format, path, REPORT_FORMATS)
        with self._catalog() as catalog:
            text = report(catalog, _of_measures(filters), form)
        if path is not None:
            with reporting_io(f"write {inert(path)}"):
                durable.replace_whole(path, [text.encode()])
        return text

    def export(
        self,
        output: str | os.PathLike[str] | IO[bytes],
        *,
        format: str | None = None,
        kind: str | None = None,
    ) -> ExportReceipt:
        """Write the records as JSON Lines, or those of one `kind` as CSV, to a file or a binary stream."""
        from ros_ordo.ledger.insight.exporting import Export
        from ros_ordo.ledger.insight.vocabulary import EXPORT_FORMATS, format_of, singular

        path = self._output_path(output) if isinstance(output, str | os.PathLike) else None
        form = format_of(format, path, EXPORT_FORMATS)
        names = [row.name for row in KINDS]
        if kind is None and form == "csv":
            raise UsageError(f"a CSV table holds one kind. Choose with --kind from {', '.join(names)}.")
        kinds = [row for row in KINDS if kind is None or row.name == singular(kind, names)]
        export = Export(self._store, kinds, form)
        with self._reading("export the ledger"):
            if path is not None:
                durable.replace_whole(path, export.chunks())
            else:
                stream = checks.binary_stream("output", output)
                for chunk in export.chunks():
                    stream.write(chunk)
        return export.receipt

    def _output_path(self, output: str | os.PathLike[str]) -> str:
        if not isinstance(output, str | os.PathLike):
            raise UsageError(f"output must be a path, not {type(output).__name__}.")
        arguments.check_output(os.fspath(output), self._store.layout, [])
        return os.fspath(output)


def _of_measures(filters: Mapping[str, object]) -> dict[str, Any]:
    from ros_ordo.ledger.insight.filters import checked

    return checked("measures", filters)
