"""A frame of a drag is the view's own content at that stop, on every page."""

import asyncio
import random

import numpy as np
import pytest

from pbcore.rounding import is_vacuous
from pbcore.theory.catalogue import BOUNDS, MAIN
from pbcore.ui import drag
from pbcore.ui.content import PageContent
from pbcore.ui.views import routes
from pbcore.ui.views.pages import PAGES
from pbcore.ui.views.routes import drag_frames, page_answer
from tests.ui.frames import at_rest, frame_of
from tests.ui.wild import wild_values

BUSY = {
    "also": "catoni_grid catoni_linear unexpected_bernstein c_bound",
    "numbers": "1",
    "parts": "1",
}
BUSY |= {"pin": "0.2 9 500 0.1 99"}


def query_of(page, view):
    wanted = BUSY | {page.selector: view.name}
    return {name: text for name, text in wanted.items() if name in page.settings}


SLIDERS = [
    pytest.param(page, view, slider, id=f"{page.name} {view.name} {slider}")
    for page in PAGES.values()
    for view in page.views.values()
    if not view.training
    for slider in page.sliders(page.read_strictly(query_of(page, view)))
]


def assert_same_curve(moved, trace, axis):
    xs, ys = np.array(trace["x"], dtype=float), np.array(trace["y"], dtype=float)
    moved_xs, moved_ys = np.array(moved["x"], dtype=float), np.array(moved["y"], dtype=float)
    if trace["uid"] in ("vacuous", "risk") and len(xs) == 2 and moved_xs[1] > xs[1]:
        # A level line reaches as far as any frame's axis does.
        moved_xs[1] = xs[1]
    if trace["uid"] == "floor":
        # Two corners close its outline.
        xs, ys, moved_xs, moved_ys = xs[:-2], ys[:-2], moved_xs[:-2], moved_ys[:-2]
    if len(xs) != len(moved_xs) or moved_xs[-1] > xs[-1] * 1.001:
        # A drag leaves out points beyond a still axis, and the one at a moving marker. It adds
        # those that other frames' axes need.
        same = np.isclose(xs[:, None], moved_xs, rtol=1e-6, atol=0)
        shared, needed = same.any(axis=1), same.any(axis=0)
        (low, high), along = axis["range"], np.log10(xs) if axis["type"] == "log" else xs
        assert (~shared & (along >= low) & (along <= high)).sum() <= 1
        xs, ys, moved_xs, moved_ys = xs[shared], ys[shared], moved_xs[needed], moved_ys[needed]
    assert moved_xs == pytest.approx(xs, rel=1e-5, nan_ok=True)
    assert moved_ys == pytest.approx(ys, rel=1e-5, nan_ok=True)


@pytest.mark.parametrize(("page", "view", "slider"), SLIDERS)
def test_a_frame_of_a_drag_is_the_content_at_that_stop(page, view, slider):
    query, setting = query_of(page, view), page.settings[slider]
    first = len(setting.stops) // 3
    dragged = frame_of(asyncio.run(drag_frames(query, page.name, slider, first, 1000)), 5)
    exact = at_rest(view, page.read_strictly(query), setting, setting.stops[first + 5])
    for name in exact.keys() - {"figures", "ruler", "stressed"}:
        assert dragged[name] == exact[name]
    if exact["ruler"]:
        for moved, bar in zip(dragged["ruler"]["bars"], exact["ruler"]["bars"], strict=True):
            assert moved | {"ends": 0} == bar | {"ends": 0}
            assert moved["ends"] == pytest.approx(bar["ends"], rel=1e-6)
    for name, figure in exact["figures"].items():
        if name in ("map", "votes") and view.name == "map" and slider not in ("n", "kl"):
            # It is coarser in such a drag, and has a test of its own.
            continue
        for moved, trace in zip(dragged["figures"][name]["data"], figure["data"], strict=True):
            assert_same_curve(moved, trace, figure["layout"]["xaxis"])


@pytest.mark.parametrize("kind", [np.uint8, float])
def test_a_heatmap_has_a_picture_for_each_frame_or_one_for_all(kind):
    pictures = np.arange(24, dtype=kind).reshape(3, 2, 4)
    traces = [{"z": pictures}, {"z": pictures[0], "x": pictures[0]}]
    frames = drag.pack(PageContent("", figures={"map": {"data": traces}}))
    moving, still = frame_of(frames, 1)["figures"]["map"]["data"]
    assert moving == {"z": pictures[1].tolist()}
    assert still == {"z": pictures[0].tolist(), "x": pictures[0, 1].tolist()}
    assert len(frames.partition(b"\n")[2]) == (24 + 8) * (1 if kind is np.uint8 else 4)


@pytest.mark.parametrize(("slider", "argument"), [("delta", "delta"), ("risk", "empirical_risk")])
def test_a_map_that_a_drag_changes_names_the_least_bound_in_each_cell(slider, argument):
    frames = asyncio.run(drag_frames({"view": "map"}, "plan", slider, 0, 1000))
    heatmap = frame_of(frames, 40)["figures"]["map"]["data"][0]
    given = {"empirical_risk": 0.02, "delta": 0.05, "lam": 10_000}
    given[argument] = PAGES["plan"].settings[slider].stops[40]
    given |= {"n": np.round(heatmap["x"]), "kl": np.array(heatmap["y"])[:, None]}
    values = np.array([BOUNDS[name].evaluate(**given) for name in MAIN])
    least = np.where(is_vacuous(values.min(axis=0)), len(MAIN), values.argmin(axis=0))
    assert heatmap["z"] == least.tolist() and len(np.unique(least)) == 3


@pytest.mark.parametrize("name", ["compare", "plan", "check", "reference"])
def test_from_any_accepted_link_a_drag_says_what_the_page_does_at_rest(name):
    page, rng = PAGES[name], random.Random(1)
    for _ in range(25):
        values = wild_values(page, {}, rng)
        view, sliders = page.view(values), page.sliders(values)
        if view.follows_drags and sliders:
            slider = rng.choice(list(sliders.values()))
            frames = drag.frames(view, values, slider.name, slider.stops[::9])
            moved = frame_of(frames, 3)
            exact = at_rest(view, values, slider, slider.stops[27])
            assert (moved["sentence"], moved["remark"]) == (exact["sentence"], exact["remark"])


def test_an_answer_goes_before_the_frames_that_were_asked_for_earlier(monkeypatch):
    monkeypatch.setattr(routes, "_drag_turn", asyncio.Lock())
    finished = []

    async def ask(kind, request):
        await request
        finished.append(kind)

    async def crowd():
        requests = (drag_frames({}, "compare", "kl", 0, 1000) for _ in range(5))
        drags = [asyncio.create_task(ask("drag", each)) for each in requests]
        await drags[0]
        await asyncio.gather(ask("page", page_answer({}, "compare")), *drags)

    asyncio.run(crowd())
    # The second drag already has its turn when the answer is asked for.
    assert finished.index("page") <= 2 and len(finished) == 6


@pytest.mark.parametrize(
    ("name", "slider", "first"), [("compare", "x", 0), ("compare", "kl", 900), ("train", "n", 0)]
)
def test_a_request_for_no_frames_is_refused(name, slider, first):
    with pytest.raises(ValueError, match="has no slider"):
        asyncio.run(drag_frames({}, name, slider, first, 8))
