"""Bounds on the risk of one classifier, to hold PAC-Bayes against."""

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.kl_inverse import kl_inverse
from pbcore.validation import Value, checked, unwrap


def occam(*, empirical_risk: ArrayLike, bits: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """kl⁻¹(r, (bits·log 2 + log(1/δ))/n), for a rule that a prefix code writes in `bits` bits.

    The code is fixed before seeing the data. Blumer et al. (1987); kl form in Langford (2005).

    >>> round(occam(empirical_risk=0.1, bits=10, n=1000, delta=0.05), 5)
    0.14748
    """
    r, bits, n, delta = checked(empirical_risk=empirical_risk, bits=bits, n=n, delta=delta)
    return kl_inverse(r, (bits * np.log(2) - np.log(delta)) / n)


def clopper_pearson(*, errors: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """The exact test-set bound, for one classifier that made `errors` on n unseen examples.

    It is the p with Pr[Binomial(n, p) ≤ errors] = δ (Clopper and Pearson 1934). 0-1 loss only.

    >>> round(clopper_pearson(errors=0, n=100, delta=0.05), 5)
    0.02951
    """
    # Deferred: importing SciPy would double the start-up time of every page and command.
    from scipy.special import betaincc, betainccinv, betaln

    errors, n, delta = np.broadcast_arrays(*checked(errors=errors, n=n, delta=delta))
    if (wrong := errors > n).any():
        raise ValueError(
            f"errors must be at most n, got {errors[wrong][0]:.0f} errors on "
            f"n={n[wrong][0]:.0f}. Pass the size of the whole test set as n."
        )
    a, b = errors + 1, np.maximum(n - errors, 1)
    p = betainccinv(a, b, delta)
    # SciPy's quantile drifts far out in the tail. Newton steps on the tail's logarithm mend it.
    with np.errstate(all="ignore"):
        for _ in range(4):
            log_tail = np.log(betaincc(a, b, p))
            log_density = errors * np.log(p) + (b - 1) * np.log1p(-p) - betaln(a, b)
            step = (log_tail - np.log(delta)) * np.exp(log_tail - log_density)
            p = np.clip(p + np.where(np.isfinite(step), step, 0), 0, 1)
    # Only a value that passes the definition is returned. Chernoff's bound always does.
    value = kl_inverse(errors / n, -np.log(delta) / n)
    for margin in (1e-5, 1e-8, 5e-11, 1e-13):
        candidate = np.minimum(p * (1 + margin), 1)
        value = np.where(betaincc(a, b, candidate) <= delta, np.fmin(candidate, value), value)
    return unwrap(np.where(errors == n, 1, value))


def vc(*, empirical_risk: ArrayLike, vc_dim: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """r + √(2d log(en/d)/n) + √(log(1/δ)/(2n)), and 1 if n < d, for a class of VC dimension d.

    Vapnik and Chervonenkis (1971), with the constants of Mohri, Rostamizadeh and Talwalkar
    (2018). Binary classifiers and 0-1 loss only.
    """
    r, d, n, delta = checked(empirical_risk=empirical_risk, vc_dim=vc_dim, n=n, delta=delta)
    capacity = np.sqrt(2 * d * np.log(np.e * np.maximum(n / d, 1)) / n)
    return unwrap(np.where(n < d, 1, r + capacity + np.sqrt(-np.log(delta) / (2 * n))))
