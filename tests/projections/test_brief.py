import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.support.records import assessment, effect, ledger_at, record, resolution

pytestmark = pytest.mark.either_store

LISTS = (
    "unknowns",
    "obligations",
    "next_actions",
    "facts",
    "assumptions",
    "verifications",
    "historical_decisions",
)


def story(root, text):
    """A ledger and a stale handoff with something in each section, and `text` wherever it can stand."""
    ledger, identity = ledger_at(root), f"id {text}"
    search = record(
        "search", observationId=identity, target=text, scope=text, exclusions=[text], errors=[text]
    )
    ledger.import_records(
        [
            resolution(identity, selectedChoice=text, outcome=text),
            assessment(identity, identity, semantic="incorrect", evidenceReferences=[text]),
            effect(identity, text, of=identity),
            effect("other", f"other {text}", of=None),
            search,
        ]
    )
    (root / "STATE.md").write_text("before")
    lists = {name: [text, f"second of {name}"] for name in LISTS}
    ledger.handoff(
        revision=f"r{text}", source="STATE.md", resolution_id=identity, record=True, name="work", **lists
    )
    (root / "STATE.md").write_text("after")
    return ledger


def structure(markdown):
    """All that a Markdown reader sees outside code spans."""
    tokens = [inner for token in MarkdownIt().parse(markdown) for inner in token.children or [token]]
    return [(token.type, "" if token.type == "code_inline" else token.content) for token in tokens]


def test_warnings_come_first_and_each_item_points_to_its_evidence(root):
    markdown = story(root, "text").brief(name="work").markdown
    assert re.findall(r"^#+ (.*)", markdown, re.MULTILINE)[:7] == [
        *("Handoff: stale", "Warnings", "Unknowns", "Obligations", "Next actions", "Basis", "Facts")
    ]
    assert re.findall(r"\*\*(.*?)\*\*", markdown) == ["STALE", "INCORRECT", "OPEN EFFECT", "OPEN EFFECT"]
    assert "- `second of next_actions` (legalNextActions[1])\n" in markdown
    assert markdown.endswith(
        "- `text` was not found in `text` at `commit:4be91d0`; coverage partial; "
        "excluded `text`; errors `text` (search `id text`)\n"
    )


@given(
    st.lists(
        st.sampled_from(
            ["\n", "\r", "\u2028", "# ", "- **STALE**", "`", "``", "<b>", "\\", "[a](b)", "\x1b[2J", " "]
        ),
        max_size=6,
    )
)
def test_recorded_text_forges_nothing(tmp_path_factory, pieces):
    hostile, harmless = (
        story(tmp_path_factory.mktemp("ledger"), t).brief(name="work").markdown
        for t in ("".join(pieces), "text")
    )
    assert structure(hostile) == structure(harmless)
    assert hostile.replace("\n", "").isprintable()


def test_every_budget_is_kept_and_every_cut_is_counted(root):
    ledger = story(root, "text")
    whole = ledger.brief(name="work")
    assert whole.cut == {}
    for budget in range(200, len(whole.markdown), 23):
        brief = ledger.brief(name="work", max_chars=budget)
        cut = whole.markdown.count("\n- ") - brief.markdown.count("\n- ")
        assert len(brief.markdown) <= budget
        assert sum(brief.cut.values()) == cut
        assert f"--max-chars: {cut} item" in brief.markdown
        assert "Warnings" not in brief.cut or "## Unknowns" not in brief.markdown


def test_one_long_statement_does_not_push_out_the_rest(root):
    markdown = (
        story(root, "text")
        .brief(ledger_at(root).handoff(revision="r", source="s", unknowns=["`" * 10_000], facts=["kept"]))
        .markdown
    )
    assert "(+8000 characters cut)" in markdown
    assert "`kept`" in markdown


@pytest.mark.parametrize("count", [3, 250])
def test_cited_misses_come_first_and_other_open_effects_are_counted(ledger, count):
    searches = [
        record("search", observationId=f"s{n}", observedAt=f"{2000 + n}-01-01T00:00Z") for n in range(count)
    ]
    found = record("search", observationId="hit", outcome="found")
    effects = [effect(str(n), f"e{n}", of=None) for n in range(count)]
    ledger.import_records([resolution(evidenceUsed=["s0", "hit"]), found, *searches, *effects])
    brief = ledger.brief(ledger.handoff(revision="r", source="s", resolution_id="res-1"))
    shown = re.findall(r"\(search `(\w+)`", brief.markdown)
    assert shown[:3] == ["s0", f"s{count - 1}", f"s{count - 2}"]
    assert len(shown) + brief.cut.get("Scoped misses", 0) == count
    assert ("245 earlier attempts" in brief.markdown) == (count == 250)


def test_many_open_effects_push_out_no_other_warning_and_no_obligation(ledger):
    ledger.import_records(
        [resolution(), assessment(semantic="incorrect"), *(effect(str(n), str(n)) for n in range(60))]
    )
    handoff = ledger.handoff(revision="r", source="s", resolution_id="res-1", obligations=["roll back"])
    assert all(words in ledger.brief(handoff).markdown for words in ("INCORRECT", "50 earlier", "roll back"))
