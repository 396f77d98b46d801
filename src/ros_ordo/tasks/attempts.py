"""What the ledger knows of an external stage that has no output yet. No verdict rests on it."""

from typing import TYPE_CHECKING

from ros_ordo import RosError, attempts_of
from ros_ordo.capture.gate import is_unsettled, reconcile_command

if TYPE_CHECKING:
    from ros_ordo.tasks.base import Base
    from ros_ordo.tasks.status import StageStatus, Status


def note_attempts(task: Base, status: Status, stage: StageStatus, effect_id: str) -> None:
    """Keeps whoever sees `ready` from doing the stage a second time."""
    try:
        attempts = attempts_of(task.ledger.observations(effect_id)) if task.ledger.exists() else []
    except RosError as error:
        stage["reasons"].append(f"the ledger cannot say whether it was attempted: {error}")
        return
    if any(attempt["state"] == "succeeded" for attempt in attempts):
        stage["reasons"].append("it has had its effect. Submit its output, and do not repeat it")
    elif any(map(is_unsettled, attempts)):
        stage["reasons"].append("an attempt is under way, or may have had its effect. Do not repeat it")
        status["next"].insert(0, reconcile_command(effect_id))
