"""Plan: how much data, or how little KL, reaches my target?"""

from pbcore.ui.explorer import Explorer
from pbcore.ui.scenes import plan
from pbcore.ui.settings.table import INPUTS, PLAN

MODEL_CONTROLS = {
    "gaussian": ["dim", "distance", "sigma_q", "sigma_p"],
    "compressed": ["size", "unit"],
}
BOUND_CHOICES = ["tune", "also"]

explorer = Explorer(PLAN)
values = explorer.values
controls, more = {
    "solve": (
        ["unknown", "target", *(name for name in INPUTS if name != values["unknown"])],
        BOUND_CHOICES,
    ),
    "map": (["x", "y", *INPUTS], BOUND_CHOICES),
    "kl": (
        ["model", *MODEL_CONTROLS[values["model"]], "n", "risk"],
        ["delta", "lam", *BOUND_CHOICES],
    ),
    "draws": (["slack", "delta_mc", "risk", "n", "target", "delta"], []),
}[values["view"]]
explorer.show(plan.scene(values), tabs="view", controls=controls, more=more)
