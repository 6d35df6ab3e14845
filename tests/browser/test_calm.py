"""A first screen has few controls, words and type sizes, and explains its terms."""

import pytest
from playwright.sync_api import expect

from pbcore.ui.views.pages import PAGES

_COUNTS = """() => {
  const isSeen = (node) => {
    const { width, height, top, bottom } = node.getBoundingClientRect();
    return node.checkVisibility({ opacityProperty: true, visibilityProperty: true })
      && width > 2 && height > 2 && bottom > 0 && top < innerHeight;
  };
  const main = document.querySelector("[data-testid=stMain]");
  const kinds = "a[href], button, select, textarea, summary, input, label:has(input)";
  const texts = [];
  const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) texts.push(walker.currentNode);
  const shown = texts.filter(({ data, parentElement: node }) =>
    data.trim() && isSeen(node) && !node.closest("math, .katex, option"));
  return {
    controls: [...main.querySelectorAll(kinds)]
      .filter((node) => isSeen(node) && !node.parentElement.closest(kinds)).length,
    words: shown.flatMap(({ data }) => data.trim().split(/\\s+/)).length,
    sizes: [...new Set(shown.filter((text) => !text.parentElement.closest("sup, sub, tspan"))
      .map((text) => Math.round(parseFloat(getComputedStyle(text.parentElement).fontSize))))],
  };
}"""


def counts(visitor):
    expect(visitor.page.locator(".pb-plot .main-svg").first).to_be_visible()
    return visitor.page.evaluate(_COUNTS)


@pytest.mark.parametrize("link", ["", "plan?view=experiment"])
def test_compare_and_an_experiment_open_on_few_controls_and_words(visit, link):
    counted = counts(visit(link))
    assert counted["controls"] <= 24 and counted["words"] <= 180


def test_a_finished_run_has_few_controls_and_words(visit):
    visitor = visit("train")
    visitor.train()
    counted = counts(visitor)
    assert counted["controls"] <= 28 and counted["words"] <= 150


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 844)])
def test_every_page_has_at_most_five_type_sizes_and_none_is_tiny(visit, server, width, height):
    visitor = visit(width=width, height=height)
    for page in PAGES.values():
        sizes = counts(visitor.open(server.url + page.path))["sizes"]
        assert len(sizes) <= 5 and min(sizes) >= 13, (page.name, sizes)


@pytest.mark.parametrize(("width", "height"), [(390, 844), (667, 340)])
def test_on_a_phone_each_slider_can_be_touched_while_the_result_is_in_sight(
    visit, server, width, height
):
    every_bound = "+".join(PAGES["compare"].settings["also"].options)
    is_on_top = """(node) => {
      const { x, y, width, height } = node.getBoundingClientRect();
      return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }"""
    visitor = visit(width=width, height=height)
    for link in ("", f"?view=sanity&also={every_bound}", "plan", "check"):
        page = visitor.open(server.url + link).page
        for slider in page.locator(".pb-side input[type=range]").filter(visible=True).all():
            slider.evaluate("node => node.scrollIntoView({ block: 'nearest' })")
            assert slider.evaluate(is_on_top), link
            assert page.locator(".pb-value").first.evaluate(is_on_top), link
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= width


def test_a_box_shows_all_of_a_long_number(visit):
    box = visit("?n=10000000&present=1", width=1024, height=768).box("n")
    assert box.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_term_opens_its_definition_by_keyboard_and_leads_to_its_lesson(visit):
    page = visit().page
    term, definition = page.get_by_role("button", name="true error"), page.locator(".pb-definition")
    term.press("Enter")
    expect(definition).to_contain_text("all possible new examples")
    expect(definition).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(definition).to_have_count(0)
    term.click()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".pb[data-page=learn][data-view=why]")).to_be_visible()


def test_a_folded_setting_is_shown_once_it_is_off_its_default(visit):
    visitor = visit("plan?view=kl&delta=0.01")
    expect(visitor.box("delta")).to_be_visible()
    expect(visitor.box("lam")).to_be_hidden()
    visitor.press("More settings")
    expect(visitor.box("lam")).to_be_visible()


def test_the_kl_of_maurers_formula_leads_to_its_picture_and_on_to_the_fast_rate(visit):
    visitor = visit("?kl=9")
    visitor.press("kl")
    visitor.follow("See it in a picture")
    expect(visitor.page.locator(".pb[data-view=budget] #pb-kl")).to_have_value("9")
    visitor.open_view("Try a training error of 0")
    expect(visitor.remark).to_contain_text("fast rate")
    visitor.open_view("See the fast rate")
    expect(visitor.labels().filter(has_text="slope of 1/n")).to_be_visible()
