import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.tabs import Tab, Tabs
from tests.browser.visitor import Visitor
from tests.serving import Server, launch_browser

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def missing():
    """Skips a test for want of a program, except under CI, where that is a failure."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def browser(playwright, missing):
    try:
        browser = launch_browser(playwright, light=True)
    except Error:
        missing("No browser: install Chromium, or run `.venv/bin/playwright install chromium`.")
    yield browser
    browser.close()


@pytest.fixture(scope="session")
def server():
    with Server() as server:
        yield server
        assert "Traceback" not in server.log()


@pytest.fixture(scope="package")
def tabs(browser, server):
    return Tabs(browser, server.url)


@pytest.fixture
def visit(browser, server, tabs):
    """Opens a link as a new visitor. No page may throw, or ask another origin."""
    opened, faults = [], []

    def visit(link="", *, base=server.url, width=1280, height=720, **options):
        opened.append(tabs.take(options) if base == server.url else Tab(browser, options))
        page = opened[-1].page
        page.set_viewport_size({"width": width, "height": height})

        def check(request):
            address = urlsplit(request.url)
            if address.scheme not in ("blob", "data") and address.netloc != urlsplit(base).netloc:
                faults.append(request.url)

        page.on("request", check)
        page.on("websocket", check)
        page.on("pageerror", lambda error: faults.append(str(error)))
        return Visitor(page).open(base + link)

    yield visit
    pages = [page for tab in opened for page in tab.context.pages]
    faults += [page.url for page in pages if page.get_by_test_id("stException").count()]
    for tab in reversed(opened):
        tabs.give_back(tab)
    assert not faults
