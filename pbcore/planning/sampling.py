"""How many Monte Carlo draws, and how large a plain test set, a goal takes."""

import math
from fractions import Fraction

import numpy as np

from pbcore.planning.search import least_count
from pbcore.planning.targets import OutOfReach, require_room, single
from pbcore.rounding import exact
from pbcore.theory.baselines import clopper_pearson
from pbcore.theory.monte_carlo import monte_carlo_upper
from pbcore.validation import Value

#: SciPy's binomial tail slows down, and loses digits, past this size.
_LARGEST_TEST_SET = 10**10
_COUNTS_AT_ONCE = 8


def draws_needed(*, empirical_risk: float, slack: float, delta_mc: float) -> int:
    """The fewest independent evaluations with which `monte_carlo_upper` adds at most `slack`.

    >>> draws_needed(empirical_risk=0.028, slack=0.002, delta_mc=0.01)
    75411
    """
    risk, slack = single("empirical_risk", empirical_risk), single("slack", slack)
    delta_mc = single("delta_mc", delta_mc)
    draws = least_count(
        lambda draws: monte_carlo_upper(empirical_risk=risk, draws=draws, delta_mc=delta_mc) - risk,
        slack,
    )
    if draws is None:
        raise OutOfReach(f"A slack of {exact(slack)} takes over 2**53 draws. Allow a larger one.")
    return draws


def holdout_size(*, empirical_risk: float, target: float, delta: float) -> int:
    """The least n at which `clopper_pearson`, with ⌈risk·n⌉ errors, is at most `target`.

    That bound is a sawtooth in n, which jumps whenever the count of errors does. No smaller test
    set meets the target, but a slightly larger one with one more error can miss it.

    >>> holdout_size(empirical_risk=0.1, target=0.164, delta=0.05)
    100
    """
    from scipy.special import betaincc  # Deferred: it would double start-up time.

    risk, target = single("empirical_risk", empirical_risk), single("target", target)
    delta = single("delta", delta)
    require_room(empirical_risk=risk, target=target)
    # The decimal that was typed: in floats, ⌈0.07·100⌉ is 8.
    rate = Fraction(repr(risk))

    def tail(errors: Value, n: Value) -> Value:
        return betaincc(errors + 1, n - errors, target)

    def tooth_end(errors: int) -> int:
        return min(math.floor(errors / rate), _LARGEST_TEST_SET) if rate else _LARGEST_TEST_SET

    def least_with(errors: int, low: int) -> int | None:
        low, high = max(low, errors), tooth_end(errors)
        return least_count(
            lambda n: clopper_pearson(errors=errors, n=n, delta=delta), target, low=low, high=high
        )

    # A fractional count of errors gives a smooth curve under the teeth, so the answer is no
    # earlier than that curve's. The margin covers the rounding of the tail.
    limit = delta * (1 + 1e-9)
    start = least_count(lambda n: tail(risk * n, n), limit, high=_LARGEST_TEST_SET)
    while start is not None and start <= _LARGEST_TEST_SET:
        counts = range(math.ceil(rate * start), math.ceil(rate * start) + _COUNTS_AT_ONCE)
        ends = [tooth_end(errors) for errors in counts]
        for at in np.flatnonzero(tail(np.array(counts), np.array(ends)) <= limit):
            low = ends[at - 1] + 1 if at else start
            if low <= ends[at] and (n := least_with(counts[at], low)):
                return n
        start = ends[-1] + 1
    raise OutOfReach(
        f"A test set would need over {_LARGEST_TEST_SET:,} examples to certify {exact(target)} at "
        f"an error rate of {exact(risk)}. Move the target away from that rate."
    )
