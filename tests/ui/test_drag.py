"""A frame of a drag is the view's own content at that stop, on every page."""

import asyncio
import json
import random

import numpy as np
import pytest

from pbcore.ui import drag
from pbcore.ui.content import PageContent
from pbcore.ui.views import routes
from pbcore.ui.views.pages import PAGES
from pbcore.ui.views.routes import drag_frames, page_answer
from tests.ui.frames import frame_of
from tests.ui.wild import wild_values

BUSY = {"also": "catoni_grid catoni_linear", "numbers": "1", "parts": "1"}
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
    if len(xs) != len(moved["x"]):
        # A drag leaves out points beyond a still axis, and the one at a moving marker.
        shared = np.isclose(xs[:, None], moved["x"], rtol=1e-6).any(axis=1)
        (low, high), along = axis["range"], np.log10(xs) if axis["type"] == "log" else xs
        assert (~shared & (along >= low) & (along <= high)).sum() <= 1
        xs, ys = xs[shared], ys[shared]
    assert np.array(moved["x"], dtype=float) == pytest.approx(xs, rel=1e-5, nan_ok=True)
    assert np.array(moved["y"], dtype=float) == pytest.approx(ys, rel=1e-5, nan_ok=True)


@pytest.mark.parametrize(("page", "view", "slider"), SLIDERS)
def test_a_frame_of_a_drag_is_the_content_at_that_stop(page, view, slider):
    query, setting = query_of(page, view), page.settings[slider]
    first = len(setting.stops) // 3
    dragged = frame_of(asyncio.run(drag_frames(query, page.name, slider, first, 1000)), 5)
    at_rest = drag.at_stop(view, page.read_strictly(query), setting, setting.stops[first + 5])
    exact = frame_of(drag.packed([at_rest]), 0)
    for name in exact.keys() - {"figures", "ruler", "stressed"}:
        assert dragged[name] == exact[name]
    if exact["ruler"]:
        for moved, bar in zip(dragged["ruler"]["bars"], exact["ruler"]["bars"], strict=True):
            assert moved | {"ends": 0} == bar | {"ends": 0}
            assert moved["ends"] == pytest.approx(bar["ends"], rel=1e-6)
    for name, figure in exact["figures"].items():
        for moved, trace in zip(dragged["figures"][name]["data"], figure["data"], strict=True):
            assert_same_curve(moved, trace, figure["layout"]["xaxis"])


@pytest.mark.parametrize("kind", [np.uint8, float])
def test_a_heatmap_has_a_picture_for_each_frame_or_one_for_all(kind):
    pictures = np.arange(24, dtype=kind).reshape(3, 2, 4)
    traces = [{"z": pictures}, {"z": pictures[0], "x": pictures[0]}]
    frames = drag.packed(PageContent("", figures={"map": {"data": traces}}))
    moving, still = frame_of(frames, 1)["figures"]["map"]["data"]
    assert moving == {"z": pictures[1].tolist()}
    assert still == {"z": pictures[0].tolist(), "x": pictures[0, 1].tolist()}
    assert len(frames.partition(b"\n")[2]) == (24 + 8) * (1 if kind is np.uint8 else 4)


def test_any_accepted_link_gives_a_drag():
    page, rng = PAGES["compare"], random.Random(1)
    for slider in [page.settings[name] for name in ("n", "kl", "delta", "lam", "risk")] * 6:
        values = wild_values(page, {}, rng)
        frames = drag.frames(page.view(values), values, slider, slider.stops)
        assert "confidence" in frame_of(frames, len(slider.stops) - 1)["sentence"]


def test_a_view_that_goes_stop_by_stop_gives_only_a_few_frames_a_request():
    frames = asyncio.run(drag_frames({}, "plan", "kl", 0, 1000))
    assert len(json.loads(frames.partition(b"\n")[0])) == 8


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
