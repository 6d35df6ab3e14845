"""Visitors without a browser: they send a loopback server the requests that a browser would."""

import http.client
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from urllib.parse import urlencode

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.serving import STREAMLIT, Server

#: Long, since the heaviest links keep a visitor waiting behind several large certificates.
TIMEOUT = 400
#: As in player.js and frames.js.
FRAMES_A_SECOND, READ_AHEAD = 32, 30


def plain_server():
    """The yardstick page, under this project's Streamlit configuration like the app itself."""
    return Server([*STREAMLIT, "benchmarks/plain_page.py", "--server.port={port}"])


def together(count, visit, first=0, at_once=None):
    with ThreadPoolExecutor(at_once or count) as pool:
        return list(pool.map(visit, range(first, first + count)))


def cpu_seconds(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


def cpu_ms(server, change, count):
    """The server's CPU time for one call of `change`."""
    before = cpu_seconds(server)
    for _ in range(count):
        change()
    return 1000 * (cpu_seconds(server) - before) / count


def warm(server):
    """Load torch now, so that the server does not do so in the middle of a measurement."""
    with Client(server) as client:
        client.play("epochs=10", paced=False)


class Client(ExitStack):
    def __init__(self, server):
        super().__init__()
        #: All that the server has said about waiting.
        self.messages = []
        #: The bytes of all answers, apart from a drag's frames.
        self.received = 0
        #: Whether the open page has Streamlit run it again for each change.
        self._reruns = False
        address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        options = {"proxy": None, "max_size": None, "open_timeout": TIMEOUT}
        self._socket = self.enter_context(connect(address, subprotocols=["streamlit"], **options))
        self._http, self._for_frames = self._connection(server), self._connection(server)
        self._fetcher = self.enter_context(ThreadPoolExecutor(1))

    def _connection(self, server):
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=TIMEOUT)
        return self.enter_context(closing(connection))

    def run(self, page="", query="", slider=None):
        """Run a page to its end and return its elements. `slider` is a stock one's id and value."""
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = page, query
        if slider:
            state = request.rerun_script.widget_states.widgets.add(id=slider[0])
            state.double_array_value.data.append(slider[1])
        self._socket.send(request.SerializeToString())
        elements = []
        while not (message := self._receive()).HasField("script_finished"):
            if message.delta.HasField("new_element"):
                elements.append(message.delta.new_element)
        if not elements or any(element.HasField("exception") for element in elements):
            raise RuntimeError(f"The page /{page}?{query} failed.")
        self._reruns = any(b'"reruns":true' in each.bidi_component.bytes for each in elements)
        return elements

    def _receive(self):
        message = self._socket.recv(TIMEOUT)
        self.received += len(message)
        return ForwardMsg.FromString(message)

    def get(self, route):
        body = self._get(self._http, route)
        self.received += len(body)
        return body

    def _get(self, connection, route):
        for last_try in (False, True):
            try:
                connection.request("GET", f"/api/{route}")
                response = connection.getresponse()
                break
            except ConnectionError:
                # The server closes a connection that has been idle, and a browser opens another.
                connection.close()
                if last_try:
                    raise
        body = response.read()
        if response.status != 200:
            raise RuntimeError(f"{route}: {response.status} {body[:200]}")
        return body

    def change_slider(self, rng):
        """One whole drag on Compare: its frames, then the release. Returns the seconds taken.

        Every drag has inputs of its own, so no cache can help.
        """
        query, start = f"risk={rng.uniform(0, 0.3):.5f}", time.perf_counter()
        slider, value = rng.choice([("kl", 20), ("n", 5000), ("delta", 0.01), ("lam", 600)])
        self.get(f"drag/compare/{slider}/0/1000?{query}")
        self.answer("compare", f"{query}&{slider}={value}", query)
        return time.perf_counter() - start

    def answer(self, page, asked, shown=""):
        """The page at rest, as any control or a slider's release asks for it."""
        return self.get(f"page/{page}?{urlencode({'asked': asked, 'shown': shown})}")

    def drag(self, drag, seconds=0.0):
        """Make a `Drag`, holding the slider this long. Returns the release's wait, and all bytes.

        As in a browser, the release does not wait for frames that are still on their way.
        """
        received, route = self.received, drag.frames_route
        frames = self._fetcher.submit(lambda: self._get(self._for_frames, route) if route else b"")
        time.sleep(seconds)
        start = time.perf_counter()
        if self._reruns:
            self.run(drag.page.path, drag.after)
        else:
            self.answer(drag.page.name, drag.after, drag.before)
        return time.perf_counter() - start, self.received - received + len(frames.result())

    def ask(self, route, stop=lambda: False):
        """A route's answer, through any wait. None if `stop` says so first."""
        deadline = time.monotonic() + 2 * TIMEOUT
        while "wait" in (answer := json.loads(self.get(route))):
            if time.monotonic() > deadline:
                raise TimeoutError(answer["wait"])
            if stop():
                return None
            self.messages.append(answer["wait"])
            time.sleep(0.7 * answer.get("full", False))
        return answer

    def play(self, query, *, paced=True, stop=lambda: False):
        """Play a run as the page's player does, and certify it. Returns the frames a second."""
        self.run("train", query)
        answer, epoch, count = self.ask(f"frame/0?{query}", stop), 0, 0
        rate = FRAMES_A_SECOND if paced else 1e6
        # When the last frame held will have been shown. A late answer holds the picture still.
        start = shown_by = time.perf_counter()
        while answer and epoch != answer["last"] and not stop():
            time.sleep(max(0, shown_by - READ_AHEAD / rate - time.perf_counter()))
            answer = self.ask(f"frames/{epoch + 1}?{query}", stop)
            frames = answer["frames"] if answer else []
            shown_by = max(shown_by, time.perf_counter()) + len(frames) / rate
            epoch, count = frames[-1]["epoch"] if frames else epoch, count + len(frames)
        time.sleep(max(0, shown_by - time.perf_counter()))
        self.ask(f"certificate/{epoch}?{query}", stop)
        return count and count / (shown_by - start)

    def sweep(self, query, stop=lambda: False):
        """Run a sweep to its end, as the page does."""
        while not stop() and not (self.ask(f"sweep?{query}&go=1", stop) or {}).get("done"):
            pass
