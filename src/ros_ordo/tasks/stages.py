"""The steps that move a stage: submit, skip, gate, approve and reject."""

import os
import re
from collections.abc import Sequence
from typing import IO, TYPE_CHECKING

from ros_ordo.digests import digest
from ros_ordo.errors import InvalidInput, LimitExceeded, UsageError, reporting_io
from ros_ordo.quoting import inert, quoted
from ros_ordo.tasks.base import Base, optional_statement, require_caller, statement
from ros_ordo.tasks.chain import hex_of, now
from ros_ordo.tasks.history import History, rests_on_its_report
from ros_ordo.tasks.names import SUFFIX
from ros_ordo.tasks.standing import Standing

if TYPE_CHECKING:
    from ros_ordo.tasks.gating import Say
    from ros_ordo.tasks.verdicts import Verdict

Artifact = os.PathLike[str] | bytes | IO[bytes]

_MOST_BYTES = 8 * 1024 * 1024


class Stages(Base):
    def submit(self, stage: str, artifact: Artifact, *, basis: Sequence[str] | None = None) -> str:
        """Store an output as a claim, and return its path from the root. All downstream becomes stale.

        `basis` is for a runner: the stage's `History.basis` at the time when it was ready, and was begun.
        """
        data, suffix = _read(artifact)
        with self._stepping() as standing:
            doing, history = f"submit {stage}", standing.history
            standing.require_open(doing)
            suffix = suffix or (".md" if history.stage(stage)["output"] is None else ".json")
            if basis is None:
                standing.refuse(doing, standing.unmet_entry(stage))
            elif list(basis) != history.basis(stage) or not _was_entered(history, stage):
                standing.refuse(doing, ["a stage upstream has changed since this work began"])
            path = self.chain.artifact_named(digest(data), suffix)
            progress = history.progress.get(stage)
            is_repeat = (
                progress
                and progress.submission is history.head
                and not standing.unusable(stage)
                and self.chain.artifact_path(progress.submission) == path
            )
            if not is_repeat:
                self.chain.put(path, data)
                code = standing.code_for(stage) if rests_on_its_report(history.stages[stage]) else None
                self._append(
                    standing, "submitted", stage=stage, artifact=digest(data), suffix=suffix, code=code
                )
            return path

    def skip(self, stage: str, reason: str) -> None:
        """Go on without a stage that the workflow declares skippable."""
        reason = statement("the reason", reason)
        require_caller("skip a stage")
        with self._stepping() as standing:
            doing = f"skip {stage}"
            standing.require_open(doing)
            if not standing.history.stage(stage)["skippable"]:
                standing.refuse(doing, ["the workflow does not declare it skippable"])
            standing.refuse(doing, standing.unmet_needs(stage))
            if standing[stage].state != "skipped":
                self._append(standing, "skipped", stage=stage, reason=reason)

    def gate(self, stage: str, *, say: Say = lambda _: None) -> Verdict:
        """Run the stage's checks, and record whether its artifact is accepted. `say` hears of any wait."""
        from ros_ordo.tasks.verdicts import verdict_of

        with reporting_io(f"run the gate of {stage}"):
            standing = self.standing()
            standing.require_judgeable(f"run the gate of {stage}", stage)
            history = (
                standing.history if _was_shown_to_fail(standing, stage) else self._judge(standing, stage, say)
            )
            verdict = history.progress[stage].verdict
            assert verdict
            return verdict_of(self.chain, verdict, self._observe(history))

    def _judge(self, standing: Standing, stage: str, say: Say) -> History:
        from ros_ordo.tasks.gating import examine, machine_lock

        doing = f"run the gate of {stage}"
        with machine_lock(standing.history.stages[stage]["lock"], say) as held:
            standing, started = self.standing(), now()
            submission, checks = standing.require_judgeable(doing, stage), standing.history.checks(stage)
            found, seen = examine(self.chain, standing, stage, held)
        # The task was not locked meanwhile, since checks can take an hour.
        with self._stepping() as latest:
            standing = Standing(latest.history, seen)
            standing.require_open(doing)
            standing.refuse(doing, list(filter(None, [standing.unusable(stage)])))
            if standing.history.progress[stage].submission.digest != submission.digest:
                standing.refuse(doing, ["it was submitted again while its checks ran"])
            found += (
                {"kind": "upstream", "text": text, "check": None} for text in standing.unmet_needs(stage)
            )
            self._append(
                standing,
                "gated",
                stage=stage,
                startedAt=started,
                artifact=submission.facts["artifact"],
                code=seen.code() if checks else standing.code_for(stage),
                checks=checks,
                reasons=[*found, *standing.awaited(stage)],
            )
            return standing.history

    def approve(self, stage: str, *, by: str | None = None, artifact: str | None = None) -> None:
        """Approve the artifact, and the code if the gate judges that. `artifact` is the digest expected."""
        self._review("approved", f"approve {stage}", stage, by, None, artifact)

    def reject(self, stage: str, reason: str, *, by: str | None = None) -> None:
        """Refuse the artifact, even an accepted one. The reason goes into the next request."""
        self._review("rejected", f"reject {stage}", stage, by, statement("the reason", reason), None)

    def _review(
        self, kind: str, doing: str, stage: str, by: str | None, reason: str | None, read: str | None
    ) -> None:
        by = optional_statement("the name", by)
        if read is not None and not re.fullmatch("[0-9a-f]{8,64}", hex_of(read)):
            raise UsageError(f"an artifact is named by 8 or more digits of its digest, not {quoted(read)}.")
        require_caller("approve or reject")
        with self._stepping() as standing:
            if not standing.history.stage(stage)["gate"]["approval"]:
                standing.refuse(doing, ["its gate asks for no approval. To stop it, ask a question"])
            artifact = standing.require_judgeable(doing, stage).facts["artifact"]
            if read and not hex_of(artifact).startswith(hex_of(read)):
                standing.refuse(doing, ["another artifact was submitted since. Read that one"])
            said = {"artifact": artifact, "code": standing.code_for(stage), "by": by, "reason": reason}
            earlier = standing.history.progress[stage].review
            if not (earlier and earlier.facts.items() >= {"type": kind, **said}.items()):
                self._append(standing, kind, stage=stage, **said)

    def _observe(self, history: History) -> str | None:
        from ros_ordo.tasks.verdicts import observe

        try:
            observe(self.ledger, history)
        except Exception as error:
            cause = str(error).partition("\n")[0]
            return f"the verdict stands, but the ledger will get it only with a later one: {inert(cause)}"
        return None


def _was_entered(history: History, stage: str) -> bool:
    upstream = [history.progress.get(name) for name in history.upstream[stage]]
    return all(progress and not progress.overtaken_by for progress in upstream)


def _was_shown_to_fail(standing: Standing, stage: str) -> bool:
    """A test that had to fail cannot be expected to fail again after the fix."""
    gate = standing.history.stages[stage]["gate"]
    expects_failure = any(check["expect"] == "failure" for check in gate["checks"])
    return expects_failure and gate["survivesCodeChanges"] and standing[stage].state == "accepted"


def _read(artifact: Artifact) -> tuple[bytes, str]:
    suffix = ""
    with reporting_io("read the artifact"):
        if isinstance(artifact, os.PathLike):
            if not os.path.exists(artifact) or os.path.isdir(artifact):
                raise UsageError(f"the artifact {quoted(os.fspath(artifact))} is not a file.")
            suffix = os.path.splitext(artifact)[1].lower()
            with open(artifact, "rb") as file:
                data = file.read(_MOST_BYTES + 1)
        else:
            data = artifact.read(_MOST_BYTES + 1) if hasattr(artifact, "read") else artifact
    if not isinstance(data, bytes):
        raise UsageError(f"an artifact is a Path, bytes or a binary stream, not {type(data).__name__}.")
    if len(data) > _MOST_BYTES:
        raise LimitExceeded(
            "the artifact is larger than the limit of 8 MiB. Refer to bulky evidence instead."
        )
    if not data.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):
        raise InvalidInput("the artifact is empty. Check the program that should have written it.")
    return data, suffix if re.fullmatch(SUFFIX, suffix) else ""
