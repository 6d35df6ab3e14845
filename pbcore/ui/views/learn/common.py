"""What the lessons share."""

from functools import partial

from pbcore.figures.frames import Text, numbers, text
from pbcore.rounding import round_up_each, summands
from pbcore.theory.bounds import Bound
from pbcore.theory.prices import running_totals
from pbcore.theory.validation import Value
from pbcore.ui.content import Bar, Readout
from pbcore.ui.view import View
from pbcore.ui.views import phrases

DELTA = 0.05
#: The lessons are too many for tabs, so one menu lists them all.
lesson_view = partial(View, layout="lesson", is_tab=False)


def printed(bound: Value) -> Text:
    return text(round_up_each(bound))


def bound_readout(value: Value, detail: Text = "") -> Readout:
    return Readout(value=printed(value), badge=phrases.badge(value, least=-1), detail=detail)


def bar(title: str, bound: Bound, **given: Value) -> Bar:
    """`bound` as the sum of `phrases.PARTS`."""
    totals = running_totals(bound, **given)
    parts = list(map(text, summands(*totals)))
    return Bar(title, bound.colour, numbers(*totals), parts, printed(totals[-1]))
