"""What the next stage may build on, each item with its evidence, and each claim marked as one."""

import glob
import json
import os
from collections.abc import Iterator
from typing import TypedDict

from ros_ordo.quoting import abridged, code_span
from ros_ordo.tasks.canon import Canon
from ros_ordo.tasks.chain import Chain
from ros_ordo.tasks.standing import Standing
from ros_ordo.tasks.status import Decision, Question, StageStatus, status_of
from ros_ordo.tasks.workflows import read_configuration

_STANDING_DOCUMENTS = ".ros/domain/**"
_MOST_LISTED = 50
_LONGEST_TITLE = 120
_LONGEST_TEXT = 2000


class Document(TypedDict):
    path: str
    title: str


class Canonical(Document):
    name: str
    task: str
    evidence: str
    # If not, the file was edited after its promotion, and no gate has seen it.
    intact: bool
    rivals: list[str]


class Context(TypedDict):
    task: str
    goal: str
    documents: list[Document]
    canonical: list[Canonical]
    accepted: list[StageStatus]
    claims: list[StageStatus]
    skipped: list[StageStatus]
    decisions: list[Decision]
    questions: list[Question]
    next: list[str]


def context_of(chain: Chain, standing: Standing) -> Context:
    status, canon = status_of(chain, standing), Canon(chain)
    stages = status["stages"]
    return {
        "task": status["task"],
        "goal": status["goal"],
        "documents": [{"path": path, "title": _title(chain, path)} for path in _documents(chain.root)],
        "canonical": [
            {
                "name": name,
                "path": truth.path,
                "title": _title(chain, truth.path),
                "task": truth.origin["task"],
                "evidence": truth.evidence,
                "intact": canon.content(truth) is not None,
                "rivals": canon.rivals(truth),
            }
            for name, truth in canon.current.items()
        ],
        "accepted": [stage for stage in stages if stage["state"] == "accepted"],
        "claims": [stage for stage in stages if stage["artifact"] and stage["state"] != "accepted"],
        "skipped": [stage for stage in stages if stage["state"] == "skipped"],
        "decisions": [each for each in status["decisions"] if not each["supersededBy"]],
        "questions": status["questions"],
        "next": status["next"],
    }


def as_markdown(context: Context, with_next: bool = True) -> str:
    """Text from users stands only in code spans, so that it cannot pass for an accepted item."""
    lines = [f"# Task {context['task']}", "", f"Goal: {_span(context['goal'])}"]
    for heading, items in _sections(context, with_next):
        if items:
            lines += ["", f"## {heading}", *(f"- {item}" for item in items)]
    return "\n".join(lines) + "\n"


def _sections(context: Context, with_next: bool) -> Iterator[tuple[str, list[str]]]:
    canonical, questions = context["canonical"], context["questions"]
    yield "Standing documents", abridged([_document(each) for each in context["documents"]], _MOST_LISTED)
    truths = [_truth(each) for each in canonical if each["intact"]]
    yield "Canonical truth, in `.ros/canonical`", abridged(truths, _MOST_LISTED)
    yield "Accepted in this task", [f"{_stage(each)} (`{each['evidence']}`)" for each in context["accepted"]]
    yield "Skipped", [f"{s['id']}: {_span(s['reasons'][0])} (`{s['evidence']}`)" for s in context["skipped"]]
    yield (
        "Claims, which no gate accepts now",
        [
            *(f"CLAIM, {s['state']}: {_stage(s)} (`{s['evidence']}`)" for s in context["claims"]),
            *(f"CLAIM, changed since its promotion: `{t['path']}`" for t in canonical if not t["intact"]),
        ],
    )
    yield "Decisions", [_said(each, "because", each["why"]) for each in context["decisions"]]
    yield "Answered questions", [_said(q, "answer:", q["answer"]) for q in questions if q["answer"]]
    unanswered = (each for each in questions if not each["answer"])
    yield "Open questions", [f"{'BLOCKING ' * q['blocking']}{_said(q, '', None)}" for q in unanswered]
    yield "Next", [f"`{step}`" for step in context["next"] if with_next]


def _said(item: Decision | Question, link: str, more: str | None) -> str:
    addition = f"; {link} {_span(more)}" if more else ""
    return f"{item['id']}: {_span(item['text'])}{addition} (`{item['evidence']}`)"


def _truth(truth: Canonical) -> str:
    dispute = f"DISPUTED by {', '.join(truth['rivals'])}, which superseded the same: " * bool(truth["rivals"])
    return f"{dispute}{_document(truth)}, from task {truth['task']} (`{truth['evidence']}`)"


def _stage(stage: StageStatus) -> str:
    return f"{stage['id']}, the {stage['role']} in `{stage['artifact']}`"


def _document(document: Document) -> str:
    return ": ".join(map(_span, filter(None, (document["path"], document["title"]))))


def _span(text: str) -> str:
    return code_span(text, _LONGEST_TEXT)


def _documents(root: str) -> list[str]:
    patterns = [_STANDING_DOCUMENTS, *read_configuration(root)["documents"]]
    patterns += [f"{each}/**" for each in patterns if os.path.isdir(os.path.join(root, each))]
    found = (path for each in patterns for path in glob.glob(each, root_dir=root, recursive=True))
    places = (os.path.realpath(os.path.join(root, path)) for path in found)
    inside = (place for place in places if place.startswith(os.path.join(root, "")) and os.path.isfile(place))
    return sorted({os.path.relpath(place, root).replace(os.sep, "/") for place in inside})


def _title(chain: Chain, path: str) -> str:
    """The first line that says something."""
    if not os.path.isfile(chain.place(path)) or os.path.islink(chain.place(path)):
        return ""
    with open(chain.place(path), "rb") as file:
        head = file.read(1024)
    lines = head.decode(json.detect_encoding(head), errors="replace").splitlines()
    return next((line.strip("# \t")[:_LONGEST_TITLE] for line in lines if any(map(str.isalnum, line))), "")
