"""The system's Chromium, driven by Playwright."""

import shutil
from contextlib import closing, contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium():
    assert CHROMIUM, "chromium is not on the path"
    with sync_playwright() as driver, closing(driver.chromium.launch(executable_path=CHROMIUM)) as browser:
        yield browser
