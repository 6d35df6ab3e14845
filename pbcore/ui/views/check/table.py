"""The Check page's table: pasted or uploaded, its columns mapped, and its results."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from pbcore.checking import VERDICTS, Checked
from pbcore.checking.sources import Unanswered
from pbcore.tables.reader import TableError
from pbcore.ui.server.sessions import visitor_storage
from pbcore.ui.server.uploads import Upload
from pbcore.ui.views import upload_widgets
from pbcore.ui.views.check import downloads, mapping
from pbcore.ui.views.check.choices import Choices

#: Keys of the visitor's storage. `_LATEST` says which of the two tables came last.
_UPLOADED, _PASTED, _LATEST, _CHOICES = "file to check", "text to check", "latest", "choices"
_BOX = "pasted table"
_MOST_SHOWN = 1000
_KEPT = "This looks like an edit of the last table, so your choices for it were kept."
_EXAMPLE = """Name,Empirical risk,KL,n,δ,Claimed bound
as it should be,0.100,5.00,1000,0.05,0.1532
a cautious claim,10.0%,5.00,"1,000",0.05,17.8%
λ tuned in hindsight,0.100,5.00,1000,0.05,0.1422
few digits,0.03,5144,55000,0.025,0.161
"""


@dataclass(frozen=True)
class CheckedUpload:
    name: str
    checked: Checked
    python: str
    #: The kinds of file that the visitor has just asked for.
    wanted: list[str]


def _paste(text: str | None = None) -> None:
    if text:
        st.session_state[_BOX] = text
    text = st.session_state[_BOX]
    upload_widgets.take(_PASTED, "The pasted table", text if text.strip() else None)
    _use(_PASTED)


def _use(slot: str) -> None:
    """Show the table in `slot`, or the other one if this slot has been emptied."""
    storage = visitor_storage()
    storage[_LATEST] = slot if storage[slot] else {_PASTED: _UPLOADED, _UPLOADED: _PASTED}[slot]
    if not storage.get(storage[_LATEST]):
        storage.pop(_CHOICES, None)


def _upload() -> Upload | None:
    left, right = st.columns(2)
    text = left.text_area(
        "Paste a table from a spreadsheet, LaTeX, Markdown or a PDF, then click outside the box",
        key=_BOX,
        on_change=_paste,
        placeholder="Empirical risk, KL, n, δ, Claimed bound",
        height=130,
        persist_state="session",
    )
    # After a restart the browser still has the text, and the server has not read it.
    if text and _PASTED not in visitor_storage():
        _paste()
    with right:
        upload_widgets.file_picker(_UPLOADED, on_change=partial(_use, _UPLOADED))
        st.button("Try an example", on_click=_paste, args=(_EXAMPLE,))
    return upload_widgets.held(visitor_storage().get(_LATEST, _PASTED))


def _start_again(name: str, *, sheet: str | None) -> None:
    visitor_storage()[_CHOICES] = Choices(name, sheet=sheet, asked=True)


def table_input() -> CheckedUpload | None:
    """Takes the visitor's table and choices, checks it, and shows how it was read."""
    if not (upload := _upload()):
        return None
    earlier: Choices = visitor_storage().get(_CHOICES) or Choices(upload.name)
    choices = visitor_storage()[_CHOICES] = earlier.for_upload(upload)
    table, checked, messages = None, None, st.container()
    try:
        table = choices.read(upload)
        checked = choices.check(upload, table)
    except TableError as error:
        choices.asked = True
        with messages:
            upload_widgets.problem(error.question if isinstance(error, Unanswered) else str(error))
    asks = choices.asked or len(upload.sheets) > 1
    if asks and checked is not None:
        messages.text("The table could be checked. The verdicts are under these choices.")
    columns = choices.arguments(table)["columns"] if table else {}
    with st.expander("Which column is which", expanded=asks):
        mapping.layout_controls(choices, upload, partial(_start_again, upload.name))
        if table:
            mapping.field_controls(choices, table.header, columns)
    # The buttons stand above all that a typed value changes, so that they hold still under a click.
    with st.container(horizontal=True):
        wanted = downloads.buttons(ready=checked is not None)
    if table is None or checked is None:
        return None
    mapping.account(checked, table, columns)
    upload_widgets.warnings([*[_KEPT] * choices.kept, *checked.notes])
    return CheckedUpload(upload.name, checked, choices.python(upload, table), wanted)


def results(given: CheckedUpload) -> None:
    """The first rows on screen, verdicts first, the Python, and any file that was asked for."""
    checked = given.checked
    width = len(checked.header)
    recomputed, verdict, span, note = range(width - 4, width)
    columns = [0, verdict, recomputed, note, span, *range(1, min(recomputed, 40))]
    # The summary explains each verdict, which leaves the note's room to its likely causes.
    rows = [
        (*row[:note], row[note].removeprefix(VERDICTS.get(row[verdict], "")).strip())
        for row in checked.rows[:_MOST_SHOWN]
    ]
    upload_widgets.preview(checked.header, rows, columns)
    if len(checked) > _MOST_SHOWN:
        st.text(f"The first {_MOST_SHOWN:,} rows are shown. The downloads hold all of them.")
    with st.expander("Python that repeats this"):
        st.code(given.python, wrap_lines=True)
    with st.container():
        for kind in given.wanted:
            downloads.send(kind, checked)
