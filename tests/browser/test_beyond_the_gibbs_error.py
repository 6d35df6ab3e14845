"""A variance, a vote and a loss with another range, as a visitor meets them."""

from playwright.sync_api import expect

import pbcore
from pbcore.rounding import round_up

USUAL = {"kl": 5, "n": 1000, "delta": 0.05}


def test_a_visitor_lowers_the_variance_and_then_gives_the_loss_another_range(visit):
    visitor = visit()
    visitor.tick("Unexpected Bernstein")
    visitor.page.keyboard.press("Escape")
    expect(visitor.value("unexpected_bernstein")).to_have_text("0.1527")
    expect(visitor.box("variance")).to_have_attribute("placeholder", "0.25")
    visitor.grab("variance", 0.05)
    expect(visitor.page.locator(".pb-flags").first).to_contain_text("The loss is graded")
    visitor.answered(visitor.page.mouse.up)
    visitor.tick("The loss is graded")
    expect(visitor.page.locator(".pb-remark").first).to_contain_text("does, and may")

    visitor.type("loss_range", "0 to inf")
    expect(visitor.page.get_by_text("clipped loss")).to_be_visible()
    visitor.type("loss_range", "0 to 10")
    visitor.page.keyboard.press("Escape")
    visitor.grab("risk", 0.3)
    risk = float(visitor.box("risk").input_value())
    assert 2 < risk < 4
    expected = round_up(10 * pbcore.maurer(empirical_risk=risk / 10, **USUAL))
    expect(visitor.value("maurer")).to_have_text(expected)
    visitor.answered(visitor.page.mouse.up)
    expect(visitor.value("maurer")).to_have_text(expected)


def test_a_drag_into_impossible_inputs_shows_a_message_and_no_number_or_handle(visit):
    visitor = visit("?view=chart&also=c_bound&disagreement=0.1")
    visitor.grab("disagreement", 0.9)
    expect(visitor.value("c_bound")).to_have_text("undefined")
    expect(visitor.page.locator(".pb-flags").first).to_contain_text("cannot occur with r = 0.1")
    visitor.answered(visitor.page.mouse.up)
    expect(visitor.page.locator("[data-handle=c_bound_now]")).to_be_hidden()
