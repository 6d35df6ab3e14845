"""A classifier with two weights, whose Gibbs risk, KL and bound are all exact.

The classifier is sign(w·x), the prior N(0, I) and the posterior N(mean, I), as in Langford and
Shawe-Taylor (2002). A `mean` has the two weights along its last axis.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.bounds.maurer import maurer
from pbcore.theory.validation import Array, ByShape

#: The classes y = ±1 are equally likely, and x is drawn from N(y·CENTRE, I).
CENTRE = np.array([1.4, 0.8])
_ANGLES = np.linspace(0, 2 * np.pi, 181)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
#: This far from the best mean, KL alone puts the bound above any level that is drawn.
_FAR = 30.0


def _normal_cdf(z: Array) -> Array:
    # Deferred: importing SciPy would double the start-up time of every page.
    from scipy.special import ndtr

    return np.asarray(ndtr(z))


def _error_chances(mean: ArrayLike, directions: Array) -> Array:
    """How often a drawn classifier errs on an example whose y·x points in each direction."""
    return _normal_cdf(-np.asarray(mean, dtype=float) @ directions.T)


def kl(mean: ArrayLike) -> ByShape:
    return np.square(mean).sum(axis=-1) / 2


def true_risk(mean: ArrayLike) -> ByShape:
    """The Gibbs risk on new examples: an integral over the direction of y·x."""
    directions = _DIRECTIONS[:-1]
    along = directions @ CENTRE
    # The density of the direction of a Gaussian vector, up to a constant factor.
    density = 1 + np.sqrt(2 * np.pi) * along * np.exp(along**2 / 2) * _normal_cdf(along)
    return _error_chances(mean, directions) @ density / density.sum()


class Sample:
    """n examples, and Maurer's bound on them for any posterior."""

    def __init__(self, *, n: int, delta: float, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self.n, self.delta = n, delta
        self.y = rng.choice([-1.0, 1.0], size=n)
        self.x = self.y[:, None] * CENTRE + rng.standard_normal((n, 2))
        self._directions = self.y[:, None] * self.x / np.linalg.norm(self.x, axis=1, keepdims=True)

    def empirical_risk(self, mean: ArrayLike) -> ByShape:
        return _error_chances(mean, self._directions).mean(axis=-1)

    def bound(self, mean: ArrayLike) -> ByShape:
        risk = self.empirical_risk(mean)
        return maurer(empirical_risk=risk, kl=kl(mean), n=self.n, delta=self.delta)

    @cached_property
    def best(self) -> Array:
        """The mean with the least bound."""
        from scipy.optimize import minimize

        return np.asarray(minimize(self.bound, np.zeros(2)).x)

    def level_curves(self, levels: ArrayLike) -> Array:
        """The means at which the bound equals each level, as (levels, points, 2).

        Each is found by bisection along rays from the best mean. A level under the least bound
        has NaN.
        """
        level = np.asarray(levels, dtype=float)[:, None, None]
        reach = np.zeros((len(level), len(_DIRECTIONS), 1))
        for step in _FAR / 2.0 ** np.arange(1, 15):
            inside = self.bound(self.best + (reach + step) * _DIRECTIONS)[..., None] <= level
            reach += step * inside
        return np.where(level > self.bound(self.best), self.best + reach * _DIRECTIONS, np.nan)
