"""Making Ctrl-C stop the server within a few seconds.

Uvicorn waits for every open request, so a slow upload would keep it running, and Streamlit does
not pass on Uvicorn's option for a deadline. The app writes no files, so nothing is lost.
"""

import os
import signal
import threading
from collections.abc import Callable
from functools import partial
from types import FrameType

_GRACE_SECONDS = 2


def _stop(
    gracefully: Callable[[int, FrameType | None], object], number: int, frame: FrameType | None
) -> None:
    # The exit status is the one that a shell gives to a process ended by this signal.
    deadline = threading.Timer(_GRACE_SECONDS, os._exit, [128 + number])
    deadline.daemon = True
    deadline.start()
    gracefully(number, frame)


def set_deadline_on_signals() -> None:
    """Wrap the server's own signal handlers. A server on another thread has none."""
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            if callable(handler := signal.getsignal(number)):
                signal.signal(number, partial(_stop, handler))
