"""Durable, checkable memory for work done by AI agents. Start from `Ledger`."""

from typing import TYPE_CHECKING

from ros_ordo.errors import (
    BatchRefused,
    Conflict,
    DamagedLedger,
    DatabaseError,
    HistoryUnavailable,
    InvalidAuthority,
    InvalidInput,
    InvalidRecord,
    LimitExceeded,
    RosError,
    StorageError,
    UnknownReference,
    UnsupportedVersion,
    UsageError,
    WrongKind,
)
from ros_ordo.lazy import attributes

__version__ = "0.1.0"

__all__ = [
    "Amendment",
    "Assessment",
    "Attempt",
    "BatchReceipt",
    "BatchRefused",
    "Brief",
    "Calibration",
    "Clash",
    "Conflict",
    "CurrentView",
    "DamagedLedger",
    "DatabaseError",
    "Dossier",
    "Effect",
    "ExportReceipt",
    "Finding",
    "Handoff",
    "HandoffCheck",
    "HistoryUnavailable",
    "InvalidAuthority",
    "InvalidInput",
    "InvalidRecord",
    "Ledger",
    "LimitExceeded",
    "Listing",
    "Receipt",
    "Resolution",
    "RosError",
    "Sealing",
    "Search",
    "Stats",
    "StorageError",
    "Transfer",
    "UnknownReference",
    "UnsupportedVersion",
    "UsageError",
    "Verification",
    "WrongKind",
    "attempts_of",
    "example",
    "schema",
]

if TYPE_CHECKING:
    from ros_ordo.ledger.amending.merging import Clash
    from ros_ordo.ledger.amending.transferring import Transfer
    from ros_ordo.ledger.api import Ledger
    from ros_ordo.ledger.insight.dossier import Dossier
    from ros_ordo.ledger.insight.exporting import ExportReceipt
    from ros_ordo.ledger.insight.listing import Listing
    from ros_ordo.ledger.receipts import BatchReceipt, Receipt
    from ros_ordo.ledger.verification import Sealing, Verification
    from ros_ordo.projections.brief import Brief
    from ros_ordo.projections.calibration import Calibration
    from ros_ordo.projections.effects import attempts_of
    from ros_ordo.projections.freshness import HandoffCheck
    from ros_ordo.projections.shapes import Attempt, CurrentView, Handoff
    from ros_ordo.projections.stats import Stats
    from ros_ordo.published import example, schema
    from ros_ordo.records.shapes import Amendment, Assessment, Effect, Resolution, Search
    from ros_ordo.store.findings import Finding
else:
    # Loaded on first use: the shapes import pydantic, which takes longer than a whole command.
    _HOMES = {
        "ledger.amending.merging": ("Clash",),
        "ledger.amending.transferring": ("Transfer",),
        "ledger.api": ("Ledger",),
        "ledger.insight.dossier": ("Dossier",),
        "ledger.insight.exporting": ("ExportReceipt",),
        "ledger.insight.listing": ("Listing",),
        "projections.calibration": ("Calibration",),
        "projections.stats": ("Stats",),
        "ledger.receipts": ("BatchReceipt", "Receipt"),
        "ledger.verification": ("Sealing", "Verification"),
        "projections.brief": ("Brief",),
        "projections.effects": ("attempts_of",),
        "projections.freshness": ("HandoffCheck",),
        "store.findings": ("Finding",),
        "projections.shapes": ("Attempt", "CurrentView", "Handoff"),
        "published": ("example", "schema"),
        "records.shapes": ("Amendment", "Assessment", "Effect", "Resolution", "Search"),
    }
    __getattr__, __dir__ = attributes(__name__, _HOMES)
