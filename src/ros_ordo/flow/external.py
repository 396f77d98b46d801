"""The worker of an external stage runs as an effect, and so at most once in a task."""

from collections.abc import Callable
from pathlib import Path

from ros_ordo import capture, durable
from ros_ordo.capture.gate import reconcile_command
from ros_ordo.capture.history import Persist
from ros_ordo.flow.workers import Worker
from ros_ordo.supervised import Ending
from ros_ordo.tasks.api import Task
from ros_ordo.tasks.history import History
from ros_ordo.tasks.verdicts import resolution_id


class Halted(Exception):
    """Only a person can take the stage further."""


def call_once(
    task: Task,
    history: History,
    stage: str,
    worker: Worker,
    call: Callable[[], Ending],
    keeping: tuple[Persist | None, bool],
) -> Ending:
    """Return how the worker ended, if that is a success or a certain failure."""
    effect_id, verdicts = history.effect_id(stage), history.of_type("gated")
    # It says what the output beside it was made from, in case a kill comes before its submission.
    receipt = Path(task.chain.local(stage, "succeeded-on"))
    basis = " ".join([history.events[0].digest, *history.basis(stage), worker.name]).encode()
    if any(each.facts["stage"] == stage for each in history.of_type("submitted")):
        raise Halted(_not_repeated(task, stage))
    try:
        with capture.effect(
            effect_id,
            resolution_id=resolution_id(verdicts[-1]) if verdicts else None,
            persist=keeping[0],
            ephemeral=keeping[1],
            ledger=task.ledger,
        ) as attempt:
            durable.remove(str(receipt))
            questions = task.standing().open_questions(stage)
            ending = call()
            has_asked = task.standing().open_questions(stage) != questions
            if ending.code == 0 and not has_asked:
                durable.sync([str(worker.output())])
                durable.replace_whole(str(receipt), [basis])
            elif ending.code in worker.settings["failedOn"]:
                attempt.mark_failed()
            else:
                attempt.mark_unknown()
                how = "stopped at a question" if ending.code == 0 else ending
                raise Halted(
                    f"worker {worker.name} {how}. It may have had its effect, and is not retried. "
                    f"Find out, and record that: {reconcile_command(effect_id)}"
                )
            return ending
    except capture.AlreadySucceeded:
        if receipt.is_file() and receipt.read_bytes() == basis:
            return Ending(0, 0)
        raise Halted(_not_repeated(task, stage)) from None
    except capture.EffectUnsettled:
        raise Halted(
            "an earlier attempt may have had its effect, and is not retried. "
            f"Find out, and record that: {reconcile_command(effect_id)}"
        ) from None


def _not_repeated(task: Task, stage: str) -> str:
    return (
        f"it was done before, and is not repeated. Submit its output: ros task submit {task.id} {stage} FILE"
    )
