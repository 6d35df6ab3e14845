"""The simulated worlds of the lessons have the truth that they state."""

import math

import numpy as np
import pytest

import pbcore
from pbcore.ui.views.learn import votes
from pbcore.ui.views.learn.threshold_task import ThresholdTask
from pbcore.ui.views.learn.why import TRUE_RISK, failure_chance, rule_errors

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


@pytest.mark.parametrize("coincide", [0, 0.3, 1])
def test_the_votes_have_the_truth_and_the_inputs_that_the_lesson_states(coincide):
    rng, n = np.random.default_rng(2), 40_000
    errs = rng.random((n, votes.RULES)) < votes.RULE_ERROR
    errs = np.where(rng.random((n, 1)) < coincide, errs[:, :1], errs)
    share = errs.mean(axis=1)
    assert votes.true_vote_error(coincide) == pytest.approx((share >= 0.5).mean(), abs=0.006)
    sample = votes.sample_inputs(coincide, seed=0)
    expected = share.mean(), (share**2).mean(), (2 * share * (1 - share)).mean()
    names = ("empirical_risk", "tandem_risk", "disagreement")
    assert [sample[name] for name in names] == pytest.approx(expected, abs=0.02)


def test_empirical_risks_average_to_the_true_ones():
    world = ThresholdTask(features=3, noise=0.2)
    risks = world.empirical_risks(n=400, samples=500, rng=np.random.default_rng(0))
    # The standard error is 0.0011.
    assert risks.mean(axis=0) == pytest.approx(world.true_risks, abs=0.005)


def test_honest_bounds_hold_where_a_prior_that_saw_the_data_fails():
    got = ThresholdTask(features=500, noise=0.4).experiment(n=50, samples=300, lam=500, seed=1)
    given = {"empirical_risk": got["empirical_risk"], "n": 50, "delta": 0.05}
    assert np.mean(pbcore.maurer(kl=got["kl"], **given) < got["true_risk"]) <= 0.01
    assert np.mean(pbcore.maurer(kl=0, **given) < got["true_risk"]) > 0.5
