"""Check: do these published numbers follow from their inputs?"""

import streamlit as st

from pbcore.ui.component.explorer import Explorer
from pbcore.ui.views.check.table import table_panel
from pbcore.ui.views.check.views import PAGE

explorer = Explorer(PAGE)
# The page's controls need the table first, and stand above it.
top = st.container()
if explorer.values["view"] == "table":
    table_panel(explorer)
with top:
    explorer.show(reruns=True)
