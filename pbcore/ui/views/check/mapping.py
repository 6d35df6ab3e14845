"""The controls that say how a table is read, and the account of how it was."""

import html
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from pbcore.checking import FIELDS, Checked
from pbcore.checking.fields import LABELS, TEXT_FIELDS
from pbcore.tables.reader import Table
from pbcore.ui.server.uploads import Upload
from pbcore.ui.views.check.choices import Choices
from pbcore.ui.views.upload_widgets import ANSWERS, HEADER_QUESTION

_CHIP = "border:1px solid #8886;border-radius:.4em;padding:.2em .6em;overflow-wrap:anywhere"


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
        questions = {"header": HEADER_QUESTION, "transposed": "Quantities down the side?"}
        for name, question in questions.items():
            st.selectbox(
                question,
                ANSWERS.values(),
                index=list(ANSWERS).index(getattr(choices, name)),
                width=180,
                **_saving(f"{name} {choices.key}", partial(answer, name)),
            )
        st.checkbox(
            "Risk and KL are rounded as printed",
            not choices.exact,
            **_saving(f"exact {choices.key}", lambda on: setattr(choices, "exact", not on)),
        )
        st.button("Forget my choices", on_click=start_again, kwargs={"sheet": choices.sheet})


def field_controls(choices: Choices, header: Sequence[str], columns: Mapping[str, str]) -> None:
    """A box for each field: its column, one value for all rows, and a scale."""
    boxes = st.container(horizontal=True)
    for field, meaning in FIELDS.items():
        key = f"{field} {choices.key}"
        # A guess changes when another field takes its column.
        if st.session_state.get(f"column {key}", "") != columns.get(field):
            st.session_state[f"column {key}"] = columns.get(field)
        box = boxes.container(width=285, border=True)
        box.selectbox(
            f"**{LABELS[field]}**" + f": {meaning}" * (meaning != LABELS[field]),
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
                **_saving(f"all {key}", partial(_set, choices.constants, field)),
            )
        if field in columns and field not in TEXT_FIELDS:
            row.text_input(
                "Scale",
                choices.scales.get(field, ""),
                width=70,
                **_saving(f"scale {key}", partial(_set, choices.scales, field)),
            )


def _set(texts: dict[str, str], field: str, text: str | None) -> None:
    texts[field] = (text or "").strip()


def account(checked: Checked, table: Table, columns: Mapping[str, str]) -> None:
    """Where each field came from, and what its first cell was taken to mean."""
    row = next((at for at in range(min(len(checked), 100)) if checked.used(at)), 0)
    chips = []
    for field, source in checked.sources.items():
        printed = table.rows[row][table.position(columns[field])][:40] if field in columns else ""
        used = checked.used(row).get(field, printed)
        if printed and used != printed and field not in TEXT_FIELDS:
            printed += f" → {float(used):.12g}"
        first = f" <small>({html.escape(printed)}{', …' * (len(table) > 1)})</small>"
        chips.append(
            f'<span style="{_CHIP}"><b>{html.escape(LABELS[field])}</b>: {html.escape(source)}'
            f"{first * bool(printed)}</span>"
        )
    st.html(
        '<div class="pb-reading" style="display:flex;flex-wrap:wrap;gap:.3em;align-items:center">'
        f"Read as {''.join(chips)}</div>"
    )
