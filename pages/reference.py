"""Reference: what exactly does each bound say, and which do I pick?"""

from pbcore.theory.catalogue import BOUNDS
from pbcore.ui.component.explorer import Explorer
from pbcore.ui.settings.common import further_controls
from pbcore.ui.views.reference.content import content
from pbcore.ui.views.reference.handbook import handbook
from pbcore.ui.views.reference.settings import REFERENCE

explorer = Explorer(REFERENCE)
further = further_controls(BOUNDS[explorer.values["bound"]])
explorer.show(
    content(explorer.values), controls=["bound", "n", "kl", "delta", *further, "risk", "numbers"]
)
handbook(explorer.values)
