"""A typed formula stands beside the bounds on every page, and never passes for one of them."""

import re

import numpy as np
import pytest
from plotly import graph_objects as go

from pbcore.figures.frames import format_each
from pbcore.ui import drag
from pbcore.ui.answer import answer, read_change
from pbcore.ui.content import to_json
from pbcore.ui.views.export.web_page import web_page
from pbcore.ui.views.pages import PAGES

FALSE = "r + (KL + log(1/δ))/n"
ODD = [FALSE, "r + sqrt(K log(n/100)/λ)", "9^9^9^9", "-n", "1e300 KL", "0", "log(KL - 3)/n + r/2"]
VIEWS = [(page, view) for page in ("compare", "plan") for view in PAGES[page].views]


def shown(page, **query):
    values = PAGES[page].read_strictly({name: str(value) for name, value in query.items()})
    return answer(PAGES[page], {}, values, {})


def own_card(page, **query):
    (card,) = (card for card in shown(page, **query)["content"].cards if card.bound == "formula")
    return card.readout


@pytest.mark.parametrize("formula", ODD)
@pytest.mark.parametrize(("name", "view"), [*VIEWS, ("check", "row")])
def test_any_formula_can_be_drawn_dragged_and_repeated_in_python(name, view, formula, monkeypatch):
    page, query = PAGES[name], {"view": view, "formula": formula, "lam": "300", "input1": "2"}
    if name == "compare":
        query |= {"floor": "1", "parts": "1", "numbers": "1", "pin": "0.2 1 50 0.1 9 3"}
    values = page.read_strictly(query)
    whole = answer(page, {}, values, {})
    assert not re.search(rb"\bnan\b", to_json(whole))
    for figure in whole["content"].figures.values():
        for axis in ("xaxis", "yaxis"):
            low, high = figure["layout"][axis]["range"]
            assert low < high
    for slider in page.sliders(values).values() if page.view(values).follows_drags else ():
        assert drag.frames(page.view(values), values, slider.name, slider.stops[::60])
    monkeypatch.setattr(go.Figure, "show", lambda figure: None)
    exec(whole["actions"].code, {})


@pytest.mark.parametrize(
    ("page", "view"), [each for each in VIEWS if each[1] not in ("draws", "experiment")]
)
def test_it_is_marked_and_never_the_tightest(page, view):
    content = shown(page, view=view, formula=FALSE)["content"]
    (card,) = (card for card in content.cards if card.bound == "formula")
    assert "<math" in card.formula and "confidence" not in str(card.readout)
    if view != "refute":
        assert card.readout["badge"] == "not proven here"
        assert "proven bound" in content.sentence


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("0.1359", "is too low: no bound of r, KL, n and δ goes under 0.1359."),
        ("0.1360", "needs a theorem of its own"),
        ("0.1520", "needs a theorem of its own"),
        ("0.1521", "holds with 95% confidence"),
        ("1/0", "no value"),
    ],
)
def test_only_a_value_at_or_above_maurers_exact_bound_gets_a_confidence(formula, said):
    remark = shown("compare", formula=formula)["content"].remark
    assert said in remark and ("confidence" in remark) == ("confidence" in said)


def test_the_curve_has_a_gap_where_the_formula_is_undefined():
    figure = shown("compare", formula="r + 1/sqrt(n - 100)")["content"].figures["formula"]
    (curve,) = (trace for trace in figure["data"] if trace["uid"] == "formula")
    assert (np.isnan(curve["y"]) == (curve["x"] <= 100)).all()


def test_a_name_of_its_own_gets_a_slider_under_that_name():
    controls = shown("compare", formula="r + σ/M given σ, M")["controls"]["main"]
    assert [each["label"] for each in controls if each["name"].startswith("input")] == ["σ", "M"]
    assert (
        own_card("compare", formula="r + σ/M given σ, M", input1=2, input2=10)["value"] == "0.3001"
    )


def test_the_room_under_dziugaite_and_roys_bound_is_said():
    remark = shown("compare", risk=0.028, kl=5144, n=55_000, delta=0.025, floor=1)["content"].remark
    assert re.search(r"Maurer gives 0\.1607, .* less than 0\.1604\.", remark)


def test_plan_says_that_a_formula_is_not_monotone():
    formula = "r + KL/n + n/1e7"
    assert own_card("plan", formula=formula)["value"] == "No answer"
    assert "not monotone in n" in shown("plan", formula=formula)["content"].remark


def test_a_counterexample_leads_to_inputs_at_which_the_formula_is_too_low():
    (button,) = shown("compare", view="refute")["actions"].buttons
    assert "too low" in shown("compare", **button["sets"])["content"].remark


def test_the_truth_in_a_counterexamples_world_is_said_only_at_its_inputs():
    (button,) = shown("compare", view="refute")["actions"].buttons
    remark = shown("compare", **button["sets"])["content"].remark
    assert "true error is 0.1, and KL is 0. Your formula gives 0.0999957 before" in remark
    for change in ({"n": 2000}, {"kl": 0.01}, {"loss_range": "0 to 2"}, {"formula": "r + 1"}):
        assert "world" not in shown("compare", **button["sets"] | change)["content"].remark


def test_a_drag_leaves_a_counterexamples_world():
    page, link = PAGES["compare"], {"formula": "r + λ/9n + (KL + log(K/δ))/λ"}
    (button,) = shown("compare", view="refute", **link)["actions"].buttons
    values = page.read_strictly(button["sets"]) | {"input1": np.array([[1.0], [0.5]])}
    at_first, later = format_each(str, page.content(values).remark)
    assert "world" in at_first and "world" not in later


@pytest.mark.parametrize(("name", "default"), [("compare", 1), ("plan", 1), ("check", None)])
def test_own_inputs_keep_their_values_by_name(name, default):
    page, on_screen = PAGES[name], {"formula": "r + K/n + M", "input1": "100", "input2": "7"}

    def after(**changes):
        asked = on_screen | page.settings["formula"].also | changes
        asked = {key: text for key, text in asked.items() if text is not None}
        values = read_change(page, asked, on_screen).values
        return values["input1"], values["input2"]

    assert after(formula="r + σ/n + M") == (default, 7)
    assert after(formula="r + M/n + K") == (7, 100)
    assert after(formula="r + (") == (100, 7)
    # A link, or Back, brings values of its own.
    assert after(formula="r + σ/n + K", input1="100", input2="3") == (100, 3)


def test_a_saved_page_can_have_the_slider_of_a_formulas_input():
    assert "<html" in web_page("/?formula=r%2BK/n", "input1")
