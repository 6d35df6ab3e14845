"""Typing a formula, mending it, dragging its input, and breaking it."""

from playwright.sync_api import expect

import pbcore
from pbcore.rounding import round_up


def test_a_mistake_stays_in_its_box_and_the_mended_formula_acts_like_a_bound(visit):
    def value(priors):
        return round_up(pbcore.mcallester(empirical_risk=0.1, kl=5, n=1000, delta=0.05 / priors))

    visitor, text = visit(), "r + sqrt((KL + ln(2K√n/δ))/2n"
    visitor.type("formula", text)
    expect(visitor.problems).to_contain_text("r + sqrt▸((KL")
    expect(visitor.problems).to_be_in_viewport()
    expect(visitor.box("formula")).to_have_value(text)
    visitor.type("formula", text + ")")
    visitor.page.keyboard.press("Escape")
    expect(visitor.value("formula")).to_have_text(value(1))
    visitor.expect_on_first_screen("[data-card=formula], .pb-controls, .pb-ruler")
    expect(visitor.page.locator("[data-card=formula] msqrt").first).to_be_visible()
    expect(visitor.page.get_by_role("slider", name="K", exact=True)).to_be_visible()

    visitor.grab("input1", 0.8)
    priors = float(visitor.box("input1").input_value())
    expect(visitor.value("formula")).to_have_text(value(priors))
    visitor.answered(visitor.page.mouse.up)
    assert "not proven here" in visitor.printed()
    visitor.follow("Plan")
    expect(visitor.page.locator(".pb[data-page=plan] [data-card=formula]")).to_contain_text(
        "not proven here"
    )
    assert float(visitor.link["input1"]) == priors
    visitor.type("formula", "r + σ/n + sqrt((KL + ln(2K√n/δ))/2n)")
    assert (visitor.link["input1"], float(visitor.link["input2"])) == ("1", priors)


def test_a_drag_goes_through_values_at_which_the_formula_is_undefined(visit):
    visitor = visit("?formula=r%2B1/sqrt(n-100)&floor=1")
    move = visitor.grab("n", 0.05)
    expect(visitor.value("formula")).to_have_text("undefined")
    move(0.6)
    expect(visitor.value("formula")).to_contain_text("0.10")
    expect(visitor.page.locator("[data-card=formula] .traceformula_now .point")).to_be_visible()


def test_an_example_is_broken_and_its_world_opens_on_compare(visit):
    visitor = visit()
    examples = visitor.control("combobox", "Examples to start from")
    visitor.answered(lambda: examples.select_option(label="A mistake: no square root"))
    visitor.page.keyboard.press("Escape")
    visitor.open_view("Try to break it")
    expect(visitor.sentence).to_contain_text("on 40.1% of samples, and δ allows 5%")
    expect(visitor.page.locator("[data-figure=failures] .tracefails path").first).to_be_attached()
    visitor.open_view("Compare at these inputs")
    expect(visitor.remark).to_contain_text("too low")
    assert visitor.link["kl"] == "0"


def test_check_recomputes_a_table_with_a_formula_and_its_column(visit):
    visitor = visit("check?view=table")
    visitor.upload(b"risk,kl,n,delta,K,claimed\n0.100,5.0,1000,0.05,10,0.159\n")
    expect(visitor.page.locator(".pb-verdicts")).to_contain_text("looser")
    visitor.type("formula", "kl_inverse(r, (KL + log(2K sqrt(n)/delta))/n)")
    expect(visitor.page.locator(".pb-verdicts")).to_contain_text("matches")
    expect(visitor.page.locator(".pb-reading")).to_contain_text("K: column 'K'")
