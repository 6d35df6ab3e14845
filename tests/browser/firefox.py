"""A stock Firefox, driven by WebDriver BiDi. Playwright can drive only a build of its own."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
PATIENCE = 120
#: Without name lookups, none of Firefox's own services can reach its host.
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


def _wait_for(look, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.05)
    return found


class Firefox:
    """One tab. `errors` holds what its scripts threw, or logged as an error."""

    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
            if message.get("method") == "log.entryAdded" and message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url, width=1280, height=720):
        viewport = {"width": width, "height": height}
        self.send("browsingContext.setViewport", context=self.tab, viewport=viewport)
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")
        self.wait_for("document.querySelector('.pb[data-answer]') !== null")

    def evaluate(self, expression):
        answer = self.send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self.tab},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def wait_for(self, expression):
        return _wait_for(lambda: self.evaluate(expression), expression)

    def mouse(self, *actions):
        pointer = {"type": "pointer", "id": "mouse", "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[pointer])

    def point_at(self, selector, share=0.5):
        """Move the mouse to `share` of an element's width."""
        box = self.wait_for(f"document.querySelector({selector!r})?.getBoundingClientRect()")
        x, y = box["x"] + share * box["width"], box["y"] + box["height"] / 2
        self.mouse({"type": "pointerMove", "x": round(x), "y": round(y)})

    def press(self):
        self.mouse({"type": "pointerDown", "button": 0})

    def release(self):
        self.mouse({"type": "pointerUp", "button": 0})


@contextmanager
def launch_firefox(profile):
    """Runs Firefox with a new profile in the folder `profile`, until the `with` block ends."""
    profile.mkdir()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(to)});\n' for name, to in _PREFERENCES.items())
    )
    announcement = profile / "WebDriverBiDiServer.json"

    def port():
        assert process.poll() is None, "Firefox did not start."
        text = announcement.read_text() if announcement.exists() else ""
        return text and json.loads(text)["ws_port"]

    options = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile]
    with subprocess.Popen([PROGRAM, *options]) as process:
        try:
            address = f"ws://127.0.0.1:{_wait_for(port, 'Firefox to start')}/session"
            with connect(
                address, proxy=None, max_size=None, open_timeout=PATIENCE, ping_interval=None
            ) as socket:
                yield Firefox(socket)
        finally:
            process.kill()
