"""Reference states a theorem before its value, and its advice is true."""

import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

from pbcore.theory.catalogue import BOUNDS
from pbcore.ui.views.pages import PAGES
from pbcore.ui.views.reference.handbook import handbook
from tests.bound_inputs import measured

PAGE = PAGES["reference"]


@pytest.mark.parametrize("bound", BOUNDS.values(), ids=BOUNDS)
def test_the_theorem_comes_before_the_calculator(bound):
    shown = PAGE.content(PAGE.read_strictly({"bound": bound.id}))
    theorem, conditions, advice, calculator = shown.cards
    assert theorem.formula and bound.source in theorem.readout["detail"]
    assert ("λ" in conditions.readout["detail"]) == bound.id.startswith("catoni")
    assert advice.readout["detail"] == bound.advice
    assert calculator.bound == bound.id and 0 < float(calculator.readout["value"]) < 1


def test_the_advice_orders_the_bounds_as_they_are():
    rng = np.random.default_rng(0)
    kl, n, lam = 10 ** rng.uniform([[-2], [0.5], [0]], [[3], [7], [6]], (3, 2000))
    given = {"empirical_risk": rng.random(2000) ** 3, "kl": kl, "n": n.round(), "lam": lam}
    given |= measured(given["empirical_risk"])
    value = {name: bound.evaluate(**given, delta=0.05) for name, bound in BOUNDS.items()}
    pairs = [("catoni", "catoni_linear"), ("mcallester", "mcallester_1999")]
    pairs += [("maurer", name) for name, bound in BOUNDS.items() if "never below" in bound.advice]
    pairs += [(name, "maurer") for name, bound in BOUNDS.items() if "never above" in bound.advice]
    assert len(pairs) > 6
    for tighter, looser in pairs:
        assert (np.minimum(value[tighter], 1) <= value[looser] + 1e-12).all(), (tighter, looser)


def test_the_text_leads_to_lessons_that_exist():
    queries = re.findall(r"\]\(learn\?(.*?)\)", handbook())
    lessons = {PAGES["learn"].read_strictly(dict(parse_qsl(each)))["lesson"] for each in queries}
    assert lessons == {"proof", "test_set", "votes"}
