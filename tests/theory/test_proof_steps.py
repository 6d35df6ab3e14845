"""The chain of the proof, against direct calculations and against what the theory promises."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import binom

import pbcore
from pbcore.theory.bounds.maurer import xi
from pbcore.theory.proof_steps import simulate

WORLD = {"true_risks": np.linspace(0.3, 0.5, 300), "n": 30, "lam": 100.0}


@pytest.mark.parametrize("cheat", [False, True])
def test_the_chain_is_what_its_formulas_give(cheat):
    true, n = WORLD["true_risks"], WORLD["n"]
    risks = np.random.default_rng(4).binomial(n, true) / n
    posterior = softmax(-WORLD["lam"] * risks)
    prior = posterior if cheat else np.full(len(true), 1 / len(true))
    f, kl = n * pbcore.bernoulli_kl(risks, true), pbcore.categorical_kl(posterior, prior)
    wanted = [
        n * pbcore.bernoulli_kl(posterior @ risks, posterior @ true),
        posterior @ f,
        kl + logsumexp(f, b=prior),
        kl + np.log(xi(n) / 0.1),
        kl + np.log(2 * np.sqrt(n) / 0.1),
    ]
    chain = simulate(**WORLD, samples=1, seed=4)[cheat].chain(0.1)
    assert np.ravel(chain) == pytest.approx(wanted)


@pytest.mark.parametrize("true_risk", [0.05, 0.3, 0.5])
def test_the_mean_of_exp_f_is_xi_whatever_the_true_risk(true_risk):
    errors = np.arange(51)
    exp_f = np.exp(50 * pbcore.bernoulli_kl(errors / 50, true_risk))
    assert binom.pmf(errors, 50, true_risk) @ exp_f == pytest.approx(xi(50))


@pytest.mark.parametrize("delta", [0.05, 0.5])
def test_only_markovs_step_fails_and_only_the_cheat_makes_it_fail_too_often(delta):
    for cheat in (False, True):
        chain = simulate(**WORLD, samples=2000, seed=1)[cheat].chain(delta)
        first, second, markov, last = ((a > b + 1e-9).mean() for a, b in pairwise(chain))
        assert first == second == last == 0 < markov
        assert (markov > delta) == cheat
