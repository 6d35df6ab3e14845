import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.visitor import Visitor
from tests.serving import Server, launch_browser

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def missing():
    """Skips a test for want of a program, except under CI, where that is a failure."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="module")
def browser(missing):
    with sync_playwright() as playwright:
        try:
            browser = launch_browser(playwright)
        except Error:
            missing("No browser: install Chromium, or run `.venv/bin/playwright install chromium`.")
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def server():
    with Server() as server:
        yield server
        assert "Traceback" not in server.log()


@pytest.fixture
def visit(browser, server):
    """Opens a link in a browser of its own. No page may throw, or ask another origin."""
    contexts, faults = [], []

    def visit(link="", *, base=server.url, width=1280, height=720, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()

        def check(request):
            address = urlsplit(request.url)
            if address.scheme not in ("blob", "data") and address.netloc != urlsplit(base).netloc:
                faults.append(request.url)

        page.on("request", check)
        page.on("websocket", check)
        page.on("pageerror", lambda error: faults.append(str(error)))
        return Visitor(page).open(base + link)

    yield visit
    crashed = [p.url for c in contexts for p in c.pages if p.get_by_test_id("stException").count()]
    for context in contexts:
        context.close()
    assert not faults + crashed
