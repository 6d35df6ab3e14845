import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pbcore
from pbcore.checking import check_row
from pbcore.rounding import exact, round_up
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.kl_inverse import kl_inverse
from tests.bound_inputs import measured

# Maurer gives 0.153110 here, and 0.15250 to 0.15372 within the rounding of the inputs.
ROW = {"empirical_risk": "0.100", "kl": "5.00", "n": "1000", "delta": "0.05"}
INPUTS = {"empirical_risk": 0.1, "kl": 5, "n": 1000, "delta": 0.05}
SAMPLED = {"empirical_risk": "0.0280", "kl": "5,144", "n": "55,000", "delta": "0.025"}
SAMPLED |= {"draws": "150,000", "delta_mc": "0.01"}


@pytest.mark.parametrize(
    ("claimed", "verdict"),
    [
        ("", ""),
        ("0.1531", "matches"),
        ("15.3%", "matches"),
        ("0.15", "matches"),
        ("≤ 0.153", "matches"),
        ("0.1532", "matches"),
        ("0.153061", "matches"),
        ("0.153159", "matches"),
        ("0.153059", "inconclusive"),
        ("0.1536", "inconclusive"),
        ("0.1526", "inconclusive"),
        ("0.1540", "looser"),
        ("0.16", "looser"),
        ("0.2", "looser"),
        ("1", "looser"),
        ("0.1524", "unsupported"),
        ("0.152", "unsupported"),
        ("0", "unsupported"),
    ],
)
def test_a_claim_is_judged_by_its_printed_digits(claimed, verdict):
    result = check_row(ROW | {"claimed": claimed})
    assert result.verdict == verdict
    assert "wrong" not in result.note


@pytest.mark.parametrize(
    ("risk", "kl", "n", "claimed", "verdict"),
    [
        # The bound is 0.1412, which prints as 0.1 but is far from it.
        ("0.09", "5", "1000", "0.1", "inconclusive"),
        ("0.09", "5", "1000", "0.14", "matches"),
        # The bound is 0.1002 and prints as 0.10, but the claim is under the risk.
        ("0.1001", "0", "1e9", "0.10", "unsupported"),
        ("0.104", "5", "1000", "0.1", "unsupported"),
        # The bound is 1.1e-5, so a solver's tolerance of 5e-5 would let anything match.
        ("0", "0.000", "1e6", "0.000001", "unsupported"),
        ("0", "0.000", "1e6", "0.000011", "matches"),
        ("0", "0.000", "1e15", "0", "unsupported"),
    ],
)
def test_a_match_is_close_and_never_under_the_risk(risk, kl, n, claimed, verdict):
    row = ROW | {"empirical_risk": risk, "kl": kl, "n": n, "claimed": claimed}
    result = check_row(row)
    assert result.verdict == verdict
    assert ("below the training error" in result.note) == (float(claimed) < float(risk))


def test_the_claim_comes_back_as_a_number():
    assert check_row(ROW | {"claimed": "15.3%"}).claimed == 0.153
    assert check_row(ROW).claimed is None


def test_the_range_is_the_bound_at_the_ends_of_the_rounding():
    result = check_row(ROW)
    ends = pbcore.maurer(empirical_risk=[0.0995, 0.1005], kl=[4.995, 5.005], n=1000, delta=0.05)
    assert [result.low, result.high] == pytest.approx(ends, rel=1e-12)


def test_exact_values_have_no_range():
    result = check_row(ROW | {"claimed": "0.1526"}, exact=True)
    assert (result.verdict, result.low) == ("unsupported", result.high)


def test_a_risk_of_zero_is_not_a_rounded_half():
    result = check_row(ROW | {"empirical_risk": "0", "claimed": "0.3"})
    assert (result.verdict, result.high < 0.02) == ("looser", True)


def test_kl_over_n_carries_its_rounding_times_n():
    result = check_row(ROW | {"kl": "", "kl_over_n": "0.005"})
    assert result.inputs.kl == 5
    assert result.high == pytest.approx(
        pbcore.maurer(empirical_risk=0.1005, kl=5.5, n=1000, delta=0.05)
    )


def test_a_vacuous_bound_may_be_reported_as_one():
    result = check_row(ROW | {"bound": "McAllester", "kl": "1e6", "claimed": "1.000"})
    assert result.verdict == "matches"
    assert "vacuous" in result.note


def test_the_monte_carlo_step_is_taken_and_both_deltas_are_counted():
    result = check_row(SAMPLED)
    assert result.inputs.empirical_risk == pytest.approx(0.029409, abs=1e-6)
    assert result.inputs.delta == 0.025
    assert "96.5%" in result.note
    assert check_row(SAMPLED | {"draws": "1"}).inputs.empirical_risk == pytest.approx(0.996236)


def test_a_one_sided_monte_carlo_step_is_valid_and_is_named():
    risk = kl_inverse(0.1, math.log(1 / 0.01) / 5000)
    value = pbcore.maurer(**INPUTS | {"empirical_risk": risk})
    row = ROW | {"empirical_risk": "0.10000", "draws": "5000", "delta_mc": "0.01"}
    found = [check_row(row | {"claimed": f"{value + by:.5f}"}) for by in (-5e-4, 0, 5e-4)]
    assert [each.verdict for each in found] == ["unsupported", "matches", "looser"]
    assert ["log(1/δ′)" in each.note for each in found] == [False, True, True]
    assert (found[1].recomputed, found[1].zone) == (pytest.approx(value), "safe")


def test_a_cause_that_changes_nothing_is_never_named():
    twice = 2 * pbcore.maurer(**INPUTS | {"kl": 0})
    assert check_row(ROW | {"kl": "0", "claimed": "0.6001"}).causes == ()
    found = check_row(ROW | {"kl": "0", "claimed": f"{twice:.5f}"})
    assert found.causes == ("the formula of Vote: twice Maurer",)


def test_zero_draws_mean_an_exact_risk():
    assert check_row(ROW | {"draws": "0", "delta_mc": "0"}) == check_row(ROW)


@pytest.mark.parametrize(
    ("changes", "value", "cause"),
    [
        ({"kl": "0.005"}, pbcore.maurer(**INPUTS), "KL given as KL/n"),
        ({}, pbcore.maurer(**INPUTS | {"kl": 0.005}), "KL divided by n"),
        ({"draws": "1000", "delta_mc": "0.01"}, pbcore.maurer(**INPUTS), "step skipped"),
        ({"bound": "catoni", "lam": "100"}, pbcore.catoni_envelope(**INPUTS), "hindsight"),
        ({}, 0.1 + math.sqrt((5 + math.log(20)) / 2000), "hindsight"),
        ({}, pbcore.mcallester(**INPUTS), "formula of McAllester"),
        ({"lam": "300"}, pbcore.catoni(lam=300, **INPUTS), "formula of Catoni"),
    ],
)
def test_the_cause_that_explains_a_mismatch_is_named_alone(changes, value, cause):
    result = check_row(ROW | changes | {"claimed": f"{value:.4f}"})
    assert result.verdict in ("looser", "unsupported")
    assert len(result.causes) == 1
    assert cause in result.causes[0]
    assert result.causes[0] in result.note


def test_a_percentage_without_its_sign_is_named_as_the_cause():
    result = check_row(ROW | {"claimed": f"{100 * pbcore.maurer(**INPUTS):.4f}"})
    assert result.verdict == "inconclusive"
    assert result.causes == ("the claim being a percentage without its sign",)


def test_a_cause_may_need_the_rounding_of_the_inputs():
    claimed = pbcore.mcallester(**INPUTS | {"empirical_risk": 0.1004})
    row = ROW | {"claimed": f"{claimed:.5f}"}
    assert check_row(row).causes == ("the formula of McAllester",)
    assert "explained by the formula of McAllester" in check_row(row).note
    assert check_row(row, exact=True).causes == ()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"empirical_risk": "2.8"}, "Training error r: '2.8' must lie between 0 and 1"),
        ({"kl": "NaN"}, "KL: 'NaN' is not a number"),
        ({"kl": "-1"}, "KL: '-1' must"),
        ({"kl": ""}, "KL is missing"),
        ({"kl_over_n": "0.5"}, "disagree"),
        ({"kl": "", "kl_over_n": "1e308"}, "too large"),
        ({"n": "10.5"}, "whole number"),
        ({"n": "55.000"}, "could mean 55000 or 55.000"),
        ({"delta": "0"}, "Failure chance δ: '0' must"),
        ({"bound": "hoeffding"}, "no bound 'hoeffding'"),
        ({"bound": "catoni"}, "Catoni needs λ"),
        ({"bound": "catoni", "lam": "0"}, "λ: '0' must"),
        ({"draws": "100"}, "need a Monte Carlo δ′"),
        ({"delta_mc": "0.01"}, "needs draws"),
        ({"draws": "100", "delta_mc": "0.96"}, "add up to 1"),
        ({"claimed": "tight"}, "Claimed bound: 'tight'"),
    ],
)
def test_a_bad_row_gets_its_reason_and_no_number(changes, reason):
    result = check_row(ROW | changes)
    assert (result.verdict, result.recomputed, result.inputs) == ("error", None, None)
    assert reason in result.note


def test_a_key_that_is_no_field_is_refused():
    with pytest.raises(ValueError, match="no field 'risk'"):
        check_row({"risk": "0.1"})


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    bound=st.sampled_from(list(BOUNDS.values())),
    risk=st.floats(0, 1),
    kl=st.floats(0, 1e4) | st.floats(0, 1e300),
    n=st.integers(1, 10**12),
    delta=st.floats(1e-300, 0.5),
    lam=st.floats(1e-3, 1e12),
)
def test_a_bound_as_this_library_shows_it_always_matches(bound, risk, kl, n, delta, lam):
    inputs = {"empirical_risk": abs(risk), "kl": abs(kl), "n": n, "delta": delta, "lam": lam}
    inputs |= measured(abs(risk))
    value = bound.evaluate(**inputs)
    cells = {name: exact(number) for name, number in inputs.items()}
    cells |= {"bound": bound.name, "claimed": round_up(value)}
    result = check_row(cells, exact=True, graded=bound.id == "unexpected_bernstein")
    assert result.verdict == "matches"
    assert result.recomputed == pytest.approx(value, rel=1e-12)
