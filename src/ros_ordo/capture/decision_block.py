"""A context manager that records the decision made inside it."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Unpack

from ros_ordo import InvalidInput, InvalidRecord, Ledger, Receipt, RosError, UsageError
from ros_ordo.capture import records, responses
from ros_ordo.capture.blocks import Block, log
from ros_ordo.capture.filling import new_id, now
from ros_ordo.capture.records import DecisionFacts, StatePath
from ros_ordo.checks import filled_text, known_names
from ros_ordo.quoting import quoted


class Decision(Block):
    """One decision being made. After the block, `receipt` is None only if it could not be stored."""

    def __init__(
        self, identity: str | None, state: Iterable[StatePath], ledger: Ledger | None, facts: DecisionFacts
    ) -> None:
        known_names(facts, DecisionFacts.__annotations__)
        self.id = new_id("res") if identity is None else filled_text("id", identity)
        self.receipt: Receipt | None = None
        self._state, self._ledger = state, ledger
        self._facts: dict[str, Any] = dict(facts)
        self._choice: str | None = None
        self._responses: list[dict[str, Any]] = []
        self._opening: dict[str, Any] = {}

    def choose(self, choice: str | None, **facts: Unpack[DecisionFacts]) -> None:
        """Say what was chosen, or give None and an `outcome`. These facts add to those given at the start."""
        known_names(facts, DecisionFacts.__annotations__)
        self._choice = choice if choice is None or isinstance(choice, str) else str(choice)
        self._facts |= facts

    def use_response(self, response: object) -> None:
        """Take the provider, model and tokens from an OpenAI or Anthropic response. Several add up."""
        if facts := responses.facts_of(response):
            self._responses.append(facts)
        else:
            log.warning("%s is no OpenAI or Anthropic response, so it adds nothing.", type(response).__name__)

    def _begin(self) -> None:
        # The state is that which the decider is shown, so it is read before the decision can change it.
        try:
            self._ledger = self._ledger or Ledger()
            self._opening = records.state_members(self._ledger, self._state)
        except RosError as error:
            log.error("Decision %s has no state fingerprint: %s", quoted(self.id), error)
            self._opening = records.NO_STATE
        self._opening = self._opening | {"startedAt": now()}

    def _withdraw(self) -> None:
        """Nothing was decided, and nothing is recorded yet."""

    def _end(self, error: BaseException | None) -> None:
        completed = max(now(), self._opening["startedAt"])
        facts, choice = responses.combined(self._responses) | self._facts, self._choice
        if error is not None:
            facts["outcome"] = "provider-failure" if isinstance(error, Exception) else "cancelled"
            choice = facts["confidence"] = None
        elif choice is None and facts.get("outcome") is None:
            facts["outcome"] = "cancelled"
        try:
            try:
                self._store(choice, facts, completed)
            except (UsageError, InvalidRecord, InvalidInput) as fault:
                # A model may state any figure, and the rest of the record is still true.
                log.warning(
                    "Decision %s is recorded without what cannot be stored: %s", quoted(self.id), fault
                )
                self._store(
                    choice,
                    {name: facts[name] for name in facts if self._is_sound(name, facts[name])},
                    completed,
                )
        except RosError as failure:
            log.error("Decision %s is not recorded: %s", quoted(self.id), failure)

    def _store(self, choice: str | None, facts: dict[str, Any], completed: str) -> None:
        facts = facts | ({"provenance": None} if facts.get("confidence") is None else {})
        record = records.resolution(choice, self.id, facts) | self._opening | {"completedAt": completed}
        self.receipt = records.store_decision(self._ledger or Ledger(), record)

    def _is_sound(self, name: str, value: object) -> bool:
        with suppress(RosError):
            trial = records.resolution("any", None, {"confidence": 1, name: value}) | self._opening
            return bool(
                (self._ledger or Ledger()).ingest(trial | {"completedAt": trial["startedAt"]}, dry_run=True)
            )
        return False


def decision(
    *,
    id: str | None = None,
    state: Iterable[StatePath] = (),
    ledger: Ledger | None = None,
    **facts: Unpack[DecisionFacts],
) -> Decision:
    """Time a block and record the decision made in it. A failure to record is logged, and never raised."""
    return Decision(id, state, ledger, facts)
