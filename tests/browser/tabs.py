"""Browser tabs that serve one test after another.

A new browser spends three quarters of a page's load on fetching and compiling Streamlit's scripts
and plotly.js. Only the tab that did so keeps all of that work.
"""

from collections import defaultdict
from contextlib import suppress

#: What `Tab.wipe` cannot undo. A tab on which a test calls one of these serves no other test.
_LASTING = (
    *("add_init_script", "add_locator_handler", "expose_binding", "expose_function", "once"),
    *("grant_permissions", "clear_permissions", "new_cdp_session", "set_offline"),
    *("emulate_media", "route", "route_web_socket", "set_extra_http_headers"),
    *("set_default_timeout", "set_default_navigation_timeout"),
    *("install", "pause_at", "set_fixed_time", "set_system_time", "down"),
)


class Tab:
    """A page in a browser context of its own, so with cookies and storage of its own."""

    def __init__(self, browser, options):
        self.options = options
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(60_000)
        self.page = self.context.new_page()
        self._devtools = self.context.new_cdp_session(self.page)
        self._listeners, self._is_altered = [], False
        for owner in (self.page, self.context, self.page.clock, self.page.keyboard):
            self._watch(owner)

    def _watch(self, owner):
        listen = owner.on

        def on(event, listener):
            self._listeners.append((owner, event, listener))
            listen(event, listener)

        def altering(method):
            def call(*arguments, **options):
                self._is_altered = True
                return method(*arguments, **options)

            return call

        owner.on = on
        for name in _LASTING:
            if hasattr(owner, name):
                setattr(owner, name, altering(getattr(owner, name)))

    def can_be_wiped(self):
        return not self._is_altered and not self.page.is_closed()

    def wipe(self, empty_page):
        """Forgets all but its caches. `empty_page` is on the origin whose storage is cleared."""
        for page in self.context.pages:
            if page is not self.page:
                page.close()
        self.page.goto(empty_page)
        while self._listeners:
            owner, event, listener = self._listeners.pop()
            with suppress(KeyError):
                owner.remove_listener(event, listener)
        self.page.mouse.move(0, 0)
        self.page.mouse.up()
        self.page.evaluate("localStorage.clear(); sessionStorage.clear()")
        self.context.clear_cookies()
        self._devtools.send("Page.resetNavigationHistory")


class Tabs:
    """Lends tabs for visits to the server at `url`."""

    def __init__(self, browser, url):
        self._browser, self._url = browser, url
        self._idle = defaultdict(list)

    def take(self, options):
        idle = self._idle[repr(options)]
        return idle.pop() if idle else Tab(self._browser, options)

    def give_back(self, tab):
        if tab.can_be_wiped() and tab.page.url.startswith(self._url):
            tab.wipe(f"{self._url}_stcore/health")
            self._idle[repr(tab.options)].append(tab)
        else:
            tab.context.close()
