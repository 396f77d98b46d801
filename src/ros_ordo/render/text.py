"""Plain text for a terminal. Recorded text is made inert here."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ros_ordo.formats.figures import attempt_blocks, counted
from ros_ordo.projections.standing import described
from ros_ordo.quoting import abridged, inert, quoted
from ros_ordo.render.columns import table

if TYPE_CHECKING:
    from ros_ordo.ledger.amending.merging import Clash
    from ros_ordo.ledger.verification import Sealing, Verification
    from ros_ordo.projections.freshness import HandoffCheck
    from ros_ordo.projections.shapes import Attempt


def verification(result: Verification) -> Iterator[str]:
    for path in result.repaired:
        yield f"repaired: {path}"
    for amendment in result.amendments:
        yield f"amendment {quoted(amendment['amendmentId'])}: {described(amendment)}"
    for finding in result.findings:
        yield f"{finding.code}: {inert(finding.path)}"
        yield from (f"  {inert(line)}" for line in finding.problem.split("\n"))
        yield f"  Remedy: {finding.remedy}"
    verdict = counted(len(result.findings), "finding") if result.findings else "intact"
    yield (
        f"{verdict}: {counted(result.records, 'record')}, {counted(result.seals, 'seal')}, "
        f"{counted(result.unsealed_files, 'file')} not yet sealed"
    )


def sealing(result: Sealing) -> Iterator[str]:
    if result.seal is None:
        yield "nothing to seal: the ledger is empty"
    else:
        yield f"{counted(result.sealed_files, 'new file')} sealed; the whole ledger is under {result.seal}"


def check(result: HandoffCheck) -> Iterator[str]:
    yield result.status
    yield from (f"  reason: {inert(reason)}" for reason in result.reasons)
    yield from (f"  note: {inert(note)}" for note in result.notes)


def attempts(found: Sequence[Attempt]) -> Iterator[str]:
    rows = [
        (
            attempt["effectId"],
            attempt["attemptedAt"],
            attempt["state"] + " (open)" * attempt["open"],
            ", ".join(attempt_blocks(attempt)) or "-",
            "-" if (seconds := attempt["secondsToReconcile"]) is None else f"{round(seconds, 3):.15g} s",
        )
        for attempt in found
    ]
    if rows:
        yield from table(("EFFECT", "ATTEMPTED", "STATE", "BLOCKED", "RECONCILED AFTER"), rows)
    yield f"{counted(len(found), 'attempt')}, {sum(attempt['open'] for attempt in found)} open"


def names(heads: Mapping[str, Sequence[str]]) -> Iterator[str]:
    if not heads:
        yield "No handoff is recorded under a name. Give a handoff file with --input."
        return
    yield "Choose a handoff with --name:"
    for name, recordings in heads.items():
        yield f"  {inert(name)}" + (f" (forked into {len(recordings)})" if len(recordings) > 1 else "")


def clashes(found: Sequence[Clash]) -> Iterator[str]:
    for clash in found:
        how = (
            "needs a choice"
            if clash.kept is None
            else "stays redacted"
            if clash.kept == "redaction"
            else f"kept {clash.kept}"
        )
        preserved = f"; the other side is in {clash.amendment}" if clash.amendment else ""
        yield f"{clash.kind} {quoted(clash.identity)}: {how}{preserved}"
        yield from (f"  {line}" for line in abridged(clash.differences))
    if any(clash.kept is None for clash in found):
        yield "Choose with `ros ordo resolve-merge --keep ours|theirs [ID]`."
        yield "In a rebase, theirs is your own work."
    else:
        yield "No ledger file is in conflict."
    if any(clash.kept and clash.differences and clash.kind == "resolution" for clash in found):
        yield "Both sides' assessments now count for the kept resolution. Retract any of the other one."
