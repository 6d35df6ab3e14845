"""Train: can I watch a net earn a certificate?"""

import streamlit as st

from pbcore.ui.explorer import Explorer
from pbcore.ui.scenes import train
from pbcore.ui.settings.train import GENERATED, OVERRIDES, TRAIN
from pbcore.ui.training_data import upload_panel

explorer = Explorer(TRAIN)
values = explorer.values
with st.container(key="upload"):
    upload = upload_panel(values["seed"]) if values["data"] == "upload" else None
sample = ["n", "noise"] if values["data"] in GENERATED else []
explorer.show(
    train.scene(values),
    controls=["recipe", "data", *sample, "seed", "curve", "samples"],
    more=[*(setting.name for setting in OVERRIDES), "delta"],
    run=train.run_to_play(values, upload),
)
