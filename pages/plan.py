"""Plan: how much data, or how little KL, reaches my target?"""

from pbcore.ui.component.explorer import Explorer
from pbcore.ui.settings.common import chosen_bounds, further_controls, idle_controls
from pbcore.ui.views.plan.content import content
from pbcore.ui.views.plan.settings import PLAN

MODEL_CONTROLS = {
    "gaussian": ["dim", "distance", "sigma_q", "sigma_p"],
    "compressed": ["size", "unit"],
}
BOUND_CHOICES = ["tune", "also"]

explorer = Explorer(PLAN)
values = explorer.values
further = further_controls(*chosen_bounds(values | {"tune": False}))
inputs = ["risk", "kl", "n", "delta", *further]
controls, more = {
    "solve": (
        ["unknown", "target", *(name for name in inputs if name != values["unknown"])],
        BOUND_CHOICES,
    ),
    "map": (["x", "y", *inputs], BOUND_CHOICES),
    "kl": (
        ["model", *MODEL_CONTROLS[values["model"]], "n", "risk"],
        ["delta", *further, *BOUND_CHOICES],
    ),
    "draws": (["slack", "delta_mc", "risk", "n", "target", "delta"], []),
}[values["view"]]
explorer.show(
    content(values),
    tabs="view",
    controls=controls,
    more=more,
    idle=idle_controls(values),
    alone=True,
)
