"""How many Monte Carlo draws, and how large a plain test set, a goal takes."""

import math
from fractions import Fraction

import numpy as np

from pbcore.planning.search import least_count
from pbcore.planning.targets import OutOfReach, checked_number, require_target_above_risk
from pbcore.rounding import exact
from pbcore.theory.baselines import clopper_pearson
from pbcore.theory.monte_carlo import monte_carlo_upper
from pbcore.validation import Value

#: SciPy's binomial tail slows down, and loses digits, past this size.
_LARGEST_TEST_SET = 10**10
_COUNTS_AT_ONCE = 8


def draws_needed(*, empirical_risk: float, slack: float, delta_mc: float) -> int:
    """The fewest Monte Carlo draws with which `monte_carlo_upper` adds at most `slack`.

    That is the least whole number with

        kl⁻¹(empirical_risk, log(2/delta_mc)/draws) ≤ empirical_risk + slack,

    where kl⁻¹ is `kl_inverse` (Langford and Caruana 2001).

    Parameters
    ----------
    empirical_risk
        The mean loss that you expect over the draws, from 0 to 1.
    slack
        The most that the Monte Carlo step may add to it: above 0, and at most 1.
    delta_mc
        The probability that the Monte Carlo step fails, strictly between 0 and 1.

    Returns
    -------
    int
        The number of independent evaluations.

    Raises
    ------
    OutOfReach
        If it takes more than 2**53.

    Examples
    --------
    >>> draws_needed(empirical_risk=0.028, slack=0.002, delta_mc=0.01)
    75411
    """
    risk, slack = checked_number("empirical_risk", empirical_risk), checked_number("slack", slack)
    delta_mc = checked_number("delta_mc", delta_mc)
    draws = least_count(
        lambda draws: monte_carlo_upper(empirical_risk=risk, draws=draws, delta_mc=delta_mc) - risk,
        slack,
    )
    if draws is None:
        raise OutOfReach(f"A slack of {exact(slack)} takes over 2**53 draws. Allow a larger one.")
    return draws


def holdout_size(*, empirical_risk: float, target: float, delta: float) -> int:
    """The smallest test set on which the bound of Clopper and Pearson (1934) meets `target`.

    That is the least n at which `clopper_pearson`, with ⌈empirical_risk·n⌉ errors, is at most
    `target`. The bound jumps up whenever the count of errors does, so a slightly larger test set
    with one more error can miss the target.

    Parameters
    ----------
    empirical_risk
        The error rate that you expect on the test set, from 0 to 1.
    target
        The bound to reach, strictly between 0 and 1.
    delta
        The probability of failure, strictly between 0 and 1.

    Returns
    -------
    int
        The number of test examples.

    Raises
    ------
    OutOfReach
        If the target is not above the error rate, or takes more than 10**10 examples.

    Examples
    --------
    >>> holdout_size(empirical_risk=0.1, target=0.164, delta=0.05)
    100
    """
    from scipy.special import betaincc  # Deferred: it would double start-up time.

    risk, target = (
        checked_number("empirical_risk", empirical_risk),
        checked_number("target", target),
    )
    delta = checked_number("delta", delta)
    require_target_above_risk(empirical_risk=risk, target=target)
    # Use the decimal as it was typed, because in floats ⌈0.07·100⌉ is 8.
    rate = Fraction(repr(risk))

    def tail(errors: Value, n: Value) -> Value:
        return betaincc(errors + 1, n - errors, target)

    def largest_n_with(errors: int) -> int:
        return min(math.floor(errors / rate), _LARGEST_TEST_SET) if rate else _LARGEST_TEST_SET

    def least_n_with(errors: int, low: int) -> int | None:
        low, high = max(low, errors), largest_n_with(errors)
        return least_count(
            lambda n: clopper_pearson(errors=errors, n=n, delta=delta), target, low=low, high=high
        )

    # A fractional count of errors gives a smooth curve below the bound, so the answer is at
    # least that curve's. The margin covers the rounding of the tail.
    limit = delta * (1 + 1e-9)
    start = least_count(lambda n: tail(risk * n, n), limit, high=_LARGEST_TEST_SET)
    while start is not None and start <= _LARGEST_TEST_SET:
        counts = range(math.ceil(rate * start), math.ceil(rate * start) + _COUNTS_AT_ONCE)
        ends = [largest_n_with(errors) for errors in counts]
        for at in np.flatnonzero(tail(np.array(counts), np.array(ends)) <= limit):
            low = ends[at - 1] + 1 if at else start
            if low <= ends[at] and (n := least_n_with(counts[at], low)):
                return n
        start = ends[-1] + 1
    raise OutOfReach(
        f"A test set would need over {_LARGEST_TEST_SET:,} examples to certify {exact(target)} at "
        f"an error rate of {exact(risk)}. Move the target away from that rate."
    )
