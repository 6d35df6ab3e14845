"""What the Gibbs posterior achieves over finitely many rules whose true risks are known."""

from dataclasses import dataclass

import numpy as np

from pbcore.theory.validation import Array, Value


@dataclass(frozen=True)
class GibbsLearner:
    """Each field has an entry for each sample, or for each λ."""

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
