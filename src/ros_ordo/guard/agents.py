"""The three agents: where their settings are, what they call each event, and how they take an answer."""

from typing import Any, NamedTuple

from ros_ordo.errors import UsageError
from ros_ordo.quoting import quoted

Reply = dict[str, Any]


class Agent(NamedTuple):
    name: str
    settings: str
    before: str
    # The first is for a call that went well.
    after: tuple[str, ...]
    stop: str
    timeout: int
    # Where an agent would let a call through in place of asking, the guard denies.
    can_ask: bool
    start: str = "SessionStart"

    @property
    def is_gemini(self) -> bool:
        return self.name == "gemini"

    def verdict(self, answer: str, reason: str, halts: bool = False) -> Reply:
        if self.is_gemini:
            reply: Reply = {"decision": answer, "reason": reason}
        else:
            reply = self._specific(self.before, permissionDecision=answer, permissionDecisionReason=reason)
        # Codex takes `continue` in this event for a fault of the hook.
        return reply | ({"continue": False, "stopReason": reason} if halts and self.name != "codex" else {})

    def context(self, event: str, text: str) -> Reply:
        return self._specific(event, additionalContext=text)

    def keep_going(self, reason: str) -> Reply:
        return {"decision": "deny" if self.is_gemini else "block", "reason": reason}

    def _specific(self, event: str, **members: str) -> Reply:
        return {"hookSpecificOutput": {"hookEventName": event, **members}}


AGENTS = {
    agent.name: agent
    for agent in (
        Agent(
            "claude-code",
            ".claude/settings.json",
            "PreToolUse",
            ("PostToolUse", "PostToolUseFailure"),
            "Stop",
            30,
            True,
        ),
        Agent("codex", ".codex/hooks.json", "PreToolUse", ("PostToolUse",), "Stop", 30, False),
        Agent("gemini", ".gemini/settings.json", "BeforeTool", ("AfterTool",), "AfterAgent", 30_000, False),
    )
}


def agent_named(name: str) -> Agent:
    if name not in AGENTS:
        raise UsageError(f"the agent must be one of {', '.join(AGENTS)}, not {quoted(name)}.")
    return AGENTS[name]
