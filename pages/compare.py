"""Compare: what do McAllester, Catoni and Maurer give for these inputs, and why?"""

from pbcore.ui.component.explorer import Explorer
from pbcore.ui.settings.common import further_controls, idle_controls
from pbcore.ui.views.compare.content import INTRODUCTION, bounds_asked_for, content
from pbcore.ui.views.compare.settings import COMPARE

explorer = Explorer(COMPARE)
values = explorer.values
view_controls = {
    "panels": ["x", "zoom"],
    "chart": ["x", "gap", *["zoom"] * (not values["gap"])],
    "plane": ["family"],
    "sanity": [],
    "sweeps": ["zoom"],
    "families": ["family", "kls", "ns", "zoom"],
}[values["view"]]
explorer.show(
    content(values),
    layout="panels" if values["view"] == "panels" else "chart",
    introduction=INTRODUCTION,
    controls=["n", "kl", "delta", *further_controls(*bounds_asked_for(values)), "risk"],
    tabs="view",
    toolbar=[*view_controls, "numbers"],
    more=["tune", "also"],
    idle=idle_controls(values),
    alone=True,
)
