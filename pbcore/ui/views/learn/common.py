"""The settings, readouts and buttons that several lessons share."""

from dataclasses import replace

from pbcore.figures.frames import Text, numbers, text
from pbcore.rounding import round_up_each, summands
from pbcore.theory.bounds import Bound
from pbcore.theory.prices import running_totals
from pbcore.theory.validation import Value
from pbcore.ui.content import Bar, Link, Readout
from pbcore.ui.settings.inputs import INPUTS
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import phrases

DELTA = 0.05
#: How many samples a lesson draws to count how often something fails, and the δ that it allows.
SAMPLES = 1000
FAILURE_CHANCE = replace(INPUTS["delta"], limits=(1e-6, 0.5), slider=(0.001, 0.5))


def unless_hidden(button: Link, values: Values) -> list[Link]:
    """The button, if the link hides none of the controls that it sets."""
    return [button] if button["sets"].keys().isdisjoint(values["hide"]) else []


def bound_text(bound: Value) -> Text:
    return text(round_up_each(bound))


def bound_readout(value: Value, detail: Text = "") -> Readout:
    return Readout(value=bound_text(value), badge=phrases.badge(value, least=-1), detail=detail)


def bar(title: str, bound: Bound, **given: Value) -> Bar:
    """`bound` as the sum of `phrases.PARTS`."""
    totals = running_totals(bound, **given)
    parts = list(map(text, summands(*totals)))
    return Bar(title, bound.colour, numbers(*totals), parts, bound_text(totals[-1]))
