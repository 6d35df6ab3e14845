import base64
import json
import random
import re
from decimal import Decimal
from urllib.parse import parse_qsl

import numpy as np
import pytest

import pbcore
from pbcore.figures.comparison import evaluate
from pbcore.rounding import round_up
from pbcore.theory.bounds import xi
from pbcore.theory.catalogue import BOUNDS
from pbcore.ui import formulas
from pbcore.ui.content import encoded
from pbcore.ui.settings.common import INPUTS
from pbcore.ui.views.compare import drag_frames
from pbcore.ui.views.compare.content import content, moving_content
from pbcore.ui.views.compare.presets import PRESETS
from pbcore.ui.views.compare.settings import COMPARE
from tests.ui.wild import wild_values

VIEWS = COMPARE.settings["view"].options


def at(link):
    return content(COMPARE.read_strictly(dict(parse_qsl(link))))


def traces(figure):
    return {trace["uid"]: trace for trace in figure["data"]}


def frame_of(frames, stop):
    """What `dragFrames` in payload.js does."""
    head, _, body = frames.partition(b"\n")
    tables = np.frombuffer(body, "<f4")

    def picked(node):
        if "pieces" in node:
            return "".join(p if isinstance(p, str) else p[stop] for p in node["pieces"])
        if "start" in node:
            return tables[node["start"] + stop * node["width"] :][: node["width"]]
        if "bdata" in node:
            return np.frombuffer(base64.b64decode(node["bdata"]))
        return node

    return json.loads(head, object_hook=picked)


@pytest.mark.parametrize("slider", INPUTS)
@pytest.mark.parametrize("view", VIEWS)
def test_a_frame_of_a_drag_is_the_content_at_that_stop(slider, view):
    link = {
        "view": view,
        "also": "catoni_grid catoni_linear",
        "numbers": "1",
        "pin": "0.2 9 500 0.1 99",
    }
    values, stop = COMPARE.read_strictly(link), 77
    dragged = frame_of(drag_frames.frames(values, slider), stop)
    exact = frame_of(encoded(moving_content(values | {slider: INPUTS[slider].stops[stop]})), 0)
    for name in ("sentence", "cards", "table", "warning", "numbers"):
        assert dragged[name] == exact[name]
    for moved, bar in zip(dragged["ruler"]["bars"], exact["ruler"]["bars"], strict=True):
        assert moved | {"ends": 0} == bar | {"ends": 0}
        assert moved["ends"] == pytest.approx(bar["ends"], rel=1e-6)
    for name, figure in exact["figures"].items():
        for moved, trace in zip(dragged["figures"][name]["data"], figure["data"], strict=True):
            xs, ys, (low, high) = (
                np.array(trace["x"]),
                np.array(trace["y"]),
                figure["layout"]["xaxis"]["range"],
            )
            if len(xs) != len(moved["x"]):
                # A drag leaves out points beyond a still axis, and the one at a moving marker.
                shared = np.isclose(xs[:, None], moved["x"], rtol=1e-6).any(axis=1)
                assert (~shared & (np.log10(xs) >= low) & (np.log10(xs) <= high)).sum() <= 1
                xs, ys = xs[shared], ys[shared]
            assert moved["x"] == pytest.approx(xs, rel=1e-5, nan_ok=True)
            assert moved["y"] == pytest.approx(ys, rel=1e-5, nan_ok=True)


def test_any_accepted_link_gives_a_drag():
    rng = random.Random(1)
    for slider in [*INPUTS] * 6:
        frames = drag_frames.frames(wild_values(COMPARE, {}, rng), slider)
        assert "confidence" in frame_of(frames, len(INPUTS[slider].stops) - 1)["sentence"]


def test_the_ruler_s_parts_add_up_to_each_card_s_value_for_any_link():
    rng = random.Random(2)
    for _ in range(40):
        shown = content(wild_values(COMPARE, {"view": "sanity"}, rng))
        for card, bar in zip(shown.cards, shown.ruler.bars, strict=True):
            assert (
                sum(map(Decimal, bar.parts)) == Decimal(card.readout["value"]) == Decimal(bar.total)
            )


@pytest.mark.parametrize(
    ("link", "name", "value"),
    [
        ("", "Catoni", "0.1439"),
        ("lam=30", "Maurer", "0.1532"),
        ("tune=1", "Catoni, λ grid", "0.1498"),
    ],
)
def test_the_sentence_quotes_the_bound_that_wears_the_badge(link, name, value):
    shown = at(link)
    assert [card.title for card in shown.cards if card.readout["badge"] == "tightest"] == [name]
    assert (
        f"{name} is tightest: if chosen beforehand, it puts the true risk at {value}"
        in shown.sentence
    )


def test_a_page_about_lambda_says_what_catoni_gives():
    value = round_up(pbcore.catoni(empirical_risk=0.1, kl=5, n=1000, delta=0.05, lam=30))
    assert f"At λ = 30, Catoni gives {value}." in at("lam=30&x=lam").sentence


def test_a_view_of_one_bound_quotes_it_and_badges_no_other():
    shown = at("view=plane&family=mcallester")
    assert "McAllester puts the true risk at 0.1780" in shown.sentence
    assert not any(card.readout["badge"] for card in shown.cards)


@pytest.mark.parametrize("bound", BOUNDS.values(), ids=BOUNDS)
def test_a_formula_has_each_of_its_inputs_and_no_shorthand(bound):
    marked = set(re.findall(r'data-input="(\w+)"', formulas.mathml(bound)))
    assert marked == {each.key for each in bound.inputs}
    assert not re.search(r"\b[AB]\b|[<*]", formulas.latex(bound))


@pytest.mark.parametrize("bound", BOUNDS.values(), ids=BOUNDS)
def test_a_printed_formula_gives_the_bound_s_value(bound):
    """The LaTeX is turned into Python, and evaluated."""
    given = {"risk": 0.07, "kl": 9, "n": 700, "delta": 0.03, "lam": 450}
    grid = pbcore.lambda_grid(700)
    code = bound.latex.replace(r"\min_j", "").replace("{-}", "-").replace(r"\lambda_j", "grid")
    code = re.sub(r"\\log <n>", "log(<n>)", code).replace(r"2\sqrt", r"2 * \sqrt")
    code = code.replace(r"\mathrm{kl}^{-1}", "kl_inverse").replace("}{", ")/(").replace("^", "**")
    code = re.sub(r"\\(left|right|frac| )|\\", "", code).translate(str.maketrans("{}", "()"))
    names = {"grid": grid, "K": len(grid), "xi": xi, "kl_inverse": pbcore.kl_inverse}
    value = eval(re.sub(r"<(\w+)>", lambda key: str(given[key[1]]), code), vars(np) | names)
    assert np.min(value) == pytest.approx(evaluate(bound, given), rel=1e-12)


def test_the_sanity_check_gives_each_change_and_the_one_that_helps_most():
    header, *rows = at("view=sanity&risk=0.01&kl=200").table
    maurer = dict(zip(header, rows[2], strict=True))
    given = {"empirical_risk": 0.01, "kl": 200, "n": 1000, "delta": 0.05}
    changes = {
        "Double n": {"n": 2000},
        "Halve KL": {"kl": 100},
        "Halve the risk": {"empirical_risk": 0.005},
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
        ("delta=0.95", "δ is 0.05"),
    ],
)
def test_a_likely_slip_is_flagged(link, words):
    assert words in at(link).warning
    assert at("").warning == at("lam=20&tune=1").warning == ""


def test_on_the_gap_axis_zero_error_gives_the_two_slopes():
    curves = traces(at("view=chart&gap=1&risk=0").figures["chart"])
    for name, slope in {"mcallester": -0.5, "maurer": -1}.items():
        x, y = (np.log(curves[name][axis][30:]) for axis in "xy")
        # The log 2√n in both bounds flattens them a little.
        assert np.polyfit(x, y, 1)[0] == pytest.approx(slope, abs=0.04)


def test_a_pin_keeps_its_fixed_lambda_and_shows_the_change():
    shown = at("lam=30&pin=0.1+5+1000+0.05+30&pin_tune=0&tune=1")
    before = pbcore.catoni(empirical_risk=0.1, kl=5, n=1000, delta=0.05, lam=30)
    assert traces(shown.figures["catoni_grid"])["catoni_grid_pinned_at"]["y"] == [before]
    change = Decimal(round_up(before)) - Decimal("0.1498")
    assert shown.cards[1].readout["detail"] == f"−{change} from the pinned {round_up(before)}"


def test_links_to_other_pages_carry_the_numbers_and_the_choice_of_bounds():
    given = {"risk": "0.03", "kl": "12.5", "n": "777", "delta": "0.001", "lam": "42"}
    chosen = {"tune": "1", "also": "langford_seeger"}
    plan, check = content(COMPARE.read_strictly(given | chosen)).links["Take these numbers to"]
    for link, path, wanted in ((plan, "plan", given | chosen), (check, "check", given)):
        assert link["href"].startswith(f"{path}?")
        assert wanted.items() <= dict(parse_qsl(link["href"].partition("?")[2])).items()


def test_each_preset_s_lambda_suits_it():
    for preset in PRESETS:
        shown = content(COMPARE.read(COMPARE.to_query(preset.inputs)).values)
        _, catoni, maurer = (float(card.readout["value"]) for card in shown.cards)
        assert catoni < 1.2 * maurer
        assert preset.notice in shown.remark
