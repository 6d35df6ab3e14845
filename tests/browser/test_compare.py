import csv
import io
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import pbcore
from pbcore.rounding import round_up


def maurer_at(link):
    inputs = {name: float(link[name]) for name in ("kl", "n", "delta")}
    return round_up(pbcore.maurer(empirical_risk=float(link["risk"]), **inputs))


def test_opens_on_three_bounds_with_their_formulas_and_a_full_link(visit):
    visitor = visit()
    expect(visitor.page.locator(".pb-value")).to_have_text(["0.1780", "0.1439", "0.1532"])
    expect(visitor.page.locator(".pb-formula math")).to_have_count(3)
    expect(visitor.page.locator("[data-card=catoni] .pb-badge")).to_have_text("tightest")
    assert "?risk=0.1&kl=5&n=1000&delta=0.05&lam=300&" in visitor.page.evaluate("location.href")


@pytest.mark.parametrize(
    ("link", "slider"),
    [("", "kl"), ("", "n"), ("?view=sweeps", "risk"), ("?view=families", "delta")],
)
def test_a_drag_redraws_on_still_axes_and_is_exact_on_release(visit, link, slider):
    visitor = visit(link)
    ticks = visitor.page.locator(".ytick").all_text_contents()
    before = visitor.value("maurer").text_content()
    move = visitor.grab(slider, 0.2)
    expect(visitor.value("maurer")).not_to_have_text(before)
    visitor.record()
    for step in range(1, 21):
        move(0.2 + step / 50)
    record = visitor.recorded()
    assert record["changed"] >= 18
    assert record["blank"] == 0
    assert visitor.page.locator(".ytick").all_text_contents() == ticks
    held = visitor.value("maurer").text_content()
    visitor.answered(visitor.page.mouse.up)
    assert held == visitor.value("maurer").text_content() == maurer_at(visitor.link)


def test_a_dragged_curve_lies_where_plotly_then_draws_it(visit):
    visitor = visit()
    move = visitor.grab("kl", 0.45)
    move(0.5)
    expect(visitor.value("maurer")).not_to_have_text("0.1532")
    along = """(card) => [card.querySelector(".tracemaurer .js-line")].flatMap((path) =>
        [0.3, 0.6].map((share) => path.getPointAtLength(share * path.getTotalLength()).y))
        .concat(card.querySelector(".tracemaurer_now .point").getBoundingClientRect().y)"""
    card = visitor.page.locator("[data-card=maurer]")
    dragged = card.evaluate(along)
    visitor.answered(visitor.page.mouse.up)
    assert dragged == pytest.approx(card.evaluate(along), abs=1)


def test_a_second_drag_uses_the_first_one_s_value(visit):
    visitor = visit()
    visitor.slider("n").hover()
    visitor.grab("kl", 0.6)
    visitor.page.mouse.up()
    visitor.grab("n", 0.7)
    held = visitor.link | {"n": visitor.box("n").input_value()}
    assert held["kl"] != "5"
    expect(visitor.value("maurer")).to_have_text(maurer_at(held))


def test_sliders_work_from_the_keyboard(visit):
    visitor = visit()
    slider = visitor.page.get_by_role("slider", name="Sample size n")
    visitor.answered(lambda: slider.press("ArrowRight"))
    expect(slider).to_have_attribute("aria-valuetext", "1100")
    expect(slider).to_be_focused()
    expect(visitor.value("maurer")).to_have_text(maurer_at(visitor.link))


def test_typed_numbers_stay_exact_in_the_box_the_result_and_the_link(visit):
    visitor = visit()
    for name, typed, kept in [
        ("delta", "1e-6", "1e-6"),
        ("risk", "0.0004", "0.0004"),
        ("n", "55,000", "55000"),
    ]:
        visitor.type(name, typed)
        expect(visitor.box(name)).to_have_value(kept)
        assert visitor.link[name] == kept
    expected = pbcore.maurer(empirical_risk=0.0004, kl=5, n=55_000, delta=1e-6)
    expect(visitor.value("maurer")).to_have_text(round_up(expected))


def test_a_bad_typed_value_is_named_and_costs_no_setting(visit):
    visitor = visit("?kl=7&delta=0.01")
    visitor.type("delta", "lots")
    expect(visitor.problems).to_contain_text("(delta): 'lots' is not a number")
    assert (visitor.link["kl"], visitor.link["delta"]) == ("7", "0.01")
    visitor.type("n", "500")
    expect(visitor.problems).to_have_count(0)


def test_tuning_lambda_switches_to_the_grid_and_shows_its_price(visit):
    visitor = visit("?x=lam")
    expect(visitor.page.get_by_text("Best λ in hindsight: not a proven bound")).to_be_visible()
    visitor.press("Tune λ honestly")
    expect(visitor.value("catoni_grid")).to_have_text("0.1498")
    expect(visitor.page.get_by_role("button", name="Back to one fixed λ")).to_be_focused()
    expect(visitor.page.get_by_text("log K = 2.71 nats")).to_be_visible()


def test_presets_pins_and_all_bounds_vacuous(visit):
    visitor = visit("?also=langford_seeger")
    visitor.press("Dziugaite and Roy's MNIST net")
    expect(visitor.value("maurer")).to_have_text("0.1607")
    visitor.answered(lambda: visitor.press("Pin these curves"))
    visitor.press("Vacuous deep net")
    expect(visitor.page.locator(".pb-badge")).to_have_text(["vacuous"] * 4)
    expect(visitor.sentence).to_contain_text("1 or more is vacuous")
    expect(visitor.page.locator(".tracemaurer_pinned")).to_have_count(1)


def test_figures_and_numbers_download(visit):
    visitor = visit()
    assert "Catoni" in "".join(ElementTree.fromstring(visitor.download("SVG")).itertext())
    assert visitor.download("PNG").startswith(b"\x89PNG")
    rows = csv.DictReader(io.StringIO(visitor.download("CSV").decode("utf-8-sig")))
    (now,) = (row for row in rows if row["series"] == "Maurer, now")
    assert float(now["y"]) == pbcore.maurer(empirical_risk=0.1, kl=5, n=1000, delta=0.05)
