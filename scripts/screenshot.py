"""Photograph a report for the README: `make screenshot`."""

import sys
from pathlib import Path

from tests.support.browser import chromium

if __name__ == "__main__":
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 1110})
        page.goto(Path(sys.argv[1]).absolute().as_uri())
        page.screenshot(path=sys.argv[2])
