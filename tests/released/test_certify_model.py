"""`certify_model` gives what release 1.0.0 gave, which wrote `models.json`."""

import json

import pytest
import torch
from torch import nn

import pbcore
from tests.released.pinned import pinned

MODELS = {
    "dense": lambda: nn.Sequential(nn.Linear(2, 8), nn.Tanh(), nn.Linear(8, 1)),
    "convolution": lambda: nn.Sequential(
        nn.Unflatten(1, (1, 2)), nn.Conv1d(1, 4, 1), nn.Flatten(), nn.Linear(8, 3)
    ),
}


def certificate_of(name):
    moons = pbcore.load_dataset("moons")
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = MODELS[name]()
    settings = {"prior_std": 0.3, "steps": 20, "batch_size": 64, "draws": 1400, "seed": 2}
    result = pbcore.certify_model(model, (moons.x_train, moons.y_train), progress=False, **settings)
    return json.loads(result.certificate.to_json())


@pytest.mark.parametrize("name", MODELS)
def test_a_seed_gives_the_same_certified_model(name):
    now, before = certificate_of(name), pinned("models")[name]
    assert now.pop("settings").items() >= before.pop("settings").items()
    assert (now.pop("bound"), now.pop("lam")) == (before.pop("bound"), before.pop("lam"))
    del now["version"], before["version"]
    # Rounding on another processor can turn one of the 1,400 answers, but hardly moves the KL.
    assert now["kl"] == pytest.approx(before["kl"], rel=5e-4)
    assert now == pytest.approx(before, rel=5e-3)
