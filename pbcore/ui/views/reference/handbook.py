"""The Reference page's text, with the table of bounds and the mistakes set into it."""

from pathlib import Path

import streamlit as st

from pbcore.theory.catalogue import BOUNDS, MAIN, Bound
from pbcore.ui import formulas
from pbcore.ui.settings.common import inputs_of
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.compare.settings import COMPARE
from pbcore.ui.views.reference.mistakes import mistakes

_TEXT = Path(__file__).with_name("handbook.md").read_text(encoding="utf-8")


def _entry(bound: Bound, values: Values) -> None:
    with st.container(border=True, width=600):
        st.markdown(
            f"**{bound.name}** · `{bound.id}`\n\n"
            rf"$\displaystyle R \le {formulas.latex(bound)}$"
            f"\n\nConditions: {bound.conditions}  \nSource: {bound.source}."
        )
        link = COMPARE.to_query(inputs_of(values) | {"present": values["present"]})
        link["also"] = "" if bound.id in MAIN else bound.id
        label = f"Open {bound.name} in Compare →"
        st.page_link("pages/compare.py", label=label, query_params=link)


def handbook(values: Values) -> None:
    before, after = _TEXT.split("<!-- bounds -->")
    st.markdown(before, width=820)
    with st.container(horizontal=True):
        for bound in BOUNDS.values():
            _entry(bound, values)
    listed = (f"{i}. **{what}** {size}" for i, (what, size) in enumerate(mistakes(), start=1))
    st.markdown("\n".join([after, *listed]), width=820)
