"""Kullback-Leibler divergences, in nats. The first distribution is always the posterior Q."""

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.arguments import validate
from pbcore.theory.validation import Array, ByShape, Value, broadcasts, distribution, unwrap


@np.errstate(all="ignore")
def _excess(a: Array, b: Array, difference: Array) -> Array:
    """(b − a) − a log(b/a), which is never negative, without cancellation when b is near a."""
    x = difference / a
    series = x * x * np.polyval([(-1) ** k / k for k in range(10, 1, -1)], x)
    log_ratio = np.where((x > -0.5) & (x < 1), np.log1p(x), np.log(b) - np.log(a))
    excess = np.where(np.abs(x) < 0.01, a * series, difference - a * log_ratio)
    return np.where(a == 0, b, excess)


@broadcasts
def bernoulli_kl(q: ArrayLike, p: ArrayLike) -> Value:
    """The KL divergence between two Bernoulli distributions.

        kl(q, p) = q·log(q/p) + (1 − q)·log((1 − q)/(1 − p)),   with 0·log 0 = 0.

    Parameters
    ----------
    q, p
        The two probabilities, from 0 to 1.

    Returns
    -------
    float or ndarray
        Nats; ∞ if p is 0 or 1 and q differs. Array arguments broadcast.

    Examples
    --------
    >>> round(bernoulli_kl(0, 0.5), 4), bernoulli_kl(0.3, 0)
    (0.6931, inf)
    """
    q, p = validate(q=q, p=p)
    return unwrap(_excess(q, p, p - q) + _excess(1 - q, 1 - p, q - p))


@np.errstate(over="ignore")
def gaussian_kl_isotropic(
    *, dim: ArrayLike, sq_dist: ArrayLike, var_q: ArrayLike, var_p: ArrayLike
) -> ByShape:
    """KL(Q‖P) for Gaussians Q and P that each have one variance for all coordinates.

        KL = (dim/2)·(var_q/var_p − 1 − log(var_q/var_p)) + sq_dist/(2·var_p).

    Parameters
    ----------
    dim
        The number of coordinates.
    sq_dist
        The squared distance between the two means.
    var_q, var_p
        The variances (not the standard deviations) of Q and P, above 0.

    Returns
    -------
    float or ndarray
        The divergence in nats. Array arguments broadcast.

    Examples
    --------
    >>> gaussian_kl_isotropic(dim=100, sq_dist=4, var_q=1, var_p=1)
    2.0
    """
    dim, sq_dist, var_q, var_p = validate(dim=dim, sq_dist=sq_dist, var_q=var_q, var_p=var_p)
    return unwrap((dim * _excess(var_p, var_q, var_q - var_p) + sq_dist) / var_p / 2)


def gaussian_kl_diagonal(
    *, mean_q: ArrayLike, var_q: ArrayLike, mean_p: ArrayLike, var_p: ArrayLike
) -> ByShape:
    """KL(Q‖P) for Gaussians Q and P with independent coordinates.

        KL = ½·Σ [var_q/var_p − 1 − log(var_q/var_p) + (mean_q − mean_p)²/var_p].

    Parameters
    ----------
    mean_q, mean_p
        The means of Q and P, with the coordinates along the last axis.
    var_q, var_p
        Their variances (not standard deviations), above 0.

    Returns
    -------
    float or ndarray
        The divergence in nats, summed over the last axis. Array arguments broadcast.

    Examples
    --------
    >>> gaussian_kl_diagonal(mean_q=[1] * 102, var_q=1, mean_p=0, var_p=1)
    51.0
    """
    mean_q, var_q, mean_p, var_p = validate(mean_q=mean_q, var_q=var_q, mean_p=mean_p, var_p=var_p)
    each = gaussian_kl_isotropic(dim=1, sq_dist=(mean_q - mean_p) ** 2, var_q=var_q, var_p=var_p)
    return unwrap(np.atleast_1d(each).sum(axis=-1))


def _cholesky(name: str, covariance: Array, dim: int) -> Array:
    if covariance.shape != (dim, dim):
        raise ValueError(f"{name} must be {dim} by {dim} like the means, got {covariance.shape}.")
    if np.abs(covariance - covariance.T).max() > 1e-9 * np.abs(covariance).max():
        raise ValueError(f"{name} must be symmetric, got {covariance}. Pass a covariance matrix.")
    try:
        return np.linalg.cholesky(covariance).astype(np.float64)
    except np.linalg.LinAlgError:
        raise ValueError(
            f"{name} must be positive definite, got {covariance}. Add a little to its diagonal."
        ) from None


def gaussian_kl_full(
    *, mean_q: ArrayLike, cov_q: ArrayLike, mean_p: ArrayLike, cov_p: ArrayLike
) -> float:
    """KL(Q‖P) for Gaussians Q and P with full covariance matrices.

        KL = ½·[tr(cov_p⁻¹·cov_q) − d + Δᵀ·cov_p⁻¹·Δ + log(det cov_p/det cov_q)],
        Δ = mean_q − mean_p.

    Parameters
    ----------
    mean_q, mean_p
        The means of Q and P: vectors of length d.
    cov_q, cov_p
        Their covariances: symmetric, positive definite, d by d.

    Returns
    -------
    float
        The divergence in nats.

    Examples
    --------
    >>> gaussian_kl_full(mean_q=[2], cov_q=[[1]], mean_p=[0], cov_p=[[1]])
    2.0
    """
    mean_q, mean_p = validate(mean_q=mean_q, mean_p=mean_p)
    shift = mean_q - mean_p
    if shift.ndim != 1 or not shift.size:
        raise ValueError(f"mean_q and mean_p must be vectors, got shape {shift.shape}.")
    root_q = _cholesky("cov_q", validate(cov_q=cov_q)[0], len(shift))
    root_p = _cholesky("cov_p", validate(cov_p=cov_p)[0], len(shift))
    # In coordinates where P is standard normal, the KL is a sum of terms that are each >= 0.
    off_diagonal = np.tril(np.linalg.solve(root_p, root_q - root_p), -1)
    spread = gaussian_kl_diagonal(
        mean_q=0, var_q=np.diag(root_q) ** 2, mean_p=0, var_p=np.diag(root_p) ** 2
    )
    return float(
        spread + ((off_diagonal**2).sum() + (np.linalg.solve(root_p, shift) ** 2).sum()) / 2
    )


def categorical_kl(q: ArrayLike, p: ArrayLike) -> float:
    """The KL divergence Σ q[i]·log(q[i]/p[i]) between two distributions on a finite set.

    Parameters
    ----------
    q, p
        Vectors of one length, each of probabilities that add up to 1.

    Returns
    -------
    float
        The divergence in nats; ∞ if q has mass where p has none.

    Examples
    --------
    >>> round(categorical_kl([1, 0], [0.5, 0.5]), 4)
    0.6931
    """
    q, p = distribution("q", q), distribution("p", p)
    if q.shape != p.shape:
        raise ValueError(f"q and p must have one length, got {len(q)} and {len(p)}.")
    return float(_excess(q, p, p - q).sum())
