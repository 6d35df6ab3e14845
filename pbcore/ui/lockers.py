"""Where a visitor's tables are kept, until shortly after the visitor has gone.

Session state will not do: an idle Streamlit server holds on to ended sessions indefinitely.
"""

import gc
import io
import time
from typing import Any

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

_lockers: dict[str, dict[str, Any]] = {}
_left_at: dict[str, float] = {}


def locker() -> dict[str, Any]:
    """This visitor's own storage."""
    context = get_script_run_ctx()
    assert context is not None
    return _lockers.setdefault(context.session_id, {})


def empty_abandoned(patience: float) -> None:
    """End the sessions with a locker that have been disconnected for `patience` seconds."""
    runtime, now = Runtime.instance(), time.monotonic()
    for session in list(_lockers):
        if runtime.is_active_session(session):
            _left_at.pop(session, None)
        elif now - _left_at.setdefault(session, now) >= patience:
            del _left_at[session]
            runtime.close_session(session)
            _close_files(_lockers.pop(session))
            # What a page last computed from a table may sit in a reference cycle.
            gc.collect()


def _close_files(contents: dict[str, Any]) -> None:
    for item in contents.values():
        if isinstance(item, io.BytesIO):
            item.close()
