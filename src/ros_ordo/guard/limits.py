"""Budgets of calls, and thresholds of context. Both always leave room to write a handoff."""

import time
from typing import Any, cast

from ros_ordo.guard.calls import Call
from ros_ordo.guard.evaluation import Verdict, serves_handoff
from ros_ordo.guard.project import Project

HAND_OVER = (
    "Write the state of the work to .ros/STATE.md, record it with `ros ordo handoff --record` or "
    "`ros task handoff`, and stop."
)


def of_context(project: Project, call: Call, percent: float) -> Verdict | None:
    thresholds = project.policy["context"]
    answer = "deny" if percent >= thresholds["hard"] else "ask"
    if (
        percent < thresholds["soft"]
        or serves_handoff(project, call)
        or (answer, call.effect) == ("ask", "read")
    ):
        return None
    return Verdict(answer, "context", f"The context is {percent:.0f}% full. {HAND_OVER}")


def spend(project: Project, call: Call, run: dict[str, Any]) -> Verdict | None:
    """Count a call in `run` and in the day, or refuse it. Call it under the state's lock."""
    budget = cast("dict[str, Any]", project.policy["budgets"]).get(call.effect)
    if budget is None:
        return None
    today, day = time.strftime("%Y-%m-%d", time.gmtime()), project.state.read("day") or {}
    day = day if day.get("date") == today else {"date": today}
    for period, counts in (("run", run), ("day", day)):
        if budget[period] is not None and counts.get(call.effect, 0) >= budget[period]:
            if serves_handoff(project, call):
                return None
            spent = f"The budget of {budget[period]} {call.effect} calls for this {period} is spent."
            return Verdict("deny", "budget", f"{spent} {HAND_OVER}")
    for counts in (run, day):
        counts[call.effect] = counts.get(call.effect, 0) + 1
    project.state.write("day", day)
    return None
