"""Check: do these published numbers follow from their inputs?"""

from pbcore.ui.component.explorer import Explorer
from pbcore.ui.views.check.table import table_panel
from pbcore.ui.views.check.views import PAGE

Explorer(PAGE).show(table_panel)
