import copy
import math

import pytest
import torch
from torch import nn
from torch.distributions import Normal, kl_divergence
from torch.nn import functional
from torch.nn.utils import prune
from torch.utils.data import (
    DataLoader,
    IterableDataset,
    SubsetRandomSampler,
    TensorDataset,
    default_collate,
)

from pbcore import Diverged, PACBayesLinear, PACBayesNet, certify_model, load_dataset, maurer
from pbcore.training.any_model.noisy_model import NoisyModel
from tests.training.models import QUICK, Custom, answers, dense


def tied():
    layer = nn.Linear(2, 2)
    return nn.Sequential(layer, nn.Tanh(), layer)


def tied_across_layers():
    model = nn.Sequential(nn.Linear(2, 2), nn.Tanh(), nn.Linear(2, 2))
    model[2].weight = model[0].weight
    return model


def partly_frozen():
    model = dense()
    model[0].requires_grad_(False)
    model[2].bias.requires_grad_(False)
    return model


def old_weight_norm():
    with pytest.warns(FutureWarning):
        return nn.utils.weight_norm(nn.Linear(2, 2))


MODELS = {
    "dense": dense,
    "one logit": lambda: nn.Sequential(nn.Linear(2, 1, bias=False), nn.Flatten(0)),
    "convolution": lambda: nn.Sequential(
        nn.Unflatten(1, (1, 2)), nn.Conv1d(1, 4, 1), nn.ReLU(True), nn.Flatten(), nn.Linear(8, 2)
    ),
    "dense on a sequence": lambda: nn.Sequential(
        nn.Unflatten(1, (2, 1)), nn.Linear(1, 1), nn.Flatten()
    ),
    "norm and dropout": lambda: nn.Sequential(
        nn.Linear(2, 4), nn.BatchNorm1d(4), nn.Dropout(0.5), nn.Linear(4, 2)
    ),
    "tied": tied,
    "tied across layers": tied_across_layers,
    "partly frozen": partly_frozen,
    "residual": lambda: Custom(lambda x, layer: x + layer(layer(x)), nn.Linear(2, 2)),
    "recurrent": lambda: Custom(
        lambda x, rnn: rnn(x[:, :, None])[0][:, -1], nn.GRU(1, 2, batch_first=True)
    ),
    "squeezed": lambda: Custom(lambda x, layer: layer(x).squeeze(), nn.Linear(2, 2)),
    "one squeezed logit": lambda: Custom(lambda x, layer: layer(x).squeeze(), nn.Linear(2, 1)),
    "pruned": lambda: prune.l1_unstructured(nn.Linear(2, 2), "weight", 1),
    "old weight norm": old_weight_norm,
    "weight norm": lambda: nn.utils.parametrizations.weight_norm(nn.Linear(2, 2)),
    "old spectral norm": lambda: nn.utils.spectral_norm(nn.Linear(2, 2)),
    "spectral norm": lambda: nn.utils.parametrizations.spectral_norm(nn.Linear(2, 2)),
    "data parallel": lambda: nn.DataParallel(dense()),
    "textbook net": lambda: PACBayesNet(width=4),
    "a Bayesian layer": lambda: Custom(
        lambda x, layer: layer(x, sample=True), PACBayesLinear(2, 2)
    ),
    "control flow": lambda: Custom(
        lambda x, layer: layer(x) if x.isfinite().all() else x, nn.Linear(2, 2)
    ),
}


@pytest.mark.parametrize("name", MODELS)
def test_the_certified_risk_is_that_of_explicitly_drawn_models(name, data):
    model, (x, y) = MODELS[name](), data
    before, x_before = copy.deepcopy(model.state_dict()), x.clone()
    draws = 1400 if name in ("recurrent", "control flow") else 14_000
    certified = certify_model(model, data, **QUICK | {"draws": draws})
    errors = torch.stack(
        [(answers(certified.sample(seed), x) != y).double().mean() for seed in range(150)]
    ).numpy()
    tolerance = 4 * math.sqrt(errors.var() / len(errors) + errors.mean() / draws)
    assert certified.certificate.empirical_risk == pytest.approx(errors.mean(), abs=tolerance)
    assert (certified.certificate.n, certified.certificate.draws) == (140, draws)
    one = certified.certify_draw()
    assert one.model(x).shape == (140, 2) and one.model(x[:1]).shape == (1, 2)
    assert one.certificate.empirical_risk == (one.model(x).argmax(1) != y).double().mean()

    assert model.training and torch.equal(x, x_before)
    assert all(torch.equal(before[key], value) for key, value in model.state_dict().items())
    assert all(weight.grad is None for weight in model.parameters())


# Spectral norm divides by a Gaussian, so its scores have no mean deviation to compare.
@pytest.mark.parametrize("name", [name for name in MODELS if "spectral" not in name])
def test_each_example_gets_a_whole_weight_draw_of_its_own(name):
    """Copies of one example must scatter exactly as that example does under many models."""
    noisy, x = NoisyModel(MODELS[name](), 1.0), torch.tensor([[0.7, -1.5]])
    generator, prior = torch.Generator().manual_seed(0), noisy.at_prior()
    together = noisy.outputs(noisy.moments(prior), x.repeat(1000, 1), generator, separate=True)
    apart = torch.cat([noisy.as_module(prior, generator)(x).reshape(1, -1) for _ in range(400)])
    draws = together, apart.detach()
    for combined in (lambda scores: scores.sum(1), lambda scores: scores[:, 0] - scores[:, -1]):
        # The mean deviation is steadier than σ under these heavy tails.
        ours, expected = ((s - s.median()).abs().mean().item() for s in map(combined, draws))
        assert ours == pytest.approx(expected, rel=0.22)


@pytest.mark.parametrize("name", ["dense", "dense on a sequence"])
def test_a_certificate_counts_only_independent_draws(name):
    """With one draw for a batch, 200 copies of an example would all be right or all be wrong."""
    model, copies = MODELS[name](), (torch.tensor([0.7, -1.5]).repeat(200, 1), torch.zeros(200))
    settings = QUICK | {"prior_std": 10.0, "steps": 0, "draws": 200, "batch_size": 200}
    risk = certify_model(model, copies, **settings).certificate.empirical_risk
    # A prior this wide answers at random, and 200 coin flips have a standard error of 0.035.
    assert risk == pytest.approx(0.5, abs=0.15)


def test_memorised_coin_flips_get_no_certificate_under_a_half():
    """Every model errs exactly 0.5 on coin flips, and 1,000 features can memorise 400 of them."""
    coin_flips = torch.randn(400, 1000), torch.randint(2, (400,))
    got = certify_model(nn.Linear(1000, 2), coin_flips, **QUICK).certificate
    # The left side shows that this task does catch a certificate that leaves out its KL.
    without_kl = maurer(empirical_risk=got.empirical_risk_upper, kl=0, n=400, delta=got.delta_bound)
    assert without_kl < 0.5 <= got.value


def test_kl_agrees_with_torch(data):
    model = dense().double()
    certified = certify_model(model, data, **QUICK)
    stages = certified._model.moments(certified._posterior)
    expected = sum(
        kl_divergence(Normal(mean, std), Normal(layer.get_parameter(name), 0.3)).sum().item()
        for layer, moments in zip(model, stages, strict=True)
        for name, (mean, std) in moments.items()
    )
    assert certified.certificate.kl == pytest.approx(expected, rel=1e-6)
    assert torch.equal(certified.mean()[0].weight, stages[0]["weight"][0])


def test_batches_do_not_change_the_answer(data):
    # Sorted by label, and a model that errs on one class: a mishandled last batch would show.
    order, model = data[1].argsort(), nn.Linear(2, 2)
    with torch.no_grad():
        model.bias.copy_(torch.tensor([2.0, 0.0]))
    settings = QUICK | {"steps": 0, "draws": 28_000, "prior_is_independent": True}
    receipts = [
        certify_model(model, (data[0][order], data[1][order]), batch_size=size, **settings)
        for size in (140, 75, 45)
    ]
    risks = [each.certificate.empirical_risk for each in receipts]
    assert max(risks) - min(risks) < 0.01
    assert {(each.certificate.kl, each.certificate.n) for each in receipts} == {(0, 140)}


def test_tensors_a_dataset_and_a_loader_give_one_certificate(data):
    model, dataset = dense(), TensorDataset(*data)
    loader = DataLoader(dataset, batch_size=33, shuffle=True, drop_last=True)
    state = torch.get_rng_state()
    forms = (data, (data[0].numpy().astype(float), data[1].tolist()), dataset, loader)
    assert len({certify_model(model, form, **QUICK).certificate for form in forms}) == 1
    assert torch.equal(state, torch.get_rng_state())


def test_training_earns_a_certificate_that_holds_and_random_labels_earn_none():
    model, settings = dense(), QUICK | {"steps": 100}
    moons, noise = load_dataset("moons", n=1000), load_dataset("random_labels")
    certified = certify_model(model, (moons.x_train, moons.y_train), **settings)
    assert certified.gibbs_risk((moons.x_test, moons.y_test)) < certified.certificate.value < 0.3
    assert certify_model(model, (noise.x_train, noise.y_train), **settings).certificate.value > 0.5


@pytest.mark.parametrize("shown", [True, False])
def test_the_progress_bar_is_on_standard_error(shown, data, capsys):
    certify_model(dense(), data, **QUICK | {"progress": shown})
    out, err = capsys.readouterr()
    assert (out, "Training: 100%" in err, "Certifying: 100%" in err) == ("", shown, shown)
    assert shown or not err


class RunningMean(nn.Linear):
    def __init__(self):
        super().__init__(2, 2)
        self.register_buffer("mean", torch.zeros(2))

    def forward(self, x):
        self.mean.lerp_(x.mean(0), 1e-6)
        return super().forward(x - self.mean)


class CentresItself(nn.Linear):
    def __init__(self):
        super().__init__(2, 2)

    def forward(self, x):
        self.bias.data.copy_(-x.mean(0))
        return super().forward(x)


def test_a_time_first_sequential_is_certified_as_the_function_that_it_computes():
    y = torch.randint(2, (300,))
    x = 3 * torch.randn(300, 8, 2)
    # The first step alone gives the label away, and the model's mean over time drowns it.
    x[:, 0] = 2 * y[:, None] - 1
    time_first, pool = Custom(lambda x: x.transpose(0, 1)), Custom(lambda x: x.mean(0))
    model = nn.Sequential(time_first, nn.Linear(2, 4), pool, nn.Linear(4, 2))
    certified = certify_model(model, (x, y), **QUICK)
    errors = [(certified.sample(seed)(x).argmax(1) != y).float().mean() for seed in range(200)]
    assert certified.certificate.empirical_risk == pytest.approx(float(sum(errors)) / 200, abs=0.04)


def centred_by_batch(examples):
    x, y = default_collate(examples)
    return x - x.mean(0), y


def test_divergence_gets_a_message(data):
    with pytest.raises(Diverged):
        certify_model(dense(), data, **QUICK | {"learning_rate": 1e5})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "model", "must be a torch.nn.Module"),
        (lambda: nn.BatchNorm1d(2, track_running_stats=False), "statistics of each batch"),
        (lambda: Custom(lambda x, f: f(x - x.mean(0)), nn.Linear(2, 2)), "others in its batch"),
        (lambda: Custom(lambda x, f: functional.dropout(f(x)), nn.Linear(2, 2)), "two answers"),
        (lambda: Custom(lambda x, f: (f(x), x), nn.Linear(2, 2)), "must return scores"),
        (RunningMean, "updates its 'mean'"),
        (CentresItself, "updates its 'bias'"),
        (lambda: nn.Embedding(3, 2, max_norm=1), "rewrites its weights"),
        (lambda: dense().requires_grad_(False), "no trainable weights"),
        (lambda: nn.LazyLinear(2), "lazy layers"),
        (lambda: dense().half(), "float16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unsuitable_model_is_refused_with_the_reason(make, message, data):
    with pytest.raises(ValueError, match=message):
        certify_model(make(), data, **QUICK)


class Stream(IterableDataset):
    def __iter__(self):
        yield torch.zeros(2), 0


class Augmented(TensorDataset):
    def __getitem__(self, row):
        x, y = super().__getitem__(row)
        return x + torch.randn(2), y


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda x, y: (x, y[:5]), "140 inputs but 5 labels"),
        (lambda x, y: (x[:0], y[:0]), "no examples"),
        (lambda x, y: (x, 2 * y - 1), "from 0 to 1.*got -1"),
        (lambda x, y: (x, y / 2), "whole numbers.*got 0.5"),
        (lambda x, y: (x, functional.one_hot(y)), "not one-hot"),
        (lambda x, y: (x * math.nan, y), "NaN"),
        (lambda x, y: (x, ["a"] * 140), "numeric arrays"),
        (lambda x, y: TensorDataset(x), "pairs"),
        (lambda x, y: Augmented(x, y), "random augmentation"),
        (lambda x, y: DataLoader(TensorDataset(x, y), collate_fn=centred_by_batch), "than alone"),
        (lambda x, y: DataLoader(Stream()), "must have a length"),
        (
            lambda x, y: DataLoader(TensorDataset(x, y), sampler=SubsetRandomSampler(range(70))),
            "unclear which examples",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unsuitable_data_is_refused_with_the_reason(make, message, data):
    with pytest.raises(ValueError, match=message):
        certify_model(dense(), make(*data), **QUICK)


@pytest.mark.parametrize("name", ["prior_std", "delta", "steps", "batch_size", "draws", "seed"])
def test_a_bad_setting_is_named(name, data):
    with pytest.raises(ValueError, match=f"^{name} must"):
        certify_model(dense(), data, **QUICK | {name: -1})
