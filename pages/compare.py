"""Compare: what do McAllester, Catoni and Maurer give for these inputs?"""

from pbcore.ui.component.explorer import Explorer
from pbcore.ui.settings.common import further_controls
from pbcore.ui.views.compare.content import bounds_of, content
from pbcore.ui.views.compare.settings import COMPARE

VIEW_CONTROLS = {"panels": ["x"], "sweeps": [], "families": ["family", "kls", "ns"]}

explorer = Explorer(COMPARE)
further = further_controls(*bounds_of(explorer.values | {"tune": False}))
explorer.show(
    content(explorer.values),
    tabs="view",
    controls=["n", "kl", "delta", *further, "risk", *VIEW_CONTROLS[explorer.values["view"]]],
    more=["tune", "zoom", "also"],
)
