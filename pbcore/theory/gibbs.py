"""The Gibbs posterior on a finite class, and the statements that surround Catoni's linear bound."""

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.bounds import catoni_linear
from pbcore.validation import Array, Value, checked, distribution, unwrap


def _tilt(name: str, values: Array, prior: ArrayLike) -> tuple[Value, Array]:
    """log E_P e^f along the last axis, and the distribution proportional to P·e^f."""
    prior = distribution("prior", prior)
    if values.shape[-1:] != prior.shape:
        raise ValueError(
            f"{name} must end in an axis of length {len(prior)}, one entry for each rule of the "
            f"prior, got shape {values.shape}."
        )
    values = np.where(prior > 0, values, -np.inf)
    top = values.max(axis=-1, keepdims=True)
    weights = prior * np.exp(values - top)
    total = weights.sum(axis=-1, keepdims=True)
    # Near a flat f the total is close to 1, and its logarithm would keep only rounding error.
    deficit = (prior * np.expm1(values - top)).sum(axis=-1, keepdims=True)
    log_total = np.where(total > 0.5, np.log1p(np.maximum(deficit, -0.5)), np.log(total))
    return (top + log_total)[..., 0], weights / total


def donsker_varadhan(*, values: ArrayLike, prior: ArrayLike) -> Value:
    """log E_P e^f, which is the largest E_Q f − KL(Q‖P) over all Q (Donsker and Varadhan 1975).

    >>> donsker_varadhan(values=[2, 2], prior=[0.5, 0.5])
    2.0
    """
    return unwrap(_tilt("values", checked(values=values)[0], prior)[0])


def _tilt_by_risk(risks: ArrayLike, prior: ArrayLike, lam: Array) -> tuple[Value, Array]:
    return _tilt("empirical_risks", -lam[..., None] * checked(empirical_risks=risks)[0], prior)


def gibbs_posterior(*, empirical_risks: ArrayLike, prior: ArrayLike, lam: ArrayLike) -> Array:
    """Q(w) ∝ P(w)·e^(−λr(w)), the minimiser of r + KL/λ. Rules lie along the last axis.

    >>> gibbs_posterior(empirical_risks=[0.1, 0.2], prior=[0.5, 0.5], lam=10).round(3)
    array([0.731, 0.269])
    """
    return _tilt_by_risk(empirical_risks, prior, checked(lam=lam)[0])[1]


def gibbs_oracle(
    *, empirical_risks: ArrayLike, prior: ArrayLike, n: ArrayLike, delta: ArrayLike, lam: ArrayLike
) -> Value:
    """F + λ/(8n) + log(1/δ)/λ, with F = −log(E_P e^(−λr))/λ: a bound on the Gibbs posterior's risk.

    No posterior has a smaller `catoni_linear` at this λ, which is fixed before seeing the data.
    """
    n, delta, lam = checked(n=n, delta=delta, lam=lam)
    free_energy = -_tilt_by_risk(empirical_risks, prior, lam)[0] / lam
    return unwrap(free_energy + catoni_linear(empirical_risk=0, kl=0, n=n, delta=delta, lam=lam))


def oracle_inequality(
    *, true_risks: ArrayLike, prior: ArrayLike, n: ArrayLike, delta: ArrayLike, lam: ArrayLike
) -> Value:
    """min over Q of R(Q) + λ/(4n) + 2(KL + log(2/δ))/λ, a bound on the Gibbs posterior's risk.

    It needs every rule's true risk, so it explains and does not certify. It is `catoni_linear`
    used in both directions (Alquier, *User-friendly introduction to PAC-Bayes bounds*).
    """
    n, delta, lam = checked(n=n, delta=delta, lam=lam)
    tilted = -lam[..., None] / 2 * checked(true_risks=true_risks)[0]
    log_moment = _tilt("true_risks", tilted, prior)[0]
    return unwrap(lam / (4 * n) + 2 * (np.log(2 / delta) - log_moment) / lam)


def single_draw(
    *,
    empirical_risk: ArrayLike,
    log_ratio: ArrayLike,
    n: ArrayLike,
    delta: ArrayLike,
    lam: ArrayLike,
) -> Value:
    """r(w) + λ/(8n) + (log dQ/dP(w) + log(1/δ))/λ, for one w drawn from Q (Catoni 2007).

    The probability 1 − δ is over the sample and the draw together. λ and the rule that makes Q
    are fixed beforehand, and keeping the best of K draws needs δ/K.
    """
    r, log_ratio, n, delta, lam = checked(
        empirical_risk=empirical_risk, log_ratio=log_ratio, n=n, delta=delta, lam=lam
    )
    return unwrap(r + lam / (8 * n) + (log_ratio - np.log(delta)) / lam)


def in_expectation(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, lam: ArrayLike
) -> Value:
    """E r + λ/(8n) + E KL/λ, which bounds the Gibbs risk averaged over samples, for a fixed λ.

    Its inputs are averages over samples too, so it certifies nothing about a single run.
    """
    r, kl, n, lam = checked(empirical_risk=empirical_risk, kl=kl, n=n, lam=lam)
    return unwrap(r + lam / (8 * n) + kl / lam)
