import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pbcore

RISKS, PRIOR = np.array([0.1, 0.15, 0.4]), [0.2, 0.3, 0.5]
FIXED = {"n": 200, "delta": 0.05}


@given(weights=st.lists(st.floats(0.001, 1), min_size=3, max_size=3), lam=st.floats(0.1, 300))
def test_a_rival_loses_to_the_gibbs_posterior_by_its_divergence_from_it(weights, lam):
    rival = np.array(weights) / sum(weights)
    gibbs = pbcore.gibbs_posterior(empirical_risks=RISKS, prior=PRIOR, lam=lam)
    kl = pbcore.categorical_kl(rival, PRIOR)
    theirs = pbcore.catoni_linear(empirical_risk=rival @ RISKS, kl=kl, lam=lam, **FIXED)
    best = pbcore.gibbs_oracle(empirical_risks=RISKS, prior=PRIOR, lam=lam, **FIXED)
    assert theirs - best == pytest.approx(pbcore.categorical_kl(rival, gibbs) / lam, abs=1e-10)


def test_the_oracle_inequality_is_the_least_of_its_right_side():
    rivals = np.random.default_rng(0).dirichlet([1, 1, 1], 3000)
    kl = np.array([pbcore.categorical_kl(rival, PRIOR) for rival in rivals])
    sides = rivals @ RISKS + 20 / (4 * 200) + 2 * (kl + np.log(2 / 0.05)) / 20
    value = pbcore.oracle_inequality(true_risks=RISKS, prior=PRIOR, lam=20, **FIXED)
    assert value <= sides.min() < value + 1e-3


def test_a_rule_outside_the_prior_gets_no_weight():
    posterior = pbcore.gibbs_posterior(empirical_risks=[0, 1], prior=[0, 1], lam=1e9)
    assert posterior.tolist() == [0, 1]
