"""Learn: why is a bound needed, and what are the prior, the posterior, KL and δ?"""

from pbcore.ui.component.explorer import Explorer
from pbcore.ui.views.learn.content import content
from pbcore.ui.views.learn.settings import LEARN

explorer = Explorer(LEARN)
values = explorer.values
controls, more = {
    "why": (["rules", "pay", *["spread"] * (values["pay"] == "spread")], ["seed"]),
    "two_weights": (["w1", "w2"], ["seed"]),
    "kl": (["dim", "closer", "shift", "sigma1", "sigma2"], ["shift2", "rho"]),
    "gibbs": (["lam", "rival"], ["seed"]),
    "confidence": (["samples", "cheat", "delta"], ["watch", "seed"]),
    "alternatives": (["weights", "kl", "n", "risk"], []),
}[values["lesson"]]
explorer.show(content(values), tabs="lesson", controls=controls, more=more, alone=True)
