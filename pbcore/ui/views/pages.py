"""Every page by its name, with the function that gives its content for some settings."""

from collections.abc import Callable, Mapping

from pbcore.ui.content import PageContent
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.page import Page
from pbcore.ui.views.check import content as check
from pbcore.ui.views.check.settings import CHECK
from pbcore.ui.views.compare import content as compare
from pbcore.ui.views.compare.settings import COMPARE
from pbcore.ui.views.learn import content as learn
from pbcore.ui.views.learn.settings import LEARN
from pbcore.ui.views.plan import content as plan
from pbcore.ui.views.plan.settings import PLAN
from pbcore.ui.views.reference import content as reference
from pbcore.ui.views.reference.settings import REFERENCE
from pbcore.ui.views.train import content as train
from pbcore.ui.views.train.settings import TRAIN

PAGES: Mapping[str, tuple[Page, Callable[[Values], PageContent]]] = {
    "compare": (COMPARE, compare.content),
    "train": (TRAIN, train.content),
    "plan": (PLAN, plan.content),
    "check": (CHECK, check.content),
    "learn": (LEARN, learn.content),
    "reference": (REFERENCE, reference.content),
}


def page_named(name: str) -> tuple[Page, Callable[[Values], PageContent]]:
    """The row of `PAGES` for a name in a route."""
    if name not in PAGES:
        raise ValueError(f"There is no page {name!r}.")
    return PAGES[name]
