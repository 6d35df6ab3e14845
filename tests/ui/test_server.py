import asyncio
from functools import partial

import numpy as np
import pytest

from pbcore.datasets import DATASETS, load_dataset
from pbcore.figures.boundary import Plane, boundaries
from pbcore.recipes import RECIPES
from pbcore.tables.encoding import Encoded
from pbcore.ui.server.scheduler import RunRequest, RunScheduler, Seats, ServerFull
from pbcore.ui.server.uploads import TRAINING_DATA, TrainingUpload
from pbcore.ui.views.train import run_figures
from pbcore.ui.views.train.settings import TRAIN


def settings(**query):
    return TRAIN.read_strictly({name: str(value) for name, value in query.items()})


def test_a_full_server_serves_its_queue_in_order():
    now = 0
    seats = Seats(1, clock=lambda: now)
    seats.take("first")
    for place, name in enumerate(["second", "third"], start=1):
        with pytest.raises(ServerFull, match=f"number {place} in the queue"):
            seats.take(name)
    now = 1.5
    for name in ["third", "second"]:
        with pytest.raises(ServerFull):
            seats.take(name)
    now = 3  # The first visitor has stopped asking.
    with pytest.raises(ServerFull, match="number 1"):
        seats.take("third")
    seats.take("second")


def request(key, **query):
    return RunRequest(key, partial(run_figures.start, settings(**query)))


def test_identical_runs_are_recorded_once_and_only_on_demand():
    async def visit():
        scheduler = RunScheduler(seats=1)
        runs = await asyncio.gather(*(scheduler.advanced(request("a"), 0) for _ in range(5)))
        with pytest.raises(ServerFull):
            await scheduler.advanced(request("b", seed=1), 0)
        return runs

    runs = asyncio.run(visit())
    assert len(set(map(id, runs))) == 1
    assert 1 <= len(runs[0].runs) <= 24


def test_the_least_recent_runs_are_forgotten():
    async def visit():
        scheduler = RunScheduler(seats=100)
        requests = [request(key, epochs=2, n=20, width=2) for key in range(40)]
        runs = [await scheduler.advanced(each, 0) for each in requests]
        return [await scheduler.advanced(requests[at], 0) is runs[at] for at in (39, 0)]

    assert asyncio.run(visit()) == [True, False]


def test_an_upload_is_gone_with_its_visitor():
    upload = TrainingUpload("mine.csv", "y", 0, 140, Encoded(load_dataset("moons"), {}, {}))
    token = upload.token
    assert TRAINING_DATA[token] is upload
    del upload
    assert token not in TRAINING_DATA


def test_a_run_too_large_to_keep_is_refused_with_the_way_out():
    with pytest.raises(ValueError, match="Lower the width or the epochs"):
        run_figures.start(settings(data="digits", width=512, epochs=1000))


@pytest.mark.parametrize("data", DATASETS)
@pytest.mark.parametrize("recipe", TRAIN.settings["recipe"].options)
def test_every_recipe_plays_on_every_data_set(recipe, data):
    drawn = run_figures.at_last_epoch(settings(recipe=recipe, data=data, epochs=4, width=8))
    traces = {trace["uid"]: trace["y"] for trace in drawn["bound"]["data"]}
    # The live curve is an estimate of the certificate, less the Monte Carlo step.
    assert traces[RECIPES[recipe].bound][4] == pytest.approx(traces["certificate"][0], abs=0.08)


def test_the_boundary_is_drawn_where_the_classes_meet():
    plane = Plane(load_dataset("moons"), np.zeros(140, bool))
    inside = 0.8 - np.linalg.norm(plane.nodes, axis=1)
    path = plane.path(boundaries(np.stack([inside, -inside], axis=-1)[None]))
    radius = np.hypot(path["x"], path["y"])
    assert np.isfinite(radius).sum() > 100
    assert radius[np.isfinite(radius)] == pytest.approx(0.8, abs=0.01)
