"""Bounds on the risk of one classifier, to compare with the PAC-Bayes bounds."""

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.arguments import describe, describe_bound, validate
from pbcore.theory.kl_inverse import kl_inverse
from pbcore.theory.validation import Value, broadcasts, unwrap


@describe_bound(
    empirical_risk="The rule's loss on the sample, from 0 to 1.",
    bits="The rule's length in a prefix code: log₂ M for one of M equally weighted rules.",
    n="The number of independent examples.",
)
def occam(*, empirical_risk: ArrayLike, bits: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """Occam's bound for one rule of a countable class (Blumer et al. 1987; Langford 2005).

    With probability at least 1 − delta over the sample, every rule has a true risk

        R ≤ kl⁻¹(empirical_risk, (bits·log 2 + log(1/delta))/n).

    Here kl⁻¹ is `kl_inverse`. The loss lies in [0, 1]. The code that describes the rules, and
    delta, are fixed before seeing the data.

    Examples
    --------
    >>> round(occam(empirical_risk=0.1, bits=10, n=1000, delta=0.05), 5)
    0.14748
    """
    r, bits, n, delta = validate(empirical_risk=empirical_risk, bits=bits, n=n, delta=delta)
    return kl_inverse(r, (bits * np.log(2) - np.log(delta)) / n)


@broadcasts
@describe(
    errors="The number of mistakes, from 0 to n.", n="The number of independent test examples."
)
def clopper_pearson(*, errors: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """The exact test-set bound for one classifier (Clopper and Pearson 1934).

    With probability at least 1 − delta over the test set, the true error R satisfies

        R ≤ p,   where Pr[Binomial(n, p) ≤ errors] = delta.

    The loss is the 0-1 loss. The classifier and delta are fixed before seeing the test set.

    Returns
    -------
    float or ndarray
        The bound, rounded up; 1 if every example was a mistake. Array arguments broadcast.

    Examples
    --------
    >>> round(clopper_pearson(errors=0, n=100, delta=0.05), 5)
    0.02951
    """
    # Deferred: importing SciPy would double the start-up time of every page and command.
    from scipy.special import betaincc, betainccinv, betaln

    errors, n, delta = np.broadcast_arrays(*validate(errors=errors, n=n, delta=delta))
    if (wrong := errors > n).any():
        raise ValueError(
            f"errors must be at most n, got {errors[wrong][0]:.0f} errors on "
            f"n={n[wrong][0]:.0f}. Pass the size of the whole test set as n."
        )
    a, b = errors + 1, np.maximum(n - errors, 1)
    p = betainccinv(a, b, delta)
    # SciPy's quantile is inaccurate for a tiny δ. Newton steps on the tail's logarithm correct it.
    with np.errstate(all="ignore"):
        for _ in range(4):
            log_tail = np.log(betaincc(a, b, p))
            log_density = errors * np.log(p) + (b - 1) * np.log1p(-p) - betaln(a, b)
            step = (log_tail - np.log(delta)) * np.exp(log_tail - log_density)
            p = np.clip(p + np.where(np.isfinite(step), step, 0), 0, 1)
            if not (np.abs(step) > 1e-14 * p).any():
                break
    # Return the least candidate whose tail is at most δ, or else Chernoff's bound, which is valid.
    value = kl_inverse(errors / n, -np.log(delta) / n)
    for margin in (1e-13, 5e-11, 1e-8, 1e-5):
        candidate = np.minimum(p * (1 + margin), 1)
        is_valid = betaincc(a, b, candidate) <= delta
        value = np.where(is_valid, np.fmin(candidate, value), value)
        if is_valid.all():
            break
    return unwrap(np.where(errors == n, 1, value))


def clopper_pearson_curve(*, errors: Value, n: Value, delta: Value) -> Value:
    """`clopper_pearson` for drawing, with δ of 1e-6 or more. A margin replaces its slow checks."""
    from scipy.special import betainccinv

    quantile = betainccinv(errors + 1, np.maximum(n - errors, 1), delta)
    return np.where(errors == n, 1, np.minimum(quantile * (1 + 1e-7), 1))


@describe_bound(
    empirical_risk="The classifier's error on the sample, from 0 to 1.",
    vc_dim="The VC dimension of the class, 1 or more.",
    n="The number of independent examples.",
)
def vc(*, empirical_risk: ArrayLike, vc_dim: ArrayLike, n: ArrayLike, delta: ArrayLike) -> Value:
    """The bound of Vapnik and Chervonenkis (1971) for a class of binary classifiers.

    With probability at least 1 − delta over the sample, every classifier has a true error

        R ≤ empirical_risk + √(2·vc_dim·log(e·n/vc_dim)/n) + √(log(1/delta)/(2n)).

    The constants are those of Mohri, Rostamizadeh and Talwalkar (2018). If n < vc_dim the value is
    1. The loss is the 0-1 loss. The class and delta are fixed before seeing the data.

    Examples
    --------
    >>> round(vc(empirical_risk=0.1, vc_dim=10, n=1000, delta=0.05), 5)
    0.47352
    """
    r, d, n, delta = validate(empirical_risk=empirical_risk, vc_dim=vc_dim, n=n, delta=delta)
    capacity = np.sqrt(2 * d * np.log(np.e * np.maximum(n / d, 1)) / n)
    return unwrap(np.where(n < d, 1, r + capacity + np.sqrt(-np.log(delta) / (2 * n))))
