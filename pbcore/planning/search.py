"""Where a curve crosses a target, to the last integer or the last float.

A call of a bound costs about the same for one point as for hundreds, so each round tries many.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pbcore.validation import MAX_COUNT, Value

#: Takes one number or an array.
Curve: TypeAlias = Callable[[Value], Value]
Integers: TypeAlias = NDArray[np.int64]

_POWERS_OF_TWO = 2 ** np.arange(MAX_COUNT.bit_length())
_EVEN = np.linspace(0, 1, 129)
_NEAR = np.concatenate([-_POWERS_OF_TWO, [0], _POWERS_OF_TWO])


@np.errstate(all="ignore")
def least_count(curve: Curve, target: float, *, low: int = 1, high: int = MAX_COUNT) -> int | None:
    """The least whole number from `low` to `high` with curve ≤ target, or None.

    The curve may step up just after a power of two, as the λ grids do; elsewhere it must fall.

    >>> least_count(lambda n: 1 / n, 0.003)
    334
    """
    powers = np.unique(np.clip(np.append(_POWERS_OF_TWO, high), low, high))
    found = _first_met(curve, target, powers)
    if found is None:
        return None
    # A bound can differ in its last digit between one number and an array. Users call it with one
    # number, so the answer is settled with such calls.
    missed, met, step = found - 1, found, 1
    while not curve(met) <= target:
        if met == high:
            return None
        missed, met, step = met, min(met + step, high), 2 * step
    while missed >= low and curve(missed) <= target:
        missed, met, step = max(missed - step, low - 1), missed, 2 * step
    while met - missed > 1:
        middle = (missed + met) // 2
        missed, met = (missed, middle) if curve(middle) <= target else (middle, met)
    return met


@np.errstate(all="ignore")
def furthest_float(curve: Curve, target: float, *, easy: float, hard: float) -> float | None:
    """The float nearest to `hard`, on the way from `easy`, with curve ≤ target, or None.

    Both ends are 0 or more, and the curve rises from `easy` to `hard`.

    >>> furthest_float(lambda x: x, 0.3, easy=0.0, hard=1.0)
    0.3
    """
    # Floats of one sign are ordered as their bits are, so this is a search over integers.
    sign = 1 if easy > hard else -1
    first, last = (sign * np.array([hard, easy]).view(np.int64)).tolist()

    def number(rank: Value) -> Value:
        return np.asarray(sign * rank, dtype=np.int64).view(np.float64)

    found = _first_met(lambda ranks: curve(number(ranks)), target, _spread(first, last))
    if found is None:
        return None
    step = 1
    while not curve(float(number(found))) <= target:
        if found == last:
            return None
        found, step = min(found + step, last), 4 * step
    return float(number(found))


def _first_met(curve: Curve, target: float, points: Integers) -> int | None:
    """Narrow down on the first of the sorted `points` that meets the target."""
    values = curve(points)
    if not (values <= target).any():
        return None
    while True:
        at = int(np.argmax(values <= target))
        met = int(points[at])
        if at == 0 or met - points[at - 1] == 1:
            return met
        missed, above, below = int(points[at - 1]), values[at - 1], values[at]
        # Points crowded round the secant's guess double the correct digits in each round, and
        # the even ones make progress where that guess is poor.
        share = (above - target) / (above - below) if np.isfinite(above) else 0.5
        near = np.clip(missed + int(share * (met - missed)) + _NEAR, missed, met)
        points = np.union1d(_spread(missed, met), near)
        values = np.concatenate([[above], curve(points[1:-1]), [below]])


def _spread(low: int, high: int) -> Integers:
    return np.append(low + (_EVEN[:-1] * (high - low)).astype(np.int64), high)
