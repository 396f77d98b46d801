"""How full an agent's context is, from the end of its transcript. That can lag by a turn."""

import json
import os
from typing import Any

_TAIL_BYTES = 1024 * 1024
_CLAUDE_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def percent_used(transcript: object, window: int | None) -> float | None:
    """None where it cannot be read. A guessed window would block those who have a larger one."""
    if not (isinstance(transcript, str) and os.path.isfile(transcript) and os.access(transcript, os.R_OK)):
        return None
    with open(transcript, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL_BYTES))
        lines = file.read(_TAIL_BYTES).split(b"\n")
    for line in reversed(lines):
        if b'usage"' in line or b"compact" in line:
            try:
                entry = json.loads(line)
                if entry.get("subtype") == "compact_boundary" or entry.get("type") == "compacted":
                    return None
                tokens, reported = _usage_in(entry)
                if tokens:
                    size = reported or window
                    return 100 * tokens / size if size else None
            except (ValueError, KeyError, TypeError, AttributeError):
                continue
    return None


def _usage_in(entry: Any) -> tuple[int, int | None]:
    if entry.get("type") == "event_msg":
        info = entry["payload"]["info"]
        return info["last_token_usage"]["total_tokens"], info.get("model_context_window")
    usage = {} if entry.get("isSidechain") else entry["message"]["usage"]
    return sum(usage.get(count) or 0 for count in _CLAUDE_COUNTS), None
