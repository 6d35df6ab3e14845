import asyncio
import json
from functools import partial

import numpy as np
import pytest

from pbcore.figures.boundary import Plane, boundaries
from pbcore.tables.encoding import Encoded
from pbcore.training import load_dataset
from pbcore.ui.runs import shelf
from pbcore.ui.runs.film import Film
from pbcore.ui.runs.studio import Full, Seats, Studio
from pbcore.ui.settings.train import TRAIN


def settings(**query):
    return TRAIN.read_strictly({name: str(value) for name, value in query.items()})


def test_a_full_server_serves_its_queue_in_order():
    now = 0
    seats = Seats(1, clock=lambda: now)
    seats.take("first")
    for place, name in enumerate(["second", "third"], start=1):
        with pytest.raises(Full, match=f"number {place} in the queue"):
            seats.take(name)
    now = 1.5
    for name in ["third", "second"]:
        with pytest.raises(Full):
            seats.take(name)
    now = 3  # The first visitor has stopped asking.
    with pytest.raises(Full, match="number 1"):
        seats.take("third")
    seats.take("second")


def test_identical_runs_are_recorded_once_and_only_on_demand():
    async def visit():
        studio = Studio(seats=1)
        films = await asyncio.gather(*(studio.film("a", settings(), None, 1) for _ in range(5)))
        with pytest.raises(Full):
            await studio.film("b", settings(seed=1), None, 1)
        return films

    films = asyncio.run(visit())
    assert len(set(map(id, films))) == 1
    assert 1 <= len(films[0].frames) <= 12


def test_the_least_recent_runs_are_forgotten():
    async def visit():
        studio, values = Studio(seats=100), settings(epochs=2, n=20, width=2)
        films = [await studio.film(key, values, None, 1) for key in range(40)]
        return [await studio.film(key, values, None, 1) is films[key] for key in (39, 0)]

    assert asyncio.run(visit()) == [True, False]


def test_an_upload_is_gone_with_its_visitor():
    prepared = shelf.Prepared("mine.csv", "y", Encoded(load_dataset("moons"), {}, {}))
    data = partial(shelf.dataset, prepared.token)
    assert data() is prepared.encoded.dataset
    del prepared
    assert data() is None


def test_a_run_too_large_to_keep_is_refused_with_the_way_out():
    with pytest.raises(ValueError, match="Lower the width or the epochs"):
        Film(settings(data="digits", width=512, epochs=1000))


@pytest.mark.parametrize("data", list(TRAIN.settings["data"].options)[:-1])
@pytest.mark.parametrize("recipe", TRAIN.settings["recipe"].options)
def test_every_recipe_plays_on_every_data_set(recipe, data):
    film = Film(settings(recipe=recipe, data=data, epochs=4, width=8))
    while not film.finished:
        film.advance()
    assert not film.failure
    last, receipt = json.loads(film.frames[-1]), film.receipt(4)
    # The live curve is an estimate of the certificate, less the Monte Carlo step.
    assert last["series"][json.loads(film.setup)["bound"]] == pytest.approx(
        receipt["value"], abs=0.08
    )


def test_the_boundary_is_drawn_where_the_classes_meet():
    plane = Plane(load_dataset("moons"))
    inside = 0.8 - np.linalg.norm(plane.nodes, axis=1)
    path = plane.path(boundaries(np.stack([inside, -inside], axis=-1)[None]))
    radius = np.hypot(path["x"], path["y"])
    assert np.isfinite(radius).sum() > 100
    assert radius[np.isfinite(radius)] == pytest.approx(0.8, abs=0.01)
