"""What events leave out, read from the end of the agent's transcript. No agent promises its format."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_TAIL_BYTES = 1024 * 1024
_CLAUDE_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_OTHER_SHAPE = (ValueError, KeyError, TypeError, AttributeError)


def percent_used(event: dict[str, Any], window: int | None) -> float | None:
    """None where it cannot be read. A guessed window would block those who have a larger one."""
    for line in _latest_lines(event, b'usage"', b"compact"):
        with suppress(*_OTHER_SHAPE):
            entry = json.loads(line)
            if entry.get("subtype") == "compact_boundary" or entry.get("type") == "compacted":
                return None
            tokens, reported = _usage_in(entry)
            if tokens:
                size = reported or window
                return 100 * tokens / size if size else None
    return None


def codex_exit_code(event: dict[str, Any]) -> object:
    for line in _latest_lines(event, b'"exit_code"'):
        with suppress(*_OTHER_SHAPE):
            item = json.loads(line)["payload"]["item"]
            if item["id"] == event["tool_use_id"]:
                return item["exit_code"]
    return None


def _latest_lines(event: dict[str, Any], *words: bytes) -> Iterator[bytes]:
    path = event.get("transcript_path")
    if isinstance(path, str) and os.path.isfile(path) and os.access(path, os.R_OK):
        with open(path, "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL_BYTES))
            lines = file.read(_TAIL_BYTES).split(b"\n")
        yield from (line for line in reversed(lines) if any(word in line for word in words))


def _usage_in(entry: Any) -> tuple[int, int | None]:
    if entry.get("type") == "event_msg":
        info = entry["payload"]["info"]
        return info["last_token_usage"]["total_tokens"], info.get("model_context_window")
    usage = {} if entry.get("isSidechain") else entry["message"]["usage"]
    return sum(usage.get(count) or 0 for count in _CLAUDE_COUNTS), None
