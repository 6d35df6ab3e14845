import dataclasses
import random
import re
from decimal import Decimal
from urllib.parse import parse_qsl

import numpy as np
import pytest

import pbcore
from pbcore.figures.comparison import evaluate
from pbcore.rounding import round_up
from pbcore.theory.bounds import Predictor
from pbcore.theory.bounds.maurer import xi
from pbcore.theory.catalogue import BOUNDS
from pbcore.ui import formulas
from pbcore.ui.views.compare.content import actions
from pbcore.ui.views.compare.presets import PRESETS
from pbcore.ui.views.compare.views import PAGE as COMPARE
from pbcore.ui.views.results import Results
from tests.bound_inputs import measured
from tests.ui.wild import wild_values

content = COMPARE.content


def at(link):
    return content(COMPARE.read_strictly(dict(parse_qsl(link))))


def traces(figure):
    return {trace["uid"]: trace for trace in figure["data"]}


def test_the_ruler_s_parts_add_up_to_each_card_s_value_for_any_link():
    rng = random.Random(2)
    for _ in range(40):
        shown = content(wild_values(COMPARE, {"view": "sanity", "parts": "1"}, rng))
        for card, bar in zip(shown.cards, shown.ruler.bars, strict=True):
            if bar.total == "undefined":
                assert "cannot occur" in shown.warning and set(bar.parts) == {"—"}
                continue
            assert (
                sum(map(Decimal, bar.parts)) == Decimal(card.readout["value"]) == Decimal(bar.total)
            )


@pytest.mark.parametrize(
    ("link", "name", "value"),
    [
        ("", "Catoni's bound", "0.1439"),
        ("lam=30", "Maurer's bound", "0.1532"),
        ("tune=1", "Catoni, λ grid", "0.1498"),
    ],
)
def test_the_least_bound_wears_the_badge(link, name, value):
    (card,) = (card for card in at(link).cards if card.readout["badge"] == "tightest")
    assert (card.title, card.readout["value"]) == (name, value)


def test_the_sentence_restates_the_inputs():
    assert at("risk=0.07&n=55000&delta=0.01").sentence == (
        "A model that errs on 7% of 55,000 examples has, with 99% confidence, a true error of at "
        "most:"
    )


def test_a_bound_on_another_predictor_is_never_ranked_against_these():
    def of_the_vote(**given):
        return pbcore.maurer(**given) / 2

    vote = dataclasses.replace(BOUNDS["maurer"], function=of_the_vote, covers=Predictor.VOTE)
    results = Results([BOUNDS["mcallester"], BOUNDS["maurer"], vote], COMPARE.read({}).values)
    assert [results.card(bound).readout["badge"] for bound in results.bounds] == [
        "",
        "tightest",
        "",
    ]


def test_a_view_of_one_bound_draws_it_and_captions_no_other():
    values = COMPARE.read_strictly({"view": "plane", "family": "mcallester"})
    shown = content(values)
    assert traces(shown.figures["plane"])["here"]["meta"]["label"] == "McAllester 0.1780"
    caption = COMPARE.view(values).actions(values, shown).caption
    assert "0.1780" in caption and "0.1532" not in caption


@pytest.mark.parametrize("bound", BOUNDS.values(), ids=BOUNDS)
def test_a_formula_has_each_of_its_inputs_and_no_shorthand(bound):
    marked = set(re.findall(r'data-input="(\w+)"', formulas.mathml(bound)))
    assert marked == {each.key for each in bound.inputs}
    assert not re.search(r"\b[AB]\b|[<*]", formulas.latex(bound))


@pytest.mark.parametrize("bound", BOUNDS.values(), ids=BOUNDS)
def test_a_printed_formula_gives_the_bound_s_value(bound):
    """The LaTeX is turned into Python, and evaluated."""
    given = {"risk": 0.07, "kl": 9, "n": 700, "delta": 0.03, "lam": 450} | measured(0.07)
    grid = pbcore.lambda_grid(700)
    code = bound.latex.replace(r"\min_j", "").replace("{-}", "-").replace(r"\lambda_j", "grid")
    code = code.replace(r"\min(", "minimum(")
    code = code.replace(r"\mathrm{kl}^{-1}_\mathrm{low}", "kl_inverse_lower")
    code = re.sub(r"\\log <n>", "log(<n>)", code).replace(r"2\sqrt", r"2 * \sqrt")
    code = code.replace(r"\mathrm{kl}^{-1}", "kl_inverse").replace("}{", ")/(").replace("^", "**")
    code = re.sub(r"\\(left|right|frac| )|\\", "", code).translate(str.maketrans("{}", "()"))
    names = {"grid": grid, "K": len(grid), "xi": xi, "kl_inverse": pbcore.kl_inverse}
    names |= {"kl_inverse_lower": pbcore.kl_inverse_lower, "gamma": 0.5 ** np.arange(1, 4)}
    if "gamma" in code:
        names |= {"K": 3, "c": -np.log(1 - names["gamma"]) / names["gamma"] - 1}
    value = eval(re.sub(r"<(\w+)>", lambda key: str(given[key[1]]), code), vars(np) | names)
    assert np.min(value) == pytest.approx(evaluate(bound, given), rel=1e-12)


def test_the_sanity_check_gives_each_change_and_the_one_that_helps_most():
    header, *rows = at("view=sanity&risk=0.01&kl=200").table
    maurer = dict(zip(header, rows[2], strict=True))
    given = {"empirical_risk": 0.01, "kl": 200, "n": 1000, "delta": 0.05}
    changes = {
        "Double n": {"n": 2000},
        "Halve KL": {"kl": 100},
        "Halve the error": {"empirical_risk": 0.005},
    }
    for name, changed in (changes | {"Ten times δ": {"delta": 0.5}}).items():
        assert maurer[name].split()[0] == round_up(pbcore.maurer(**given | changed))
    assert maurer["Helps most"] == "Double n"
    assert at("view=sanity&delta=0.2").table[1][5] == "δ would reach 1"


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("lam=20", "λ is far"),
        ("lam=1e6", "λ is far"),
        ("kl=2000", "KL is above n"),
        ("delta=0.95", "δ = 0.05"),
    ],
)
def test_a_likely_slip_is_flagged(link, words):
    def aside(link):
        return (at(link).warning + at(link).remark).strip()

    assert words in aside(link)
    assert aside("") == aside("lam=20&tune=1") == ""


def test_on_the_gap_axis_zero_error_gives_the_two_slopes():
    curves = traces(at("view=chart&gap=1&risk=0").figures["chart"])
    for name, slope in {"mcallester": -0.5, "maurer": -1}.items():
        x, y = (np.log(curves[name][axis][30:]) for axis in "xy")
        # The log 2√n in both bounds flattens them a little.
        assert np.polyfit(x, y, 1)[0] == pytest.approx(slope, abs=0.04)


def test_a_pin_keeps_its_fixed_lambda_and_shows_the_change():
    shown = at("lam=30&pin=0.1+5+1000+0.05+30&tune=1")
    before = pbcore.catoni(empirical_risk=0.1, kl=5, n=1000, delta=0.05, lam=30)
    assert traces(shown.figures["catoni_grid"])["catoni_grid_pinned_at"]["y"] == [before]
    change = Decimal(round_up(before)) - Decimal("0.1498")
    assert shown.cards[1].readout["detail"] == f"−{change} from the pinned {round_up(before)}"


def test_the_values_of_a_pin_have_the_order_that_links_rely_on():
    pin = "0.2+9+500+0.1+99+2+3+4+5+0.17+0.06+0.3"
    also = "unexpected_bernstein+tandem+c_bound"
    shown = at(f"pin={pin}&also={also}&formula=r%2B(KL%2Ba%2Bb%2Bc%2Bd)/n/delta")
    assert (
        "Pinned: r = 0.2, KL = 9, n = 500, δ = 0.1, λ = 99, v = 0.17, t = 0.06, d = 0.3, "
        "a = 2, b = 3, c = 4, d = 5."
    ) in shown.remark.replace("\xa0", " ")


def test_links_to_other_pages_carry_the_numbers_and_the_choice_of_bounds():
    given = {"risk": "0.03", "kl": "12.5", "n": "777", "delta": "0.001", "lam": "42"}
    chosen = {"tune": "1", "also": "langford_seeger"}
    values = COMPARE.read_strictly(given | chosen)
    plan, check = actions(values, content(values)).hand_over.links
    for link, path, wanted in ((plan, "plan", given | chosen), (check, "check", given)):
        assert link["href"].startswith(f"{path}?")
        assert wanted.items() <= dict(parse_qsl(link["href"].partition("?")[2])).items()


def test_each_preset_s_lambda_suits_it():
    for preset in PRESETS:
        shown = content(COMPARE.read(COMPARE.to_query(preset.inputs)).values)
        _, catoni, maurer = (float(card.readout["value"]) for card in shown.cards)
        assert catoni < 1.2 * maurer
        assert preset.notice in shown.remark


def pinned_then_changed(link, **changes):
    values = COMPARE.read_strictly(dict(parse_qsl(link)))
    before = COMPARE.content(values)
    pin = COMPARE.view(values).actions(values, before).options[0]["sets"]
    return before, COMPARE.content(COMPARE.read_strictly(dict(parse_qsl(link)) | pin | changes))


@pytest.mark.parametrize(
    "changes", [{"formula": "r + 2 sqrt((KL + log(n/delta))/n)"}, {"loss_range": "0 to 10"}]
)
def test_a_pin_reports_what_was_pinned(changes):
    link = "loss_range=0+to+5&risk=1&formula=r%2Bsqrt((KL%2Blog(n/delta))/n)"
    before, after = pinned_then_changed(link, **changes)
    for then, now in zip(before.cards, after.cards, strict=True):
        assert now.readout["detail"].endswith(then.readout["value"])
    assert "Pinned: r\xa0=\xa01," in after.remark
    assert ("maurer_pinned" in traces(after.figures["maurer"])) == ("formula" in changes)


def test_a_formula_typed_after_the_pin_has_no_pinned_value():
    _, after = pinned_then_changed("kl=9", formula="r + sqrt((KL + log(n/delta))/n)")
    assert ["detail" in card.readout for card in after.cards] == [True, True, True, False]


def test_a_vote_s_bar_and_cells_say_what_they_are():
    shown = at("also=tandem&risk=0.22&tandem_risk=0.2")
    assert "a vote's bound with endless data" in shown.ruler.names[0]
    table = at("view=sanity&also=tandem&risk=0.22&tandem_risk=0.2").table
    assert table[4][4] == "undefined"
