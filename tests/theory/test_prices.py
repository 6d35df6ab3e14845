import numpy as np
import pytest

from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.prices import level_curve, running_totals
from tests.bound_inputs import ON_GIBBS

GIVEN = {"n": 1000, "delta": 0.05, "lam": 300}


def test_the_price_of_the_sample_is_the_bound_without_kl():
    totals = running_totals(BOUNDS["mcallester"], empirical_risk=0.1, kl=5, **GIVEN)
    cost = np.log(2 * np.sqrt(1000) / 0.05)
    assert totals == pytest.approx(
        [0.1, 0.1 + (cost / 2000) ** 0.5, 0.1 + ((cost + 5) / 2000) ** 0.5]
    )


@pytest.mark.parametrize("bound", ON_GIBBS.values(), ids=ON_GIBBS)
def test_a_bound_keeps_its_value_along_a_level_curve_and_never_passes_it(bound):
    kl, risk = level_curve(bound, 0.3, GIVEN, 0.01)
    values = bound.evaluate(empirical_risk=risk, kl=kl, **GIVEN)
    assert (kl[0], risk[-1]) == pytest.approx((0.01, 0))
    assert values.max() <= 0.3
    # Ten bisections of 0.3 leave under 0.0003 of risk, a third of a pixel.
    assert bound.evaluate(empirical_risk=risk + 3e-4, kl=1.003 * kl, **GIVEN).min() > 0.3


def test_a_level_that_nothing_reaches_has_no_curve():
    assert np.isnan(level_curve(BOUNDS["maurer"], 0.001, GIVEN, 0.01)[1]).all()
