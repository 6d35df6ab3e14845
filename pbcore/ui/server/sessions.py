"""A visitor's own storage, emptied shortly after they have gone.

An idle Streamlit server holds an ended session and its raw upload indefinitely. A cache with
`scope="session"` does not help: it leaves the raw file, and loses the table at every brief
disconnection. Ending the session takes Streamlit's private runtime, so that alone is done here,
and a release that changes it only frees the memory later.
"""

import gc
import io
import time
from contextlib import suppress
from typing import Any

import streamlit as st

_storages: dict[str, dict[str, Any]] = {}
_left_at: dict[str, float] = {}


def visitor_storage() -> dict[str, Any]:
    storage: dict[str, Any] = st.session_state.setdefault("visitor storage", {})
    with suppress(AttributeError):
        _storages[st.runtime.scriptrunner.get_script_run_ctx().session_id] = storage  # type: ignore[union-attr]
    return storage


def close_abandoned() -> None:
    """End the disconnected sessions that have storage, before Streamlit loses track of them."""
    patience, now = st.get_option("server.disconnectedSessionTTL") / 2, time.monotonic()
    for session in list(_storages):
        with suppress(AttributeError):
            if st.runtime.get_instance().is_active_session(session):
                _left_at.pop(session, None)
            elif now - _left_at.setdefault(session, now) >= patience:
                del _left_at[session]
                _empty(_storages.pop(session))
                st.runtime.get_instance().close_session(session)
                # What a page last computed from a table may sit in a reference cycle.
                gc.collect()


def _empty(storage: dict[str, Any]) -> None:
    while storage:
        if isinstance(item := storage.popitem()[1], io.BytesIO):
            item.close()
