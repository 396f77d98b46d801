"""The right to run or settle one effect, and all the places that may know of its attempts."""

from collections.abc import Callable
from time import sleep
from typing import Any

from ros_ordo import Ledger
from ros_ordo.capture.journal import Journal
from ros_ordo.capture.worktrees import family_of
from ros_ordo.quoting import inert

# Long enough for a holder that is only checking, or whose command is just dying.
_PAUSES = (0.001, 0.005, 0.02, 0.05, 0.1, 0.2)


class Claim:
    """In a database, whose lock every machine sees, and which no checkout can make forget."""

    # Of the lock, if a command can inherit it.
    descriptor: int | None = None
    hint = "It may be on another machine."

    def __init__(self, ledger: Ledger, effect_id: str) -> None:
        self.ledgers, self._effect_id = [ledger], effect_id
        self._release: Callable[[], None] | None = None

    def lock(self) -> bool:
        for pause in _PAUSES:
            if self._try_lock():
                return True
            sleep(pause)
        return self._try_lock()

    def close(self) -> None:
        if self._release:
            self._release()

    def leave_lock_to_others(self) -> None:
        pass

    def observations(self) -> list[Any]:
        return []

    def add(self, observation: dict[str, Any]) -> None:
        pass

    def _try_lock(self) -> bool:
        self._release = self.ledgers[0].try_lock(f"effect {self._effect_id}")
        return self._release is not None


class ClaimOnFiles(Claim):
    """In a clone, whose worktrees each have a ledger, and share one journal."""

    def __init__(self, ledger: Ledger, effect_id: str) -> None:
        family = family_of(ledger.folder)
        self.ledgers = [ledger, *(Ledger(root, store="files") for root in family.other_roots)]
        self._journal = Journal(family.shared, f"{family.inside}\0{effect_id}")
        self.descriptor, path = self._journal.descriptor, inert(self._journal.path)
        self.hint = f"If its wrapper was killed, part of the command lives on, and has {path} open."

    def close(self) -> None:
        self._journal.close()

    def leave_lock_to_others(self) -> None:
        self._journal.leave_lock_to_others()

    def observations(self) -> list[Any]:
        return self._journal.observations()

    def add(self, observation: dict[str, Any]) -> None:
        self._journal.add(observation)

    def _try_lock(self) -> bool:
        return self._journal.try_lock()


def claim_on(ledger: Ledger, effect_id: str) -> Claim:
    return (Claim if ledger.is_shared else ClaimOnFiles)(ledger, effect_id)
