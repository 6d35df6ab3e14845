"""A bound on the Gibbs risk that also uses the variance of the loss."""

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.validation import Value, checked, unwrap


@np.errstate(over="ignore")
def unexpected_bernstein(
    *,
    empirical_risk: ArrayLike,
    variance: ArrayLike = 0.25,
    kl: ArrayLike,
    n: ArrayLike,
    delta: ArrayLike,
) -> Value:
    """The bound of Mhammedi, Grünwald and Guedj (2019), in the form of Wu and Seldin (2022).

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ empirical_risk + V·(−γ − log(1 − γ))/γ + (kl + log(K/delta))/(γn)

    for each γ of 1/2, 1/4, …, 2^(−K), where K = max(1, ⌈log₂(√(n/log(1/delta))/2)⌉) and
    V = empirical_risk² + variance is the mean squared loss. The least of them is returned. The loss
    lies in [0, 1]. The prior and delta are fixed before seeing the data.

    Parameters
    ----------
    empirical_risk
        The loss on the sample, averaged over the posterior Q, from 0 to 1.
    variance
        The variance of the loss, over the examples and draws from Q together. It is at most
        empirical_risk·(1 − empirical_risk), as for a loss that is 0 or 1, and a larger one is
        lowered to that. So the default assumes nothing.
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
    >>> round(unexpected_bernstein(empirical_risk=0.1, variance=0.02, kl=5, n=1000, delta=0.05), 5)
    0.13035
    """
    r, variance, kl, n, delta = checked(
        empirical_risk=empirical_risk, variance=variance, kl=kl, n=n, delta=delta
    )
    mean_square = np.minimum(r**2 + variance, r)
    size = np.maximum(1, np.ceil(np.log2(np.sqrt(n / -np.log(delta)) / 2)))
    budget = (kl + np.log(size) - np.log(delta)) / n
    least = np.array(np.inf)
    for j in range(1, int(size.max(initial=1)) + 1):
        gamma = 0.5**j
        gap = mean_square * (-gamma - np.log1p(-gamma)) / gamma + budget / gamma
        least = np.minimum(least, np.where(j <= size, gap, np.inf))
    return unwrap(r + least)
