"""The known values were computed apart from pbcore."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pbcore
from pbcore.planning.experiment import Experiment

MNIST = {
    "rows": 60_000,
    "prior_fraction": 0.5,
    "priors": 10,
    "draws": 1000,
    "empirical_risk": 0.02,
    "kl": 100,
    "delta": 0.05,
}
SMALL = {"rows": 2000, "priors": 4, "draws": 100, "empirical_risk": 0.05, "kl": 20}


def certificate(plan, inputs, delta_mc, bound=pbcore.maurer, **more):
    priors, risk = inputs["priors"], inputs["empirical_risk"]
    upper = pbcore.monte_carlo_upper(
        empirical_risk=risk, draws=inputs["draws"], delta_mc=delta_mc / priors
    )
    delta = (inputs["delta"] - delta_mc) / priors
    return bound(empirical_risk=upper, kl=inputs["kl"], n=plan.n, delta=delta, **more)


@pytest.mark.parametrize(
    ("changes", "value", "share"),
    [
        ({"priors": 1}, 0.052709, 0.968),
        ({}, 0.058763, 0.961),
        ({"draws": 150_000}, 0.036280, 0.633),
        (SMALL, 0.253605, 0.891),
    ],
)
def test_the_forecast_and_the_split_are_the_known_ones(changes, value, share):
    plan = pbcore.plan_experiment(**MNIST | changes)
    assert plan.value == pytest.approx(value, abs=5e-7)
    assert plan.delta_mc / 0.05 == pytest.approx(share, abs=1e-9)
    assert plan.delta_mc + plan.delta_bound == pytest.approx(0.05, rel=1e-15)


@given(
    rows=st.integers(100, 10**7),
    priors=st.integers(1, 1000),
    draws=st.integers(30, 10**8),
    empirical_risk=st.floats(0, 0.4),
    kl=st.floats(0, 50),
)
def test_the_forecast_is_the_certificate_at_the_best_split(**drawn):
    inputs = MNIST | drawn
    plan = pbcore.plan_experiment(**inputs)
    assert plan.value == pytest.approx(certificate(plan, inputs, plan.delta_mc), rel=1e-10)
    every_split = certificate(plan, inputs, 0.05 * np.arange(1, 1000) / 1000)
    assert plan.value <= every_split.min() * (1 + 1e-10)


def test_lambda_is_the_best_for_the_guesses():
    plan = pbcore.plan_experiment(**MNIST)
    lams = plan.lam * np.array([0.99, 1, 1.01])
    values = certificate(plan, MNIST, plan.delta_mc, pbcore.catoni, lam=lams)
    assert values.argmin() == 1 and values[1] < plan.value


@pytest.mark.parametrize("draws", [0, None])
@pytest.mark.parametrize("risk", [0, 0.05, 1])
def test_an_exact_error_leaves_all_of_delta_to_the_bound_and_lambda_finite(draws, risk):
    inputs = {"empirical_risk": risk, "kl": 1000, "delta": 0.05}
    plan = pbcore.plan_experiment(rows=60_000, draws=draws, **inputs)
    assert (plan.n, plan.delta_bound, plan.delta_mc) == (60_000, 0.05, 0)
    assert plan.value == pbcore.maurer(n=60_000, **inputs) and 0 < plan.lam < math.inf


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("rows", 0), ("rows", 10.5), ("prior_fraction", 1), ("prior_fraction", 50)],
        *[("priors", 0), ("draws", -1), ("draws", 2.5), ("empirical_risk", 2)],
        *[("kl", math.nan), ("kl", [1, 2]), ("delta", 0)],
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        pbcore.plan_experiment(**MNIST | {name: value})


def test_a_share_that_leaves_no_row_to_certify_is_refused():
    with pytest.raises(ValueError, match="prior_fraction must leave a row"):
        pbcore.plan_experiment(**MNIST | {"rows": 10, "prior_fraction": 0.99})


def test_the_known_break_even_kls():
    data_free = {"prior_fraction": 0, "priors": 1, "draws": 0, "empirical_risk": 0.05, "kl": 1000}
    even = Experiment(**MNIST | data_free).break_even_kl(np.array([0.25, 0.5, 0.75, 0.9999]))
    assert even[:3] == pytest.approx([747.8, 495.7, 243.8], abs=0.1) and np.isnan(even[3])


def test_the_known_errors_that_each_sigma_allows():
    plan = Experiment(**MNIST | {"rows": 2000, "prior_fraction": 0, "priors": 1, "draws": 0})
    allowed = plan.risk_allowed(4.5 / np.array([0.1, 0.2, 0.3, 1]) ** 2, 0.2)
    assert np.isnan(allowed[0])
    assert allowed[1:] == pytest.approx([0.0756, 0.1105, 0.1574], abs=1e-4)


def test_a_plan_that_breaks_even_has_the_same_forecast_and_never_a_higher_one():
    plan = Experiment(**MNIST)
    for changes in (
        {"prior_fraction": 0.75, "kl": plan.break_even_kl(0.75).item()},
        {"kl": 25, "empirical_risk": plan.risk_allowed(25, plan.value).item()},
    ):
        assert plan.value - 1e-4 < pbcore.plan_experiment(**MNIST | changes).value <= plan.value


@given(
    rows=st.integers(10, 10**10),
    draws=st.sampled_from([0, 100, 10**9]),
    kl=st.floats(0, 1e4),
    target=st.floats(1e-6, 0.99),
)
def test_the_error_allowed_meets_the_target_and_a_little_more_misses_it(rows, draws, kl, target):
    plan = Experiment(**MNIST | {"rows": rows, "draws": draws, "kl": kl})
    allowed = plan.risk_allowed(kl, target).item()

    def forecast(risk):
        return replace(plan, empirical_risk=risk).forecast(plan.delta_mc)

    if math.isnan(allowed):
        assert forecast(0) > target
    else:
        assert forecast(allowed) <= target * (1 + 1e-9) < forecast(allowed + 1e-5 * target)
