"""The picture of the net shows the net that is being trained."""

import json

import numpy as np
import pytest
import torch

import pbcore
from pbcore.figures.boundary import PALETTE
from pbcore.figures.net_units import votes
from pbcore.training.recipes import RECIPES
from pbcore.ui import notebook
from pbcore.ui.views.train import playback, runs
from pbcore.ui.views.train.run_figures import NET, Moment
from pbcore.ui.views.train.views import PAGE


def drawn(*epochs, **settings):
    values = PAGE.read_strictly({"view": "weights"} | {k: str(v) for k, v in settings.items()})
    recorded = runs.train_now(values)
    return recorded, [NET.draw(Moment(recorded, values, epoch)) for epoch in epochs]


def by_uid(figure):
    return {trace["uid"]: trace for trace in figure["data"]}


def shown_units(figure):
    lines = [trace for trace in figure["data"] if trace["uid"] in [f"out{j}" for j in range(8)]]
    return [int(line["name"].split()[1]) - 1 for line in lines]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("recipe", RECIPES)
def test_a_connection_has_the_mean_and_spread_of_drawn_nets(recipe, classes):
    x = np.random.default_rng(0).normal(size=(90, 3))
    run = pbcore.train(x, x[:, :classes].argmax(1), recipe=recipe, width=6, epochs=12)
    wiring, nets = run.wiring(x), [run.sample(seed) for seed in range(200)]
    for layer, (mean, variance) in ((0, wiring.hidden), (2, wiring.output.swapaxes(1, 2))):
        draws = torch.stack([net[layer].weight for net in nets]).detach().double().numpy()
        # Five standard errors of 200 draws, and a little for single precision.
        std, rounding = np.sqrt(variance), 1e-5 * (1 + abs(mean))
        assert (abs(draws.mean(0) - mean) <= 0.36 * std + rounding).all()
        assert (abs(draws.std(0) - std) <= 0.25 * std + rounding).all()


def test_by_default_the_units_that_matter_stay_put_and_their_lines_thicken():
    recorded, (first, last) = drawn(0, 280)
    wiring = recorded.runs[-1].wiring(recorded.data.x_train)
    units, worth = shown_units(last), wiring.activations.std(0) * votes(wiring)[1][0]
    assert units == shown_units(first)
    assert worth[units].sum() > 0.8 * np.sort(worth)[-8:].sum()
    assert last["layout"]["title"]["subtitle"]["text"].endswith("hidden weights moved 0%")
    weights = recorded.runs[-1].mean()[2].weight[1].tolist()
    for j, unit in enumerate(units):
        before, after = (by_uid(figure)[f"out{j}"] for figure in (first, last))
        assert before["line"]["width"] == 0 < after["line"]["width"]
        assert after["line"]["color"] == PALETTE[weights[unit] > 0]
        assert after["meta"]["true"]["x"] == [pytest.approx(abs(weights[unit]), rel=0.01)]


def test_a_frame_is_the_same_however_far_the_run_has_got():
    values = PAGE.read_strictly({"view": "weights", "recipe": "variational", "epochs": "100"})
    early, whole = runs.start_recording(values), runs.train_now(values)
    while early.reached < 50:
        early.advance()
    playback.frames(whole, values, 100, exactly=True)
    one, other = (playback.frames(each, values, 50, exactly=True) for each in (early, whole))
    assert json.loads(one)["frames"] == json.loads(other)["frames"]


def test_ordinary_training_shows_no_spread():
    _, [figure] = drawn(3, recipe="dziugaite_roy", epochs=20)
    traces = by_uid(figure)
    for uid in ("in0_0", "out0", "out8"):
        assert traces[uid]["line"]["width"] == traces[f"{uid}_spread"]["line"]["width"] > 0


@pytest.mark.parametrize(
    ("settings", "tiles", "rests"),
    [({"width": 1}, 4, []), ({"width": 8}, 11, []), ({"data": "digits"}, 11, ["+62", "+56"])],
)
def test_what_is_not_drawn_is_counted(settings, tiles, rests):
    _, [figure] = drawn(2, epochs=2, **{"recipe": "bound"} | settings)
    words = [trace["text"][0] for trace in figure["data"] if "text" in trace]
    assert len(figure["layout"]["images"]) == tiles
    assert [each for each in words if each.startswith("+")] == rests


def test_a_notebook_has_the_net_and_still_the_weights():
    assert {"net", "prior", "posterior", "weights"} <= set(
        notebook.figures("/train?view=weights&epochs=2")
    )
