"""Check: do these published numbers follow from their inputs?"""

from pbcore.catalogue import BOUNDS
from pbcore.ui import table_check
from pbcore.ui.explorer import Explorer
from pbcore.ui.scenes import check
from pbcore.ui.settings.table import CHECK

explorer = Explorer(CHECK)
if explorer.values["view"] == "row":
    lam = ["lam"] if BOUNDS[explorer.values["bound"]].needs_lam else []
    explorer.show(
        check.scene(explorer.values),
        tabs="view",
        controls=[
            "bound",
            "claimed",
            "risk",
            "kl",
            "n",
            "delta",
            *lam,
            "rounded",
            "draws",
            "delta_mc",
        ],
    )
else:
    explorer.show(check.INVITATION, tabs="view")
    if table := table_check.table_input():
        name, checked = table
        explorer.show_inset(check.summary(name, checked), "summary")
        table_check.results(checked)
        explorer.show_inset(check.chart(checked), "chart")
