"""Train: how does a net earn a certificate, and what does each choice cost?"""

import streamlit as st

from pbcore.ui.component.explorer import Explorer
from pbcore.ui.views.train.upload_panel import upload_panel
from pbcore.ui.views.train.views import PAGE

explorer = Explorer(PAGE)
# The page needs the upload first, and stands above it.
top = st.container()
with st.container(key="upload"):
    if explorer.values["data"] == "upload":
        upload_panel(explorer.values)
with top:
    explorer.show(reruns=True)
