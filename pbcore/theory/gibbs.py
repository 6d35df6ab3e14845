"""The Gibbs posterior on a finite class, and the relatives of Catoni's linear bound."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.arguments import describe, describe_bound, returns_a_bound, validate
from pbcore.theory.bounds.catoni import catoni_linear
from pbcore.theory.validation import Array, ByShape, Value, distribution, unwrap

_RULES = {
    "empirical_risks": "Each rule's loss on the sample, from 0 to 1, along the last axis.",
    "true_risks": "Each rule's true risk, from 0 to 1, along the last axis.",
    "prior": "The prior probability of each rule. They add up to 1.",
}


def _tilt(name: str, given: ArrayLike, factor: Value, prior: ArrayLike) -> tuple[Value, Array]:
    """log E_P e^f along the last axis for f = factor·given, and the distribution ∝ P·e^f."""
    values = factor * validate(**{name: given})[0]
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
    # If f is nearly constant the total is close to 1, and its logarithm is mostly rounding error.
    deficit = (prior * np.expm1(values - top)).sum(axis=-1, keepdims=True)
    log_total = np.where(total > 0.5, np.log1p(np.maximum(deficit, -0.5)), np.log(total))
    return (top + log_total)[..., 0], weights / total


def donsker_varadhan(*, values: ArrayLike, prior: ArrayLike) -> ByShape:
    """The log-moment log Σ prior[i]·exp(values[i]) on a finite set.

    It is the maximum over all distributions Q of Σ Q[i]·values[i] − KL(Q‖prior), by the variational
    formula of Donsker and Varadhan (1975).

    Parameters
    ----------
    values
        A finite number for each element of the set, along the last axis.
    prior
        The probability of each element. They add up to 1.

    Returns
    -------
    float or ndarray
        The log-moment, taken over the last axis.

    Examples
    --------
    >>> donsker_varadhan(values=[2, 2], prior=[0.5, 0.5])
    2.0
    """
    return unwrap(_tilt("values", values, 1, prior)[0])


@describe(
    **_RULES, lam="The inverse temperature λ, above 0. An array broadcasts against the other axes."
)
def gibbs_posterior(*, empirical_risks: ArrayLike, prior: ArrayLike, lam: ArrayLike) -> Array:
    """The Gibbs posterior on a finite class: Q[i] ∝ prior[i]·exp(−lam·empirical_risks[i]).

    It minimises Σ Q[i]·empirical_risks[i] + KL(Q‖prior)/lam, and so both `catoni` and
    `catoni_linear` at this lam (Catoni 2007).

    Returns
    -------
    ndarray
        The probability of each rule, along the last axis.

    Examples
    --------
    >>> gibbs_posterior(empirical_risks=[0.1, 0.2], prior=[0.5, 0.5], lam=10).round(3)
    array([0.731, 0.269])
    """
    return _tilt("empirical_risks", empirical_risks, -validate(lam=lam)[0][..., None], prior)[1]


@describe(**_RULES)
@returns_a_bound
def gibbs_oracle(
    *, empirical_risks: ArrayLike, prior: ArrayLike, n: ArrayLike, delta: ArrayLike, lam: ArrayLike
) -> ByShape:
    """The bound of Catoni (2003) for the Gibbs posterior on a finite class.

    With probability at least 1 − delta over the sample, `gibbs_posterior` at this lam has a true
    Gibbs risk

        R ≤ −log(Σ prior[i]·exp(−lam·empirical_risks[i]))/lam + lam/(8n) + log(1/delta)/lam.

    No posterior has a smaller `catoni_linear` at this lam. The loss lies in [0, 1]. The prior,
    delta and lam are fixed before seeing the data.

    Examples
    --------
    >>> rules = {"empirical_risks": [0.1, 0.2], "prior": [0.5, 0.5]}
    >>> round(gibbs_oracle(**rules, n=1000, delta=0.05, lam=200), 5)
    0.14344
    """
    n, delta, lam = validate(n=n, delta=delta, lam=lam)
    free_energy = -_tilt("empirical_risks", empirical_risks, -lam[..., None], prior)[0] / lam
    return unwrap(free_energy + catoni_linear(empirical_risk=0, kl=0, n=n, delta=delta, lam=lam))


@describe(**_RULES)
@returns_a_bound
def oracle_inequality(
    *, true_risks: ArrayLike, prior: ArrayLike, n: ArrayLike, delta: ArrayLike, lam: ArrayLike
) -> ByShape:
    """How close the Gibbs posterior on a finite class comes to the best distribution.

    With probability at least 1 − delta over the sample, `gibbs_posterior` at this lam has a true
    Gibbs risk

        R ≤ min over Q of [Σ Q[i]·true_risks[i] + lam/(4n) + 2·(KL(Q‖prior) + log(2/delta))/lam].

    It is `catoni_linear` used in both directions (Alquier, *User-friendly introduction to PAC-Bayes
    bounds*). It needs every rule's true risk, so it cannot serve as a certificate. The loss lies in
    [0, 1]. The prior, delta and lam are fixed before seeing the data.

    Examples
    --------
    >>> rules = {"true_risks": [0.1, 0.2], "prior": [0.5, 0.5]}
    >>> round(oracle_inequality(**rules, n=1000, delta=0.05, lam=200), 5)
    0.19382
    """
    n, delta, lam = validate(n=n, delta=delta, lam=lam)
    log_moment = _tilt("true_risks", true_risks, -lam[..., None] / 2, prior)[0]
    return unwrap(lam / (4 * n) + 2 * (np.log(2 / delta) - log_moment) / lam)


@describe_bound(
    empirical_risk="The loss of w on the sample, from 0 to 1.",
    log_ratio="log (dQ/dP)(w), the log ratio of the two densities at w. It can be negative.",
)
def single_draw(
    *,
    empirical_risk: ArrayLike,
    log_ratio: ArrayLike,
    n: ArrayLike,
    delta: ArrayLike,
    lam: ArrayLike,
) -> Value:
    """The bound of Catoni (2007) for one predictor w drawn from the posterior Q.

    With probability at least 1 − delta over the sample and the draw together, w has a true risk

        R ≤ empirical_risk + lam/(8n) + (log_ratio + log(1/delta))/lam.

    The loss lies in [0, 1]. The prior P, delta, lam and the rule that makes Q are fixed before
    seeing the data. Keeping the best of K draws needs delta/K.

    Examples
    --------
    >>> round(single_draw(empirical_risk=0.1, log_ratio=5, n=1000, delta=0.05, lam=300), 5)
    0.16415
    """
    r, log_ratio, n, delta, lam = validate(
        empirical_risk=empirical_risk, log_ratio=log_ratio, n=n, delta=delta, lam=lam
    )
    return unwrap(r + lam / (8 * n) + (log_ratio - np.log(delta)) / lam)


@describe_bound(
    empirical_risk="The empirical Gibbs risk, averaged over samples, from 0 to 1.",
    kl="KL(Q‖P) in nats, averaged over samples.",
)
def in_expectation(
    *, empirical_risk: ArrayLike, kl: ArrayLike, n: ArrayLike, lam: ArrayLike
) -> Value:
    """The counterpart of `catoni_linear` (Catoni 2003) on average over samples.

    The true Gibbs risk R, averaged over samples, satisfies

        E R ≤ empirical_risk + lam/(8n) + kl/lam.

    The inputs are averages over samples too, so it certifies nothing about a single run. The loss
    lies in [0, 1]. The prior and lam are fixed before seeing the data.

    Examples
    --------
    >>> round(in_expectation(empirical_risk=0.1, kl=5, n=1000, lam=200), 5)
    0.15
    """
    r, kl, n, lam = validate(empirical_risk=empirical_risk, kl=kl, n=n, lam=lam)
    return unwrap(r + lam / (8 * n) + kl / lam)


@dataclass(frozen=True)
class GibbsLearner:
    """The Gibbs posterior over rules of known true risk.

    Each field has an entry for each sample, or for each λ.
    """

    posterior: Array
    empirical_risk: Array
    true_risk: Array
    kl: Array


def learn(*, empirical_risks: Array, true_risks: Array, prior: Array, lam: Value) -> GibbsLearner:
    """The rules lie along the last axis, and `lam` broadcasts against the others."""
    exponent = np.expand_dims(lam, -1) * (empirical_risks.min(-1, keepdims=True) - empirical_risks)
    posterior = prior * np.exp(exponent)
    total = posterior.sum(axis=-1)
    posterior /= total[..., None]

    def mean(by_rule: Array) -> Array:
        means: Array = np.einsum("...i,...i", posterior, by_rule)
        return means

    kl = np.maximum(mean(exponent) - np.log(total), 0)
    return GibbsLearner(posterior, np.minimum(mean(empirical_risks), 1), mean(true_risks), kl)
