"""The app in WebKit, the engine of Safari and of every browser on an iPhone."""

import pbcore
from pbcore.rounding import round_up
from tests.browser.webkit import PROGRAMS, launch_webkit

MAURER = "document.querySelector('[data-card=maurer] .pb-value').textContent"
SENTENCE = "document.querySelector('.pb-sentence').textContent"
MENU_HEIGHT = "document.querySelector(':popover-open')?.offsetHeight"


def test_a_visitor_drags_a_slider_opens_a_menu_and_plays_a_run(server, missing):
    if not all(PROGRAMS):
        missing("No WebKit: install webkit2gtk-driver and xvfb.")
    with launch_webkit() as webkit:
        webkit.open(server.url)
        before = webkit.evaluate(MAURER)
        webkit.point_at("[data-setting=n] input[type=range]", 0.34)
        webkit.press()
        webkit.point_at("[data-setting=n] input[type=range]", 0.7)
        webkit.wait_for(f"parseFloat({MAURER}) < {before} - 0.03")
        webkit.release()
        n = webkit.wait_for("(n => n > 1e4 && n)(+new URLSearchParams(location.search).get('n'))")
        expected = round_up(pbcore.maurer(empirical_risk=0.1, kl=5, n=n, delta=0.05))
        webkit.wait_for(f"{MAURER} === '{expected}'")

        term = "getComputedStyle(document.querySelector('.pb-term')).textDecorationLine"
        assert webkit.evaluate(term) == "underline"
        webkit.click(".pb-actions .pb-menu")
        # Four presets, in a window that is 800 high.
        assert 100 < webkit.wait_for(MENU_HEIGHT) < 250

        webkit.open(f"{server.url}train?epochs=20")
        webkit.wait_for(f"{SENTENCE}.includes('Press Play')")
        webkit.click(".pb-play")
        webkit.wait_for(
            f"{SENTENCE}.includes('confidence') && location.search.includes('epoch=20')"
        )
