"""The report in a real Chromium."""

import os

import pytest
from playwright.sync_api import expect

from tests.support.browser import CHROMIUM, chromium
from tests.support.records import effect, release, with_text_everywhere

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="chromium is not installed")

HOSTILE = "</script></style><img src=x onerror=alert(1)>\"'><a href=//example.invalid>{{7*7}}&amp;"
# The least contrast of any visible text against what lies behind it, as WCAG 2 computes it.
LEAST_CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, at) => sum + c * [0.2126, 0.7152, 0.0722][at], 0.05);
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour.endsWith(", 0)") ? behind(node.parentElement) : colour;
  };
  return Math.min(...[...document.body.querySelectorAll("*")].map((node) => {
    const [ink, paper] = [light(getComputedStyle(node).color), light(behind(node))];
    return Math.max(ink / paper, paper / ink);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def opened(browser, ledger, root):
    """Open the ledger's report, and in the end require that it loaded nothing and raised nothing."""
    contexts, incidents = [], []
    address = (root / "report.html").as_uri()

    def open_report(**options):
        ledger.report(root / "report.html")
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda incident: incidents.append(incident))  # noqa: PLW0108
        page.on("request", lambda request: request.url != address and incidents.append(request))
        page.goto(address)
        return page

    ledger.import_records([*release(), effect("open", "charge-card")])
    yield open_report
    for context in contexts:
        context.close()
    assert incidents == []


def rows(page):
    return page.locator("#decision-table tbody:visible summary")


def test_it_leads_with_what_needs_attention(opened):
    page = opened()
    sections = ["Needs attention", "Calibration", "Timeline", "Cost", "Misses", "Decisions"]
    expect(page.locator("h2")).to_have_text(sections)
    expect(page.locator("h3")).to_have_text(["1 open effect", "1 incorrect or harmful", "2 unassessed"])
    expect(page.get_by_role("img", name="Reliability diagram")).to_have_count(2)


def test_a_point_stands_at_its_confidence_and_accuracy(opened):
    diagram = opened().locator("figure", has_text="release.readiness")
    grid, point = (
        diagram.locator(part).evaluate("n => n.getBoundingClientRect()") for part in (".grid", ".point")
    )
    assert (point["x"] + point["width"] / 2 - grid["x"]) / grid["width"] == pytest.approx(0.93, abs=0.01)
    assert point["y"] + point["height"] / 2 == pytest.approx(grid["y"], abs=1)


def test_filters_and_evidence_work_by_keyboard_alone(opened):
    page = opened()
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == "filter-text":
            break
    page.keyboard.type("REQUIRED checks")
    expect(rows(page)).to_have_text(["ship-rc2", "ship-rc1"])
    page.keyboard.press("Tab")
    page.keyboard.type("confirmed")
    expect(page.get_by_role("status")).to_have_text("1 of 4 in this table")
    evidence = page.get_by_text("ci-run-1419/plugins")
    expect(evidence).to_be_hidden()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(evidence).to_be_visible()


def test_a_link_opens_its_decision_through_any_filter(opened):
    page = opened()
    page.get_by_label("Contract").select_option(label="release.version")
    expect(rows(page)).to_have_text(["version-number"])
    page.get_by_role("link", name="remove-old-config").press("Enter")
    expect(page.locator("#decision-table summary:focus")).to_have_text("remove-old-config")
    expect(page.locator("#decisions").get_by_text("submodule not checked out")).to_be_in_viewport()


def test_evidence_opens_without_scripts(opened):
    page = opened(java_script_enabled=False)
    rows(page).first.click()
    expect(page.get_by_text("ci-run-1419/plugins")).to_be_visible()
    expect(page.get_by_role("search")).to_be_hidden()


def test_recorded_text_stays_text(opened, ledger):
    ledger.import_records(with_text_everywhere(HOSTILE))
    page = opened()
    assert page.locator("img, a:not([href^='#'])").count() == 0
    assert (page.locator("script").count(), page.locator("style").count()) == (1, 1)
    page.get_by_label("Text").fill("onerror")
    expect(rows(page)).to_have_text([HOSTILE])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_legible_and_fits_a_phone(opened, ledger, scheme):
    ledger.import_records(with_text_everywhere("W" * 300))
    page = opened(color_scheme=scheme, viewport={"width": 320, "height": 640})
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.evaluate(LEAST_CONTRAST) >= 4.5
    red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) < 128) == (scheme == "dark")
