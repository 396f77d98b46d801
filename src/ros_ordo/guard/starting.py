"""What an agent is told at its start."""

import os
import time
from contextlib import suppress

from ros_ordo.errors import UnknownReference
from ros_ordo.guard.focus import active_task
from ros_ordo.guard.project import Project
from ros_ordo.quoting import abridged, code_span

# Within the 2,500 tokens or so that Codex takes, and the 10,000 characters of Claude Code.
_BRIEF_CHARS = 6000
_KEPT_SECONDS = 30 * 24 * 60 * 60


def greeting(project: Project) -> str:
    from ros_ordo import Ledger

    ledger, wanted, parts = Ledger(project.root), project.policy["handoff"], []
    if wanted is not None:
        try:
            parts.append(ledger.brief(name=wanted, max_chars=_BRIEF_CHARS).markdown)
        except UnknownReference:
            parts.append(f"The policy names the handoff {code_span(wanted, 100)}, but none is recorded so.")
            wanted = None
    if wanted is None and ledger.exists() and (names := ledger.handoff_names()):
        listed = ", ".join(abridged([code_span(name, 100) for name in names]))
        parts.append(f"Recorded handoffs: {listed}. Read one with `ros ordo brief --name NAME`.")
    if not project.is_minimal and (task := active_task(project)):
        parts.append(
            f"The active task is {code_span(task, 64)}. See `ros task context` and `ros task status`."
        )
    return "\n\n".join(parts)


def sweep(project: Project) -> None:
    for folder in ("runs", "pending", "cache"):
        with suppress(FileNotFoundError), os.scandir(project.state.path(folder)) as entries:
            for entry in entries:
                if time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                    os.unlink(entry)
