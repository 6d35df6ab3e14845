"""A bound taken apart, and the curves along which it is constant."""

from collections.abc import Callable, Mapping

import numpy as np

from pbcore.theory.bounds import Bound, Predictor
from pbcore.theory.validation import MAX_COUNT, Array, Truth, Value

_CURVE_POINTS = 22
#: The largest KL that a level curve can end at.
_MOST_KL = 1e18


def running_totals(bound: Bound, **given: Value) -> tuple[Value, Value, Value]:
    """The empirical risk; that plus the price of the sample and δ; and that plus the price of KL.

    The second is the bound at KL = 0, and the third is the bound. For a vote, the first is what
    its bound would be with endless data.
    """
    first = given["empirical_risk"]
    if bound.covers is Predictor.VOTE:
        first = bound.evaluate(**given | {"kl": 0, "n": MAX_COUNT})
    return first, bound.evaluate(**given | {"kl": 0}), bound.evaluate(**given)


def last_within(exceeds: Callable[[Array], Truth], low: Array, high: Value, steps: int) -> Array:
    """Where `exceeds` turns true, from below, by bisection of all elements at once."""
    for _ in range(steps):
        middle = (low + high) / 2
        over = exceeds(middle)
        low, high = np.where(over, low, middle), np.where(over, middle, high)
    return low


def level_curve(
    bound: Bound, level: Value, given: Mapping[str, Value], least_kl: Value
) -> tuple[Array, Array]:
    """KL and empirical risk along the curve where `bound` equals `level`, from `least_kl` on.

    It is found by bisection from below, so the bound never passes `level` on it. The risk is NaN
    where nothing reaches the level. Inputs of shape (..., 1) give curves of shape (..., points).
    """

    def exceeds(risk: Value, kl: Value) -> Truth:
        return bound.evaluate(**{**given, "empirical_risk": risk, "kl": kl}) > level

    unreachable = np.atleast_1d(exceeds(0.0, least_kl))
    start = np.log(least_kl) + np.zeros(unreachable.shape)
    end = last_within(lambda log_kl: exceeds(0.0, np.exp(log_kl)), start, np.log(_MOST_KL), 14)
    # The points crowd toward the end, where the curve turns down to a risk of 0.
    kl = np.exp(end + (start - end) * np.linspace(1, 0, _CURVE_POINTS) ** 2.5)
    risk, inner = np.zeros(kl.shape), kl[..., :-1]
    risk[..., :-1] = last_within(lambda risk: exceeds(risk, inner), 0 * inner, level, 10)
    return kl, np.where(unreachable, np.nan, risk)
