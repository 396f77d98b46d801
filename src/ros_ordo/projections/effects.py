"""The state of each attempt at an effect. A later attempt closes no earlier one; no text is interpreted."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from ros_ordo.records.identity import sort_key
from ros_ordo.records.timestamps import TICKS_IN_A_SECOND, instant

if TYPE_CHECKING:
    from ros_ordo.projections.shapes import Attempt, AttemptState
    from ros_ordo.records.shapes import Effect

OPEN_STATES = ("unknown", "disputed")


def state_of(seen: Collection[tuple[str, bool]]) -> AttemptState:
    """Judge an attempt from each observation's outcome and whether it has a reconciliation result."""
    definite = {outcome for outcome, _ in seen if outcome != "unknown"}
    if not definite:
        return "reconciled" if any(reconciled for _, reconciled in seen) else "unknown"
    if len(definite) > 1:
        definite = {outcome for outcome, reconciled in seen if reconciled and outcome != "unknown"}
    if len(definite) != 1:
        return "disputed"
    return "succeeded" if "succeeded" in definite else "failed"


def attempts_of(observations: Iterable[Effect]) -> list[Attempt]:
    """Project normalized observations, which may come from several ledgers, into attempts, oldest first."""
    grouped: dict[tuple[int, bytes], list[Effect]] = {}
    for seen in observations:
        grouped.setdefault((instant(seen["attemptedAt"]), sort_key(seen["effectId"])), []).append(seen)
    return [_attempt_view(grouped[key]) for key in sorted(grouped)]


def _attempt_view(observations: Iterable[Effect]) -> Attempt:
    """Sum up the observations of one attempt."""
    ordered = sorted(
        observations, key=lambda seen: (instant(seen["observedAt"]), sort_key(seen["observationId"]))
    )
    first = ordered[0]
    latest = [seen for seen in ordered if instant(seen["observedAt"]) == instant(ordered[-1]["observedAt"])]
    state = state_of({(seen["outcome"], seen["reconciliationResult"] is not None) for seen in ordered})
    delays = [instant(at) - instant(first["attemptedAt"]) for seen in ordered if (at := seen["reconciledAt"])]
    return {
        "effectId": first["effectId"],
        "attemptedAt": first["attemptedAt"],
        "state": state,
        "open": state in OPEN_STATES,
        "retryBlocked": any(seen["retryBlocked"] for seen in latest),
        "compensationBlocked": any(seen["compensationBlocked"] for seen in latest),
        "secondsToReconcile": min(delays) / TICKS_IN_A_SECOND if delays else None,
        "reconciliationResults": [
            text for seen in ordered if (text := seen["reconciliationResult"]) is not None
        ],
        "resolutionIds": sorted(
            {i for seen in ordered if (i := seen["resolutionId"]) is not None}, key=sort_key
        ),
        "observationIds": [seen["observationId"] for seen in ordered],
    }
