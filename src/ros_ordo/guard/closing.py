"""Turns an external call that has ended into an effect observation. It holds none of the input."""

import json
import os
import re
import time
from contextlib import suppress
from typing import Any

from ros_ordo.errors import Conflict
from ros_ordo.guard.agents import Agent
from ros_ordo.guard.audit import digest_of, utc
from ros_ordo.guard.calls import Call
from ros_ordo.guard.project import Project
from ros_ordo.guard.state import key_of
from ros_ordo.guard.transcripts import codex_exit_code

_BAD_SIGNS = ("error", "isError", "is_error", "interrupted", "backgroundTaskId", "exit_code", "exitCode")
_GEMINI_TROUBLE = (
    r"(?m)^(Exit Code: (?!0$)|(Signal|Error|Background PIDs): (?!\(none\))|Command (was|moved|is running))"
)


def pending_name(event: dict[str, Any]) -> str:
    return f"pending/{key_of(event.get('session_id'), event.get('tool_use_id') or event['tool_input'])}"


def outcome_of(agent: Agent, event: dict[str, Any], call: Call) -> str:
    """An error does not show that nothing happened, so no call is ever `failed`."""
    response = event.get("tool_response")
    if isinstance(response, str) and call.line is None:
        with suppress(ValueError):
            response = json.loads(response)
    if isinstance(response, dict):
        went_well = not any(map(response.get, _BAD_SIGNS)) and response.get("success") is not False
        went_well &= not re.search(_GEMINI_TROUBLE, str(response.get("llmContent", "")))
    elif agent.name == "codex" and call.line is not None:
        # Codex sends this event whatever the exit code, and mostly with the output alone.
        header = re.split(r"(?im)^(?:final )?output:", str(response))[0]
        went_well = codex_exit_code(event) == 0 or bool(
            re.search(r"(?m)^Process exited with code 0$", header)
        )
    else:
        went_well = True
    is_detached = (
        call.input.get("run_in_background") or call.input.get("is_background") or call.tool == "Monitor"
    )
    is_shown = all(act.is_decisive for act in call.external) and not is_detached
    return "succeeded" if went_well and is_shown and event["hook_event_name"] == agent.after[0] else "unknown"


def observe(project: Project, event: dict[str, Any], call: Call, outcome: str) -> None:
    """One for each kind of external command in the call."""
    from ros_ordo import Ledger

    now, pending = utc(time.time()), pending_name(event)
    use = event.get("tool_use_id") or os.urandom(8).hex()
    for name in dict.fromkeys(re.sub(r"[^\w.:-]+", "-", act.label)[:60] for act in call.external):
        effect_id = f"guard/{name}/{digest_of(call.input)[7:19]}"
        record = {
            "schema": "ros.effect-observation",
            "schemaVersion": 1,
            "observationId": f"guard-{key_of(event.get('session_id'), use, effect_id)}",
            "effectId": effect_id,
            "outcome": outcome,
            "attemptedAt": min(project.state.read(pending) or now, now),
            "observedAt": now,
            "reconciliationRequested": outcome == "unknown",
            "retryBlocked": outcome == "unknown",
            "compensationBlocked": False,
        }
        # The same event may come twice, where two settings files each have the hook.
        with suppress(Conflict):
            Ledger(project.root).observe_effect(record)
    project.state.forget(pending)
