"""A tab carries nothing from one test to the next."""

import pytest

from tests.browser.tabs import Tabs


@pytest.fixture
def lent(browser, server):
    """A pool of its own, and its one tab, on an empty page of the server."""
    tabs = Tabs(browser, server.url)
    tab = tabs.take({})
    tab.page.goto(f"{server.url}_stcore/health?first")
    yield tabs, tab
    tab.context.close()


def test_a_tab_comes_back_without_storage_cookies_history_or_listeners(lent):
    (tabs, tab), heard = lent, []
    tab.page.evaluate("localStorage.a = sessionStorage.a = document.cookie = 'a=1; path=/'")
    for owner in (tab.page, tab.context):
        owner.on("console", lambda message: heard.append(message.text))
    tabs.give_back(tab)
    assert tabs.take({}) is tab
    held = "[localStorage.length, sessionStorage.length, document.cookie, history.length]"
    assert tab.page.evaluate(held) == [0, 0, "", 1]
    with tab.page.expect_console_message(lambda message: message.text == "later"):
        tab.page.evaluate("console.log('later')")
    assert "later" not in heard


@pytest.mark.parametrize(
    "alter",
    [
        lambda page: page.route("**/plot.js", lambda route: route.abort()),
        lambda page: page.context.set_offline(True),
        lambda page: page.clock.install(),
        lambda page: page.keyboard.down("Shift"),
    ],
    ids=["a route", "no network", "a clock", "a held key"],
)
def test_an_altered_tab_is_closed(lent, alter):
    tabs, tab = lent
    alter(tab.page)
    tabs.give_back(tab)
    assert tab.page.is_closed()
