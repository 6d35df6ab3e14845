"""Reference: what exactly does each bound say, and which do I pick?"""

from pbcore.catalogue import BOUNDS
from pbcore.ui.explorer import Explorer
from pbcore.ui.handbook import handbook
from pbcore.ui.scenes import reference
from pbcore.ui.settings.table import REFERENCE

explorer = Explorer(REFERENCE)
lam = ["lam"] if BOUNDS[explorer.values["bound"]].needs_lam else []
explorer.show(
    reference.scene(explorer.values), controls=["bound", "n", "kl", "delta", *lam, "risk"]
)
handbook(explorer.values)
