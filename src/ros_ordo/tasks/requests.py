"""What a worker is asked to do at one stage."""

import re
from collections.abc import Iterator
from textwrap import indent

from ros_ordo.quoting import code_span, inert, visible
from ros_ordo.tasks.chain import Chain, encode
from ros_ordo.tasks.context import as_markdown, context_of
from ros_ordo.tasks.standing import Standing
from ros_ordo.tasks.verdicts import verdict_of
from ros_ordo.tasks.workflows import PLACEHOLDER

_LONGEST_REASON = 100_000


def request_of(chain: Chain, standing: Standing, name: str) -> str:
    history = standing.history
    # Quoted from its second line on, so that none can pass for a heading of the context.
    values = {"goal": "\n> ".join(history.goal.splitlines()), "task": history.task, "stage": name}
    asked = re.sub(PLACEHOLDER, lambda match: values[match[1]], history.stage(name)["request"]).strip()
    context = as_markdown(context_of(chain, standing), with_next=False).strip()
    return (
        visible("\n\n".join([asked, *_terms(standing, name), *_objections(chain, standing, name), context]))
        + "\n"
    )


def _terms(standing: Standing, name: str) -> Iterator[str]:
    history, stage = standing.history, standing.history.stages[name]
    yield "# Your output"
    yield (
        f"Reply with the {stage['role']} for the stage {name}. It is a claim until the gate accepts it. "
        f"If only a person can settle something, run `ros task ask {history.task} TEXT`."
    )
    if stage["external"]:
        yield "This stage runs only once. If you cannot finish it, ask a question, which stops it."
    if stage["output"] is not None:
        yield "Reply with JSON alone, which must match this schema:"
        yield _block(encode(stage["output"]).decode())
    for check in history.checks(name):
        if check["run"]:
            yield f"The gate will run this command, and expects {check['expect']}:"
            yield _block(check["run"])


def _objections(chain: Chain, standing: Standing, name: str) -> Iterator[str]:
    position, progress = standing[name], standing.history.progress.get(name)
    if progress and position.reasons and not position.is_settled:
        yield "# Why the last output does not stand"
        yield "\n".join(f"- {inert(reason)}" for reason in position.reasons)
        for check, tail in verdict_of(chain, progress.verdict).output.items() if progress.verdict else ():
            yield f"The end of what {check} printed:"
            yield _block(tail)
    if rejections := standing.history.rejections.get(name):
        yield "# Why a person rejected this stage"
        yield "\n".join(f"- {code_span(reason, _LONGEST_REASON)}" for reason in rejections)


def _block(text: str) -> str:
    return indent(text.rstrip(), "    ")
