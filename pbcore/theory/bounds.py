"""PAC-Bayes bounds on the Gibbs risk.

Each says: with probability at least 1 − δ over a sample of n independent examples, every
posterior Q at once has a true Gibbs risk of at most the value returned. The loss lies in [0, 1],
the prior P is fixed without the sample, r (`empirical_risk`) is the loss on the sample averaged
over Q, and `kl` is KL(Q‖P) in nats. In the formulas,

    A = KL + log(1/δ)    and    B = (KL + log(2√n/δ))/n.

Arguments broadcast. Values are not clipped; 1 or more is vacuous.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.kl_inverse import kl_inverse, log_odds_gap
from pbcore.validation import Array, Value, checked, unwrap


def _kl_and_confidence(kl: Array, delta: Array) -> Array:
    return kl - np.log(delta)


def kl_budget(kl: Value, n: Value, delta: Value) -> Array:
    """(KL + log(2√n/δ))/n, the most that kl(r, R) can be."""
    budget: Array = (_kl_and_confidence(kl, delta) + np.log(2 * np.sqrt(n))) / n
    return budget


def mcallester(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """r + √(B/2): McAllester's bound with the constant of Maurer (2004).

    >>> round(mcallester(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.17792
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return unwrap(r + np.sqrt(kl_budget(kl, n, delta) / 2))


def mcallester_1999(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """r + √((A + 2.5 log n + 8)/(2n − 1)), from McAllester (1999)."""
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return unwrap(r + np.sqrt((_kl_and_confidence(kl, delta) + 2.5 * np.log(n) + 8) / (2 * n - 1)))


def maurer(*, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """kl⁻¹(r, B), from Maurer (2004).

    Maurer states it for n ≥ 8. It holds for every n, since ξ(n) ≤ 2√n below 8 as well.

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
    """kl⁻¹(r, (A + log ξ(n))/n), from Maurer (2004) and Germain et al. (2009)."""
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return kl_inverse(r, (_kl_and_confidence(kl, delta) + np.log(xi(n))) / n)


@np.errstate(divide="ignore")
def langford_seeger(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """kl⁻¹(r, (A + log n)/(n − 1)), and 1 at n = 1, from Langford and Seeger (2001)."""
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return kl_inverse(r, (_kl_and_confidence(kl, delta) + np.log(n)) / (n - 1))


@np.errstate(over="ignore")
def tolstikhin_seldin(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """r + √(2rB) + 2B, from Tolstikhin and Seldin (2013)."""
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    b = kl_budget(kl, n, delta)
    return unwrap(r + np.sqrt(2 * r * b) + 2 * b)


@np.errstate(over="ignore")
def pac_bayes_quadratic(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """(√(r + B/2) + √(B/2))², from Rivasplata, Tankasali and Szepesvári (2019).

    It equals the PAC-Bayes-λ bound of Thiemann et al. (2017) at that bound's best parameter.
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    half = kl_budget(kl, n, delta) / 2
    return unwrap((np.sqrt(r + half) + np.sqrt(half)) ** 2)


@np.errstate(over="ignore", divide="ignore")
def _catoni(r: Array, a: Array, n: Array, lam: Array) -> Array:
    return np.expm1(-(lam * r + a) / n) / np.expm1(-lam / n)


@np.errstate(over="ignore")
def _catoni_linear(r: Array, a: Array, n: Array, lam: Array) -> Array:
    return r + lam / (8 * n) + a / lam


def catoni(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike, lam: ArrayLike
) -> Value:
    """(1 − e^(−(λr + A)/n)) / (1 − e^(−λ/n)), from Catoni (2007).

    λ must be fixed before seeing the data. To choose it afterwards, use `catoni_grid`.

    >>> round(catoni(empirical_risk=0.1, kl=5, n=1000, delta=0.05, lam=300), 5)
    0.14385
    """
    r, kl, n, delta, lam = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta, lam=lam)
    return unwrap(_catoni(r, _kl_and_confidence(kl, delta), n, lam))


def catoni_linear(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike, lam: ArrayLike
) -> Value:
    """r + λ/(8n) + A/λ, from Catoni (2003). λ must be fixed before seeing the data."""
    r, kl, n, delta, lam = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta, lam=lam)
    return unwrap(_catoni_linear(r, _kl_and_confidence(kl, delta), n, lam))


def grid_size(n: Array) -> Array:
    """K = 5 + ⌈log₂ n⌉, read from the exponent so that no rounding can change it."""
    return np.asarray(5.0 + np.frexp(n - 1)[1])


def _grid_point(n: Array, j: Value) -> Array:
    return np.asarray(2 * np.sqrt(n) * 2 ** (j / 2))


def lambda_grid(n: int) -> Array:
    """The K values 2√n·2^(j/2) that the grid bounds try. They depend on n alone.

    >>> len(lambda_grid(1000))
    15
    """
    (size,) = checked(n=n)
    if size.ndim:
        raise ValueError(f"n must be one number, got {n!r}. Each n has a grid of its own.")
    return _grid_point(size, np.arange(int(grid_size(size))))


def _best_on_grid(
    bound: Callable[[Array, Array, Array, Array], Array], r: Array, a: Array, n: Array
) -> Value:
    size = grid_size(n)
    a = a + np.log(size)
    best = bound(r, a, n, _grid_point(n, 0))
    for j in range(1, int(size.max(initial=0))):
        best = np.minimum(best, bound(r, a, n, _grid_point(n, np.minimum(j, size - 1))))
    return unwrap(best)


def catoni_grid(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The least `catoni` over `lambda_grid`, each at δ/K: tuning λ, paid for with log K nats.

    >>> round(catoni_grid(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.14974
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return _best_on_grid(_catoni, r, _kl_and_confidence(kl, delta), n)


def catoni_linear_grid(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The least `catoni_linear` over `lambda_grid`, each at δ/K."""
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return _best_on_grid(_catoni_linear, r, _kl_and_confidence(kl, delta), n)


def catoni_envelope(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """kl⁻¹(r, A/n), the least `catoni` over all λ in hindsight. **Not a proven bound.**

    Foong, Bruinsma, Burt and Turner (2021) leave its validity open.
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return kl_inverse(r, _kl_and_confidence(kl, delta) / n)


@np.errstate(over="ignore")
def catoni_best_lambda(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The λ that minimises `catoni`; ∞ at r = 0 and r = 1.

    It depends on the data, so `catoni` at this λ is **not a proven bound**.
    """
    r, kl, n, delta = checked(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    edge = (r == 0) | (r == 1)
    best = n * log_odds_gap(np.where(edge, 0.5, r), _kl_and_confidence(kl, delta) / n)
    return unwrap(np.where(edge, np.inf, best))


def catoni_linear_best_lambda(*, kl: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """√(8nA), the λ that minimises `catoni_linear`.

    It depends on the data through KL, so the value at this λ is **not a proven bound**.
    """
    kl, n, delta = checked(kl=kl, n=n, delta=delta)
    return unwrap(np.sqrt(8 * n) * np.sqrt(_kl_and_confidence(kl, delta)))
