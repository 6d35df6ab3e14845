"""Wording that several pages share."""

from collections.abc import Iterable, Sequence

import numpy as np

from pbcore.rounding import exact, is_vacuous
from pbcore.theory.catalogue import Bound
from pbcore.theory.inputs import LAM
from pbcore.ui.content import Card
from pbcore.ui.settings.kinds import Values
from pbcore.validation import Value

ASSUMPTIONS = (
    "Every bound here is on the Gibbs risk, the error averaged over weights drawn from the "
    "posterior. It assumes independent examples from one distribution, a loss between 0 and 1, "
    "and a prior fixed without those examples. Bounds are rounded up."
)
TIGHTEST = (
    "“Tightest” is a comparison: each bound holds at 1 − δ if it was chosen beforehand, and taking "
    "the least of Catoni and another needs δ shared out."
)


BADGES = ("", "tightest", "vacuous")
#: Each has a space in front, and is for a bound that promises nothing useful.
CAVEATS = (
    "",
    " Such a bound is no better than guessing: a coin toss errs 0.5 on two classes.",
    " A bound of 1 or more is vacuous: no error rate can exceed 1 anyway.",
)


def badge_index(value: Value, least: Value) -> Value:
    return np.where(is_vacuous(value), 2, value == least)


def caveat_index(value: Value) -> Value:
    return np.where(is_vacuous(value), 2, value >= 0.5)


def badge(value: float, least: float) -> str:
    return BADGES[int(badge_index(value, least))]


def caveat(value: float) -> str:
    return CAVEATS[int(caveat_index(value))]


def restated(inputs: Values, bounds: Iterable[Bound], without: str = "") -> str:
    """The inputs that these bounds take, as "r = 0.1, KL = 5, …"."""
    used = dict.fromkeys(each for bound in bounds for each in bound.inputs if each.key != without)
    return ", ".join(f"{each.symbol}\xa0=\xa0{exact(inputs[each.key])}" for each in used)


def card_values(cards: Iterable[Card]) -> str:
    return "; ".join(f"{card.title}:\xa0{card.readout['value']}" for card in cards)


def bounds_caption(cards: Iterable[Card], inputs: Values, bounds: Sequence[Bound]) -> str:
    """For under a downloaded figure of these bounds."""
    fixed = " and λ" * any(LAM in bound.inputs for bound in bounds)
    return (
        f"{card_values(cards)}. Bounds on the Gibbs risk at {restated(inputs, bounds)}. Each "
        f"holds with probability 1\xa0−\xa0δ, with the bound{fixed} chosen beforehand."
    )
