"""Train: can I watch a net earn a certificate?"""

import streamlit as st

from pbcore.ui.component.explorer import Explorer
from pbcore.ui.views.train.content import content, run_to_play
from pbcore.ui.views.train.settings import GENERATED, OVERRIDES, TRAIN
from pbcore.ui.views.train.upload_panel import upload_panel

explorer = Explorer(TRAIN)
values = explorer.values
with st.container(key="upload"):
    upload = upload_panel(values["seed"]) if values["data"] == "upload" else None
sample = ["n", "noise"] if values["data"] in GENERATED else []
explorer.show(
    content(values),
    controls=["recipe", "data", *sample, "seed", "curve", "samples"],
    more=[*(setting.name for setting in OVERRIDES), "delta"],
    run=run_to_play(values, upload),
)
