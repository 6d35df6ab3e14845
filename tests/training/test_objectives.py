import pytest
import torch

import pbcore
from pbcore.training.objectives import OBJECTIVES, TradeOff
from pbcore.training.optimisers import Adam


def objective(name, kl_weight=1.0):
    return TradeOff(objective=OBJECTIVES[name], n=1000, delta=0.05, lam=300, kl_weight=kl_weight)


@pytest.mark.parametrize(
    ("name", "bound"),
    [
        ("kl_inverse", pbcore.maurer),
        ("square_root", pbcore.mcallester),
        ("logistic", pbcore.mcallester),
        ("quadratic", pbcore.pac_bayes_quadratic),
    ],
)
def test_an_objective_is_the_bound_it_is_named_for(name, bound):
    expected = bound(empirical_risk=0.1, kl=5, n=1000, delta=0.05)
    assert objective(name).value(0.1, 5) == pytest.approx(expected)


@pytest.mark.parametrize("name", OBJECTIVES)
@pytest.mark.parametrize(("risk", "kl"), [(0.01, 2), (0.4, 300)])
def test_the_price_of_a_nat_is_the_ratio_of_the_slopes(name, risk, kl):
    target = objective(name, kl_weight=0.5)
    by_kl = (target.value(risk, kl + 0.01) - target.value(risk, kl - 0.01)) / 0.02
    by_risk = (target.value(risk + 1e-5, kl) - target.value(risk - 1e-5, kl)) / 2e-5
    assert target.price(risk, kl) == pytest.approx(by_kl / by_risk, rel=1e-4)


@pytest.mark.parametrize("risk", [0.0, 0.5, 1.0])
def test_a_vacuous_bound_still_has_a_price(risk):
    assert 0 < objective("kl_inverse").price(risk, 1e7) < 1e-6


def test_adam_takes_the_steps_of_torchs():
    ours = torch.tensor([1.0, -2.0, 0.5])
    theirs = ours.clone().requires_grad_()
    adam, reference = Adam(ours), torch.optim.Adam([theirs], lr=0.1)
    for _ in range(30):
        ours = adam.step(ours, ours**3, 0.1)
        theirs.grad = theirs.detach() ** 3
        reference.step()
    assert torch.allclose(ours, theirs, atol=1e-5)
