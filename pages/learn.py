"""Learn: what are KL, the Gibbs posterior and δ, really?"""

from pbcore.ui.explorer import Explorer
from pbcore.ui.scenes import learn
from pbcore.ui.settings.table import LEARN

CONTROLS = {
    "kl": ["shift", "sigma1", "sigma2", "rho", "dim", "closer"],
    "gibbs": ["lam", "rival", "seed"],
    "confidence": ["delta", "cheat", "seed"],
    "alternatives": ["n", "risk", "weights", "kl"],
}

explorer = Explorer(LEARN)
explorer.show(
    learn.scene(explorer.values), tabs="lesson", controls=CONTROLS[explorer.values["lesson"]]
)
