"""A real server and a real browser on loopback, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
STREAMLIT = (sys.executable, "-m", "streamlit", "run")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """Runs `command`, in which {port} is filled in, until the `with` block ends."""

    def __init__(self, command=(*STREAMLIT, "app.py", "--server.port={port}"), cwd=ROOT, env=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        self._command = [str(part).format(port=self.port) for part in command]
        self._options = {
            "cwd": cwd,
            "env": os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | (env or {}),
        }

    def start(self):
        self._log = tempfile.TemporaryFile("w+")  # noqa: SIM115 - closed in stop
        self.process = subprocess.Popen(
            self._command, stdout=self._log, stderr=subprocess.STDOUT, **self._options
        )
        deadline = time.monotonic() + 60
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        log = self.log()
        self.stop()
        raise RuntimeError(f"The server did not start:\n{log}")

    def log(self):
        self._log.seek(0)
        return self._log.read()

    def stop(self, *_):
        self.process.terminate()
        try:
            self.process.wait(15)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self._log.close()

    __enter__, __exit__ = start, stop


def launch_browser(playwright, *, light=False):
    """The Chromium or Chrome on PATH, else Playwright's own.

    `light` is for tests, and not for timings. It prefers the headless shell, which is the same
    engine without the browser's own windows, and skips work that only a long visit would repay.
    """
    names = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
    shell = "chromium-headless-shell"
    names, flags = (*names, shell), []
    if light:
        names = (shell, *names)
        flags = ["--v8-cache-options=none", "--js-flags=--no-turbofan --min-semi-space-size=32"]
    return playwright.chromium.launch(
        executable_path=next(filter(None, map(shutil.which, names)), None), args=flags
    )
