"""The Check page's table: pasted or uploaded, its columns mapped, and its results."""

import streamlit as st

from pbcore.checking import FIELDS, VERDICTS, Checked, check_table, guess_columns, missing_fields
from pbcore.tables.reader import TableError
from pbcore.tables.writer import to_csv, to_latex
from pbcore.ui.server import uploads
from pbcore.ui.views import upload_widgets

_SLOT, _PASTED = "table to check", "pasted table"
_MOST_SHOWN = 1000
_EXAMPLE = """name,empirical_risk,kl,n,delta,claimed
as it should be,0.100,5.00,1000,0.05,0.1532
a cautious claim,10.0%,5.00,"1,000",0.05,17.8%
λ tuned in hindsight,0.100,5.00,1000,0.05,0.1422
few digits,0.03,5144,55000,0.025,0.161
"""


def _paste(text: str | None = None) -> None:
    if text:
        st.session_state[_PASTED] = text
    upload_widgets.take(_SLOT, "The pasted table", st.session_state[_PASTED].strip("\n") or None)


def _mapping(upload: uploads.Upload) -> tuple[dict[str, str], dict[str, str]]:
    """Each field's column, and the values given for all rows."""
    header, guessed = upload.table.header, guess_columns(upload.table.header)
    columns, constants = {}, {}
    with st.expander("Which column is which", expanded=bool(missing_fields(guessed))):
        boxes = st.container(horizontal=True)
        for field, meaning in FIELDS.items():
            box, key = boxes.container(width=270, border=True), f"{field} {id(upload)}"
            column = box.selectbox(
                f"`{field}`: {meaning}",
                header,
                index=header.index(guessed[field]) if field in guessed else None,
                placeholder="No column",
                key=f"column {key}",
                persist_state="session",
            )
            if column:
                columns[field] = column
            if field != "name":
                label = f"Or one `{field}` for all rows"
                constants[field] = box.text_input(label, key=f"all {key}", persist_state="session")
    return columns, constants


def table_input() -> tuple[str, Checked] | None:
    """The name of the visitor's table, and its rows checked, once there is one."""
    left, right = st.columns(2)
    left.text_area(
        "Paste a table with a header row, then click outside the box",
        key=_PASTED,
        on_change=_paste,
        placeholder="empirical_risk,kl,n,delta,claimed",
        height=130,
        persist_state="session",
    )
    with right:
        upload_widgets.file_picker(_SLOT, on_removal=_paste)
        st.button("Try an example", on_click=_paste, args=(_EXAMPLE,))
    if not (upload := upload_widgets.held(_SLOT)):
        return None
    messages = st.container()
    columns, constants = _mapping(upload)
    choices = (*columns.items(), None, *constants.items())
    if choices not in upload.derived:
        upload.derived.clear()
        try:
            with uploads.ONE_AT_A_TIME:
                checked = check_table(upload.table, columns=columns, constants=constants)
        except TableError as error:
            with messages:
                upload_widgets.problem(str(error))
            return None
        upload.derived[choices] = checked
    return upload.name, upload.derived[choices]


def results(checked: Checked) -> None:
    """The first rows on screen, verdicts first, and all of them as downloads."""
    width = len(checked.header)
    recomputed, verdict, span, note = range(width - 4, width)
    columns = [0, verdict, recomputed, note, span, *range(1, min(recomputed, 40))]
    # The summary explains each verdict, which leaves the note's room to its likely causes.
    rows = [
        (*row[:note], row[note].removeprefix(VERDICTS.get(row[verdict], "")).strip())
        for row in checked.rows[:_MOST_SHOWN]
    ]
    upload_widgets.preview(checked.header, rows, columns)
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, name, make in (
            # The byte order mark tells Excel that the file is UTF-8.
            ("CSV", "checked.csv", lambda: "\ufeff" + to_csv(checked.header, checked.rows)),
            ("LaTeX", "checked.tex", lambda: to_latex(checked.header, checked.rows)),
        ):
            st.download_button(f"Download results as {label}", make, name, on_click="ignore")
        if len(checked) > _MOST_SHOWN:
            st.text(f"The first {_MOST_SHOWN:,} rows are shown. The downloads hold all of them.")
