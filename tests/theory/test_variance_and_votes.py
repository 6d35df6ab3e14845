"""The bounds that use more than the risk, in simulated worlds whose truth is known."""

import numpy as np
import pytest

import pbcore
from pbcore.theory.catalogue import BOUNDS

USUAL = {"kl": 5, "n": 1000, "delta": 0.05}
SAMPLES, DELTA = 1000, 0.3


def test_the_default_variance_is_that_of_a_loss_that_counts_mistakes():
    def bound(**variance):
        return pbcore.unexpected_bernstein(empirical_risk=0.1, **variance, **USUAL)

    assert bound() == bound(variance=3) == pytest.approx(bound(variance=0.09))
    assert bound(variance=0.02) < pbcore.lowest_possible(empirical_risk=0.1, **USUAL) < bound()


def test_unexpected_bernstein_covers_the_luckiest_of_many_rules_with_a_graded_loss():
    rules, n, truth = 1000, 200, 0.1
    # Each rule's loss is 0 or 0.5, so its variance is well under that of a count of mistakes.
    risks = 0.5 * np.random.default_rng(0).binomial(n, 2 * truth, (SAMPLES, rules)).min(axis=1) / n
    given = {"empirical_risk": risks, "variance": risks * (0.5 - risks), "n": n, "delta": DELTA}
    assert (pbcore.unexpected_bernstein(**given, kl=np.log(rules)) < truth).mean() <= DELTA
    # The world is hard enough to catch a bound that did not pay for the search.
    assert (pbcore.unexpected_bernstein(**given, kl=0) < truth).mean() > DELTA


@pytest.mark.parametrize("name", ["twice_maurer", "tandem", "c_bound"])
def test_a_bound_covers_the_luckiest_of_many_votes_where_it_is_nearly_tight(name):
    # Two voters never err together, so each mistake is a tie, and a tie counts as the vote's.
    committees, n, truth = 300, 2000, 0.3
    ties = np.random.default_rng(1).binomial(n, truth, (SAMPLES, committees)).min(axis=1) / n
    given = {"empirical_risk": ties / 2, "tandem_risk": ties / 4, "disagreement": ties / 2}
    values = BOUNDS[name].evaluate(**given, kl=np.log(committees), n=n, delta=DELTA)
    assert (values < truth).mean() <= DELTA
    assert (ties < truth).all() and np.median(values) < 1.6 * truth


def test_voters_cannot_disagree_more_than_their_errors_allow():
    assert pbcore.c_bound(empirical_risk=0.1, disagreement=0.18, **USUAL) < 1
    with pytest.raises(ValueError, match=r"disagreement.*0\.19 cannot occur with r = 0\.1"):
        pbcore.c_bound(empirical_risk=0.1, disagreement=[0.1, 0.19], **USUAL)


def test_planning_solves_for_all_that_a_vote_s_bound_depends_on():
    n = pbcore.samples_needed("tandem", tandem_risk=0.02, kl=5, delta=0.05, target=0.1)
    values = pbcore.tandem(tandem_risk=0.02, kl=5, n=[n, n - 1], delta=0.05)
    assert values[0] <= 0.1 < values[1]
    given = {"disagreement": 0.3, "kl": 1, "n": 10**6, "delta": 0.05}
    risk = pbcore.risk_allowed("c_bound", target=0.15, **given)
    assert risk > 0.15 and pbcore.c_bound(empirical_risk=risk, **given) == pytest.approx(0.15)
    with pytest.raises(ValueError, match="does not depend on r"):
        pbcore.risk_allowed("tandem", tandem_risk=0.02, target=0.3, **USUAL)
    with pytest.raises(ValueError, match="cannot occur"):
        pbcore.kl_allowed("tandem", empirical_risk=0.1, tandem_risk=0.2, n=9, delta=0.1, target=0.9)
    with pytest.raises(ValueError, match=r"^tandem_risk must"):
        pbcore.samples_needed("tandem", kl=5, delta=0.05, target=0.1)
