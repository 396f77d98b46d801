"""Copies a ledger from one store to another."""

from ros_ordo.errors import UnknownReference
from ros_ordo.ledger.amending.transferring import Transfer, refusal, transfer
from ros_ordo.ledger.verification import require_intact
from ros_ordo.quoting import inert
from ros_ordo.store.base import Store

# What copying mends, or leaves behind.
_HARMLESS = ("unfinished", "stray", "unredacted", "misindexed")


def copy(source: Store, target: Store) -> Transfer:
    with source.reading():
        if not source.exists():
            raise UnknownReference(f"there is nothing to copy in {inert(source.place)}.")
        # Otherwise a broken seal would be left out, and the copy would pass for intact.
        require_intact(source, f"{inert(source.place)} is damaged, so it is not copied", _HARMLESS)
        added, refusals = transfer(source, target, keep_going=False)
    if refusals:
        raise refusal(
            f"copy to here, {inert(target.place)}, from there, {inert(source.place)}",
            refusals,
            "Nothing was copied.",
        )
    return added
