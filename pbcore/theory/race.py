"""PAC-Bayes against a test set, with the same number of labels and the same rules.

The rules err independently of each other. Each method's bound is valid on its own sample. The
results here are averages of those bounds over simulated samples, and so are no bounds themselves.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pbcore.theory.baselines import clopper_pearson
from pbcore.theory.bounds.catoni import catoni
from pbcore.theory.gibbs import learn
from pbcore.theory.validation import Array, Value

TRUE_RISKS = np.linspace(0.05, 0.5, 100)
SAMPLES, DELTA = 1000, 0.05


class Average(NamedTuple):
    bound: Value
    #: The standard error of `bound`, which comes from simulating it.
    uncertainty: Value
    true_risk: Value


def _average(bounds: Array, true_risks: Array) -> Average:
    return Average(bounds.mean(), bounds.std() / math.sqrt(SAMPLES), true_risks.mean())


def _errors(n: int, rng: np.random.Generator) -> Array:
    return np.asarray(rng.binomial(n, TRUE_RISKS, (SAMPLES, len(TRUE_RISKS))))


@lru_cache(maxsize=16)
def _empirical_risks(n: int) -> Array:
    """Cached because a drag tries every prior on the same samples."""
    return _errors(n, np.random.default_rng([0, n])) / n


def spoiled_prior(spoil: float) -> Array:
    """Weights that grow with the true risk: the worst rule has 10^spoil times that of the best."""
    weights = np.logspace(0, spoil, len(TRUE_RISKS))
    return np.asarray(weights / weights.sum())


@lru_cache(maxsize=1024)
def pac_bayes(n: int, spoil: float) -> Average:
    """Catoni's bound on the Gibbs posterior. Both take λ = 10√n, which needs no labels."""
    lam, prior = 10 * math.sqrt(n), spoiled_prior(spoil)
    gibbs = learn(empirical_risks=_empirical_risks(n), true_risks=TRUE_RISKS, prior=prior, lam=lam)
    bounds = catoni(empirical_risk=gibbs.empirical_risk, kl=gibbs.kl, n=n, delta=DELTA, lam=lam)
    return _average(bounds, gibbs.true_risk)


@lru_cache(maxsize=1024)
def hold_out(n: int, tested: int) -> Average:
    """Picks the best rule on n − `tested` labels, and bounds its risk with the others."""
    rng = np.random.default_rng([1, n, tested])
    errors = _errors(n - tested, rng)
    # Ties are broken at random. Taking the first would favour the rules that are truly better.
    picked = TRUE_RISKS[np.argmin(errors + rng.random(errors.shape), axis=1)]
    counts, places = np.unique(rng.binomial(tested, picked), return_inverse=True)
    bounds = clopper_pearson(errors=counts, n=tested, delta=DELTA)
    return _average(bounds[places], picked)


def lead(first: Average, second: Average) -> Value:
    """1 where `first` has the lower bound, −1 where `second` has, and 0 if too close to call."""
    gap = second.bound - first.bound
    is_clear = np.abs(gap) > 3 * np.hypot(first.uncertainty, second.uncertainty)
    return np.where(is_clear, np.sign(gap), 0).astype(int)
