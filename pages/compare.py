"""Compare: what do McAllester, Catoni and Maurer give for these inputs?"""

from pbcore.ui.explorer import Explorer
from pbcore.ui.scenes import compare
from pbcore.ui.settings.table import COMPARE

VIEW_CONTROLS = {"panels": ["x"], "sweeps": [], "families": ["family", "kls", "ns"]}

explorer = Explorer(COMPARE)
explorer.show(
    compare.scene(explorer.values),
    tabs="view",
    controls=["n", "kl", "delta", "lam", "risk", *VIEW_CONTROLS[explorer.values["view"]]],
    more=["tune", "zoom", "also"],
)
