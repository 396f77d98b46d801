"""Each agent's events, and what it makes of an answer."""

import json
import re

from ros_ordo.guard.hook import respond

AGENTS = ("claude-code", "codex", "gemini")


def event(agent, folder, tool, given, kind=None, **members):
    return {
        "session_id": "session-1",
        "transcript_path": None,
        "cwd": str(folder),
        "hook_event_name": kind or ("BeforeTool" if agent == "gemini" else "PreToolUse"),
        "tool_name": tool,
        "tool_input": given,
        **({} if agent == "gemini" else {"tool_use_id": "use-1"}),
        **members,
    }


def shell(agent, folder, command, **members):
    tool = "run_shell_command" if agent == "gemini" else "Bash"
    return event(agent, folder, tool, {"command": command}, **members)


def write(agent, folder, path, **members):
    tool, given = {
        "claude-code": ("Write", {"file_path": str(folder / path), "content": "rm -rf /"}),
        "codex": (
            "apply_patch",
            {"command": f"*** Begin Patch\n*** Add File: {path}\n+rm -rf /\n*** End Patch"},
        ),
        "gemini": ("write_file", {"file_path": path, "content": "rm -rf /"}),
    }[agent]
    return event(agent, folder, tool, given, **members)


def reply(agent, sent):
    response = respond(agent, json.dumps(sent).encode())
    assert (response.code, response.stderr) == (0, "")
    return json.loads(response.stdout or "{}")


def heard(agent, document):
    """The answer and its reason."""
    if agent == "gemini":
        return document.get("decision", "pass"), document.get("reason", "")
    inner = document.get("hookSpecificOutput", {"hookEventName": "PreToolUse"})
    assert inner["hookEventName"] == "PreToolUse"
    return inner.get("permissionDecision", "pass"), inner.get("permissionDecisionReason", "")


def verdict(agent, sent):
    """Such as `deny removal`, or `pass`."""
    answer, reason = heard(agent, reply(agent, sent))
    rule = re.match(r"ros guard \[(.+?)\]: \S", reason)
    return f"{answer} {rule[1] if rule else reason}".strip()


def set_policy(root, text):
    (root / ".ros").mkdir(exist_ok=True)
    (root / ".ros/guard.yaml").write_text(text)
