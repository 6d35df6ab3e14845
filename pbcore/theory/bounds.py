"""PAC-Bayes bounds on the Gibbs risk.

Each says: with probability at least 1 − δ over a sample of n independent examples, every
posterior Q at once has a true Gibbs risk of at most the value returned. The loss lies in [0, 1],
the prior P is fixed without the sample, r (`empirical_risk`) is the loss on the sample averaged
over Q, and `kl` is KL(Q‖P) in nats.

Arguments broadcast. Values are not clipped; 1 or more is vacuous. Catoni's bounds are written in
`pbcore.theory.catoni`, and offered here with the rest.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.catoni import (
    catoni,
    catoni_best_lambda,
    catoni_envelope,
    catoni_grid,
    catoni_linear,
    catoni_linear_best_lambda,
    catoni_linear_grid,
    grid_size,
    lambda_grid,
)
from pbcore.theory.kl_inverse import kl_inverse
from pbcore.theory.validation import Array, Value, checked, unwrap

__all__ = [
    "catoni",
    "catoni_best_lambda",
    "catoni_envelope",
    "catoni_grid",
    "catoni_linear",
    "catoni_linear_best_lambda",
    "catoni_linear_grid",
    "grid_size",
    "kl_budget",
    "lambda_grid",
    "langford_seeger",
    "maurer",
    "maurer_exact",
    "mcallester",
    "mcallester_1999",
    "pac_bayes_quadratic",
    "tolstikhin_seldin",
    "xi",
]


def kl_budget(kl: Value, n: Value, delta: Value) -> Array:
    """(KL + log(2√n/δ))/n, the most that kl(r, R) can be."""
    budget: Array = (kl - np.log(delta) + np.log(2 * np.sqrt(n))) / n
    return budget


def mcallester(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """McAllester's square-root bound, with the constant of Maurer (2004).

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ empirical_risk + √((kl + log(2√n/delta))/(2n)).

    The loss lies in [0, 1]. The prior and delta are fixed before seeing the data.

    Parameters
    ----------
    empirical_risk
        The loss on the sample, averaged over the posterior Q, from 0 to 1.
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
    >>> round(mcallester(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.17792
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return unwrap(r + np.sqrt(kl_budget(kl, n, delta) / 2))


def mcallester_1999(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The bound of McAllester (1999), with its original constants.

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ empirical_risk + √((kl + log(1/delta) + 2.5 log n + 8)/(2n − 1)).

    The loss lies in [0, 1]. The prior and delta are fixed before seeing the data.

    Parameters
    ----------
    empirical_risk
        The loss on the sample, averaged over the posterior Q, from 0 to 1.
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
    >>> round(mcallester_1999(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.229
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return unwrap(r + np.sqrt((kl - np.log(delta) + 2.5 * np.log(n) + 8) / (2 * n - 1)))


def maurer(*, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """The PAC-Bayes-kl bound of Maurer (2004).

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ kl⁻¹(empirical_risk, (kl + log(2√n/delta))/n).

    Here kl⁻¹ is `kl_inverse`. Maurer states it for n ≥ 8. It holds for every n, since the ξ(n) of
    `maurer_exact` is at most 2√n below 8 as well. The loss lies in [0, 1]. The prior and delta are
    fixed before seeing the data.

    Parameters
    ----------
    empirical_risk
        The loss on the sample, averaged over the posterior Q, from 0 to 1.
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
    >>> round(maurer(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.15311
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return kl_inverse(r, kl_budget(kl, n, delta))


@cache
def _xi_by_sum(n: int) -> float:
    # The k-th term is below e^(−k(k−1)/2n), so those past 10√n are lost in rounding.
    return float(1 + np.cumprod(1 - np.arange(min(n, 10 * math.isqrt(n) + 10)) / n).sum())


def xi(n: ArrayLike) -> Value:
    """ξ(n) = Σ C(n,k) (k/n)^k (1−k/n)^(n−k), the moment that 2√n bounds in `maurer`."""
    (n,) = checked(n=n)
    # From 10⁴ on, Ramanujan's series is within 3e-15 relative.
    leading = np.sqrt(np.pi * n / 2) * (1 + 1 / (12 * n) + 1 / (288 * n**2))
    values = np.array(leading + 2 / 3 - 4 / (135 * n) + 8 / (2835 * n**2))
    small, places = np.unique(n[n < 1e4], return_inverse=True)
    values[n < 1e4] = np.array([_xi_by_sum(int(size)) for size in small])[places]
    return unwrap(values)


def maurer_exact(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """`maurer` with the exact moment in place of 2√n (Maurer 2004; Germain et al. 2009).

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ kl⁻¹(empirical_risk, (kl + log(ξ(n)/delta))/n),
        ξ(n) = Σ C(n, k)·(k/n)^k·(1 − k/n)^(n − k), over k from 0 to n.

    Here kl⁻¹ is `kl_inverse`. The loss lies in [0, 1]. The prior and delta are fixed before seeing
    the data.

    Parameters
    ----------
    empirical_risk
        The loss on the sample, averaged over the posterior Q, from 0 to 1.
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
    >>> round(maurer_exact(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.152
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return kl_inverse(r, (kl - np.log(delta) + np.log(xi(n))) / n)


@np.errstate(divide="ignore")
def langford_seeger(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The PAC-Bayes-kl bound of Langford and Seeger (2001).

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ kl⁻¹(empirical_risk, (kl + log(n/delta))/(n − 1)).

    Here kl⁻¹ is `kl_inverse`. At n = 1 the value is 1. The loss lies in [0, 1]. The prior and delta
    are fixed before seeing the data.

    Parameters
    ----------
    empirical_risk
        The loss on the sample, averaged over the posterior Q, from 0 to 1.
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
    >>> round(langford_seeger(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.15961
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return kl_inverse(r, (kl - np.log(delta) + np.log(n)) / (n - 1))


@np.errstate(over="ignore")
def tolstikhin_seldin(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The closed-form relaxation of `maurer` by Tolstikhin and Seldin (2013).

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ empirical_risk + √(2·empirical_risk·budget) + 2·budget,
        budget = (kl + log(2√n/delta))/n.

    The loss lies in [0, 1]. The prior and delta are fixed before seeing the data.

    Parameters
    ----------
    empirical_risk
        The loss on the sample, averaged over the posterior Q, from 0 to 1.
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
    >>> round(tolstikhin_seldin(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.17357
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    budget = kl_budget(kl, n, delta)
    return unwrap(r + np.sqrt(2 * r * budget) + 2 * budget)


@np.errstate(over="ignore")
def pac_bayes_quadratic(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The quadratic bound of Rivasplata, Tankasali and Szepesvári (2019).

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ (√(empirical_risk + budget/2) + √(budget/2))²,
        budget = (kl + log(2√n/delta))/n.

    It equals the PAC-Bayes-λ bound of Thiemann et al. (2017) at that bound's best parameter. The
    loss lies in [0, 1]. The prior and delta are fixed before seeing the data.

    Parameters
    ----------
    empirical_risk
        The loss on the sample, averaged over the posterior Q, from 0 to 1.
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
    >>> round(pac_bayes_quadratic(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.1629
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    budget = kl_budget(kl, n, delta)
    return unwrap((np.sqrt(r + budget / 2) + np.sqrt(budget / 2)) ** 2)
