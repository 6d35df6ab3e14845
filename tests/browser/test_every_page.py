from urllib.parse import quote, urlencode

import pytest
from playwright.sync_api import expect

PAGES = ["", "train", "plan", "check", "learn", "reference"]
SETTING = {
    "Compare": "kl",
    "Train": "n",
    "Plan": "kl",
    "Check": "n",
    "Learn": "rules",
    "Reference": "kl",
}


@pytest.mark.parametrize("path", PAGES)
def test_a_bad_link_is_named_as_text_and_the_page_still_works(visit, path):
    markup = "<img src=x>**$a$"
    visitor = visit(f"{path}?n={quote(markup)}&delta=nan&colour=red&hide=everything")
    expect(visitor.problems).to_have_count(4)
    expect(visitor.problems.filter(has_text=markup)).to_contain_text("(n)")
    expect(visitor.page.locator(".pb-plot .main-svg").first).to_be_visible()


@pytest.mark.parametrize("path", PAGES)
def test_fits_a_projector_and_a_phone(visit, path):
    visitor = visit(path)
    page = visitor.page
    expect(page.locator(".pb-plot .main-svg").first).to_be_visible()
    visitor.expect_on_first_screen(".pb-plot, .pb-controls")
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function("document.querySelector('.pb').offsetWidth < 390")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


@pytest.mark.parametrize(
    "link", ["?view=chart", "?view=sweeps", "plan?", "plan?view=kl", "reference?"]
)
def test_fits_a_projector_in_large_type(visit, link):
    visitor = visit(f"{link}&present=1")
    expect(visitor.page.locator(".pb-plot .main-svg").first).to_be_visible()
    visitor.expect_on_first_screen(".pb-plot, .pb-controls, .pb-value, .pb-conditions, .pb-ruler")


def test_no_labels_overprint_on_a_phone(visit, server):
    visitor = visit(width=390, height=844)
    for link in ("?x=delta", "?x=lam", "?view=sweeps", "?view=families", "?view=plane", "plan"):
        visitor.open(server.url + link)
        expect(visitor.labels().first).to_be_visible()
        assert visitor.overprinted() == [], link


def test_large_type_and_the_choice_of_bounds_follow_a_link_and_the_menu(visit):
    chosen = {"tune": "1", "also": "langford_seeger", "present": "1"}
    visitor = visit("?" + urlencode(chosen))
    visitor.follow("Plan")
    expect(visitor.value("langford_seeger")).to_be_visible()
    assert chosen.items() <= visitor.link.items()
    visitor.tick("Quadratic")
    visitor.go_to("Compare")
    expect(visitor.value("pac_bayes_quadratic")).to_be_attached()


def test_a_swipe_over_a_chart_scrolls_the_page(visit):
    page = visit(width=390, height=844, has_touch=True, is_mobile=True).page
    box = page.locator(".pb-plot").first.bounding_box()
    touch = page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
        point = {"x": box["x"] + box["width"] / 4, "y": box["y"] + box["height"] - 10 - 15 * step}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 40")


def test_the_phone_menu_closes_on_the_page_that_was_chosen(visit):
    page = visit(width=390, height=844).page
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_test_id("stSidebar").get_by_role("link", name="Learn").click()
    expect(page.locator(".pb[data-page=learn]")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_settings_survive_other_pages_back_a_reload_and_a_new_browser(visit):
    visitor = visit()
    wanted = {"risk": "0.03", "kl": "12.5", "n": "777", "delta": "0.001", "lam": "42"}
    for name, text in wanted.items():
        visitor.type(name, text)

    def check(visitor):
        expect(visitor.page.locator(".pb[data-page=compare]")).to_be_visible()
        for name, text in wanted.items():
            expect(visitor.box(name)).to_have_value(text)

    for title, name in list(SETTING.items())[1:]:
        visitor.go_to(title)
        visitor.type(name, "321")
    for title, name in reversed(list(SETTING.items())[1:-1]):
        visitor.page.go_back()
        expect(visitor.page.locator(f".pb[data-page={title.lower()}] #pb-{name}")).to_have_value(
            "321"
        )
    visitor.page.go_back()
    check(visitor)
    visitor.page.reload()
    check(visitor)
    visitor.go_to("Plan")
    expect(visitor.box("kl")).to_have_value("321")
    visitor.go_to("Compare")
    check(visitor)
    check(visit(visitor.page.evaluate("location.search")))


def test_a_copied_link_hides_controls_and_presents(visit):
    visitor = visit(permissions=["clipboard-read", "clipboard-write"])
    visitor.answered(visitor.reveal(visitor.page.locator("[name=pb-hide][value=lam]")).click)
    visitor.answered(lambda: visitor.press("Large type"))
    student = visit("?" + visitor.copy("Copy link").partition("?")[2])
    expect(student.page.locator(".pb-present .pb")).to_be_visible()
    expect(student.slider("lam")).to_have_count(0)
    expect(student.slider("kl")).to_be_visible()
    student.go_to("Learn")
    expect(student.page.locator(".pb-present .pb")).to_be_visible()
