"""What the lessons share."""

from collections.abc import Sequence

from pbcore.rounding import is_vacuous, round_up, summands
from pbcore.theory.catalogue import Bound
from pbcore.theory.prices import running_totals
from pbcore.ui.content import Bar, Link, Readout, Ruler
from pbcore.ui.views.learn.settings import LESSONS

DELTA = 0.05


def next_lesson(name: str) -> Link:
    return Link(label=f"Next: {LESSONS[name]}", sets={"lesson": name})


def bound_readout(value: float, detail: str = "") -> Readout:
    return Readout(value=round_up(value), badge="vacuous" * is_vacuous(value), detail=detail)


def bar(title: str, bound: Bound, **given: float) -> Bar:
    """`bound` as the training error and its two prices."""
    totals = running_totals(bound, **given)
    parts = [text for (text,) in summands(*totals)]
    return Bar(title, bound.colour, list(totals), parts, round_up(totals[-1]))


def ruler(bars: Sequence[Bar], fixed_price: str, top: float = 1) -> Ruler:
    return Ruler(("training error", fixed_price, "price of KL"), "bound", [0, top], bars)
