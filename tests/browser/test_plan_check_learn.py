import csv
import io
import re

from playwright.sync_api import expect

from pbcore.ui.views.reference.statements import STATEMENTS


def test_plan_answers_and_hands_the_answer_to_compare(visit):
    visitor = visit("plan")
    expect(visitor.value("maurer")).to_have_text("8,914")
    expect(visitor.value("mcallester")).to_have_text("60,665")
    visitor.type("lam", "300")
    expect(visitor.page.get_by_text("Catoni has a floor")).to_be_visible()
    visitor.follow("Compare")
    expect(visitor.value("maurer")).to_have_text("0.0500")
    assert visitor.link["n"] == "8914"


def test_other_pages_redraw_during_a_drag_too(visit):
    visitor = visit("learn?lesson=kl")
    before = visitor.value("KL for moving").text_content()
    visitor.grab("shift", 0.2)(0.1)
    expect(visitor.value("KL for moving")).not_to_have_text(before)
    assert visitor.link["shift"] == "1.5"


def test_a_risk_is_rounded_linked_or_typed_until_the_tick_is_taken_off(visit):
    visitor = visit("check?risk=0.03&kl=5144&n=55000&delta=0.025&claimed=0.161")
    expect(visitor.value("Verdict")).to_have_text("inconclusive")
    visitor.type("risk", "3%")
    expect(visitor.value("Verdict")).to_have_text("inconclusive")
    visitor.tick("The error and KL are rounded as printed")
    expect(visitor.value("Verdict")).to_have_text("unsupported")


def test_a_pasted_table_is_mapped_checked_and_downloaded(visit):
    visitor = visit("check?view=table")
    page = visitor.page
    page.locator("textarea").fill(
        "name\tr\tnats\tn\tclaimed\n=cmd\t10.0%\t5.00\t1000\t0.1532\nb_1\tx\t5\t1000\t0.2"
    )
    page.locator("textarea").blur()
    expect(visitor.problems).to_contain_text("No column holds KL or Failure chance δ")
    visitor.box("all_delta").fill("0.05")
    page.keyboard.press("Enter")
    expect(visitor.problems).to_contain_text("No column holds KL;")
    visitor.box("column_kl").select_option(label="nats")
    expect(page.get_by_text("2 rows checked: 1 match, 1 error")).to_be_visible()
    text = visitor.download("Download results as CSV").decode("utf-8-sig")
    assert [row["name"] for row in csv.DictReader(io.StringIO(text))] == ["'=cmd", "b_1"]
    assert rb"b\_1" in visitor.download("Download results as LaTeX")


def test_reference_opens_a_bound_in_compare(visit):
    visitor = visit("reference?kl=6&bound=tolstikhin_seldin")
    expect(visitor.page.locator(".katex-error")).to_have_count(0)
    visitor.page.get_by_role("link", name="Open Tolstikhin-Seldin in Compare").click()
    expect(
        visitor.page.locator("[data-page=compare] [data-card=tolstikhin_seldin]")
    ).to_be_visible()
    assert visitor.link["kl"] == "6"


def test_reference_draws_the_chosen_bound_on_top(visit):
    page = visit("reference?bound=maurer_exact").page
    expect(page.locator(".trace:has(.js-line)").last).to_have_class(re.compile("tracemaurer_exact"))


def test_reference_s_contents_lead_to_each_topic_and_a_reload_keeps_it(visit):
    visitor = visit("reference?topic=bounds&present=1")
    page = visitor.page
    page.get_by_role("link", name="C-bound").scroll_into_view_if_needed()
    expect(page.locator(".katex-error")).to_have_count(0)
    page.locator(".pb-side").get_by_role("button", name="Glossary").click()
    expect(page.get_by_text("A limit on a model's error on new data")).to_be_in_viewport()
    page.reload()
    expect(page.get_by_text("A limit on a model's error on new data")).to_be_in_viewport()
    for each in STATEMENTS:
        visitor.reveal(page.locator(".pb-tabs button", has_text=each.name)).click()
        expect(visitor.value(each.topic)).to_be_visible()
        visitor.expect_on_first_screen(".pb-card, .pb-plot, .pb-conditions, .pb-number")


def test_on_a_phone_reference_opens_on_its_list_of_bounds(visit):
    visitor = visit("reference")
    visitor.page.set_viewport_size({"width": 390, "height": 700})
    visitor.expect_on_first_screen("#pb-bound, .pb-formula")
    visitor.slider("n").evaluate("slider => slider.scrollIntoView({block: 'end'})")
    expect(visitor.page.locator(".pb-plot")).to_be_in_viewport(ratio=0.99)


def test_an_experiment_follows_a_drag_and_its_figures_can_be_taken_away(visit):
    visitor = visit("plan?view=experiment")
    expect(visitor.value("Forecast")).to_have_text("0.0588")
    visitor.expect_on_first_screen(".pb-ruler")
    assert not visitor.overprinted()
    visitor.grab("priors", 0.5)
    visitor.slide_to("priors", 0)
    expect(visitor.value("Forecast")).to_have_text("0.0528")
    expect(visitor.page.locator("[data-card='Fix beforehand']")).to_contain_text("δ = 0.0016 for")
    visitor.page.mouse.up()
    assert b"0.0528" in visitor.download("SVG")
