"""A visitor's table: taken in, kept in their session alone, and shown as text."""

import html
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakSet

import streamlit as st

from pbcore.tables.reader import MAX_BYTES, MAX_ROWS, Table, TableError, read_table
from pbcore.ui.lockers import locker
from pbcore.ui.runs import shelf

#: What all visitors' tables may take together. A table takes about four times its file.
_MOST_BYTES, _GROWTH = 2 * 2**30, 4
#: Reading, encoding and checking have a large peak, so visitors take turns at them.
ONE_AT_A_TIME = threading.Lock()


@dataclass(eq=False)
class Upload:
    name: str
    table: Table
    size: int
    #: Whatever was last computed from the table, with the choices that it was computed for.
    derived: dict[object, Any] = field(default_factory=dict)


_held: WeakSet[Upload] = WeakSet()


def problem(message: str) -> None:
    """A message that may quote the file, which Markdown would not leave as text."""
    st.html(f'<p class="pb-problem" role="alert">{html.escape(message)}</p>')


def preview(header: Sequence[str], rows: Sequence[Sequence[str]], columns: Sequence[int]) -> None:
    st.dataframe({header[at]: [row[at][:400] for row in rows] for at in columns}, hide_index=True)


def require_room(size: int) -> None:
    if _GROWTH * (size + sum(each.size for each in _held)) + shelf.held_bytes() > _MOST_BYTES:
        raise TableError("The server is full of other visitors' files. Try again in a few minutes.")


def take(slot: str, name: str, data: bytes | str | None) -> None:
    """Read `data` into the visitor's `slot`, or empty the slot for None."""
    locker()[slot] = None
    if data is None:
        return
    try:
        with ONE_AT_A_TIME:
            require_room(len(data))
            locker()[slot] = upload = Upload(name, read_table(data), len(data))
            _held.add(upload)
    except TableError as error:
        locker()[slot] = str(error)


def file_picker(slot: str, on_removal: Callable[[], None] | None = None) -> None:
    """An uploader that fills `slot`. The table outlives the widget, and so a change of page."""
    key = f"{slot} file"

    def changed() -> None:
        file = st.session_state[key]
        if file:
            take(slot, file.name, file.getvalue())
        elif on_removal:
            on_removal()
        else:
            take(slot, "", None)

    # The locker gets the raw file too, so as to close it.
    locker()[key] = st.file_uploader(
        f"A CSV or TSV file of up to {MAX_BYTES // 2**20} MB and {MAX_ROWS:,} rows. Only you see "
        "it, and it is never written to disk.",
        key=key,
        on_change=changed,
    )
    if on_removal is None and locker().get(slot) and not locker()[key]:
        st.button("Remove the table", on_click=take, args=(slot, "", None))


def held(slot: str) -> Upload | None:
    """The table in `slot`. If its file could not be read, this says why."""
    content: Upload | str | None = locker().get(slot)
    if isinstance(content, str):
        problem(content)
        return None
    return content
