"""What has become of the records of one write."""

from typing import NamedTuple

from ros_ordo.errors import RosError, located
from ros_ordo.ledger.receipts import Status


class Place(NamedTuple):
    """Where a record stands in the input. `position` counts records across all inputs."""

    position: int
    file: str | None
    line: int | None


class Tally:
    def __init__(self, dry_run: bool) -> None:
        self.dry_run = dry_run
        self.stored = 0
        self.already_present = 0
        # Those of the already present that repeat a record which this very write published.
        self.echoes = 0
        self.warnings: list[str] = []
        self.refused: dict[int, RosError] = {}

    @property
    def status(self) -> Status:
        if not self.stored:
            return "already-present"
        return "would-store" if self.dry_run else "stored"

    def undo(self) -> None:
        self.stored, self.already_present = 0, self.already_present - self.echoes

    def refusals(self) -> list[RosError]:
        return [self.refused[position] for position in sorted(self.refused)]

    def refuse(self, place: Place, error: RosError) -> None:
        error.file, error.line = place.file, place.line
        # A traceback would keep each refused record's bytes alive.
        error.__context__ = None
        self.refused[place.position] = error.with_traceback(None)

    def warn(self, place: Place, message: str) -> None:
        self.warnings.append(located(place.file, place.line, message))
