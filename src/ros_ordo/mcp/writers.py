"""The tools that write. Each docstring is the description that an agent sees."""

import os
from typing import Annotated, Literal

from pydantic import Field

from ros_ordo import Ledger, Receipt, UsageError, capture
from ros_ordo.capture.filling import UNSPECIFIED, new_id, now
from ros_ordo.capture.gate import Gate
from ros_ordo.git.history import Repository
from ros_ordo.mcp.replies import reply

Filled = Annotated[str, Field(pattern=r"\S")]
Texts = tuple[Filled, ...]
RetryId = Annotated[str | None, Field(description="An id of your own, which makes a retry a no-op.")]
EffectId = Annotated[str, Field(description="The same for every try at one change, such as deploy-1.8.0.")]


class Writers:
    def __init__(self, ledger: Ledger, persist: str | None, ephemeral: bool) -> None:
        self._ledger, self._persist, self._ephemeral = ledger, persist, ephemeral

    def record_decision(
        self,
        choice: Annotated[str | None, Field(description="What was chosen.")] = None,
        summary: str | None = None,
        why: str | None = None,
        rejected: Annotated[Texts, Field(description="The options that were turned down.")] = (),
        evidence: Annotated[Texts, Field(description="What it rests on, such as the ids of searches.")] = (),
        state: Annotated[
            Texts, Field(description="Files that it was made from, from the project's root.")
        ] = (),
        confidence: Annotated[float | None, Field(ge=0, le=1, strict=True, description="Your own.")] = None,
        outcome: Annotated[
            str | None, Field(description="With no choice, such as insufficient-evidence.")
        ] = None,
        contract: Annotated[str | None, Field(description="The sort of question, if it recurs.")] = None,
        model: Annotated[str | None, Field(description="The model that decided.")] = None,
        caused_by: Annotated[str | None, Field(description="The id of the decision that led to it.")] = None,
        id: RetryId = None,
    ) -> str:
        """Record a decision that someone may later question or build on. Only `choice` is needed."""
        receipt = capture.record_decision(
            choice,
            id=id,
            state=[os.path.join(self._ledger.folder, path) for path in state],
            ledger=self._ledger,
            summary=summary,
            why=why,
            rejected=rejected,
            evidence=evidence,
            confidence=confidence,
            provenance=None if confidence is None else "provider-reported",
            outcome=outcome,
            contract=contract,
            model=model,
            caused_by=caused_by,
        )
        return _stored(receipt)

    def record_assessment(
        self,
        resolution_id: Annotated[str, Field(description="The id of the decision.")],
        semantic: Annotated[
            Literal["confirmed", "incorrect", "unresolved", "not-assessable"],
            Field(description="Was it right?"),
        ],
        evidence: Annotated[Texts, Field(min_length=1, description="What shows that.")],
        operational: Annotated[
            Literal[
                "succeeded",
                "neutral",
                "refused-or-dead-end",
                "harmful-or-failed",
                "outcome-unknown",
                "not-assessable",
            ],
            Field(description="What came of it?"),
        ] = "outcome-unknown",
        assessor: str | None = None,
        method: str | None = None,
        why: str | None = None,
        limitations: Texts = (),
        id: RetryId = None,
    ) -> str:
        """Record whether a decision proved right. The latest assessment counts, and earlier ones are kept."""
        receipt = capture.record_assessment(
            resolution_id,
            semantic,
            evidence=evidence,
            operational=operational,
            assessor=assessor,
            method=method,
            why=why,
            limitations=limitations,
            id=id,
            ledger=self._ledger,
        )
        return _stored(receipt)

    def record_search(
        self,
        target: Annotated[Filled, Field(description="What you looked for.")],
        scope: Annotated[Filled, Field(description="Where you looked.")],
        method: Annotated[Filled, Field(description="How, such as the tool's name.")],
        state: Annotated[
            Filled, Field(description="The version that you searched, such as a commit or a date.")
        ],
        outcome: Literal["found", "searched-not-found"],
        coverage: Annotated[
            Literal["complete", "partial", "unknown"],
            Field(description="Complete only if nothing was skipped."),
        ] = "unknown",
        coverage_evidence: Annotated[Texts, Field(description="What shows the coverage.")] = (),
        query: str | None = None,
        exclusions: Annotated[Texts, Field(description="What in the scope was skipped.")] = (),
        errors: Texts = (),
    ) -> str:
        """Record a search that you made. For code, prefer `ros capture search`, which measures coverage."""
        if coverage == "complete" and (exclusions or errors or not coverage_evidence):
            raise UsageError(
                "complete coverage needs coverage_evidence, and no exclusions or errors. Say partial."
            )
        record = {
            "schema": "ros.search-observation",
            "schemaVersion": 1,
            "observationId": new_id("search"),
            "target": target,
            "scope": scope,
            "method": method,
            "query": query,
            "stateReference": state,
            "coverage": coverage,
            "coverageEvidenceIds": coverage_evidence or [UNSPECIFIED],
            "exclusions": exclusions,
            "errors": errors,
            "outcome": outcome,
            "observedAt": now(),
        }
        return _stored(self._ledger.observe_search(record))

    def begin_effect(
        self,
        effect_id: EffectId,
        resolution_id: Annotated[str | None, Field(description="The decision that led to it.")] = None,
    ) -> str:
        """Call this before a deploy, a publish, a payment or any change that must not happen twice.

        It records the attempt as unknown. If it returns an error, do not make the change: an
        earlier attempt succeeded or may have. Afterwards, call settle_effect.
        """
        gate = Gate(self._ledger, effect_id, resolution_id, self._persist, self._ephemeral)
        try:
            gate.begin()
        except capture.EffectUnsettled as error:
            error.args = (f"{error}\nThe tool settle_effect does the same.",)
            raise
        gate.history.close()
        return reply(
            {"effectId": effect_id, "attemptedAt": gate.attempted_at, "next": "Act, then settle_effect."}
        )

    def settle_effect(
        self,
        effect_id: EffectId,
        outcome: Annotated[
            Literal["succeeded", "failed"], Field(description="Failed only if it certainly did not happen.")
        ],
        result: Annotated[str, Field(description="How you know.")],
        attempted_at: Annotated[
            str, Field(description="The attemptedAt from begin_effect or list_open_effects.")
        ],
    ) -> str:
        """Record how an attempt ended, yours or one that you looked into. If unsure, leave it open."""
        attempt = capture.reconcile(
            effect_id, outcome, result, attempted_at=attempted_at, persist=self._persist, ledger=self._ledger
        )
        return reply(dict(attempt))

    def write_handoff(
        self,
        name: Annotated[str, Field(description="Names the work. It replaces the last handoff of that name.")],
        source: Annotated[str, Field(description="The file that holds the state, from the project's root.")],
        resolution_id: Annotated[str | None, Field(description="The decision that is current.")] = None,
        superseded: Annotated[Texts, Field(description="The decisions that it replaces.")] = (),
        facts: Texts = (),
        assumptions: Texts = (),
        unknowns: Texts = (),
        obligations: Texts = (),
        verifications: Annotated[Texts, Field(description="The checks that were completed.")] = (),
        next_actions: Texts = (),
        authority_artifacts: Annotated[Texts, Field(description="Files whose change makes it stale.")] = (),
        effect_ids: Annotated[Texts, Field(description="Effects whose change makes it stale.")] = (),
        revision: Annotated[str | None, Field(description="Default: git's HEAD.")] = None,
    ) -> str:
        """Leave your successor what it may rely on, what is unknown, and what to do next."""
        revision = revision or Repository(self._ledger.folder).commit("HEAD")
        if revision is None:
            raise UsageError("the repository has no commit yet. Give the revision.")
        self._ledger.handoff(
            revision=revision,
            source=source,
            resolution_id=resolution_id,
            superseded=superseded,
            facts=facts,
            assumptions=assumptions,
            unknowns=unknowns,
            obligations=obligations,
            verifications=verifications,
            next_actions=next_actions,
            authority_artifacts=authority_artifacts,
            effect_ids=effect_ids,
            record=True,
            name=name,
        )
        return reply({"status": "recorded", "name": name, "revision": revision})


def _stored(receipt: Receipt) -> str:
    return reply({"status": receipt.status, "id": receipt.identity})
