"""Where a bound steps up although its input improves, so that a search must look just before."""

import numpy as np

from pbcore.theory.catalogue import Bound
from pbcore.theory.inputs import DELTA, Input, N
from pbcore.theory.validation import Array, Value
from pbcore.theory.variance import unexpected_bernstein

#: The grid of Unexpected Bernstein gains a point as n/log(1/δ) passes each of these.
_RATIOS = 4.0 ** np.arange(2, 55)


def before_steps(bound: Bound, unknown: Input, *, n: Value, delta: Value) -> Array | None:
    """The last value of the unknown before each step, if there are steps. Its own is ignored.

    The λ grids step at powers of two, where every search for n looks anyway.
    """
    if bound.function is not unexpected_bernstein or unknown not in (N, DELTA):
        return None
    # The margin keeps floating-point error from putting a value past its step.
    ratios = _RATIOS * (1 - 1e-14)
    if unknown is N:
        edges = np.floor(-np.log(delta) * np.hstack([ratios, _RATIOS]))
    else:
        edges = np.nextafter(np.exp(-n / ratios), 0)
    return np.atleast_2d(edges).clip(unknown.domain.low, unknown.domain.high)
