"""One-line ways to write records. This layer uses only the ledger's public API."""

from typing import TYPE_CHECKING

from ros_ordo.lazy import attributes

__all__ = [
    "AlreadySucceeded",
    "Decision",
    "EffectAttempt",
    "EffectInProgress",
    "EffectUnsettled",
    "NotPersisted",
    "SearchResult",
    "decision",
    "effect",
    "reconcile",
    "record_assessment",
    "record_decision",
    "search",
]

if TYPE_CHECKING:
    from ros_ordo.capture.decision_block import Decision, decision
    from ros_ordo.capture.effect_block import EffectAttempt, effect
    from ros_ordo.capture.errors import AlreadySucceeded, EffectInProgress, EffectUnsettled, NotPersisted
    from ros_ordo.capture.reconciling import reconcile
    from ros_ordo.capture.records import record_assessment, record_decision
    from ros_ordo.capture.searching import SearchResult, search
else:
    __getattr__, __dir__ = attributes(
        __name__,
        {
            "decision_block": ("Decision", "decision"),
            "effect_block": ("EffectAttempt", "effect"),
            "errors": ("AlreadySucceeded", "EffectInProgress", "EffectUnsettled", "NotPersisted"),
            "reconciling": ("reconcile",),
            "records": ("record_assessment", "record_decision"),
            "searching": ("SearchResult", "search"),
        },
    )
