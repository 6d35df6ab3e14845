"""Random rules on labels that are coin flips. Every rule's true risk is ½."""

import math

import numpy as np

from pbcore.theory.validation import Array, Value

TRUE_RISK = 0.5


def rule_errors(*, n: int, rules: int, seed: int) -> Array:
    """How many of n coin flips each of `rules` independent random guessers gets wrong."""
    rng = np.random.default_rng(seed)
    labels, guesses = rng.integers(2, size=n), rng.integers(2, size=(rules, n))
    return np.asarray((guesses != labels).sum(axis=1), dtype=float)


def mean_of_best(errors: Array, tried: Value, kept: Value) -> Value:
    """The mean errors of the best `kept` among the first `tried` rules. Both may be arrays.

    >>> mean_of_best(np.array([5, 2, 4, 1]), tried=np.array([2, 3, 4]), kept=2)
    array([3.5, 3. , 1.5])
    """
    # A rule adds 1 for each count that it exceeds, which saves a sort for each `tried`.
    within = np.cumsum(errors[:, None] <= np.arange(errors.max()), axis=0)[tried - 1]
    return np.maximum(np.expand_dims(kept, -1) - within, 0).sum(axis=-1) / kept


def failure_chance(by_errors: Array, rules: int) -> float:
    """The chance that a promise about the best of `rules` guessers lies under the true risk.

    `by_errors[k]` is what is promised after k errors, and does not fall as k grows.

    >>> failure_chance(np.array([0.4, 0.7, 1.0]), rules=2)
    0.4375
    """
    n = len(by_errors) - 1
    one_rule = sum(math.comb(n, int(k)) for k in np.flatnonzero(by_errors < TRUE_RISK)) / 2**n
    return round(-math.expm1(rules * math.log1p(-one_rule)), 15)
