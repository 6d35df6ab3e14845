"""Weights that may have seen the rows are refused as a prior. Freshly built ones are accepted."""

import pytest
import torch
from torch import nn
from torch.nn import functional

from pbcore import GaussianPosterior, certify_model
from tests.training.models import QUICK

REFUSAL = r"not a fresh start.*initialiser of its own, pass prior_is_independent=True"


@pytest.fixture
def noise():
    return torch.randn(200, 20), torch.randint(2, (200,))


def wide():
    return nn.Sequential(nn.Linear(20, 64), nn.ReLU(), nn.Linear(64, 2))


def fit(model, rows, optimiser, steps):
    for _ in range(steps):
        optimiser.zero_grad()
        functional.cross_entropy(model(rows[0]), rows[1]).backward()
        optimiser.step()


def tied():
    embedding, linear = nn.Embedding(50, 8), nn.Linear(8, 50)
    embedding.weight = linear.weight
    return nn.ModuleList([embedding, linear])


FRESH = {
    "linear": lambda: nn.ModuleList([nn.Linear(1, 1), nn.Linear(300, 200), nn.Bilinear(3, 9, 4)]),
    "conv": lambda: nn.ModuleList([nn.Conv2d(4, 8, 3, groups=2), nn.ConvTranspose1d(4, 9, 3)]),
    "norm": lambda: nn.ModuleList([nn.BatchNorm1d(4), nn.GroupNorm(2, 4), nn.PReLU(4)]),
    "embedding": lambda: nn.ModuleList([nn.Embedding(2, 500, 0), nn.EmbeddingBag(90, 8)]),
    "recurrent": lambda: nn.ModuleList([nn.LSTM(3, 16, 2, proj_size=4), nn.GRUCell(3, 16)]),
    "attention": lambda: nn.MultiheadAttention(64, 2, add_bias_kv=True, kdim=8),
    "encoder": lambda: nn.TransformerEncoderLayer(8, 2, 16),
    "transformer": lambda: nn.Transformer(8, 2, 1, 1, 16, batch_first=True),
    "tied": tied,
    "double": lambda: wide().double(),
}


@pytest.mark.parametrize("build", FRESH.values(), ids=FRESH)
def test_torchs_layers_are_accepted_as_built_and_refused_once_changed(build):
    for _ in range(5):
        GaussianPosterior(model := build())
    with torch.no_grad():
        for weight in model.parameters():
            weight += 0.5 * torch.rand_like(weight)
    with pytest.raises(ValueError, match=REFUSAL):
        GaussianPosterior(model)


@pytest.mark.parametrize("last_layer", ["trained", "reset"])
@pytest.mark.parametrize("steps", [3, 60])
def test_a_trained_net_needs_the_callers_word(last_layer, steps, noise):
    model = wide()
    fit(model, noise, torch.optim.Adam(model.parameters()), steps)
    if last_layer == "reset":
        model[0].requires_grad_(False)
        model[2].reset_parameters()
    for keywords in ({}, {"prior_fraction": 0.5}):
        with pytest.raises(ValueError, match=REFUSAL):
            certify_model(model, noise, **QUICK, **keywords)
    certify_model(model, noise, prior_is_independent=True, **QUICK)


def test_weights_that_decayed_inside_their_range_are_refused(noise):
    model = wide()
    fit(model, noise, torch.optim.SGD(model.parameters(), 0.01, weight_decay=1), 10)
    with pytest.raises(ValueError, match=r"weights '0\.weight' are not as torch initialises them"):
        GaussianPosterior(model)


def test_weights_that_look_fresh_but_fit_the_rows_are_refused(noise):
    model, (x, y) = wide(), noise
    posterior = GaussianPosterior(model)
    posterior.certify_draw((x, y))
    scores = model(x.flip(0)).detach()
    with pytest.raises(ValueError, match=r"already errs 0\.000 on these rows"):
        posterior.certify_draw((x.flip(0), scores.argmax(1)))
