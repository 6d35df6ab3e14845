"""Bounds on the risk of the majority vote: the class that most of the posterior's weight picks.

Each holds with probability at least 1 − δ, for every posterior at once. They count mistakes, so
the loss is 0 or 1, and a tied vote counts as a mistake.
"""

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.bounds import kl_budget, maurer, xi
from pbcore.theory.inputs import DISAGREEMENT
from pbcore.theory.kl_inverse import kl_inverse, kl_inverse_lower
from pbcore.theory.validation import Value, checked, unwrap


def twice_maurer(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The first-order bound on the majority vote (Langford and Shawe-Taylor 2002).

    The vote errs only where at least half of the posterior does. So with probability at least
    1 − delta over the sample, the vote of every posterior has a true risk of at most twice
    `maurer`, for any number of classes. The prior and delta are fixed before seeing the data.

    Parameters
    ----------
    empirical_risk, kl, n, delta
        As for `maurer`. The risk is the voters' mean error rate, not that of their vote.

    Returns
    -------
    float or ndarray
        The bound, not clipped: 1 or more is vacuous. Array arguments broadcast.

    Examples
    --------
    >>> round(twice_maurer(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.30622
    """
    return 2 * maurer(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)


@np.errstate(over="ignore")
def tandem(*, tandem_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """The tandem bound on the majority vote (Masegosa, Lorenzen, Igel and Seldin 2020).

    With probability at least 1 − delta over the sample, the vote of every posterior has a true risk

        R ≤ 4·kl⁻¹(tandem_risk, (2·kl + log(2√n/delta))/n),

    for any number of classes. Here kl⁻¹ is `kl_inverse`. The prior and delta are fixed before
    seeing the data.

    Parameters
    ----------
    tandem_risk
        How often two independent draws from the posterior Q both err on the sample. For voters
        with the mean error rate r, it lies between r² and r.
    kl
        KL(Q‖P) in nats, for the posterior Q and the prior P.
    n
        The number of independent examples, none of which shaped the prior.
    delta
        The probability of failure, strictly between 0 and 1.

    Returns
    -------
    float or ndarray
        The bound, not clipped: 1 or more is vacuous. Array arguments broadcast.

    Examples
    --------
    >>> round(tandem(tandem_risk=0.04, kl=5, n=1000, delta=0.05), 5)
    0.34823
    """
    both_err, kl, n, delta = checked(tandem_risk=tandem_risk, kl=kl, n=n, delta=delta)
    return 4 * kl_inverse(both_err, kl_budget(2 * kl, n, delta))


@np.errstate(over="ignore")
def c_bound(
    *,
    empirical_risk: ArrayLike,
    disagreement: ArrayLike,
    kl: ArrayLike,
    n: ArrayLike,
    delta: ArrayLike,
) -> Value:
    """The C-bound on a vote between two classes (Lacasse et al. 2006; Germain et al. 2015).

    With probability at least 1 − delta over the sample, the vote of every posterior has a true risk

        R ≤ 1 − (1 − 2·most_risk)²/(1 − 2·least_disagreement),
        most_risk = min(1/2, kl⁻¹(empirical_risk, (kl + log(2ξ(n)/delta))/n)),
        least_disagreement = kl_inverse_lower(disagreement, (2·kl + log(2ξ(n)/delta))/n).

    Here kl⁻¹ is `kl_inverse`, and ξ(n) is as in `maurer_exact`. The prior and delta are fixed
    before seeing the data.

    Parameters
    ----------
    empirical_risk
        The voters' mean error rate on the sample, from 0 to 1.
    disagreement
        How often two independent draws from the posterior Q differ on the sample. It cannot be
        above 2·empirical_risk·(1 − empirical_risk), and such a value is refused.
    kl
        KL(Q‖P) in nats, for the posterior Q and the prior P.
    n
        The number of independent examples, none of which shaped the prior.
    delta
        The probability of failure, strictly between 0 and 1.

    Returns
    -------
    float or ndarray
        The bound, which is at most 1. Array arguments broadcast.

    Examples
    --------
    >>> round(c_bound(empirical_risk=0.25, disagreement=0.36, kl=1, n=20_000, delta=0.01), 5)
    0.29491
    """
    r, differ, kl, n, delta = checked(
        empirical_risk=empirical_risk, disagreement=disagreement, kl=kl, n=n, delta=delta
    )
    DISAGREEMENT.require_possible(differ, r)
    cost = np.log(2 * xi(n)) - np.log(delta)
    risk = np.minimum(0.5, kl_inverse(r, (kl + cost) / n))
    least = kl_inverse_lower(differ, (2 * kl + cost) / n)
    # The formula over one denominator, which keeps its digits when the risk is tiny.
    return unwrap((4 * risk * (1 - risk) - 2 * least) / (1 - 2 * least))
