"""What the two formats say. `test_page.py` has the browser."""

import re

import pytest
from markdown_it import MarkdownIt

from ros_ordo import Ledger
from ros_ordo.formats import markdown, page
from tests.support.records import assessment, at, effect, release, resolution, search, with_text_everywhere

pytestmark = pytest.mark.either_store

FORMATS = ["html", "markdown"]


@pytest.mark.parametrize("form", FORMATS)
def test_the_same_records_give_the_same_bytes(ledger, tmp_path, form):
    ledger.import_records(release())
    other = Ledger(tmp_path / "other")
    other.import_records(release()[::-1])
    assert ledger.report(format=form) == other.report(format=form)


@pytest.mark.parametrize("form", FORMATS)
def test_an_empty_ledger_has_a_report_and_stays_empty(ledger, root, form):
    assert "0 decisions" in ledger.report(format=form)
    assert list(root.iterdir()) == []


def test_the_format_follows_the_file_unless_declared(ledger, root):
    assert ledger.report(root / "a.MD").startswith("# ")
    assert ledger.report(root / "b.md", format="html").startswith("<!doctype html>")
    assert (root / "a.MD").read_text() == ledger.report(format="markdown")


def test_attention_goes_by_the_selected_assessment_and_the_whole_attempt(ledger):
    ledger.import_records([*release(), effect("open", "charge-card")])
    ledger.assess(assessment("early", "ship-rc2", semantic="incorrect"))
    ledger.assess(assessment("harm", "ship-rc1", semantic="confirmed", operational="harmful-or-failed"))
    attention = ledger.report(format="markdown").split("## Calibration")[0]
    named = [re.findall(r"^- `(.*?)`", part, re.MULTILINE) for part in attention.split("### ")[1:]]
    assert named == [["charge-card"], ["ship-rc1", "remove-old-config"], ["version-number"]]


@pytest.mark.parametrize("form", FORMATS)
def test_a_miss_comes_with_all_that_limits_it(ledger, form):
    limits = {"scope": "SCOPE", "stateReference": "STATE", "exclusions": ["EXCLUDED"], "errors": ["FAILED"]}
    ledger.observe_search(search("s", target="TARGET", coverage="unknown", **limits))
    assert re.search("TARGET.*SCOPE.*STATE.*unknown.*EXCLUDED.*FAILED", ledger.report(format=form), re.DOTALL)


@pytest.mark.parametrize(("form", "module"), [("html", page), ("markdown", markdown)])
def test_a_report_shrinks_to_its_bound_and_says_what_it_left_out(ledger, monkeypatch, form, module):
    ledger.import_records(
        resolution(f"r{n:03}", contractId=f"{n}{'<' * 900}", **at(f"2026-01-01T00:00:00.{n:03}Z"))
        for n in range(120)
    )
    monkeypatch.setattr(module, "LIMITS", module.LIMITS._replace(decisions=module.LIMITS.decisions // 16))
    whole = ledger.report(format=form)
    monkeypatch.setattr(module, "MOST_BYTES", len(whole) // 6)
    shrunk = ledger.report(format=form)
    assert len(shrunk.encode()) <= len(whole) // 6
    assert "120 decisions" in shrunk
    assert "r000" in shrunk
    assert re.search(r"\d+ of 120 groups", shrunk)
    assert re.search(r"\d+ more are left out", shrunk)
    if form == "html":
        assert f"{120 - shrunk.count('<tbody id=')} of 120 decisions are left out" in shrunk
        assert "r119" in shrunk


@pytest.mark.parametrize(
    "text",
    ["<img src=x>", "a|b\\|c\\", "`` ` [x](y)", "\n\n# heading\n| x |", "**x** https://example.invalid"],
)
def test_recorded_text_adds_nothing_to_the_markdown(ledger, tmp_path, text):
    def structure(of):
        tokens = MarkdownIt("commonmark").enable("table").parse(of.report(format="markdown"))
        return [
            (token.type, [(c.type, c.content * (c.type == "text")) for c in token.children or ()])
            for token in tokens
        ]

    plain = Ledger(tmp_path / "plain")
    plain.import_records(with_text_everywhere("plain"))
    ledger.import_records(with_text_everywhere(text))
    assert structure(ledger) == structure(plain)


@pytest.mark.parametrize("form", FORMATS)
def test_groups_with_no_labels_crowd_out_none_that_has_some(ledger, form):
    ledger.import_records(resolution(f"r{n}", contractId=f"c{n // 2}") for n in range(200))
    ledger.import_records([resolution(contractId="labelled"), assessment()])
    assert "1.000 (0.207-1.000)" in ledger.report(format=form)


def test_many_reasons_of_one_sort_hide_no_other_sort(ledger):
    ledger.ingest(resolution(why=[f"reason {n}" for n in range(20)], rejected=["the other way"]))
    assert re.search(r"reason 15 \[4 more left out\].*the other way", ledger.report())
    assert "18 more reasons are left out" in ledger.report(format="markdown")
