import math

import pytest
import torch
from torch.nn import functional

from pbcore import PACBayesLinear, PACBayesNet, load_dataset, train


def layer_at(mean, log_std, in_features, out_features, prior_std=1.0):
    layer = PACBayesLinear(in_features, out_features, prior_std)
    with torch.no_grad():
        for name, parameter in layer.named_parameters():
            parameter.fill_(mean if name.endswith("mean") else log_std)
    return layer


def test_kl_is_summed_over_weights():
    assert layer_at(1, 0, 50, 2).kl().item() == 51


def test_kl_runs_from_posterior_to_prior():
    assert layer_at(0, math.log(0.1), 1, 1).kl().item() / 2 == pytest.approx(1.807585, abs=1e-6)


@pytest.mark.parametrize("prior_std", [1.0, 0.03])
def test_kl_is_exactly_zero_at_the_prior(prior_std):
    assert layer_at(0, math.log(prior_std), 30, 30, prior_std).kl().item() == 0


@pytest.mark.parametrize(("log_std", "kl"), [(-17, 16.5), (-200, 199.5)])
def test_kl_stays_finite_in_single_precision(log_std, kl):
    assert layer_at(0, log_std, 1, 1).kl().item() / 2 == pytest.approx(kl)


def test_draws_have_the_posteriors_spread_and_the_means_have_none():
    layer, x = layer_at(0.5, math.log(0.1), 3, 20_000), torch.ones(1, 3)
    drawn = layer(x, generator=torch.Generator().manual_seed(0))
    # Four terms of N(0.5, 0.1²); each tolerance is over four standard errors.
    assert drawn.mean().item() == pytest.approx(2, abs=0.006)
    assert drawn.std().item() == pytest.approx(0.2, abs=0.005)
    assert (layer(x, sample=False) == 2).all()


@pytest.mark.parametrize("name", ["in_features", "width", "classes", "prior_std"])
def test_a_bad_size_is_named(name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        PACBayesNet(**{name: 0})


def test_the_variational_recipe_is_the_textbook_loop():
    data = load_dataset("textbook")
    x, y = torch.from_numpy(data.x_train), torch.from_numpy(data.y_train)
    generator = torch.Generator().manual_seed(0)
    net = PACBayesNet(generator=generator)
    optimiser = torch.optim.Adam(net.parameters(), lr=0.01)
    for _ in range(200):
        optimiser.zero_grad()
        loss = functional.cross_entropy(net(x, generator=generator), y) + 0.01 * net.kl() / 140
        loss.backward()
        optimiser.step()
    certificate = train(x, y, recipe="variational").certify()
    # The two runs have different noise, which moves the KL by about 10.
    assert certificate.kl == pytest.approx(net.kl().item(), abs=35)
    assert 0.85 < certificate.value < 0.95
