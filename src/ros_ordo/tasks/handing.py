"""Turns a task's context into a handoff that the ledger records."""

import os
from typing import TYPE_CHECKING

from ros_ordo import Ledger, durable
from ros_ordo.digests import digest
from ros_ordo.git.history import Repository
from ros_ordo.roots import repository_of
from ros_ordo.tasks.chain import Chain, hex_of
from ros_ordo.tasks.context import as_markdown, context_of
from ros_ordo.tasks.standing import Standing
from ros_ordo.tasks.verdicts import observe, resolution_id

if TYPE_CHECKING:
    from ros_ordo import Handoff


def hand_over(chain: Chain, standing: Standing, ledger: Ledger, name: str) -> Handoff:
    history, context = standing.history, context_of(chain, standing)
    page = as_markdown(context).encode()
    source = f"{chain.folder}/handoff/{hex_of(digest(page))[:32]}.md"
    chain.put(source, page)
    for other in set(chain.files_in("handoff")) - {os.path.basename(source)}:
        durable.remove(chain.place(f"{chain.folder}/handoff/{other}"))
    observe(ledger, history)
    verdicts = {each["id"]: history.progress[each["id"]].verdict for each in context["accepted"]}
    accepted = [event for event in history.events if event in verdicts.values()]
    questions = context["questions"]
    commit = Repository(chain.root).commit("HEAD") if repository_of(chain.root) else None
    return ledger.handoff(
        revision=commit or standing.files.code(),
        source=source,
        resolution_id=resolution_id(accepted[-1]) if accepted else None,
        authority_artifacts=[
            *(each["artifact"] for each in context["accepted"] if each["artifact"]),
            *(each["path"] for each in context["documents"]),
            *(each["path"] for each in context["canonical"] if each["intact"]),
        ],
        historical_decisions=[
            f"{old}, superseded by {new}: {history.decisions[old].facts['text']}"
            for old, new in history.superseded.items()
        ],
        facts=[
            *(f"{each['id']}: {each['text']}" for each in context["decisions"]),
            *(
                f"{each['id']}: {each['text']} Answer: {each['answer']}"
                for each in questions
                if each["answer"]
            ),
        ],
        assumptions=[f"CLAIM: {s['id']} is {s['state']}: {s['artifact']}" for s in context["claims"]],
        unknowns=[f"{each['id']}: {each['text']}" for each in questions if not each["answer"]],
        obligations=[] if history.finalization else [history.goal],
        verifications=[
            f"the gate of {event.facts['stage']} accepted it"
            + (f", with the code at {event.facts['code'][:19]}" if event.facts["code"] else "")
            + f": {event.path}"
            for event in accepted
        ],
        next_actions=[f"ros task status {history.task}", *context["next"]],
        record=True,
        name=name,
        effect_ids=[history.effect_id(each) for each, stage in history.stages.items() if stage["external"]],
    )
