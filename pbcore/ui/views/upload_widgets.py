"""A visitor's table: taken in, kept in their session alone, and shown as text."""

import html
from collections.abc import Callable, Sequence

import streamlit as st

from pbcore.tables.reader import MAX_BYTES, MAX_ROWS, TableError
from pbcore.ui.server.sessions import visitor_storage
from pbcore.ui.server.uploads import Upload

#: The answers to a question that the reader would otherwise guess.
ANSWERS = {None: "Guess", True: "Yes", False: "No"}
HEADER_QUESTION = "Is there a header?"


def problem(message: str) -> None:
    """A message that may quote the file, which Markdown would not leave as text."""
    st.html(f'<p class="pb-problem" role="alert">{html.escape(message)}</p>')


def warnings(notes: Sequence[str]) -> None:
    """Sentences on what was dropped or guessed, which may quote the file too."""
    if notes:
        st.html(f'<p class="pb-warning">{"<br>".join(map(html.escape, notes))}</p>')


def preview(header: Sequence[str], rows: Sequence[Sequence[str]], columns: Sequence[int]) -> None:
    st.dataframe({header[at]: [row[at][:400] for row in rows] for at in columns}, hide_index=True)


def take(slot: str, name: str, data: bytes | str | None) -> None:
    """Put `data` into the visitor's `slot`, or empty the slot for None."""
    visitor_storage()[slot] = None
    if data is not None:
        try:
            visitor_storage()[slot] = Upload(name, data)
        except TableError as error:
            visitor_storage()[slot] = str(error)


def file_picker(slot: str, on_change: Callable[[], None] = lambda: None) -> None:
    """An uploader that fills `slot`. The table outlives the widget, and so a change of page."""
    key = f"{slot} file"

    def changed() -> None:
        file = st.session_state.get(key)
        take(slot, file.name if file else "", file.getvalue() if file else None)
        on_change()

    # The raw file is stored too, so that it is closed when the visitor has gone.
    visitor_storage()[key] = st.file_uploader(
        f"A table as text or .xlsx, of up to {MAX_BYTES // 2**20} MB and {MAX_ROWS:,} rows. Only "
        "you see it, and it is never written to disk.",
        key=key,
        on_change=changed,
    )
    if visitor_storage().get(slot) and not visitor_storage()[key]:
        st.button("Remove the table", on_click=changed)


def held(slot: str) -> Upload | None:
    """The file in `slot`. If it was refused, this says why."""
    content: Upload | str | None = visitor_storage().get(slot)
    if isinstance(content, str):
        problem(content)
        return None
    return content
