"""A visitor's table: taken in, kept in their session alone, and shown as text."""

import html
from collections.abc import Callable, Sequence

import streamlit as st

from pbcore.tables.reader import MAX_BYTES, MAX_ROWS, TableError, read_table
from pbcore.ui.server.sessions import visitor_storage
from pbcore.ui.server.uploads import ONE_AT_A_TIME, Upload, require_room


def problem(message: str) -> None:
    """A message that may quote the file, which Markdown would not leave as text."""
    st.html(f'<p class="pb-problem" role="alert">{html.escape(message)}</p>')


def preview(header: Sequence[str], rows: Sequence[Sequence[str]], columns: Sequence[int]) -> None:
    st.dataframe({header[at]: [row[at][:400] for row in rows] for at in columns}, hide_index=True)


def take(slot: str, name: str, data: bytes | str | None) -> None:
    """Read `data` into the visitor's `slot`, or empty the slot for None."""
    visitor_storage()[slot] = None
    if data is None:
        return
    try:
        with ONE_AT_A_TIME:
            require_room(len(data))
            visitor_storage()[slot] = Upload(name, read_table(data), len(data))
    except TableError as error:
        visitor_storage()[slot] = str(error)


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

    # The raw file is stored too, so that it is closed when the visitor has gone.
    visitor_storage()[key] = st.file_uploader(
        f"A CSV or TSV file of up to {MAX_BYTES // 2**20} MB and {MAX_ROWS:,} rows. Only you see "
        "it, and it is never written to disk.",
        key=key,
        on_change=changed,
    )
    if on_removal is None and visitor_storage().get(slot) and not visitor_storage()[key]:
        st.button("Remove the table", on_click=take, args=(slot, "", None))


def held(slot: str) -> Upload | None:
    """The table in `slot`. If its file could not be read, this says why."""
    content: Upload | str | None = visitor_storage().get(slot)
    if isinstance(content, str):
        problem(content)
        return None
    return content
