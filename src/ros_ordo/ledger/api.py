"""`Ledger`, the class that the commands wrap."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from ros_ordo import checks, durable
from ros_ordo.errors import UsageError, reporting_io
from ros_ordo.ledger import arguments
from ros_ordo.ledger.amending.api import Amending
from ros_ordo.ledger.arguments import DEFAULT_BUDGET, LEAST_BUDGET
from ros_ordo.ledger.insight.api import Insight
from ros_ordo.ledger.references import authoritative, counted, ingested, standing_of
from ros_ordo.projections.current import current_view, declared_superseded
from ros_ordo.projections.handoff import handoff_view
from ros_ordo.quoting import inert, quoted
from ros_ordo.records.codec import encode
from ros_ordo.records.identity import file_name
from ros_ordo.records.kinds import ASSESSMENT, EFFECT, KINDS, RESOLUTION, SEARCH, Kind

if TYPE_CHECKING:
    from ros_ordo.ledger.catalog import Catalog
    from ros_ordo.ledger.handoffs.judging import Verdict
    from ros_ordo.ledger.inputs import Input
    from ros_ordo.ledger.receipts import BatchReceipt, Progress, Receipt
    from ros_ordo.ledger.verification import Sealing, Verification
    from ros_ordo.projections.brief import Brief
    from ros_ordo.projections.freshness import HandoffCheck
    from ros_ordo.projections.shapes import Attempt, CurrentView, Handoff
    from ros_ordo.projections.standing import Standing
    from ros_ordo.records.shapes import Assessment, Effect, Resolution


class Ledger(Insight, Amending):
    """The ledger under `root`/.ros/ordo, or the one called `name` in the PostgreSQL database at `store`.

    Without `root` it is `ROS_ROOT`, else the nearest folder upward that holds `.ros/ordo` or `.git`, else
    the working folder. `store` and `name` default to `ROS_STORE` and `ROS_LEDGER`. An instance holds no open
    file and no records, so threads may share one.
    """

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
        with Intake(self._store.apart(), dry_run, keep_going, progress) as intake:
            return Batch(intake, kinds[kind]).write(inputs)

    def current(self, resolution_id: str, *, superseded: Iterable[str] = ()) -> CurrentView:
        """Project the resolution that you declare current, with its selected assessment."""
        resolution_id = checks.text("resolution_id", resolution_id)
        superseded_ids = declared_superseded(resolution_id, checks.texts("superseded", superseded))
        with self._reading():
            standing = standing_of(self._store)
            resolution, assessments = self._authority(standing, resolution_id, superseded_ids)
            retracted = self._store.read_all(RESOLUTION, map(file_name, standing.withdrawn(RESOLUTION)))
            count = self._store.count(RESOLUTION) - len(retracted)
            return current_view(resolution, assessments, superseded_ids, count)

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
        record: bool = False,
        name: str | None = None,
        effect_ids: Iterable[str] = (),
    ) -> Handoff:
        """Project what the next agent may rely on. With `output`, also write it there atomically.

        With `record`, the ledger keeps it, under `name` if given, with what it rests on: its files, its
        assessment, and the effects that are linked to its resolution or named in `effect_ids`.
        """
        name = None if name is None else checks.filled_text("name", name)
        effect_ids = checks.texts("effect_ids", effect_ids)
        if not record and (name or effect_ids):
            raise UsageError("--name and --effect-id say how to record a handoff. Add --record.")
        revision = checks.filled_text("revision", revision)
        source = checks.filled_text("source", source)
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
        statements = {name: checks.texts(name, values) for name, values in given.items()}
        if resolution_id is not None:
            resolution_id = checks.text("resolution_id", resolution_id)
        superseded_ids = declared_superseded(resolution_id, checks.texts("superseded", superseded))
        resolution = None
        if resolution_id is not None:
            with self._reading():
                resolution = self._authority(standing_of(self._store), resolution_id, superseded_ids)[0]
        handoff = handoff_view(revision, source, resolution, superseded_ids, statements)
        if output is not None:
            watched = [source, *statements["authority_artifacts"]] if record else []
            arguments.check_output(os.fspath(output), self._store.layout, watched)
        if record:
            from ros_ordo.ledger.handoffs import basis

            with self._catalog("record the handoff", writes=True) as catalog:
                basis.record(catalog, handoff, name, effect_ids)
        if output is not None:
            with reporting_io(f"write {inert(os.fspath(output))}"):
                durable.replace_whole(os.fspath(output), [encode(handoff)])
        return handoff

    def check_handoff(self, handoff: Input | None = None, *, name: str | None = None) -> HandoffCheck:
        """Judge whether a handoff still holds: the one given, or the one recorded under `name`."""
        with self._catalog("check the handoff") as catalog:
            return self._judge(catalog, handoff, name, counts_commits=True).check

    def brief(
        self, handoff: Input | None = None, *, name: str | None = None, max_chars: int = DEFAULT_BUDGET
    ) -> Brief:
        """Render a handoff as Markdown of at most `max_chars` characters, warnings first."""
        from ros_ordo.ledger.handoffs.briefing import brief

        if type(max_chars) is not int or max_chars < LEAST_BUDGET:
            raise UsageError(
                f"--max-chars must be an integer of at least {LEAST_BUDGET}, not {quoted(max_chars)}."
            )
        with self._catalog() as catalog:
            return brief(catalog, self._judge(catalog, handoff, name, counts_commits=False), max_chars)

    def handoff_names(self) -> dict[str, list[str]]:
        """Each recorded name, with the digests of its latest recordings. More than one is a fork."""
        from ros_ordo.ledger.handoffs.recordings import Recordings

        with self._catalog() as catalog:
            return Recordings(catalog).names()

    def effects(
        self, *, prefix: str = "", resolution_id: str | None = None, only_open: bool = False
    ) -> list[Attempt]:
        """The state of each attempt at an effect, oldest first."""
        from ros_ordo.ledger.attempts import Attempts

        prefix = checks.text("prefix", prefix)
        with self._catalog() as catalog:
            attempts = Attempts(catalog)
            keys = {
                key for key in (attempts.open() if only_open else attempts.all()) if key[0].startswith(prefix)
            }
            if resolution_id is not None:
                keys &= attempts.linked_to(checks.text("resolution_id", resolution_id))
            return attempts.read(keys)

    def observations(self, effect_id: str) -> list[Effect]:
        """The observations of one effect that count, in a stable order. `attempts_of` sums them up."""
        effect_id = checks.text("effect_id", effect_id)
        with self._reading():
            return cast(
                "list[Effect]", counted(self._store, standing_of(self._store), EFFECT, "effectId", effect_id)
            )

    def verify(
        self,
        *,
        since: str | None = None,
        seals: Iterable[str] = (),
        repair: bool = False,
        allow_amendments: bool = False,
    ) -> Verification:
        """Read every file and report all damage. Also hold the ledger against a git ref, or against seals."""
        from ros_ordo.ledger.verification import verify

        since = None if since is None else checks.filled_text("since", since)
        if allow_amendments and since is None:
            raise UsageError("only --since objects to amendments, so --allow-amendments needs it.")
        if since is not None:
            self._require_files("--since compares with git's history")
        if repair:
            self._require_files("--repair mends damaged files")
        with reporting_io("verify the ledger"):
            return verify(self._store, since, checks.texts("seals", seals), repair, allow_amendments)

    def seal(self) -> Sealing:
        """Checkpoint every file not yet sealed, and return the digest that covers the whole ledger."""
        from ros_ordo.ledger.verification import seal

        with reporting_io("seal the ledger"):
            return seal(self._store)

    def _judge(
        self, catalog: Catalog, handoff: Input | None, name: str | None, counts_commits: bool
    ) -> Verdict:
        from ros_ordo.ledger.handoffs.judging import Judge

        if name is not None and handoff is None:
            return Judge(catalog, counts_commits).by_name(checks.text("name", name))
        if handoff is not None and name is None:
            return Judge(catalog, counts_commits).by_input(handoff)
        raise UsageError("say which handoff, with either --input or --name.")

    def _authority(
        self, standing: Standing, resolution_id: str, superseded: list[str]
    ) -> tuple[Resolution, list[Assessment]]:
        """Read all that a declaration of authority rests on, so that damage to any of it is met."""
        resolution = authoritative(self._store, standing, resolution_id)
        for superseded_id in superseded:
            ingested(self._store, superseded_id)
        assessments = counted(self._store, standing, ASSESSMENT, "resolutionId", resolution_id)
        return cast("Resolution", resolution), cast("list[Assessment]", assessments)

    def _write(self, kind: Kind, record: Input, dry_run: bool) -> Receipt:
        from ros_ordo.ledger.inputs import read_one
        from ros_ordo.ledger.intake import write_one

        return write_one(self._store, kind, *read_one(record), dry_run)
