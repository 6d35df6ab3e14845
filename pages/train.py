"""Train: how does a net earn a certificate, and what does each choice cost?"""

from pbcore.ui.component.explorer import Explorer
from pbcore.ui.views.train.upload_panel import upload_panel
from pbcore.ui.views.train.views import PAGE

Explorer(PAGE).show(upload_panel)
