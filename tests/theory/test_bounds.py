import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pbcore
from pbcore.theory.bounds.maurer import xi
from pbcore.theory.catalogue import BOUNDS
from tests.bound_inputs import ON_GIBBS, measured

INPUTS = st.fixed_dictionaries(
    {
        "empirical_risk": st.floats(0, 1),
        "kl": st.floats(0, 1e4),
        "n": st.integers(1, 10**8),
        "delta": st.floats(1e-12, 0.99),
    }
)
USUAL = {"empirical_risk": 0.1, "kl": 5, "n": 1000, "delta": 0.05}
# kl_inverse is raised by 1e-13 on purpose, so equal bounds may swap places by that much.
SLACK = 1e-12


@given(inputs=INPUTS)
@pytest.mark.parametrize(
    "chain",
    [
        ("catoni_envelope", "maurer_exact", "maurer", "pac_bayes_quadratic", "tolstikhin_seldin"),
        ("maurer", "mcallester", "mcallester_1999"),
        ("maurer", "langford_seeger"),
        ("catoni_envelope", "catoni_grid"),
    ],
)
def test_bounds_keep_their_order(chain, inputs):
    values = [getattr(pbcore, name)(**inputs) for name in chain]
    assert all(a <= b + SLACK for a, b in itertools.pairwise(values))


@given(inputs=INPUTS, lam=st.floats(0.1, 1e8))
@pytest.mark.parametrize("bound", BOUNDS)
def test_worse_inputs_never_lower_a_bound(bound, inputs, lam):
    def value(**change):
        given = inputs | change
        return BOUNDS[bound].evaluate(**given, **measured(given["empirical_risk"]), lam=lam)

    floor = value() * (1 - SLACK)
    assert value() >= inputs["empirical_risk"] or bound not in ON_GIBBS
    assert value(kl=2 * inputs["kl"]) >= floor
    assert value(delta=inputs["delta"] / 2) >= floor
    assert value(empirical_risk=(1 + inputs["empirical_risk"]) / 2) >= floor
    assert value(n=2 * inputs["n"]) <= value() + SLACK or value() >= 1


@given(inputs=INPUTS)
def test_grid_form_is_the_union_bound_over_its_grid(inputs):
    grid = pbcore.lambda_grid(inputs["n"])
    assert grid[-1] >= 8 * inputs["n"] * (1 - SLACK)
    each = pbcore.catoni(**inputs | {"delta": inputs["delta"] / len(grid)}, lam=grid)
    assert pbcore.catoni_grid(**inputs) == pytest.approx(each.min(), rel=1e-12)


def test_hindsight_lambda_reaches_the_envelope_which_is_not_in_the_table():
    best = pbcore.catoni_best_lambda(**USUAL)
    assert pbcore.catoni(**USUAL, lam=best) == pytest.approx(pbcore.catoni_envelope(**USUAL))
    assert pbcore.catoni_best_lambda(**USUAL | {"empirical_risk": 0}) == math.inf
    assert "catoni_envelope" not in BOUNDS


@pytest.mark.parametrize("n", range(1, 30))
def test_maurers_constant_also_covers_small_samples(n):
    terms = (math.comb(n, k) * Fraction(k**k * (n - k) ** (n - k), n**n) for k in range(n + 1))
    exact = sum(terms)
    assert exact**2 <= 4 * n
    assert xi(n) == pytest.approx(float(exact), rel=1e-14)


@pytest.mark.parametrize("bound", BOUNDS)
def test_every_bound_is_public_and_broadcasts(bound):
    assert getattr(pbcore, bound) is BOUNDS[bound].function
    n, kl = np.array([[1], [50], [10**5]]), np.array([0, 5.0])
    given = USUAL | measured(0.1) | {"lam": 300}
    table = BOUNDS[bound].evaluate(**given | {"n": n, "kl": kl})
    assert table.shape == (3, 2)
    assert table[1, 1] == pytest.approx(BOUNDS[bound].evaluate(**given | {"n": 50}))


@pytest.mark.parametrize("bound", BOUNDS)
def test_extreme_inputs_give_neither_nan_nor_a_warning(bound):
    risk, kl, n, delta, lam = np.ix_(
        [0, 1e-300, 1], [0, 1.7e308], [1, 2**53], [1e-300, 1 - 1e-16], [1e-300, 1e308]
    )
    given = {"empirical_risk": risk, "kl": kl, "n": n, "delta": delta, "lam": lam}
    values = BOUNDS[bound].evaluate(**given, **measured(risk))
    assert (values >= risk).all()


@pytest.mark.parametrize(
    ("name", "bad"),
    [
        ("empirical_risk", 10),
        ("kl", -1),
        ("kl", [1, math.nan]),
        ("kl", math.inf),
        ("n", 0),
        ("n", 10.5),
        ("n", "1000"),
        ("delta", 0),
        ("delta", 95),
        ("lam", 0),
        ("lam", None),
    ],
)
def test_bad_input_is_named(name, bad):
    with pytest.raises(ValueError, match=f"^{name} must .*, got "):
        pbcore.catoni(**USUAL | {"lam": 300, name: bad})


def test_shapes_that_do_not_broadcast_are_named():
    with pytest.raises(ValueError, match=r"kl \(2,\), n \(3,\)"):
        pbcore.maurer(**USUAL | {"kl": [1, 2], "n": [1, 2, 3]})
