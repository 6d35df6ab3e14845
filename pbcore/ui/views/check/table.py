"""The Check page's table: pasted or uploaded, its columns mapped, and its results."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from pbcore.checking.results import Checked
from pbcore.checking.sources import Unanswered
from pbcore.tables.reader import TableError
from pbcore.theory.formulas.formula import OWN_KEYS
from pbcore.ui.server.sessions import visitor_storage
from pbcore.ui.settings.formula import own_bound
from pbcore.ui.settings.kinds import Values, loss_of
from pbcore.ui.views import upload_widgets
from pbcore.ui.views.check import downloads, mapping
from pbcore.ui.views.check.choices import Choices
from pbcore.ui.views.check.content import typed_inputs
from pbcore.ui.views.check.verdict_table import show_verdicts

#: Keys of the visitor's storage. `_LATEST` says which of the two tables came last, and
#: `_SET_ASIDE` holds the text that the example replaced, with the choices made for it.
_UPLOADED, _PASTED, _LATEST, _SET_ASIDE = "file to check", "text to check", "latest", "set aside"
_BOX = "pasted table"
_KEPT = "This looks like an edit of the last table, so your choices for it were kept."
_RESET = (
    "Any choices that you made for the last table, such as the bound or the columns, were reset. "
    "Make them again under “How the table is read”."
)
_EXAMPLE = """Name,Training error,KL,n,δ,Claimed bound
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


def _choices(slot: str) -> Choices:
    """The pasted and the uploaded table each have their own."""
    choices: Choices = visitor_storage().get(f"choices for {slot}") or Choices("")
    return choices


def _store(slot: str, choices: Choices) -> None:
    visitor_storage()[f"choices for {slot}"] = choices


def _paste() -> None:
    text = st.session_state[_BOX]
    upload_widgets.take(_PASTED, "The pasted table", text if text.strip() else None)
    _use(_PASTED)


def _replace_paste(text: str, choices: Choices) -> None:
    """Put `text` into the box. The visitor's own text, if it was there, is set aside."""
    before = st.session_state[_BOX]
    if before.strip() and before != _EXAMPLE:
        visitor_storage()[_SET_ASIDE] = before, _choices(_PASTED)
    st.session_state[_BOX] = text
    _store(_PASTED, choices)
    _paste()


def _bring_back() -> None:
    if set_aside := visitor_storage().pop(_SET_ASIDE, None):
        _replace_paste(*set_aside)


def _use(slot: str) -> None:
    """Show the table in `slot`, or the other one if this slot has been emptied."""
    storage = visitor_storage()
    if storage[slot]:
        storage[_LATEST] = slot
    else:
        storage[_LATEST] = _UPLOADED if slot == _PASTED else _PASTED
        _store(slot, _choices(slot).forgotten())


def _latest_slot() -> str:
    """Draws the two ways to give a table, and returns the slot of the one to check."""
    left, right = st.columns(2)
    text = left.text_area(
        "Paste a table from a spreadsheet, LaTeX, Markdown or a PDF, then click outside the box",
        key=_BOX,
        on_change=_paste,
        placeholder="Training error, KL, n, δ, Claimed bound",
        height=130,
        persist_state="session",
    )
    left.caption("A reload forgets your table and your choices for it. Give it again after one.")
    # After a restart the browser still has the text, but the server has lost it and the choices.
    if text and _PASTED not in visitor_storage():
        _store(_PASTED, Choices("", reset=True))
        _paste()
    with right:
        upload_widgets.file_picker(_UPLOADED, on_change=partial(_use, _UPLOADED))
        with st.container(horizontal=True):
            st.button("Try an example", on_click=_replace_paste, args=(_EXAMPLE, Choices("")))
            if _SET_ASIDE in visitor_storage():
                st.button("Bring my table back", on_click=_bring_back)
    slot: str = visitor_storage().get(_LATEST, _PASTED)
    return slot


def _start_again(slot: str, *, sheet: str | None) -> None:
    old = _choices(slot)
    lost = old.any_made and sheet != old.sheet
    _store(slot, Choices(old.name, sheet=sheet, asked=True, reset=lost))


def _history(choices: Choices) -> list[str]:
    """A sentence on what became of the choices for the table before, if there were any."""
    if choices.kept:
        return [_KEPT]
    if choices.reset and not choices.any_made:
        return [_RESET]
    return []


def table_input(values: Values) -> CheckedUpload | None:
    """Takes the visitor's table and choices, checks it, and shows how it was read."""
    slot = _latest_slot()
    if not (upload := upload_widgets.held(slot)):
        return None
    choices = _choices(slot).for_upload(upload)
    choices.formula, choices.loss = values["formula"], loss_of(values)
    own = (each for bound in own_bound(values) for each in bound.inputs if each.key in OWN_KEYS)
    choices.own_constants = typed_inputs(values, own)
    _store(slot, choices)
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
        messages.text("The results are further down, below these choices.")
    columns = choices.arguments(table)["columns"] if table else {}
    with st.expander("How the table is read", expanded=asks):
        mapping.layout_controls(choices, upload, partial(_start_again, slot))
        if table:
            mapping.field_controls(choices, table.header, columns)
    # The buttons stand above all that a typed value changes, so that they hold still under a click.
    with st.container(horizontal=True):
        wanted = downloads.buttons(ready=checked is not None)
    if table is None or checked is None:
        upload_widgets.warnings(_history(choices))
        return None
    mapping.account(checked, table, columns)
    upload_widgets.warnings([*_history(choices), *checked.notes])
    return CheckedUpload(upload.name, checked, choices.python(upload, table), wanted)


def results(given: CheckedUpload) -> None:
    """The first rows on screen, verdicts first, the Python, and any file that was asked for."""
    checked = given.checked
    show_verdicts(checked)
    with st.expander("Python that repeats this"):
        st.code(given.python, wrap_lines=True)
    with st.container():
        for kind in given.wanted:
            downloads.send(kind, checked)
