"""Learn: what are KL, the Gibbs posterior and δ, really?"""

from pbcore.ui.component.explorer import Explorer
from pbcore.ui.views.learn.content import content
from pbcore.ui.views.learn.settings import LEARN

CONTROLS = {
    "kl": ["shift", "sigma1", "sigma2", "rho", "dim", "closer"],
    "gibbs": ["lam", "rival", "seed"],
    "confidence": ["delta", "cheat", "seed"],
    "alternatives": ["n", "risk", "weights", "kl"],
}

explorer = Explorer(LEARN)
explorer.show(content(explorer.values), tabs="lesson", controls=CONTROLS[explorer.values["lesson"]])
