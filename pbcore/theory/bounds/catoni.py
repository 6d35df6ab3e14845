"""Catoni's two bounds, and their λ: fixed, tuned validly on a grid, or best in hindsight.

The conventions are those of `pbcore.theory.bounds`. In the private helpers, `complexity` is
KL + log(1/δ).
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.arguments import describe, describe_bound, validate
from pbcore.theory.bounds import FIXED_COST, Bound
from pbcore.theory.inputs import COMMON, LAM
from pbcore.theory.kl_inverse import kl_inverse, log_odds_gap
from pbcore.theory.validation import Array, Integers, Value, broadcasts, unwrap

_FIXED_LAMBDA = "λ must be set before you see the data."
_GRID = "The K values of λ that are tried depend on n alone, and each gets δ/K."
_NO_LAMBDA = "If you cannot fix a good λ beforehand. Trying K values costs log K."


@np.errstate(over="ignore", divide="ignore")
def _catoni(r: Array, complexity: Array, n: Array, lam: Array) -> Array:
    return np.expm1(-(lam * r + complexity) / n) / np.expm1(-lam / n)


@np.errstate(over="ignore")
def _catoni_linear(r: Array, complexity: Array, n: Array, lam: Array) -> Array:
    return r + lam / (8 * n) + complexity / lam


def _hindsight(**given: Value) -> tuple[Value, Value]:
    return catoni_best_lambda(**given), catoni_envelope(**given)


@describe_bound()
def catoni(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike, lam: ArrayLike
) -> Value:
    """The bound of Catoni (2007), at a fixed λ.

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ (1 − exp(−(lam·empirical_risk + kl + log(1/delta))/n)) / (1 − exp(−lam/n)).

    To choose λ from the data, use `catoni_grid`. The loss lies in [0, 1]. The prior, delta and lam
    are fixed before seeing the data.

    Examples
    --------
    >>> round(catoni(empirical_risk=0.1, kl=5, n=1000, delta=0.05, lam=300), 5)
    0.14385
    """
    r, kl, n, delta, lam = validate(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta, lam=lam)
    return unwrap(_catoni(r, kl - np.log(delta), n, lam))


CATONI = Bound(
    catoni,
    name="Catoni",
    latex=r"\frac{1 - \exp({-}(<lam> * <risk> + " + FIXED_COST + r")/<n>)}{1 - \exp({-}<lam>/<n>)}",
    source="Catoni (2007)",
    colour="#009E73",
    dash="dashdot",
    conditions=_FIXED_LAMBDA,
    inputs=(*COMMON, LAM),
    tuned="catoni_grid",
    advice="If you can fix a good λ beforehand. It then saves the log 2√n that Maurer's pays.",
    hindsight=_hindsight,
)


def grid_size(n: Array) -> Array:
    """K = 5 + ⌈log₂ n⌉, read from the exponent so that no rounding can change it."""
    return np.asarray(5.0 + np.frexp(n - 1)[1])


def _grid_point(n: Array, j: Value | Integers) -> Array:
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
    (size,) = validate(n=n)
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
    given = validate(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    r, kl, n, delta = (each[..., None] for each in np.broadcast_arrays(*given))
    size = grid_size(n)
    lams = _grid_point(n, np.minimum(np.arange(size.max()), size - 1))
    best = _catoni(r, kl + np.log(size) - np.log(delta), n, lams).argmin(axis=-1, keepdims=True)
    return unwrap(np.take_along_axis(lams, best, axis=-1)[..., 0])


@describe_bound()
def catoni_grid(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The bound of Catoni (2007), with λ tuned validly on a grid.

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ min (1 − exp(−(λ·empirical_risk + kl + log(K/delta))/n)) / (1 − exp(−λ/n)).

    The minimum is over the K values of λ in `lambda_grid(n)`. A union bound gives each delta/K,
    which costs log K nats. The loss lies in [0, 1]. The prior and delta are fixed before seeing the
    data.

    Examples
    --------
    >>> round(catoni_grid(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.14974
    """
    r, kl, n, delta = validate(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return _best_on_grid(_catoni, r, kl - np.log(delta), n)


CATONI_GRID = Bound(
    catoni_grid,
    name="Catoni, λ grid",
    latex=r"\min_j \frac{1 - \exp({-}(\lambda_j * <risk> + <kl> + \log(K/<delta>))/<n>)}"
    r"{1 - \exp({-}\lambda_j/<n>)}",
    source="Catoni (2007), with a union bound",
    colour="#009E73",
    dash="10px,3px,2px,3px,2px,3px",
    conditions=_GRID,
    advice=_NO_LAMBDA,
)


@describe_bound()
def catoni_linear(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike, lam: ArrayLike
) -> Value:
    """The linear bound of Catoni (2003), at a fixed λ.

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ empirical_risk + lam/(8n) + (kl + log(1/delta))/lam.

    To choose λ from the data, use `catoni_linear_grid`. The loss lies in [0, 1]. The prior, delta
    and lam are fixed before seeing the data.

    Examples
    --------
    >>> round(catoni_linear(empirical_risk=0.1, kl=5, n=1000, delta=0.05, lam=300), 5)
    0.16415
    """
    r, kl, n, delta, lam = validate(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta, lam=lam)
    return unwrap(_catoni_linear(r, kl - np.log(delta), n, lam))


CATONI_LINEAR = Bound(
    catoni_linear,
    name="Catoni, linear",
    latex=r"<risk> + \frac{<lam>}{8 * <n>} + \frac{" + FIXED_COST + "}{<lam>}",
    source="Catoni (2003)",
    colour="#8F8F2B",
    dash="longdashdot",
    conditions=_FIXED_LAMBDA,
    inputs=(*COMMON, LAM),
    tuned="catoni_linear_grid",
    advice="For theory, since it is linear in r and KL. It is looser than Catoni's.",
)


@describe_bound()
def catoni_linear_grid(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The linear bound of Catoni (2003), with λ tuned validly on a grid.

    With probability at least 1 − delta over the sample, every posterior has a true Gibbs risk

        R ≤ min [empirical_risk + λ/(8n) + (kl + log(K/delta))/λ].

    The minimum is over the K values of λ in `lambda_grid(n)`. A union bound gives each delta/K,
    which costs log K nats. The loss lies in [0, 1]. The prior and delta are fixed before seeing the
    data.

    Examples
    --------
    >>> round(catoni_linear_grid(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.17393
    """
    r, kl, n, delta = validate(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return _best_on_grid(_catoni_linear, r, kl - np.log(delta), n)


CATONI_LINEAR_GRID = Bound(
    catoni_linear_grid,
    name="Catoni, linear, λ grid",
    latex=r"\min_j \left(<risk> + \frac{\lambda_j}{8 * <n>}"
    r" + \frac{<kl> + \log(K/<delta>)}{\lambda_j}\right)",
    source="Catoni (2003), with a union bound",
    colour="#8F8F2B",
    dash="16px,3px,2px,3px,2px,3px",
    conditions=_GRID,
    advice=f"For the linear form. {_NO_LAMBDA}",
)


@broadcasts
@describe()
def catoni_envelope(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The least value of `catoni` over all λ, in hindsight. **Not a proven bound.**

    It equals kl⁻¹(empirical_risk, (kl + log(1/delta))/n), where kl⁻¹ is `kl_inverse`. Catoni's
    theorem needs λ fixed before seeing the data, and Foong, Bruinsma, Burt and Turner (2021) leave
    the validity of this minimum open. For a proven bound, use `catoni_grid`.

    Returns
    -------
    float or ndarray
        The minimum. Array arguments broadcast.

    Examples
    --------
    >>> round(catoni_envelope(empirical_risk=0.1, kl=5, n=1000, delta=0.05), 5)
    0.14214
    """
    r, kl, n, delta = validate(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    return kl_inverse(r, (kl - np.log(delta)) / n)


@broadcasts
@describe()
@np.errstate(over="ignore")
def catoni_best_lambda(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, delta: ArrayLike
) -> Value:
    """The λ that minimises `catoni` (Catoni 2007), in hindsight.

        λ = n·log[p·(1 − empirical_risk)/(empirical_risk·(1 − p))],
        p = kl⁻¹(empirical_risk, (kl + log(1/delta))/n).

    Here kl⁻¹ is `kl_inverse`. This λ depends on the data, so `catoni` at it is **not a proven
    bound**.

    Returns
    -------
    float or ndarray
        The best λ, and ∞ at an empirical risk of 0 or 1. Array arguments broadcast.

    Examples
    --------
    >>> round(catoni_best_lambda(empirical_risk=0.1, kl=5, n=1000, delta=0.05))
    400
    """
    r, kl, n, delta = validate(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta)
    edge = (r == 0) | (r == 1)
    best = n * log_odds_gap(np.where(edge, 0.5, r), (kl - np.log(delta)) / n)
    return unwrap(np.where(edge, np.inf, best))


@broadcasts
@describe()
def catoni_linear_best_lambda(*, kl: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """The λ that minimises `catoni_linear` (Catoni 2003), in hindsight.

    It is √(8n·(kl + log(1/delta))). It depends on the data through kl, so `catoni_linear` at it is
    **not a proven bound**.

    Returns
    -------
    float or ndarray
        The best λ. Array arguments broadcast.

    Examples
    --------
    >>> round(catoni_linear_best_lambda(kl=5, n=1000, delta=0.05))
    253
    """
    kl, n, delta = validate(kl=kl, n=n, delta=delta)
    return unwrap(np.sqrt(8 * n) * np.sqrt(kl - np.log(delta)))
