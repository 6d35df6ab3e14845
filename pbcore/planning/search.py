"""Where a curve crosses a target, to the last integer or the last float.

A curve takes one number, or an array. Several searches run at once if the curve, the target or the
ends have a row for each. Every answer is a column with those rows, and is NaN where nothing meets
the target.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.validation import MAX_COUNT, Array, Integers, Mask, Truth, Value

#: Where each round tries a bracket, as shares of its length: evenly, and round the secant's guess.
_EVEN = np.array([0.25, 0.5, 0.75])
_NEAR = np.array([-(2.0**-5), -(2.0**-12), -(2.0**-26), 0, 2.0**-26, 2.0**-12, 2.0**-5])
_USUAL = (4.0 ** np.arange(-8, 12)).view(np.int64)


@np.errstate(all="ignore")
def least_counts(
    curve: Callable[[Value | Integers], Value],
    target: Value,
    *,
    low: ArrayLike = 1,
    high: ArrayLike = MAX_COUNT,
    steps: Array | None = None,
) -> Array:
    """The least whole number from `low` to `high` with curve ≤ target.

    The curve may step up just after a power of two, as the λ grids do, and just after each of
    `steps`. Elsewhere it must fall.

    >>> least_counts(lambda n: 1 / n, np.array([[0.003], [0.5]])).tolist()
    [[334.0], [2.0]]
    """
    low, high = (np.array(end, dtype=np.int64, ndmin=2) for end in (low, high))
    first, last = (int(end).bit_length() for end in (low.min(), high.max()))
    powers: Integers = np.clip(2 ** np.arange(first - 1, last + 1), low, high)
    if steps is not None:
        powers = _merge(powers, steps.astype(np.int64))
    found, exists = _first_to_meet(curve, target, powers)
    if found.size == 1 and exists.all():
        settled = _crossing_near(
            lambda n: curve(n) <= target, found.item(), low.item(), high.item()
        )
        found[...], exists[...] = settled or 0, settled is not None
    return np.where(exists, found, np.nan)


@np.errstate(all="ignore")
def furthest_floats(
    curve: Callable[[Value], Value | Truth],
    target: Value,
    *,
    easy: Value,
    hard: float,
    steps: Array | None = None,
) -> Array:
    """The float nearest to `hard`, on the way from `easy`, with curve ≤ target.

    Both ends are 0 or more, and the curve rises from `easy` to `hard`. It may step down only on
    reaching one of `steps`.

    >>> furthest_floats(lambda x: x, 0.3, easy=0.0, hard=1.0).item()
    0.3
    """
    # Floats of one sign are ordered as their bits are, so this is a search over integers.
    sign = 1 if np.all(easy > hard) else -1
    first, last = (sign * np.array(end, ndmin=2).view(np.int64) for end in (hard, easy))
    # Most answers lie within a few powers of ten of 1, so those are tried first.
    ranks = np.sort(np.hstack([first + 0 * last, last, np.clip(sign * _USUAL, first, last)]))
    if steps is not None:
        ranks = _merge(ranks, sign * steps.view(np.int64))

    def number(rank: Integers | int) -> Array:
        return np.asarray(sign * rank, dtype=np.int64).view(np.float64)

    found, exists = _first_to_meet(lambda points: curve(number(points)), target, ranks)
    if found.size == 1 and exists.all():
        ends = first.item(), last.item()
        settled = _crossing_near(lambda at: curve(float(number(at))) <= target, found.item(), *ends)
        found[...], exists[...] = settled or 0, settled is not None
    return np.where(exists, number(found), np.nan)


def _merge(points: Integers, more: Integers) -> Integers:
    """Both in order. `points` is one row, and `more` may have a row for each search."""
    return np.sort(np.hstack([np.repeat(points, len(more), axis=0), more]))


def _first_to_meet(
    curve: Callable[[Integers], Value | Truth], target: Value, points: Integers
) -> tuple[Integers, Mask]:
    """Narrow down on the first of each row's sorted `points` that meets the target, if one does.

    A call of a bound costs about the same for one point as for hundreds, so each round tries ten.
    """
    excess = np.asarray(curve(points) - target)
    exists = np.asarray((excess <= 0).any(axis=1, keepdims=True))
    rows, points = np.arange(len(excess))[:, None], np.broadcast_to(points, excess.shape)
    while True:
        at = (excess <= 0).argmax(axis=1, keepdims=True)
        before = np.maximum(at - 1, 0)
        missed, met, above, below = (a[rows, i] for a in (points, excess) for i in (before, at))
        if (met - missed <= 1).all():
            return met, exists
        # Points round the secant's guess double the correct digits in each round, and the even
        # ones make progress where that guess is poor.
        near = np.nan_to_num(above / (above - below), nan=0.5) + _NEAR
        shares = np.sort(np.hstack([near.clip(0, 1), _EVEN + 0 * rows]))
        between = np.minimum(missed + 1 + (shares * (met - missed - 1)).astype(np.int64), met)
        points = np.hstack([missed, between, met])
        excess = np.hstack([above, curve(between) - target, below])


def _crossing_near(meets: Callable[[int], Truth], found: int, low: int, high: int) -> int | None:
    """The crossing near `found`, by calls with one number.

    A bound can differ in its last digit between one number and an array, and users check an answer
    by calling the bound with that one number.
    """
    missed, met, step = found - 1, found, 1
    while not meets(met):
        if met == high:
            return None
        missed, met, step = met, min(met + step, high), 2 * step
    while missed >= low and meets(missed):
        missed, met, step = max(missed - step, low - 1), missed, 2 * step
    while met - missed > 1:
        middle = (missed + met) // 2
        missed, met = (missed, middle) if meets(middle) else (middle, met)
    return met
