"""The Check page's table: pasted or uploaded, its columns mapped, and its results."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pbcore.checking import log_rows
from pbcore.checking.logs import CheckedLog
from pbcore.checking.sources import Unanswered
from pbcore.tables.table import TableError
from pbcore.ui.component.explorer import Explorer
from pbcore.ui.server.sessions import visitor_storage
from pbcore.ui.settings.table import TableAtHand
from pbcore.ui.views import upload_widgets
from pbcore.ui.views.check import choices, content, downloads, log, verdict_table
from pbcore.ui.views.check.choices import CheckChoices
from pbcore.ui.views.check.settings import CHECK

#: Keys of the visitor's storage. `_LATEST` says which of the two tables came last, and
#: `_SET_ASIDE` holds the text that the example replaced, with the choices made for it.
_UPLOADED, _PASTED, _LATEST, _SET_ASIDE = "file to check", "text to check", "latest", "set aside"
_BOX = "pasted table"
_EXAMPLE = """Name,Training error,KL,n,δ,Claimed bound
as it should be,0.100,5.00,1000,0.05,0.1532
a cautious claim,10.0%,5.00,"1,000",0.05,17.8%
λ tuned in hindsight,0.100,5.00,1000,0.05,0.1422
few digits,0.03,5144,55000,0.025,0.161
"""
#: A run on two moons with kl_weight=0.05 and frozen=True, which makes its error exact.
_EXAMPLE_LOG = """epoch,train_error,kl,test_error,n,delta
0,0.500000,0.0000,0.500,140,0.05
10,0.490267,0.0468,0.492,140,0.05
20,0.429048,1.4875,0.443,140,0.05
30,0.233211,11.0338,0.288,140,0.05
40,0.074883,28.7390,0.128,140,0.05
50,0.023697,50.4296,0.085,140,0.05
60,0.002062,73.8494,0.061,140,0.05
70,0.000016,87.8999,0.056,140,0.05
"""
_EXAMPLES = {"Try an example": _EXAMPLE, "Try a training log": _EXAMPLE_LOG}


def _choices(slot: str) -> CheckChoices:
    """The pasted and the uploaded table each have their own."""
    stored: CheckChoices = visitor_storage().setdefault(f"choices for {slot}", CheckChoices(CHECK))
    return stored


def _store(slot: str, new: CheckChoices) -> None:
    visitor_storage()[f"choices for {slot}"] = new


def _paste() -> None:
    text = st.session_state[_BOX]
    upload_widgets.take(_PASTED, "The pasted table", text if text.strip() else None)
    _use(_PASTED)


def _replace_paste(text: str, its_choices: CheckChoices) -> None:
    """Put `text` into the box. The visitor's own text, if it was there, is set aside."""
    before = st.session_state[_BOX]
    if before.strip() and before not in _EXAMPLES.values():
        visitor_storage()[_SET_ASIDE] = before, _choices(_PASTED)
    st.session_state[_BOX] = text
    _store(_PASTED, its_choices)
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
    left.caption("A reload forgets your table. Give it again, and your choices for it return.")
    # After a restart the browser still has the text, but the server has lost it.
    if text and _PASTED not in visitor_storage():
        _paste()
    with right:
        upload_widgets.file_picker(_UPLOADED, on_change=partial(_use, _UPLOADED))
        with st.container(horizontal=True):
            for label, example in _EXAMPLES.items():
                st.button(label, on_click=_replace_paste, args=(example, CheckChoices(CHECK)))
            if _SET_ASIDE in visitor_storage():
                st.button("Bring my table back", on_click=_bring_back)
    slot: str = visitor_storage().get(_LATEST, _PASTED)
    return slot


def table_panel(explorer: Explorer) -> None:
    """Takes the visitor's table, makes the page's settings about it, and shows its results."""
    if (values := explorer.values)["view"] != "table":
        return
    slot = _latest_slot()
    if not (upload := upload_widgets.upload_in(slot)):
        return
    values["at_hand"], checked, message = TableAtHand(upload.sheets), None, st.container()
    try:
        table = _choices(slot).apply(values, upload)
        arguments = choices.check_arguments(values, table)
        used = {f"column_{field}": name for field, name in arguments["columns"].items()}
        guesses = {setting: name for setting, name in used.items() if not values[setting]}
        is_log = log_rows.is_log(table, arguments["columns"], arguments["constants"])
        values["at_hand"] = TableAtHand(upload.sheets, table.header, guesses, is_log=is_log)
        checked = choices.check(upload, values, table, arguments)
    except TableError as error:
        question = str(error)
        if isinstance(error, Unanswered):
            question = error.question
            values["at_hand"] = replace(values["at_hand"], asked=error.field)
        with message:
            upload_widgets.problem(f"{question} “More settings” has every choice about the table.")
    # The buttons stand above all that a typed value changes, so that they hold still under a click.
    with st.container(horizontal=True):
        wanted = downloads.buttons(ready=checked is not None)
    if checked is None:
        upload_widgets.warnings(_choices(slot).notes)
        return
    verdict_table.show_sources(checked, arguments["columns"])
    notes = checked.reading_notes if isinstance(checked, CheckedLog) else checked.notes
    upload_widgets.warnings([*_choices(slot).notes, *notes])
    if not explorer.is_settled:
        return
    if isinstance(checked, CheckedLog):
        st.text("This is a training log. Its chart is at the top of the page.")
        values["log"], values["caption"] = log.content(checked), log.caption(checked)
    else:
        explorer.show_inset(content.summary(upload.name, checked), "summary")
    verdict_table.show_verdicts(checked)
    with st.expander("Python that repeats this"):
        st.code(choices.python(upload, values, arguments), wrap_lines=True)
    with st.container():
        for kind in wanted:
            downloads.send(kind, checked)
    explorer.show_inset(content.chart(checked), "chart")
