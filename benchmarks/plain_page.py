"""The yardstick: Compare's three panels from `st.slider` and plotly.express."""

import numpy as np
import plotly.express as px
import streamlit as st

from pbcore.theory.catalogue import BOUNDS, MAIN

st.set_page_config(layout="wide")
kl = st.slider("KL", 0.0, 100.0, 5.0)
n = np.geomspace(10, 1e7, 80).round()
given = {"empirical_risk": 0.1, "kl": kl, "n": n, "delta": 0.05, "lam": 300}
curves = {"n": n} | {name: BOUNDS[name].evaluate(**given) for name in MAIN}
for name, column in zip(MAIN, st.columns(3), strict=True):
    figure = px.line(curves, x="n", y=list(MAIN), log_x=True, range_y=(0, 1.08), title=name)
    column.plotly_chart(figure, key=name)
