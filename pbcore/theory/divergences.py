"""Kullback-Leibler divergences, in nats. The first distribution is always the posterior Q."""

import numpy as np
from numpy.typing import ArrayLike

from pbcore.validation import Array, Value, checked, distribution, unwrap


@np.errstate(all="ignore")
def _excess(a: Array, b: Array, difference: Array) -> Array:
    """(b − a) − a log(b/a), which is never negative, without cancellation when b is near a."""
    x = difference / a
    series = x * x * np.polyval([(-1) ** k / k for k in range(10, 1, -1)], x)
    log_ratio = np.where((x > -0.5) & (x < 1), np.log1p(x), np.log(b) - np.log(a))
    excess = np.where(np.abs(x) < 0.01, a * series, difference - a * log_ratio)
    return np.where(a == 0, b, excess)


def bernoulli_kl(q: ArrayLike, p: ArrayLike) -> Value:
    """kl(q, p) = q log(q/p) + (1−q) log((1−q)/(1−p)), the divergence between two coins.

    >>> round(bernoulli_kl(0, 0.5), 4), bernoulli_kl(0.3, 0)
    (0.6931, inf)
    """
    q, p = checked(q=q, p=p)
    return unwrap(_excess(q, p, p - q) + _excess(1 - q, 1 - p, q - p))


@np.errstate(over="ignore")
def gaussian_kl_isotropic(
    *, dim: ArrayLike, sq_dist: ArrayLike, var_q: ArrayLike, var_p: ArrayLike
) -> Value:
    """KL between N(μ_Q, var_q·I) and N(μ_P, var_p·I), where `sq_dist` is ‖μ_Q − μ_P‖².

    >>> gaussian_kl_isotropic(dim=100, sq_dist=4, var_q=1, var_p=1)
    2.0
    """
    dim, sq_dist, var_q, var_p = checked(dim=dim, sq_dist=sq_dist, var_q=var_q, var_p=var_p)
    return unwrap((dim * _excess(var_p, var_q, var_q - var_p) + sq_dist) / var_p / 2)


def gaussian_kl_diagonal(
    *, mean_q: ArrayLike, var_q: ArrayLike, mean_p: ArrayLike, var_p: ArrayLike
) -> Value:
    """KL between Gaussians with independent coordinates, summed over the last axis.

    >>> gaussian_kl_diagonal(mean_q=[1] * 102, var_q=1, mean_p=0, var_p=1)
    51.0
    """
    mean_q, var_q, mean_p, var_p = checked(mean_q=mean_q, var_q=var_q, mean_p=mean_p, var_p=var_p)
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
    """KL between two Gaussians with positive definite covariance matrices.

    >>> gaussian_kl_full(mean_q=[2], cov_q=[[1]], mean_p=[0], cov_p=[[1]])
    2.0
    """
    mean_q, mean_p = checked(mean_q=mean_q, mean_p=mean_p)
    shift = mean_q - mean_p
    if shift.ndim != 1 or not shift.size:
        raise ValueError(f"mean_q and mean_p must be vectors, got shape {shift.shape}.")
    root_q = _cholesky("cov_q", checked(cov_q=cov_q)[0], len(shift))
    root_p = _cholesky("cov_p", checked(cov_p=cov_p)[0], len(shift))
    # In coordinates where P is standard normal, the KL is a sum of terms that are each >= 0.
    off_diagonal = np.tril(np.linalg.solve(root_p, root_q - root_p), -1)
    spread = gaussian_kl_diagonal(
        mean_q=0, var_q=np.diag(root_q) ** 2, mean_p=0, var_p=np.diag(root_p) ** 2
    )
    return float(
        spread + ((off_diagonal**2).sum() + (np.linalg.solve(root_p, shift) ** 2).sum()) / 2
    )


def categorical_kl(q: ArrayLike, p: ArrayLike) -> float:
    """Σ q_i log(q_i/p_i) for two probability vectors.

    >>> round(categorical_kl([1, 0], [0.5, 0.5]), 4)
    0.6931
    """
    q, p = distribution("q", q), distribution("p", p)
    if q.shape != p.shape:
        raise ValueError(f"q and p must have one length, got {len(q)} and {len(p)}.")
    return float(_excess(q, p, p - q).sum())
