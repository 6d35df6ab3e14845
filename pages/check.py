"""Check: do these published numbers follow from their inputs?"""

from pbcore.theory.catalogue import BOUNDS
from pbcore.ui.component.explorer import Explorer
from pbcore.ui.settings.common import further_controls
from pbcore.ui.views.check import content, table
from pbcore.ui.views.check.settings import CHECK

explorer = Explorer(CHECK)
if explorer.values["view"] == "row":
    inputs = ["risk", "kl", "n", "delta", *further_controls(BOUNDS[explorer.values["bound"]])]
    explorer.show(
        content.content(explorer.values),
        tabs="view",
        controls=["bound", "claimed", *inputs, "rounded", "draws", "delta_mc"],
    )
else:
    explorer.show(content.INVITATION, tabs="view")
    if given := table.table_input():
        explorer.show_inset(content.summary(given.name, given.checked), "summary")
        table.results(given)
        explorer.show_inset(content.chart(given.checked), "chart")
