"""A typed formula is read as people mean it, and is never code."""

import contextlib
import math
import random

import numpy as np
import pytest

import pbcore
from pbcore import Formula
from pbcore.planning.targets import NoInverse
from pbcore.ui import formulas

GIVEN = {"empirical_risk": 0.1, "kl": 5, "n": 1000, "delta": 0.05}


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("r + sqrt((KL + log(2*sqrt(n)/delta)) / (2*n))", pbcore.mcallester),
        ("r+√([kl + ln(2√n/δ)]/2n)", pbcore.mcallester),
        ("risk + ((KL + ln(2 n^0.5) − ln(δ)) ÷ (2·n))**.5", pbcore.mcallester),
        ("kl⁻¹(r, (KL + log(2√n/δ))/n)", pbcore.maurer),
        ("kl^{-1}(r, (KL + log(n/delta))/(n - 1))", pbcore.langford_seeger),
        ("(√(r + (KL + log(2√n/δ))/2n) + √((KL + log(2√n/δ))/2n))²", pbcore.pac_bayes_quadratic),
    ],
)
def test_the_ways_in_which_people_type_a_bound_all_give_its_value(text, bound):
    given = GIVEN | {"n": np.array([[30], [1000]]), "kl": [0, 5, 50]}
    assert Formula(text)(**given) == pytest.approx(bound(**given), rel=1e-12)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("KL/2n", 5 / 2000),
        ("KL/2*n", 2500),
        ("(KL/2)n", 2500),
        ("+(KL/2)n", 2500),
        ("KL/2(n - 1)", 5 / 1998),
        ("-2^2 + 2^3^2", 508),
        ("KL/nδ + Ln(n)/LOG(n)", 1.1),
        ("n²r\u2009‐ √4 n", 98_000),
        ("1e-3n + 2e", 1 + 2 * math.e),
        ("r(1 - r)", 0.09),
        ("λr + min(n, 007)", 37),
    ],
)
def test_products_without_a_sign_are_read_as_in_print(text, value):
    assert Formula(text)(**GIVEN, lam=300) == pytest.approx(value)


def test_any_other_name_is_an_input_that_must_be_given():
    formula = Formula("r + K/n + σ + lambda + of")
    assert formula.further == ("lam", "K", "σ", "of")
    assert formula(**GIVEN, lam=1, K=100, σ=-2, of=3) == pytest.approx(2.2)
    with pytest.raises(ValueError, match="needs K"):
        Formula("K")(**GIVEN)
    with pytest.raises(ValueError, match="no input k"):
        Formula("K")(**GIVEN, K=1, k=2)
    with pytest.raises(ValueError, match="delta must"):
        Formula("r")(**GIVEN | {"delta": 95})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("r + sqrt(KL/n", "“r + sqrt▸(KL/n”, this bracket has no partner"),
        ("r + * n", "“r + ▸* n”"),
        ("r +", "“r +▸”"),
        ("r + sin(n)", "“r + ▸sin(n)”, there is no function sin"),
        ("1/(2n) (KL + 1)", "“1/(2n) ▸(KL + 1)”, it is unclear"),
        ("1/n(KL + 1)", "part of the denominator"),
        ("1/2sqrt(n)", "part of the denominator"),
        ("KL/2 n", "part of the denominator"),
        ("√2n", "“√2▸n”, it is unclear"),
        ("e^-λr", "“e^-λ▸r”, it is unclear"),
        ("lg(n)", "no function lg"),
        ("KL(Q||P)", "KL is one number"),
        ("r + in/n", "named in"),
        ("log n", "log needs brackets"),
        ("0,5 + r", "“0▸,5 + r”, a comma"),
        ("min(r)", "min takes two values"),
        ("R ≤ r", "“R ▸≤ r”"),
        ("__import__('os')", "“▸__import__"),
        ("r.real", "“r▸.real”"),
        ("r" + "+r" * 150, "301 characters"),
        ("-" * 41 + "r", "more than 40 deep"),
        ("a + b + c + d + f", "5 names of its own"),
        ("r + target", "named target"),
        (" ", "must be text"),
    ],
)
def test_a_mistake_gets_a_message_that_marks_its_place(text, message):
    with pytest.raises(ValueError) as error:
        Formula(text)
    assert message in str(error.value)


@pytest.mark.parametrize("text", ["9^9^9^9", "1/(n - 1000)", "log(-r)", "kl_inverse(2, KL)"])
def test_where_it_is_undefined_or_infinite_it_is_nan(text):
    assert math.isnan(Formula(text)(**GIVEN))


@pytest.mark.parametrize("seed", range(10))
def test_any_text_is_refused_or_gives_a_number_and_can_be_typeset(seed):
    rng = random.Random(seed)
    pieces = [*"rn29.e ()()[],+-*/^²√δλK<>'\\@_:=\n\0é٣", "KL", "sqrt(", "min(", "kl⁻¹(", "not "]
    accepted = 0
    for _ in range(3000):
        with contextlib.suppress(ValueError):
            formula = None
            formula = Formula("".join(rng.choices(pieces, k=rng.randint(1, 9))))
        if formula:
            accepted += 1
            assert isinstance(formula(**GIVEN, **dict.fromkeys(formula.further, 2)), float)
            assert formulas.mathml(formula.row).endswith("</math>")
    assert accepted > 50


def random_formula(rng, depth):
    """Text, and its value by Python's own arithmetic."""
    if not depth:
        return rng.choice([("r", 0.1), ("KL", 5), ("n", 1000), ("δ", 0.05), ("2.5", 2.5)])
    (left, a), (right, b) = (random_formula(rng, rng.randrange(depth)) for _ in range(2))
    return rng.choice(
        [
            (f"({left} + {right})", a + b),
            (f"({left})({right})", a * b),
            (f"({left}/({right}))", a / b),
            (f"√({left})", math.sqrt(a)),
            (f"max({left}, {right})", max(a, b)),
        ]
    )


def test_random_formulas_have_the_value_of_their_parts():
    rng = random.Random(0)
    for _ in range(500):
        text, value = random_formula(rng, 4)
        assert Formula(text)(**GIVEN) == pytest.approx(value, rel=1e-12), text


@pytest.mark.parametrize(
    ("solver", "unknown"),
    [
        (pbcore.samples_needed, "n"),
        (pbcore.kl_allowed, "kl"),
        (pbcore.risk_allowed, "empirical_risk"),
        (pbcore.delta_needed, "delta"),
    ],
)
def test_a_plan_for_a_formula_is_that_of_the_bound_it_spells(solver, unknown):
    known = {name: value for name, value in GIVEN.items() if name != unknown} | {"target": 0.2}
    typed = Formula("r + sqrt((KL + log(K sqrt(n)/δ))/2n)")
    assert solver(typed, K=2, **known) == pytest.approx(solver("mcallester", **known), rel=1e-9)


def test_rounding_at_a_huge_n_does_not_pass_for_a_bend():
    typed = Formula("(1 - exp(-λr/n - (KL + log(1/δ))/n))/(1 - exp(-λ/n))")
    known = {"empirical_risk": 0.02, "kl": 100, "delta": 0.05, "target": 0.05, "lam": 10_000}
    assert pbcore.samples_needed(typed, **known) == pbcore.samples_needed("catoni", **known)


def test_a_name_that_may_be_a_slip_for_an_input_is_asked_about():
    assert "no n, and it has N" in Formula("r + sqrt((KL + log(1/δ))/2N)").doubt
    assert not Formula("r + sqrt((KL + log(K/δ))/2n)").doubt


def test_a_formula_that_is_not_monotone_gets_no_plan():
    with pytest.raises(NoInverse, match="not monotone in n"):
        pbcore.samples_needed(
            Formula("r + KL/n + n/1e6"), empirical_risk=0.1, kl=5, delta=0.05, target=0.2
        )
