"""Catoni's two bounds, and their λ: fixed, tuned validly on a grid, or best in hindsight.

The conventions are those of `pbcore.theory.bounds`. In the private helpers, `complexity` is
KL + log(1/δ).
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.kl_inverse import kl_inverse, log_odds_gap
from pbcore.theory.validation import Array, Value, checked, unwrap


@np.errstate(over="ignore", divide="ignore")
def _catoni(r: Array, complexity: Array, n: Array, lam: Array) -> Array:
    return np.expm1(-(lam * r + complexity) / n) / np.expm1(-lam / n)


@np.errstate(over="ignore")
def _catoni_linear(r: Array, complexity: Array, n: Array, lam: Array) -> Array:
    return r + lam / (8 * n) + complexity / lam


def catoni(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike, lam: ArrayLike
) -> Value:
    """The bound of Catoni (2007), at a fixed λ.

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ (1 − exp(−(lam·empirical_risk + kl + log(1/delta))/n)) / (1 − exp(−lam/n)).

    To choose λ from the data, use `catoni_grid`. The loss lies in [0, 1]. The prior, delta and lam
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
    lam
        Catoni's λ, above 0.

    Returns
    -------
    float or ndarray
        The bound, not clipped: 1 or more is vacuous. Array arguments broadcast.

    Examples
    --------
    >>> round(catoni(empirical_risk=0.1, kl=5, n=1000, delta=0.05, lam=300), 5)
    0.14385
    """
    r, kl, n, delta, lam = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta, lam=lam)
    return unwrap(_catoni(r, kl - np.log(delta), n, lam))


def catoni_linear(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike, lam: ArrayLike
) -> Value:
    """The linear bound of Catoni (2003), at a fixed λ.

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ empirical_risk + lam/(8n) + (kl + log(1/delta))/lam.

    To choose λ from the data, use `catoni_linear_grid`. The loss lies in [0, 1]. The prior, delta
    and lam are fixed before seeing the data.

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
    lam
        Catoni's λ, above 0.

    Returns
    -------
    float or ndarray
        The bound, not clipped: 1 or more is vacuous. Array arguments broadcast.

    Examples
    --------
    >>> round(catoni_linear(empirical_risk=0.1, kl=5, n=1000, delta=0.05, lam=300), 5)
    0.16415
    """
    r, kl, n, delta, lam = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta, lam=lam)
    return unwrap(_catoni_linear(r, kl - np.log(delta), n, lam))


def grid_size(n: Array) -> Array:
    """K = 5 + ⌈log₂ n⌉, read from the exponent so that no rounding can change it."""
    return np.asarray(5.0 + np.frexp(n - 1)[1])


def _grid_point(n: Array, j: Value) -> Array:
    return np.asarray(2 * np.sqrt(n) * 2 ** (j / 2))


def lambda_grid(n: int) -> Array:
    """The values of λ that `catoni_grid` and `catoni_linear_grid` try.

    They are 2√n·2^(j/2) for j from 0 to K − 1, with K = 5 + ⌈log₂ n⌉. They depend on n alone, so
    they are fixed before seeing the data.

    Parameters
    ----------
    n
        The number of examples: one whole number.

    Returns
    -------
    ndarray
        The K values in rising order, from 2√n to at least 8n.

    Examples
    --------
    >>> len(lambda_grid(1000))
    15
    """
    (size,) = checked(n=n)
    if size.ndim:
        raise ValueError(f"n must be one number, got {n!r}. Each n has a grid of its own.")
    return _grid_point(size, np.arange(int(grid_size(size))))


def _best_on_grid(
    bound: Callable[[Array, Array, Array, Array], Array], r: Array, complexity: Array, n: Array
) -> Value:
    size = grid_size(n)
    complexity = complexity + np.log(size)
    best = bound(r, complexity, n, _grid_point(n, 0))
    for j in range(1, int(size.max(initial=0))):
        best = np.minimum(best, bound(r, complexity, n, _grid_point(n, np.minimum(j, size - 1))))
    return unwrap(best)


def best_grid_point(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The λ at which `catoni_grid` takes its value."""
    given = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    r, kl, n, delta = (each[..., None] for each in np.broadcast_arrays(*given))
    size = grid_size(n)
    lams = _grid_point(n, np.minimum(np.arange(size.max()), size - 1))
    best = _catoni(r, kl + np.log(size) - np.log(delta), n, lams).argmin(axis=-1, keepdims=True)
    return unwrap(np.take_along_axis(lams, best, axis=-1)[..., 0])


def catoni_grid(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The bound of Catoni (2007), with λ tuned validly on a grid.

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ min (1 − exp(−(λ·empirical_risk + kl + log(K/delta))/n)) / (1 − exp(−λ/n)).

    The minimum is over the K values of λ in `lambda_grid(n)`. A union bound gives each delta/K,
    which costs log K nats. The loss lies in [0, 1]. The prior and delta are fixed before seeing the
    data.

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
    >>> round(catoni_grid(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.14974
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return _best_on_grid(_catoni, r, kl - np.log(delta), n)


def catoni_linear_grid(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The linear bound of Catoni (2003), with λ tuned validly on a grid.

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ min [empirical_risk + λ/(8n) + (kl + log(K/delta))/λ].

    The minimum is over the K values of λ in `lambda_grid(n)`. A union bound gives each delta/K,
    which costs log K nats. The loss lies in [0, 1]. The prior and delta are fixed before seeing the
    data.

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
    >>> round(catoni_linear_grid(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.17393
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return _best_on_grid(_catoni_linear, r, kl - np.log(delta), n)


def catoni_envelope(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The least value of `catoni` over all λ, in hindsight. **Not a proven bound.**

    It equals kl⁻¹(empirical_risk, (kl + log(1/delta))/n), where kl⁻¹ is `kl_inverse`. Catoni's
    theorem needs λ fixed before seeing the data, and Foong, Bruinsma, Burt and Turner (2021) leave
    the validity of this minimum open. For a proven bound, use `catoni_grid`.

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
        The minimum. Array arguments broadcast.

    Examples
    --------
    >>> round(catoni_envelope(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.14214
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return kl_inverse(r, (kl - np.log(delta)) / n)


@np.errstate(over="ignore")
def catoni_best_lambda(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The λ that minimises `catoni` (Catoni 2007), in hindsight.

        λ = n·log[p·(1 − empirical_risk)/(empirical_risk·(1 − p))],
        p = kl⁻¹(empirical_risk, (kl + log(1/delta))/n).

    Here kl⁻¹ is `kl_inverse`. This λ depends on the data, so `catoni` at it is **not a proven
    bound**.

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
        The best λ, and ∞ at an empirical risk of 0 or 1. Array arguments broadcast.

    Examples
    --------
    >>> round(catoni_best_lambda(empirical_risk=0.1, kl=5, n=1000, delta=0.05))
    400
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    edge = (r == 0) | (r == 1)
    best = n * log_odds_gap(np.where(edge, 0.5, r), (kl - np.log(delta)) / n)
    return unwrap(np.where(edge, np.inf, best))


def catoni_linear_best_lambda(*, kl: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """The λ that minimises `catoni_linear` (Catoni 2003), in hindsight.

    It is √(8n·(kl + log(1/delta))). It depends on the data through kl, so `catoni_linear` at it is
    **not a proven bound**.

    Parameters
    ----------
    kl
        KL(Q‖P) in nats, for the posterior Q and the prior P.
    n
        The number of independent examples, none of which shaped the prior.
    delta
        The probability of failure, strictly between 0 and 1.

    Returns
    -------
    float or ndarray
        The best λ. Array arguments broadcast.

    Examples
    --------
    >>> round(catoni_linear_best_lambda(kl=5, n=1000, delta=0.05))
    253
    """
    kl, n, delta = checked(kl=kl, n=n, delta=delta)
    return unwrap(np.sqrt(8 * n) * np.sqrt(kl - np.log(delta)))
