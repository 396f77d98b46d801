"""The tools that only read. Each docstring is the description that an agent sees."""

from typing import Annotated

from pydantic import Field

from ros_ordo import Ledger
from ros_ordo.mcp.replies import MOST_CHARACTERS, reply

Limit = Annotated[int, Field(ge=1, le=50, description="At most this many, latest first.")]
HandoffName = Annotated[str, Field(description="The name under which the handoff was written.")]


class Readers:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def get_brief(
        self,
        name: Annotated[str | None, Field(description="Leave out to list the handoffs' names.")] = None,
        max_chars: Annotated[int, Field(ge=200, le=MOST_CHARACTERS)] = 8_000,
    ) -> str:
        """Start here when you take over work: a handoff as Markdown, warnings and open effects first."""
        if name is None:
            names, still_open = list(self._ledger.handoff_names()), len(self._ledger.effects(only_open=True))
            advice = "Call get_brief with one of these names." if names else "No handoff is recorded."
            return reply({"names": names, "openEffects": still_open, "next": advice})
        return self._ledger.brief(name=name, max_chars=max_chars).markdown

    def check_handoff(self, name: HandoffName) -> str:
        """Say whether a handoff still holds: fresh, stale or unknown, with the reasons."""
        return reply(self._ledger.check_handoff(name=name)._asdict())

    def current_view(
        self,
        resolution_id: Annotated[str, Field(description="The decision that you take as current.")],
        superseded: Annotated[tuple[str, ...], Field(description="The decisions that it replaces.")] = (),
    ) -> str:
        """Read one decision with its latest assessment. The ledger never picks the current one for you."""
        return reply(dict(self._ledger.current(resolution_id, superseded=superseded)))

    def find_decisions(
        self,
        text: Annotated[str | None, Field(description="A word or a literal phrase, in any case.")] = None,
        unassessed: bool = False,
        limit: Limit = 10,
    ) -> str:
        """Look up what was decided before, why, what was rejected, and whether it proved right."""
        found = self._ledger.list_records("resolutions", text=text, unassessed=unassessed, limit=limit)
        members = ("resolutionId", "completedAt", "contractId", "outcome", "selectedChoice")
        decisions = [
            {member: entry[member] for member in members}
            | {
                name: said
                for name in ("summary", "why", "rejected")
                if _is_text(said := entry["unlisted"].get(name))
            }
            | {name: (entry["assessment"] or {}).get(name) for name in ("semantic", "operational")}
            for entry in found.records
        ]
        return reply({"decisions": decisions, "more": found.more})

    def find_searches(
        self,
        target: Annotated[str | None, Field(description="Part of what was looked for, in any case.")] = None,
        limit: Limit = 10,
    ) -> str:
        """Ask whether anyone has looked for something. A miss holds only for its own scope and state."""
        found = self._ledger.list_records("searches", target=target, limit=limit)
        note = "Misses do not add up to absence, and no search on record means only that nobody recorded one."
        return reply({"searches": found.records, "more": found.more, "note": note})

    def list_open_effects(
        self,
        prefix: Annotated[str, Field(description="Only effects whose id starts so.")] = "",
        limit: Limit = 20,
    ) -> str:
        """List the attempts at deploys and other effects that may or may not have gone through."""
        attempts = self._ledger.effects(prefix=prefix, only_open=True)
        return reply({"open": len(attempts), "attempts": attempts[::-1][:limit]})


def _is_text(value: object) -> bool:
    return all(isinstance(each, str) for each in (value if isinstance(value, list) else [value]))
