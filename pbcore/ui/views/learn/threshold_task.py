"""Threshold rules whose true risks are known, for counting how often a bound fails."""

from dataclasses import dataclass

import numpy as np

from pbcore.theory.gibbs import GibbsLearner, learn
from pbcore.theory.validation import Array

THRESHOLDS = np.arange(1, 10) / 10
#: The position of the best rule, 1[x₁ ≥ ½].
BEST_RULE = 4
_SAMPLES_AT_ONCE = 50


@dataclass(frozen=True)
class ThresholdTask:
    """x is uniform on [0, 1]^features, and y = 1[x₁ ≥ ½], flipped with probability `noise`.

    The rules are 1[x_i ≥ θ] for each feature and each θ of `THRESHOLDS`. The prior is uniform.

    >>> ThresholdTask(features=1, noise=0.2).true_risks[3:6].round(2)
    array([0.26, 0.2 , 0.26])
    """

    features: int
    noise: float

    @property
    def true_risks(self) -> Array:
        risks = np.full((self.features, len(THRESHOLDS)), 0.5)
        risks[0] = self.noise + (1 - 2 * self.noise) * np.abs(THRESHOLDS - 0.5)
        return risks.ravel()

    @property
    def prior(self) -> Array:
        rules = self.features * len(THRESHOLDS)
        return np.full(rules, 1 / rules)

    def empirical_risks(self, *, n: int, samples: int, rng: np.random.Generator) -> Array:
        """Each rule's error on each of `samples` independent samples: (samples, rules)."""
        # A rule's answer depends only on which tenth of [0, 1] the feature is in, so draw that.
        tenth = rng.integers(10, size=(n, samples, self.features), dtype=np.uint8)
        y = (tenth[..., :1] >= 5) ^ (rng.random((n, samples, 1)) < self.noise)
        errors = [((tenth >= k) != y).sum(axis=0, dtype=np.uint32) for k in range(1, 10)]
        return np.asarray(np.stack(errors, axis=-1).reshape(samples, -1) / n)

    def learn(self, empirical_risks: Array, lam: Array | float) -> GibbsLearner:
        return learn(
            empirical_risks=empirical_risks, true_risks=self.true_risks, prior=self.prior, lam=lam
        )

    def experiment(self, *, n: int, samples: int, lam: float, seed: int) -> dict[str, Array]:
        """For many samples: the Gibbs posterior's risks and KL, and the best rule's errors."""
        rng = np.random.default_rng(seed)
        blocks = []
        for start in range(0, samples, _SAMPLES_AT_ONCE):
            count = min(_SAMPLES_AT_ONCE, samples - start)
            risks = self.empirical_risks(n=n, samples=count, rng=rng)
            learner = self.learn(risks, lam)
            errors = np.round(n * risks[:, BEST_RULE])
            blocks.append([learner.empirical_risk, learner.true_risk, learner.kl, errors])
        names = ("empirical_risk", "true_risk", "kl", "errors")
        return dict(zip(names, np.concatenate(blocks, axis=1), strict=True))
