"""Back never loses work, and numbers never stand beside settings that are not theirs."""

import pytest
from playwright.sync_api import expect

QUICK = "train?epochs=4"
FORMULA = "r + sqrt((KL + log(n/delta))/2n)"


def go_back(visitor, view):
    visitor.page.go_back()
    expect(visitor.page.locator(f".pb[data-answer][data-view={view}]")).to_be_visible()


def test_back_changes_the_view_and_loses_no_kept_run(visit):
    visitor = visit(QUICK)
    visitor.open_view("Compare runs")
    visitor.open_view("Watch")
    for seed in "123":
        visitor.type("seed", seed)
        visitor.train()
        visitor.answered(lambda: visitor.press("Keep this run"))
    kept = visitor.link["kept"]
    assert kept.count("|") == 2
    for view in ("kept", "watch"):
        go_back(visitor, view)
        assert visitor.link["kept"] == kept


def test_work_outlasts_back_through_another_page_and_a_reload(visit):
    visitor = visit("?kl=7")
    visitor.go_to("Plan")
    visitor.go_to("Compare")
    visitor.open_view("One chart")
    visitor.type("formula", FORMULA)
    visitor.answered(lambda: visitor.press("Pin these curves for contrast"))
    work = {name: visitor.link[name] for name in ("formula", "pin", "kl")}
    visitor.page.reload()
    visitor.ready()
    for view in ("panels", "solve", "panels"):
        go_back(visitor, view)
    expect(visitor.value("formula")).to_be_visible()
    assert work.items() <= visitor.link.items()


def test_back_brings_an_earlier_link_s_own_page(visit, server):
    visitor = visit("?kl=7")
    visitor.open(f"{server.url}?kl=8").type("kl", "9")
    visitor.page.go_back()
    expect(visitor.box("kl")).to_have_value("7")


def test_back_undoes_a_preset_but_for_what_was_changed_since(visit):
    visitor = visit("?loss_range=0+to+5&risk=1.2&variance=0.3&also=unexpected_bernstein")
    visitor.answered(lambda: visitor.press("Small data"))
    expect(visitor.box("variance")).to_have_value("")
    visitor.type("kl", "3")
    visitor.answered(visitor.page.go_back)
    expect(visitor.box("variance")).to_have_value("0.3")
    wanted = {"loss_range": "0 to 5", "risk": "1.2", "n": "1000", "kl": "3"}
    assert wanted.items() <= visitor.link.items()
    visitor.page.go_forward()
    expect(visitor.box("n")).to_have_value("50")


def test_a_card_s_formula_follows_an_edit_of_one_digit(visit):
    visitor = visit("?formula=r%2B2*sqrt(KL/n)")
    visitor.type("formula", "r+3*sqrt(KL/n)")
    expect(visitor.page.locator("[data-card=formula] .pb-formula")).to_contain_text("3")


def test_numbers_fade_while_the_server_fails_and_come_back_with_it(visit):
    visitor = visit()
    page, notice = visitor.page, visitor.page.locator(".pb-stale-notice")
    result = page.locator(".pb-body .pb-result")
    page.route("**/api/**", lambda route: route.fulfill(status=502, body="Bad gateway"))
    visitor.grab("n", 0.7)
    expect(notice).to_be_visible()
    expect(result).to_have_css("opacity", "0.2")
    page.mouse.up()
    expect(notice).to_contain_text("Waiting for the server")
    expect(notice).to_be_in_viewport()
    visitor.answered(lambda: page.unroute("**/api/**"))
    expect(notice).to_be_hidden()
    expect(result).to_have_css("opacity", "1")
    expect(visitor.sentence).to_contain_text(f"{int(visitor.link['n']):,} examples")


@pytest.mark.parametrize(("name", "text"), [("formula", "r + ("), ("loss_range", "5 to 0")])
def test_a_message_stays_in_view_when_a_slow_click_closes_its_menu(visit, name, text):
    visitor = visit()
    visitor.reveal(visitor.box(name)).fill(text)
    visitor.page.mouse.move(640, 700)
    visitor.answered(visitor.page.mouse.down)
    visitor.page.mouse.up()
    expect(visitor.page.locator(":popover-open")).to_have_count(0)
    expect(visitor.problems).to_be_in_viewport()


def test_a_copy_that_the_browser_refuses_offers_the_text_instead(visit):
    visitor = visit("?kl=7")
    visitor.page.evaluate(
        """() => {
          navigator.clipboard.writeText = () => Promise.reject(new Error("Refused"));
          document.execCommand = () => false;
        }"""
    )
    visitor.press("Copy link")
    expect(visitor.page.get_by_label("Text to copy")).to_have_value(visitor.page.url)
    expect(visitor.page.get_by_role("button", name="Copied")).to_have_count(0)


def test_reference_s_number_is_the_one_on_compare_whatever_was_chosen_there(visit, server):
    visitor = visit()
    for bound, name in (("catoni", "Catoni"), ("tandem", "Vote: tandem")):
        visitor.open(f"{server.url}?loss_range=0+to+5&risk=1&variance=2&tune=1&view=refute")
        visitor.go_to("Reference")
        visitor.answered(lambda bound=bound: visitor.box("bound").select_option(bound))
        shown = visitor.value(bound).text_content()
        visitor.follow(f"Open {name} in Compare")
        expect(visitor.page.locator(".pb[data-answer][data-page=compare]")).to_be_visible()
        expect(visitor.value(bound)).to_have_text(shown)
        expect(visitor.problems).to_have_count(0)
