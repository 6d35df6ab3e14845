"""A typed formula is read as people mean it, and is never code."""

import contextlib
import math
import random

import numpy as np
import pytest

import pbcore
from pbcore import Formula
from pbcore.planning.problem import NoInverse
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
        ("𝑟 + √︁((𝐾𝐿(𝑄‖𝑃) + ln\u2061(2√𝑛∕𝛿)) ⋅ ½𝑛⁻¹)", pbcore.mcallester),
        ("r + √((KL + log₂(2√n/δ) ln 2)/2\u2062n)", pbcore.mcallester),
        (r"$\hat{r} + \sqrt{\frac{KL + \ln\frac{2\sqrt n}{\delta}}{2n}}$.", pbcore.mcallester),
        (
            r"r + \Bigl[\tfrac1{2n}(\KL + \ln 2 + \frac12\ln n - \ln\delta)\Bigr]^\frac12",
            pbcore.mcallester,
        ),
        (
            r"\[\mathrm{kl}^{-1}\!\left(r, \frac{D_{\mathrm{KL}}(\rho\,\|\,\pi) + "
            r"\log\left(\frac{\xi(n)}{\delta}\right)}{n}\right)\]",
            pbcore.maurer_exact,
        ),
        ("KL^-1(r, (KL + log(ξ(n)/delta))/n)", pbcore.maurer_exact),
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
        ("10² + 2⁻²", 100.25),
        ("KL/2√n + 1/2n", 2.5 / 1000**0.5 + 0.0005),
        ("λ^2/8n + log(2^KL/δ)", 11.25 + math.log(640)),
        (r"r\mathrm{KL}r + r\frac{n}{2} + \sqrt[3]{n} + \lceil r\rceil", 61.05),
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
        Formula("r + K/n")(**GIVEN)
    with pytest.raises(ValueError, match="no input k"):
        Formula("r + K/n")(**GIVEN, K=1, k=2)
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
        ("r(Q) + KL/n", "“▸r(Q) + KL/n”, r(…) could mean the product r*(…), or a function"),
        ("r + f(n + 1)", "f(…) could mean the product"),
        ("r + logn/n", "logn probably means log(n)"),
        ("r + ln2/n", "ln2 probably means ln(2)"),
        ("2rKL/n", "rKL probably means r*KL"),
        ("r + KL/n2", "n2 probably means n^2"),
        ("r + log2√n", "log2 could mean log(2) or log2(…)"),
        (r"r + \bar{KL}/n", r"the LaTeX command \bar"),
        (r"r + \frac{KL}{n", "not well-formed LaTeX"),
        ("r + K/n given K + 1", "only names after “given”"),
        ("r + self/n", "named self"),
        ("lg(n)", "no function lg"),
        ("KL(r||p)", "KL is one number"),
        ("r + if/n", "named if"),
        ("log²(n)", "log needs brackets"),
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


@pytest.mark.parametrize(
    ("text", "wide", "narrow"),
    [
        ("5/2ln(n)", "5/(2ln(n))", "(5/2)*ln(n)"),
        ("1/2KL", "1/(2KL)", "(1/2)*KL"),
        ("1/2sqrt(n)", "1/(2sqrt(n))", "(1/2)*sqrt(n)"),
        ("λ/2(r + KL)", "λ/(2(r + KL))", "(λ/2)*(r + KL)"),
        ("1/n(KL + 1)", "1/(n(KL + 1))", "(1/n)*(KL + 1)"),
        ("KL/2 n", "KL/(2 n)", "(KL/2)*n"),
        ("(KL/n)^1/2", "(KL/n)^(1/2)", "((KL/n)^1)/2"),
        ("n**-2/3", "n**(-2/3)", "(n**-2)/3"),
        ("e^-r/n", "e^(-r/n)", "(e^-r)/n"),
        ("e^-rδ", "e^(-rδ)", "(e^-r)*δ"),
        ("√2n", "√(2n)", "(√2)*n"),
        ("√KL/2n", "√(KL/2n)", "(√KL)/2n"),
        ("log n/δ", "log(n/δ)", "(log n)/δ"),
    ],
)
def test_two_readings_are_both_shown_in_a_form_that_can_be_typed(text, wide, narrow):
    with pytest.raises(ValueError) as error:
        Formula(f"r + {text} + 1")
    assert f"whether you mean {wide} or {narrow}." in str(error.value)
    assert Formula(wide)(**GIVEN, lam=3) != pytest.approx(Formula(narrow)(**GIVEN, lam=3))


@pytest.mark.parametrize(
    "text", ["9^9^9^9", "1/(n - 1000)", "ξ(r)", "log(-r)", "kl_inverse(2, KL)"]
)
def test_where_it_is_undefined_or_infinite_it_is_nan(text):
    assert math.isnan(Formula(text)(**GIVEN))


@pytest.mark.parametrize("seed", range(10))
def test_any_text_is_refused_or_gives_a_number_and_can_be_typeset(seed):
    rng = random.Random(seed)
    pieces = [*"rn29.e ()()[],+-*/^²√δλK<>'\\@_:=\n\0é٣", "KL", "sqrt(", "min(", "kl⁻¹(", "not "]
    pieces += ["log ", "ξ(", "₂", "$", "{", "}", r"\frac", r"\sqrt", r"\hat", " given "]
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


@pytest.mark.parametrize(
    ("text", "name", "asked"),
    [
        ("r + sqrt((KL + log(2√(m)/δ))/2m)", "m", "no n, but it has m"),
        ("r + sqrt((KL + log(2√n/ε))/2n)", "ε", "no δ, but it has ε"),
        ("r + sqrt((D + log(2√n/δ))/2n)", "D", "no KL, but it has D"),
        ("L + sqrt((KL + log(2√n/δ))/2n)", "L", "no r, but it has L"),
        ("r + lr KL/n", "lr", "lr probably means l*r"),
    ],
)
def test_a_name_that_may_mean_something_else_is_an_input_only_if_given(text, name, asked):
    with pytest.raises(ValueError) as error:
        Formula(text)
    assert asked in str(error.value) and f"“given {name}”" in str(error.value)
    assert Formula(f"{text}, given {name}").further == (name,)


@pytest.mark.parametrize(
    "text",
    [
        "r + sqrt(log(M/δ)/2n)",
        "4*kl_inverse(t,(2*KL+log(2*sqrt(n)/delta))/n)",
        "r + sqrt(variance*(KL + log(1/δ))/n)",
    ],
)
def test_a_name_that_stands_for_none_of_the_usual_inputs_is_not_asked_about(text):
    assert len(Formula(text).further) == 1


def test_a_formula_that_is_not_monotone_gets_no_plan():
    with pytest.raises(NoInverse, match="not monotone in n"):
        pbcore.samples_needed(
            Formula("r + KL/n + n/1e6"), empirical_risk=0.1, kl=5, delta=0.05, target=0.2
        )
