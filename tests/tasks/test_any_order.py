"""No order of commands gets past a gate. The model knows only what was done, and when."""

import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from itertools import count, product
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from ros_ordo.tasks import IllegalStep
from tests.support.processes import git, posix_only
from tests.support.tasks import stage, started, states

pytestmark = posix_only

PASSES = "grep -q good code"
STAGES = [
    stage("study", skippable=True),
    stage("build", "build-spec", PASSES, gate={"survivesCodeChanges": True}),
    stage("notes", "plan", needs=["study"], output={"type": "object"}),
    stage("verify", "verification", PASSES, needs=["build", "notes"], gate={"approval": True}),
]
UPSTREAM = {"study": [], "build": ["study"], "notes": ["study"], "verify": ["study", "build", "notes"]}
MISTAKES = ["none", "code", "submit", "skip", "reject", "ask", "fail"]
MENDS = ["none", "gate", "approve"]
names = st.sampled_from(list(UPSTREAM))
reached = Counter()


class AnyOrder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        git(self.root, "init")
        self.clock = count(1)
        self.change_code("good")
        self.task = started(self.root, *STAGES)
        self.submitted, self.content, self.passed = {}, {}, {}
        self.approved_code, self.open_questions, self.final = None, [], None

    def teardown(self):
        shutil.rmtree(self.root)

    def is_current(self, name):
        time = self.submitted.get(name)
        return bool(time) and all(self.submitted.get(each, time) < time for each in UPSTREAM[name])

    def holds(self, name):
        if not self.is_current(name) or not all(map(self.holds, UPSTREAM[name])):
            return False
        if self.content[name] is None:
            return name == "study"
        return name in self.passed and (name != "verify" or self.passed[name] == self.code)

    def tried(self, step, *arguments):
        with suppress(IllegalStep):
            step(*arguments)
            assert self.final is None or step.__name__ in ("finalize", "promote")
            return True
        return False

    @rule(code=st.sampled_from(["good", "good too", "bad"]))
    def change_code(self, code):
        self.code = code
        (self.root / "code").write_text(code)

    @rule(name=names, is_json=st.booleans())
    def submit(self, name, is_json):
        time = next(self.clock)
        content = (b'{"n": %d}' if is_json else b"prose %d") % time
        if self.tried(self.task.submit, name, content):
            assert all(map(self.holds, UPSTREAM[name]))
            self.replace(name, content)

    def replace(self, name, content):
        self.submitted[name], self.content[name] = next(self.clock), content
        self.passed.pop(name, None)
        if name == "verify":
            self.approved_code = None

    @rule(name=names)
    def skip(self, name):
        if self.tried(self.task.skip, name, "no need"):
            assert name == "study"
            if self.content.get(name, b"") is not None:
                self.replace(name, None)

    @rule(name=names)
    def gate(self, name):
        with suppress(IllegalStep):
            accepted = self.task.gate(name).accepted
            assert self.final is None and self.is_current(name)
            deserved = {
                "study": True,
                "build": "good" in self.code,
                "notes": self.content[name].startswith(b"{"),
                "verify": "good" in self.code and self.approved_code == self.code,
            }
            assert accepted == (deserved[name] and not self.open_questions)
            self.passed.pop(name, None)
            if accepted:
                self.passed[name] = self.code

    @rule(name=names, approves=st.booleans())
    def review(self, name, approves):
        if self.tried(self.task.approve, name) if approves else self.tried(self.task.reject, name, "no"):
            self.approved_code = self.code if approves else None
            if not approves:
                self.passed.pop(name, None)

    @rule()
    def ask(self):
        with suppress(IllegalStep):
            self.open_questions.append(self.task.ask(f"Why {next(self.clock)}?"))

    @rule()
    def answer(self):
        while self.open_questions:
            self.task.answer(self.open_questions.pop(), "Because.")

    @rule(last=names)
    def work_honestly(self, last):
        """Chance alone would seldom get as far as the steps that matter."""
        self.answer()
        if self.code == "bad":
            self.change_code("good")
        for name in [*UPSTREAM[last], last]:
            if not self.final and not self.holds(name):
                self.submit(name, True)
                self.review(name, True)
                self.gate(name)
                assert self.holds(name)

    @rule(mistake=st.sampled_from(MISTAKES), name=names, mend=st.sampled_from(MENDS))
    def finish(self, mistake, name, mend):
        self.work_honestly("verify")
        {
            "none": lambda: None,
            "code": lambda: self.change_code(f"good {next(self.clock)}"),
            "submit": lambda: self.submit(name, True),
            "skip": lambda: self.skip(name),
            "reject": lambda: self.review("verify", False),
            "ask": self.ask,
            "fail": lambda: (self.change_code("bad"), self.gate(name), self.change_code("good")),
        }[mistake]()
        if mend != "none":
            self.gate("verify") if mend == "gate" else self.review("verify", True)
        self.finalize()
        self.promote(name)

    @rule()
    def finalize(self):
        deserved = self.final is not None or (all(map(self.holds, UPSTREAM)) and not self.open_questions)
        reached["not finalized"] += not deserved
        assert self.tried(self.task.finalize) == deserved
        if deserved and self.final is None:
            self.final = dict(self.content)
            reached["finalized"] += 1

    @rule(name=names)
    def promote(self, name):
        deserved = bool(self.final and self.final[name])
        assert self.tried(self.task.promote, name) == deserved
        reached["promoted" if deserved else "not promoted"] += 1

    @invariant()
    def only_accepted_artifacts_of_a_finalized_task_are_canonical(self):
        for path in self.root.glob(".ros/canonical/*/T-*"):
            assert path.read_bytes() == self.final[path.parent.name.removeprefix("T-")]

    @invariant()
    def status_agrees(self):
        settled = {name for name, state in states(self.task).items() if state in ("accepted", "skipped")}
        assert settled == set(self.final or filter(self.holds, UPSTREAM))


def test_no_order_finalizes_past_a_gate_or_promotes_a_claim():
    reached.clear()
    run_state_machine_as_test(AnyOrder, settings=settings(max_examples=80, stateful_step_count=20))
    assert len(+reached) == 4, reached


def test_no_last_mistake_is_finalized():
    """A random order tries only some of these, since most runs are finalized early."""
    for mistake, name, mend in product(MISTAKES, UPSTREAM, MENDS):
        machine = AnyOrder()
        machine.finish(mistake, name, mend)
        machine.status_agrees()
        machine.teardown()
