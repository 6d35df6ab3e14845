"""Check: do these published numbers follow from their inputs?"""

from pbcore.ui.component.explorer import Explorer
from pbcore.ui.views.check import content, table
from pbcore.ui.views.check.views import PAGE

explorer = Explorer(PAGE)
explorer.show(reruns=True)
given = table.table_input(explorer.values) if explorer.values["view"] == "table" else None
if given and explorer.is_settled:
    explorer.show_inset(content.summary(given.name, given.checked), "summary")
    table.results(given)
    explorer.show_inset(content.chart(given.checked), "chart")
