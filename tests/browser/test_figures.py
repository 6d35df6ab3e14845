"""How figures are drawn, on screen and in files."""

import io
import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from pbcore.figures import parts

SVG = "{http://www.w3.org/2000/svg}"
# Draws a figure as #drawn on the open page, and returns its SVG and pgfplots files.
DRAW = """async (text) => {
  const folder = document.querySelector("link[href$='figure/figure.css']").href;
  const names = ["plot.js", "../export/image.js", "../export/pgfplots.js"];
  const [{ Plot }, { svg }, { pgfplots }] = await Promise.all(
    names.map((name) => import(new URL(name, folder))));
  const [figure, plot] = [JSON.parse(text), new Plot({}, () => undefined)];
  document.querySelector("#drawn")?.remove();
  plot.node.id = "drawn";
  plot.node.style.cssText = "position: fixed; width: 500px; height: 300px; font-size: 9px";
  document.querySelector(".pb").append(plot.node);
  plot.draw(figure);
  return [await (await svg(figure, "")).text(), await pgfplots(figure, "").text()];
}"""
# The texts that stick out of their plot.
CLIPPED = """() => [...document.querySelectorAll(".pb-plot :is(text, .pb-labels > span)")]
  .filter((text) => {
    const [own, plot] = [text, text.closest(".pb-plot")].map((n) => n.getBoundingClientRect());
    return own.width && (own.left < plot.left - 2 || own.right > plot.right + 2
      || own.top < plot.top - 2 || own.bottom > plot.bottom + 2);
  }).map((text) => text.textContent)"""


def two_curves(name="Upper", **hints):
    """Curves that end at nearly the same height."""
    x, y = parts.Axis("Across", 100, 1e5, log=True), parts.Axis("Up", 0, 0.6)
    upper = parts.line("upper", [100, 1e5], [0.5, 0.11], name=name, colour=parts.INK)
    lower = parts.line("lower", [100, 1e5], [0.2, 0.1], name="Lower")
    curves = [upper, lower]
    return parts.figure("Two curves", x, y, curves, **{"labelled": True} | hints)


@pytest.fixture
def page(visit):
    return visit().page


def draw(page, figure):
    svg, tex = page.evaluate(DRAW, json.dumps(figure))
    return ElementTree.fromstring(svg), tex


def box(page, selector):
    return page.locator(f"#drawn {selector}").bounding_box()


@pytest.fixture
def typeset(tmp_path, missing):
    """Compiles a LaTeX document, and returns what pdflatex printed."""
    if not (shutil.which("pdflatex") and shutil.which("kpsewhich")):
        missing("No TeX: install texlive-latex-base and texlive-pictures.")
    if subprocess.run(["kpsewhich", "pgfplots.sty"], capture_output=True).returncode:
        missing("No pgfplots: install texlive-pictures.")

    def typeset(document):
        (tmp_path / "figure.tex").write_bytes(document)
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "figure.tex"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
        assert run.returncode == 0, run.stdout[-2000:]
        return run.stdout

    return typeset


def test_a_figure_is_a_column_wide_with_its_values_and_only_the_settings_that_matter(visit, server):
    visitor = visit()
    words = visitor.printed()
    assert "McAllester's bound: 0.1780; Catoni's bound: 0.1439; Maurer's bound: 0.1532" in words
    assert "r = 0.1, KL = 5, n = 1,000, δ = 0.05, λ = 300" in words
    assert b'width="3.375in"' in visitor.download("SVG")
    assert Image.open(io.BytesIO(visitor.download("PNG"))).width == 1296
    words = visitor.open(f"{server.url}plan?tune=1").printed()
    assert "Maurer's bound: 8,914" in words
    assert "n = " not in words and "λ = " not in words


@pytest.mark.parametrize(
    "link",
    [
        "?x=lam&pin=0.2+9+500+0.1+99&also=catoni_grid",
        "?view=plane",
        "plan?unknown=delta&n=20000",
        "plan?view=map",
        "learn?lesson=gibbs",
        "train?epochs=12&epoch=12&view=accuracy",
    ],
)
def test_the_pgfplots_file_compiles_and_fits_a_column(visit, link, typeset):
    visitor = visit(link)
    expect(visitor.page.locator(".pb-plot .main-svg").first).to_be_visible()
    assert b"Overfull" not in typeset(visitor.download("pgfplots"))


def test_the_pgfplots_file_fits_a_column_whatever_fonts_the_browser_has(visit, typeset):
    visitor = visit("?view=plane")
    narrow = "(text) => ({ width: 3 * text.length })"
    visitor.page.evaluate(f"() => {{ CanvasRenderingContext2D.prototype.measureText = {narrow}; }}")
    assert b"Overfull" not in typeset(visitor.download("pgfplots"))


def test_a_long_label_wraps_in_the_files_and_stays_text(page, typeset):
    name = "<b>A name</b> & $100% \\input of so many words that no column is wide enough for it"
    svg, tex = draw(page, two_curves(name))
    lines = [t.text for t in svg.iter(f"{SVG}text") if t.get("stroke") and t.text != "Lower"]
    assert len(lines) > 1 and " ".join(lines) == name
    expect(page.locator("#drawn .pb-labels > span").first).to_have_text(name)
    assert b"Overfull" not in typeset(tex.encode())


def test_ticks_are_few_and_short_and_all_words_have_one_readable_size(page):
    draw(page, two_curves())
    expect(page.locator("#drawn .xtick")).to_have_text(["100", "1k", "10k", "100k"])
    expect(page.locator("#drawn .ytick")).to_have_text(["0", "0.2", "0.4", "0.6"])
    words = page.locator("#drawn :is(text, span)")
    sizes = words.evaluate_all("(all) => all.map((text) => getComputedStyle(text).fontSize)")
    assert set(sizes) == {"13px"}


def test_names_at_the_ends_stand_beside_the_plot_in_the_order_of_their_curves(page):
    draw(page, two_curves(labelled="ends"))
    inside = box(page, ".pb-overlay")
    upper, lower = (box(page, f"span:text-is('{name}')") for name in ("Upper", "Lower"))
    assert min(upper["x"], lower["x"]) > inside["x"] + inside["width"]
    assert upper["y"] + upper["height"] <= lower["y"] + 0.1
    assert page.evaluate(CLIPPED) == []


@pytest.mark.parametrize(
    ("hint", "left_out"),
    [("quiet", {"Up"}), ("shares_y", {"Up", "0.4"}), ("bare", {"Up", "0.4", "Across", "10k"})],
)
def test_what_a_hint_leaves_off_the_screen_is_still_in_the_files(page, hint, left_out):
    words = {"Up", "0.4", "Across", "10k"}
    draw(page, two_curves())
    usual = box(page, ".pb-overlay")
    svg, tex = draw(page, two_curves(**{hint: True}))
    assert words - set(page.locator("#drawn text").all_text_contents()) == left_out
    assert (box(page, ".pb-overlay") == usual) == (hint == "shares_y")
    assert words <= set(svg.itertext())
    assert all(f"{{{word}}}" in tex for word in words)


def test_a_drawing_follows_the_theme_without_being_drawn_again(page):
    draw(page, two_curves())
    theme = "(node) => { node.style.cssText += '--ink: rgb(1, 2, 3); --quiet: rgb(4, 5, 6)'; }"
    page.locator("#drawn").evaluate(theme)
    expect(page.locator("#drawn .traceupper .js-line")).to_have_css("stroke", "rgb(1, 2, 3)")
    for text in (".xtick text", ".ytitle"):
        expect(page.locator(f"#drawn {text}").first).to_have_css("fill", "rgb(4, 5, 6)")


def test_axis_text_follows_a_switch_to_the_dark_theme(page):
    tick = page.locator(".xtick text").first
    light = tick.evaluate("(text) => getComputedStyle(text).fill")
    page.emulate_media(color_scheme="dark")
    expect(tick).not_to_have_css("fill", light)


def test_a_marker_changes_only_what_it_was_moved_along(visit):
    visitor = visit("?view=plane&risk=0.0021&kl=8.914")
    mouse, (x, y) = visitor.page.mouse, visitor.centre("[data-handle=here]")
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 1, y - 1)
    mouse.up()
    assert visitor.box("kl").input_value() == "8.914"
    visitor.drag_marker("here", 40, 2)
    assert float(visitor.link["kl"]) > 10
    assert visitor.link["risk"] == "0.0021"


def test_panels_keep_one_y_axis_when_a_drag_takes_one_marker_off_it(visit):
    visitor = visit()
    plots = visitor.page.locator(".pb-plot")
    expect(plots.locator(".pb-handle")).to_have_count(3)
    heights = """(plots) => plots.map((plot) => [...plot.querySelectorAll(".ygrid")]
      .map((line) => line.getAttribute("transform")).join())"""
    before, value = plots.evaluate_all(heights), visitor.value("catoni").text_content()
    visitor.grab("lam", 0.1)
    expect(visitor.value("catoni")).not_to_have_text(value)
    (during,) = set(plots.evaluate_all(heights))
    assert during != before[0]


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (820, 1180), (390, 844)])
def test_crowded_figures_have_no_words_that_overprint_or_are_clipped(visit, server, width, height):
    visitor = visit(width=width, height=height)
    for link in ("?view=families", "?view=sweeps", "plan?view=map"):
        visitor.open(server.url + link)
        expect(visitor.labels().first).to_be_visible()
        assert visitor.overprinted() == [], link
        assert visitor.page.evaluate(CLIPPED) == [], link
