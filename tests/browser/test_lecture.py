"""Does each step of docs/lecture.md at a projector's size, without ever scrolling.

What a step names in bold, and what it quotes in backticks, has to have been on the screen.
"""

import re

import pytest
from playwright.sync_api import expect

from tests.serving import ROOT

_ROW = r"^\| \d+ \| \[(.*?)\]\(http://localhost:8501/(.*?)\) \|(.*)\|$"
_PLAN = (ROOT / "docs" / "lecture.md").read_text(encoding="utf-8")
ROWS = {title: (link, rest) for title, link, rest in re.findall(_ROW, _PLAN, flags=re.M)}

_WORDS_ON_SCREEN = """() => {
  const scope = document.querySelector("dialog[open]") ?? document.querySelector(".pb");
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  const range = document.createRange(), words = [];
  while (walker.nextNode()) {
    range.selectNode(walker.currentNode);
    const { top, bottom, right, height } = range.getBoundingClientRect();
    const whole = height && top >= 0 && bottom <= innerHeight && right <= innerWidth;
    if (whole && walker.currentNode.parentElement.checkVisibility()) words.push(range.toString());
  }
  const names = [...scope.querySelectorAll("button[aria-label]")].map((node) => node.ariaLabel);
  return [...words, ...names].join(" ");
}"""

# A chart is empty if it has curves, but none runs inside its axes, or if a marker is outside.
# A bound that has no value, as VC's with more weights than examples, has no marker.
_EMPTY_CHARTS = """() => [...document.querySelectorAll(".pb-stage .pb-plot")].filter((plot) => {
  const { left, right, top, bottom } = plot.querySelector(".pb-overlay").getBoundingClientRect();
  const seen = (path) => Array.from({ length: 200 }, (_, i) => {
    const place = path.getPointAtLength((path.getTotalLength() * i) / 199);
    const { x, y } = place.matrixTransform(path.getScreenCTM());
    return left - 1 <= x && x <= right + 1 && top - 1 <= y && y <= bottom + 1;
  }).filter(Boolean).length > 1;
  const curves = [...plot.querySelectorAll(".js-line")].filter((path) => path.getTotalLength());
  const handles = [...plot.querySelectorAll(".pb-handle:not([hidden])")]
    .map((handle) => handle.getBoundingClientRect());
  const lost = handles.some(({ x, y, width, height }) =>
    x + width < left || x > right || y + height < top || y > bottom);
  return lost || (curves.length && !curves.some(seen));
}).map((plot) => plot.querySelector("[role=img]").ariaLabel)"""


class Lecturer:
    """A visitor who checks the screen after all that they do, and remembers what it said."""

    def __init__(self, visitor):
        self.visitor, self.page, self.seen = visitor, visitor.page, ""

    def look(self):
        visitor = self.visitor
        expect(self.page.locator(".pb-present .pb-stage .main-svg").first).to_be_visible()
        assert self.page.get_by_test_id("stMain").evaluate("main => main.scrollTop") == 0
        visitor.expect_on_first_screen(".pb-body, .pb-controls, .pb-onward, .pb-receipt")
        expect(visitor.problems).to_have_count(0)
        # A run has no curves until it is played.
        if "Press Play" not in visitor.sentence.text_content():
            assert self.page.evaluate(_EMPTY_CHARTS) == []
        self.seen += " ".join(self.page.evaluate(_WORDS_ON_SCREEN).split())

    def press(self, name, until=None):
        """Press a button, and wait for `until` in the sentence, or else for the next answer."""
        self.visitor.control("button", name)
        self.look()
        if until:
            self.visitor.press(name)
            expect(self.visitor.sentence).to_contain_text(until)
            expect(self.page.locator(".pb-dragging")).to_have_count(0)
        else:
            self.visitor.answered(lambda: self.visitor.press(name))
        self.look()

    def choose(self, label):
        self.visitor.choose(label)
        self.look()

    def tick(self, name):
        """Tick a setting's box, and close any menu that it is in."""
        box = self.visitor.reveal(self.visitor.box(name))
        self.look()
        self.visitor.answered(box.check)
        self.page.keyboard.press("Escape")
        self.look()

    def reveal(self):
        self.page.get_by_text("Reveal the answer").click()
        self.look()

    def drag(self, name, value):
        """Drag a slider to `value`. The page has to follow before the release."""
        visitor = self.visitor
        before, low, high = visitor.sentence.text_content(), 0, 1
        drawn = self.page.locator(".pb-cards").first.text_content()
        move = visitor.grab(name, 0.5)
        while (now := float(visitor.box(name).input_value())) != value:
            assert high - low > 1e-4, f"The slider {name} has no stop at {value}."
            low, high = ((low + high) / 2, high) if now < value else (low, (low + high) / 2)
            move((low + high) / 2)
        self.page.wait_for_function(
            "was => ['.pb-sentence', '.pb-cards'].some((part, i) => "
            "document.querySelector(part).textContent !== was[i])",
            arg=[before, drawn],
        )
        assert self.page.evaluate(_EMPTY_CHARTS) == []
        visitor.answered(self.page.mouse.up)
        self.look()

    def train(self):
        """Play a run. Returns its certificate, its test error and the four parts of the first."""
        self.press("Play", until="confidence")
        self.visitor.press("See the receipt")
        receipt = self.page.get_by_role("dialog")
        expect(receipt).to_be_visible()
        self.look()
        (test,) = re.findall(r"The test error is (0\.\d{4})", receipt.text_content())
        *parts, value = map(float, receipt.locator(".pb-terms td:nth-child(2)").all_text_contents())
        return value, float(test), parts


def a_net_that_fits(lecturer):
    assert "weak" not in lecturer.seen
    value, test, parts = lecturer.train()
    assert test < 0.15 and value > 0.8 and parts[-1] > value / 2


def why_a_bound(lecturer):
    lecturer.press("Try 1,000 rules", until="best of 1,000 rules")
    expect(lecturer.visitor.sentence).to_contain_text("which is false")
    lecturer.choose("Pay for all M")
    lecturer.choose("Use the best k")
    lecturer.press("See spreading win")


def a_posterior_to_drag(lecturer):
    visitor = lecturer.visitor
    assert "0.25" not in lecturer.seen
    visitor.drag_marker("centre", 150, 60)
    assert float(visitor.link["w1"]) > 0
    lecturer.look()
    lecturer.press("Find the lowest bound", until="No place has a better bound")
    lecturer.tick("curves")
    expect(visitor.labels().filter(has_text="0.3").first).to_be_visible()
    lecturer.reveal()


def what_kl_costs(lecturer):
    for name, value in (("shift", 1), ("shift", 0), ("sigma1", 0.25)):
        lecturer.drag(name, value)


def big_nets(lecturer):
    lecturer.drag("dim", 10_000)
    lecturer.drag("closer", 0.95)
    expect(lecturer.visitor.sentence).to_contain_text("0.1728")
    lecturer.reveal()


def the_gibbs_posterior(lecturer):
    for name, value in (("rival", -20), ("rival", 20), ("rival", 0), ("lam", 500)):
        lecturer.drag(name, value)


def what_95_means(lecturer):
    assert "27" not in lecturer.seen
    lecturer.press("Draw 1,000 samples", until="of 1,000 samples")
    expect(lecturer.visitor.value("Hold-out bound")).to_have_text("27")
    assert "580" not in lecturer.seen
    lecturer.tick("cheat")


def more_data(lecturer):
    def gap():
        return float(lecturer.visitor.value("mcallester").text_content()) - 0.1

    lecturer.press("Pin these curves for contrast")
    half = gap() / 2
    lecturer.drag("n", 400)
    assert gap() > half
    lecturer.drag("n", 450)
    assert gap() < half


def zero_error(lecturer):
    lecturer.drag("risk", 0.45)


def the_trap(lecturer):
    lecturer.drag("lam", 400)
    lecturer.tick("tune")


def the_alternatives(lecturer):
    lecturer.drag("weights", 100_000)
    badges = lecturer.page.locator(".pb-stage .pb-badge")
    expect(badges).to_have_text(["vacuous", "vacuous", "", "tightest"])
    expect(lecturer.visitor.sentence).to_contain_text(re.compile(r"0\.0628.*0\.0260"))


def train_on_the_bound(lecturer):
    value, test, parts = lecturer.train()
    assert test < value < 0.2
    assert max(parts) == parts[-1] and sum(parts) == pytest.approx(value)


def random_labels(lecturer):
    value, _, parts = lecturer.train()
    assert parts[0] < 0.5 < value


def a_published_result(lecturer):
    lecturer.drag("claimed", 0.15)


def homework(lecturer):
    lecturer.drag("target", 0.03)
    lecturer.visitor.control("button", "Copy link")
    lecturer.look()
    assert "target=0.03" in lecturer.visitor.copy("Copy link")


def three_shapes(lecturer):
    lecturer.drag("risk", 0.45)


def where_catoni_touches(lecturer):
    for lam in (400, 2000):
        lecturer.drag("lam", lam)


def the_fast_rate(lecturer):
    lecturer.press("Try a training error of 0")
    lecturer.press("See the fast rate")
    lecturer.drag("n", 4000)


def four_steps(lecturer):
    for step in ("2. Change of measure", "3. Markov", "4. Maurer"):
        lecturer.choose(step)


def which_step_fails(lecturer):
    visitor = lecturer.visitor
    visitor.press("Draw 1,000 samples")
    expect(visitor.box("drawn")).to_have_value("1000")
    expect(lecturer.page.locator(".pb-dragging")).to_have_count(0)
    expect(visitor.value("Another fails")).to_have_text("1")
    lecturer.press("Find a failure", until="has a known mean")
    expect(visitor.value("3. Markov")).to_contain_text(">")


def a_prior_that_peeks(lecturer):
    assert "211" not in lecturer.seen
    lecturer.tick("peek")
    expect(lecturer.visitor.value("This step fails")).to_have_text("211")
    expect(lecturer.visitor.value("Another fails")).to_have_text("0")


def a_free_classifier(lecturer):
    lecturer.press("Run a fair race")


def the_fair_race(lecturer):
    for share in (0.1, 0.9, 0.7):
        lecturer.drag("held", share)
        expect(lecturer.visitor.sentence).to_contain_text("PAC-Bayes wins")
    lecturer.drag("labels", 2000)


def a_poor_prior(lecturer):
    lecturer.drag("spoil", 2)


def break_a_formula(lecturer):
    lecturer.press("Try to break it")


@pytest.mark.parametrize("title", ROWS)
def test_a_step_can_be_done_and_shows_what_it_says(visit, title):
    link, words = ROWS[title]
    lecturer = Lecturer(visit(link, permissions=["clipboard-read", "clipboard-write"]))
    lecturer.look()
    # Each step is done by the function that is named after it.
    globals()["_".join(re.findall(r"[a-z\d]+", title.lower()))](lecturer)
    named = re.findall(r"\*\*(.*?)\*\*", words) + re.findall(r"`(.*?)`", words)
    assert named and [each for each in named if each not in lecturer.seen] == []


def test_no_row_of_the_plan_is_passed_over():
    assert len(ROWS) == _PLAN.count("http://localhost:8501/") >= 10
