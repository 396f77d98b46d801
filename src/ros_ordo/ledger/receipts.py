"""What a write reports."""

from typing import Literal, NamedTuple

Status = Literal["stored", "already-present", "would-store"]


class Receipt(NamedTuple):
    """The outcome for one record. `warnings` holds what the command prints on stderr."""

    status: Status
    identity: str
    warnings: tuple[str, ...] = ()
