"""What a write reports."""

from collections.abc import Callable
from typing import Literal, NamedTuple

Status = Literal["stored", "already-present", "would-store"]
# Hears the stage, the records done in it, and their total where that is known.
Progress = Callable[[str, int, int | None], None]


class Receipt(NamedTuple):
    """The outcome for one record. `warnings` holds what the command prints on stderr."""

    status: Status
    identity: str
    warnings: tuple[str, ...] = ()


class BatchReceipt(NamedTuple):
    """The outcome for a batch. `plain` says that the input was one JSON object and no batch at all."""

    status: Status
    stored: int
    already_present: int
    warnings: tuple[str, ...] = ()
    plain: bool = False
