"""The controls that say how a table is read, and the account of how it was."""

import html
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from pbcore.checking.fields import FIELDS, LABELS, TEXT_FIELDS
from pbcore.checking.results import Checked
from pbcore.tables.reader import Table
from pbcore.ui.server.uploads import Upload
from pbcore.ui.views.check.choices import Choices
from pbcore.ui.views.upload_widgets import ANSWERS, HEADER_QUESTION

#: What each field is, for a visitor who has not read the manual. Others show their `FIELDS` text.
_EXPLAINED = {
    "name": "what to call the row",
    "bound": "which formula; Maurer if none is named",
    "empirical_risk": "the error on the training examples",
    "kl": "how far training moved the model, in all",
    "kl_over_n": "KL divided by n, if the table has that instead",
    "n": "examples the error was measured on",
    "delta": "the chance that the bound fails: 0.05 for 95%",
    "lam": "only for Catoni's bounds",
    "variance": "only for Unexpected Bernstein",
    "tandem_risk": "only for the tandem bound on a vote",
    "disagreement": "only for the C-bound on a vote",
    "claimed": "the number to check",
    "draws": "only if the error was sampled",
    "delta_mc": "the chance that this estimate fails",
}


def _saving(key: str, save: Callable[[Any], object]) -> dict[str, Any]:
    """The keywords of a widget that hands each new value to `save`."""
    return {"key": key, "on_change": lambda: save(st.session_state[key])}


def layout_controls(choices: Choices, upload: Upload, start_again: Callable[..., None]) -> None:
    """The sheet, the header, the direction and the precision."""

    def answer(name: str, text: str) -> None:
        setattr(choices, name, next(value for value, each in ANSWERS.items() if each == text))
        # The same file read in another way is neither an edit nor a new table.
        choices.table = None

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(upload.sheets) > 1:
            st.selectbox(
                "Sheet",
                upload.sheets,
                index=upload.sheets.index(choices.sheet or upload.sheets[0]),
                width=180,
                **_saving(f"sheet {choices.key}", lambda sheet: start_again(sheet=sheet)),
            )
        questions = {"header": HEADER_QUESTION, "transposed": "Does each column hold one model?"}
        for name, question in questions.items():
            st.selectbox(
                question,
                ANSWERS.values(),
                index=list(ANSWERS).index(getattr(choices, name)),
                width=250,
                **_saving(f"{name} {choices.key}", partial(answer, name)),
            )
        st.checkbox(
            "Allow for rounding in the printed error and KL",
            not choices.exact,
            **_saving(f"exact {choices.key}", lambda on: setattr(choices, "exact", not on)),
        )
        st.button("Forget my choices", on_click=start_again, kwargs={"sheet": choices.sheet})


def field_controls(choices: Choices, header: Sequence[str], columns: Mapping[str, str]) -> None:
    """For each field: its column, one value for all rows, and a scale."""
    st.text(
        "Choose the column that holds each quantity, or type one value for all rows. A scale "
        "multiplies the column: 0.01 for percentages, 1000 for thousands, or “8 bits” for a KL "
        "in bytes."
    )
    boxes = st.container(horizontal=True, gap="medium")
    for field, meaning in FIELDS.items():
        key = f"{field} {choices.key}"
        # A guess changes when another field takes its column.
        if st.session_state.get(f"column {key}", "") != columns.get(field):
            st.session_state[f"column {key}"] = columns.get(field)
        box = boxes.container(width=245, gap="xsmall")
        box.selectbox(
            f"**{LABELS[field]}**  \n{_EXPLAINED.get(field, meaning)}",
            header,
            index=None,
            placeholder="No column",
            **_saving(f"column {key}", partial(_set, choices.columns, field)),
        )
        row = box.container(horizontal=True, vertical_alignment="bottom")
        if field != "name":
            row.text_input(
                f"Or one {LABELS[field]} for all rows",
                choices.constants.get(field, ""),
                placeholder="Value for blank cells"
                if field in columns
                else "One value for all rows",
                label_visibility="collapsed",
                **_saving(f"all {key}", partial(_set, choices.constants, field)),
            )
        if field in columns and field not in TEXT_FIELDS:
            row.text_input(
                f"Scale of {LABELS[field]}",
                choices.scales.get(field, ""),
                placeholder="Scale",
                label_visibility="collapsed",
                width=90,
                **_saving(f"scale {key}", partial(_set, choices.scales, field)),
            )


def _set(texts: dict[str, str], field: str, text: str | None) -> None:
    texts[field] = (text or "").strip()


def account(checked: Checked, table: Table, columns: Mapping[str, str]) -> None:
    """Where each field came from, and what its first cell was taken to mean."""
    row = next((at for at in range(min(len(checked), 100)) if checked.values_used(at)), 0)
    lines = []
    for field, source in checked.sources.items():
        if field in columns:
            printed = table.rows[row][table.position(columns[field])][:40]
            source += _first_cell(field, printed, checked.values_used(row).get(field, printed))
        lines.append(
            f"<div><b>{html.escape(LABELS.get(field, field))}</b>: {html.escape(source)}</div>"
        )
    layout = "columns:22em;overflow-wrap:anywhere"
    st.html(f'<div class="pb-reading" style="{layout}">{"".join(lines)}</div>')


def _first_cell(field: str, printed: str, used: str) -> str:
    if not printed or field in TEXT_FIELDS:
        return ""
    if used == printed:
        return f", such as {printed}"
    number = float(used.partition(" ±")[0])
    return f", where {printed} is read as {number:.12g}"
