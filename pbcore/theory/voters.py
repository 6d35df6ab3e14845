"""A world of weak rules that vote, in which the truth is known.

On a share `coincide` of all examples, one coin decides whether every rule errs. On the others each
rule has a coin of its own. Prior and posterior both weigh the rules equally, so KL is 0.
"""

import math

import numpy as np

from pbcore.theory.validation import Value

RULES, RULE_ERROR, EXAMPLES = 51, 0.2, 20_000
#: How often most of the rules err, where each has its own coin.
_MOST_ERR = sum(
    math.comb(RULES, k) * RULE_ERROR**k * (1 - RULE_ERROR) ** (RULES - k)
    for k in range(RULES // 2 + 1, RULES + 1)
)


def true_vote_error(coincide: Value) -> Value:
    return coincide * RULE_ERROR + (1 - coincide) * _MOST_ERR


def measured(coincide: Value, seed: int) -> dict[str, Value]:
    """The inputs of the bounds on one sample. Every value of `coincide` gets the same coins."""
    rng = np.random.default_rng(seed)
    shared = np.searchsorted(np.sort(rng.random(EXAMPLES)), coincide)
    # The share of the rules that err on each example, with one coin and with a coin each.
    together = rng.random(EXAMPLES) < RULE_ERROR
    apart = rng.binomial(RULES, RULE_ERROR, EXAMPLES) / RULES

    def mean(power: int) -> Value:
        changes = np.append(0, np.cumsum(together - apart**power))
        return (np.sum(apart**power) + changes[shared]) / EXAMPLES

    risk, both_err = mean(1), mean(2)
    return {
        "empirical_risk": risk,
        "tandem_risk": np.minimum(both_err, risk),
        "disagreement": np.maximum(2 * (risk - both_err), 0),
        "kl": 0,
        "n": EXAMPLES,
    }
