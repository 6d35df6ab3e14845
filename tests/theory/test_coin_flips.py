import math

import numpy as np
import pytest

import pbcore
from pbcore.theory.coin_flips import TRUE_RISK, failure_chance, rule_errors

N = 50
FIXED = {"n": N, "delta": 0.05}
FOR_ONE_RULE = pbcore.clopper_pearson(errors=np.arange(N + 1), **FIXED)


@pytest.mark.parametrize("rules", [1, 5, 40])
def test_the_chance_of_failure_is_what_repeating_the_experiment_gives(rules):
    best = [int(rule_errors(n=N, rules=rules, seed=seed).min()) for seed in range(3000)]
    chance = failure_chance(FOR_ONE_RULE, rules)
    error = math.sqrt(chance * (1 - chance) / len(best))
    assert np.mean(FOR_ONE_RULE[best] < TRUE_RISK) == pytest.approx(chance, abs=4 * error)


def test_the_bound_for_one_rule_breaks_at_two_and_paying_log_m_never_does():
    assert failure_chance(FOR_ONE_RULE, 1) <= 0.05 < failure_chance(FOR_ONE_RULE, 2)
    for rules in range(1, 1001):
        paid = pbcore.occam(empirical_risk=np.arange(N + 1) / N, bits=math.log2(rules), **FIXED)
        assert failure_chance(paid, rules) <= 0.05
