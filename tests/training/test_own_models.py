"""What is certified is the very function that the user gets back, read as they will read it."""

import math
import pickle
import threading
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils import prune

import pbcore
from pbcore import certify_model
from tests.training.models import QUICK, Custom, answers, dense


class Listed(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.last = nn.Linear(2, 4), nn.Linear(4, 2)
        self.kept = [self.first.weight]

    def forward(self, x):
        return self.last(functional.linear(x, self.kept[0], self.first.bias).tanh())


class Gated(nn.Linear):
    """It takes the batch's mean, but only once its gate has moved from 0."""

    def __init__(self):
        super().__init__(2, 2)
        self.gate = nn.Parameter(torch.zeros(()))

    def forward(self, x):
        return super().forward(x - self.gate * x.mean(0))


class RemembersItsFirstBatch(nn.Linear):
    def __init__(self):
        super().__init__(2, 2)
        self.centre = None

    def forward(self, x):
        self.centre = x.mean(0) if self.centre is None else self.centre
        return super().forward(x - self.centre)


def by_position(x, layer):
    return layer(x + torch.arange(len(x))[:, None].sin())


def outside_layer():
    outside = nn.Linear(2, 2)
    return Custom(lambda x, layer: layer(outside(x)), nn.Linear(2, 2))


def with_attribute(model, name, value):
    setattr(model, name, value)
    return model


def scripted():
    with warnings.catch_warnings(action="ignore"):
        return torch.jit.script(dense())


def ending_in(last):
    return lambda: nn.Sequential(nn.Linear(2, 8), nn.Tanh(), nn.Linear(8, 1), last)


REFUSED = {
    "sigmoid": (ending_in(nn.Sigmoid()), "Remove the final sigmoid"),
    "log-sigmoid": (ending_in(nn.LogSigmoid()), "never changes sign"),
    "relu": (ending_in(nn.ReLU()), "never changes sign"),
    "position": (lambda: Custom(by_position, nn.Linear(2, 2)), "its place"),
    "position under an offset": (
        lambda: Custom(lambda x, f: by_position(x, f) + 500, nn.Linear(2, 2)),
        "its place",
    ),
    "position beside a masked class": (
        lambda: Custom(lambda x, f: by_position(x, f) - torch.tensor([0, 0, 1e9]), nn.Linear(2, 3)),
        "its place",
    ),
    "large batches": (
        lambda: Custom(lambda x, f: f(x if len(x) < 100 else -x), nn.Linear(2, 2)),
        "others in its batch",
    ),
    "gated": (Gated, "others in its batch"),
    "first batch": (RemembersItsFirstBatch, "others in its batch"),
    "listed": (Listed, "plain list"),
    "outside": (outside_layer, "not among its parameters"),
    "squeezed early": (
        lambda: Custom(lambda x, f: f(x).squeeze().softmax(1), nn.Linear(2, 2)),
        "a batch of one row",
    ),
    "argmax": (lambda: Custom(lambda x, f: f(x).argmax(1), nn.Linear(2, 2)), "argmax"),
    "wrong width": (lambda: nn.Linear(3, 2), r"fails on the data, of shape \(140, 2\)"),
    "script": (scripted, "TorchScript"),
    "lock": (lambda: with_attribute(dense(), "lock", threading.Lock()), "cannot be copied"),
    "nan": (
        lambda: with_attribute(nn.Linear(2, 2), "bias", nn.Parameter(torch.tensor([0, math.nan]))),
        "weight 'bias' holds NaN",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_model_is_refused_before_any_training(name, data):
    make, message = REFUSED[name]
    with pytest.raises(ValueError, match=message):
        certify_model(make(), data, steps=10**9, progress=False)
    with pytest.raises(ValueError, match=message):
        pbcore.GaussianPosterior(make())(data[0])


def test_an_outlier_hides_no_dependence_on_the_batch(data):
    x = data[0].clone()
    x[0, 0] = 999_999
    with pytest.raises(ValueError, match="its place"):
        certify_model(Custom(by_position, nn.Linear(2, 2)), (x, data[1]), **QUICK)


class Ordinary(nn.Linear):
    """It has a constant that asks for a gradient, keeps its activations, and is very sure."""

    def __init__(self):
        super().__init__(2, 2)
        self.offsets, self.seen = [torch.ones(2, requires_grad=True)], {}

    def forward(self, x):
        self.seen["scores"] = 50 * super().forward(x + self.offsets[0])
        return self.seen["scores"].log_softmax(1)


def test_harmless_habits_are_no_reason_to_refuse(data):
    pruned = prune.l1_unstructured(nn.Linear(2, 2), "weight", 1)
    for model in (Ordinary(), pruned):
        certified = certify_model(model, data, prior_fraction=0.5, prior_steps=20, **QUICK)
        assert pickle.loads(pickle.dumps(certified)).gibbs_risk(data) == certified.gibbs_risk(data)
    with torch.inference_mode():
        assert certify_model(dense(), data, **QUICK).certificate.kl > 0


def test_a_logit_that_starts_on_one_side_is_not_taken_for_a_probability(data):
    model = nn.Linear(2, 1)
    with torch.no_grad():
        model.weight.zero_()
        model.bias.fill_(0.5)
    risk = certify_model(model, data, steps=0, draws=140, progress=False).certificate.empirical_risk
    assert risk == (data[1] == 0).double().mean()


def test_the_textbook_net_is_certified_against_its_own_prior(data):
    net, (x, y) = pbcore.PACBayesNet(width=6, prior_std=0.7), data
    optimiser = torch.optim.Adam(net.parameters(), 0.05)
    for _ in range(60):
        optimiser.zero_grad()
        (functional.cross_entropy(net(x), y) + net.kl() / 500).backward()
        optimiser.step()
    certificate = certify_model(net, data, steps=0, draws=30_000, progress=False).certificate
    errors = [(answers(net, x) != y).double().mean().item() for _ in range(500)]
    assert certificate.kl == pytest.approx(net.kl().item(), rel=1e-5)
    assert certificate.empirical_risk == pytest.approx(np.mean(errors), abs=0.015)


def test_a_frame_is_matched_by_its_columns(data):
    model, index = dense(), range(500, 640)
    frame, labels = pd.DataFrame(data[0].numpy(), index, ["a", "b"]), pd.Series(data[1], index)
    certified = certify_model(model, (frame, labels), **QUICK)
    assert certified.certificate == certify_model(model, data, **QUICK).certificate
    assert certified.gibbs_risk(frame[["b", "a"]], labels) == certified.gibbs_risk(data)
    one = certified.certify_draw()
    assert one.risk(frame[["b", "a"]], labels) == one.certificate.empirical_risk
    with pytest.raises(ValueError, match="got 0 named 'b'"):
        certified.predict(frame[["a"]])


def test_whole_numbers_are_cast_unless_the_model_takes_them(data):
    x, y, model = (4 * data[0] + 10).long(), data[1], dense()
    as_floats = certify_model(model, (x.double(), y), **QUICK).certificate
    assert certify_model(model, (x, y), **QUICK).certificate == as_floats
    embedding = nn.Sequential(nn.Embedding(30, 2, sparse=True), nn.Flatten(), nn.Linear(4, 2))
    one = certify_model(embedding, (x, y), **QUICK).certify_draw()
    assert one.risk(x.numpy(), y) == one.certificate.empirical_risk


@pytest.mark.parametrize("kind", ["frame", "read-only view", "tensor"])
def test_editing_the_rows_after_training_changes_no_certificate(kind, moons):
    x = moons.x_train.copy()
    given = {"frame": pd.DataFrame(x, copy=False), "tensor": torch.from_numpy(x)}.get(kind, x[:])
    if kind == "read-only view":
        given.flags.writeable = False
    run = pbcore.train(given, moons.y_train, epochs=10)
    before = run.certify()
    x *= -1
    assert run.certify() == before


def test_a_run_matches_columns_by_name_and_refuses_labels_of_another_kind(moons):
    frame, labels = pd.DataFrame(moons.x_train, columns=["a", "b"]), moons.y_train.astype(str)
    run = pbcore.train(frame, labels, epochs=20)
    assert run.gibbs_risk(frame[["b", "a"]], labels) == run.gibbs_risk(moons.x_train, labels)
    assert run.gibbs_risk(frame[:1], ["unseen"]) == 1
    with pytest.raises(ValueError, match="of one type"):
        run.gibbs_risk(frame, moons.y_train)
    with pytest.raises(ValueError, match="no label at row 1"):
        run.gibbs_risk(frame[:2], pd.array(["0", pd.NA], "string"))


@pytest.mark.parametrize("target", [np.linspace(0, 1, 60), np.arange(60) * 1000])
def test_a_continuous_target_looks_like_regression(target, moons):
    with pytest.raises(ValueError, match="This looks like regression"):
        pbcore.train(moons.x_train[:60], target)


@pytest.mark.parametrize(
    ("labels", "count"), [(np.arange(60) % 40, 40), (np.append(np.arange(59) % 10 / 2, 5), 11)]
)
def test_many_classes_of_which_some_occur_once_must_be_listed(labels, count, moons):
    with pytest.raises(ValueError, match=r"This looks like regression.*list them all in classes"):
        pbcore.train(moons.x_train[:60], labels)
    run = pbcore.train(moons.x_train[:60], labels, classes=np.unique(labels), epochs=1, width=4)
    assert len(run.classes) == count


def test_a_frame_with_other_names_goes_by_position_only_if_the_caller_accepts_that(moons):
    x, y = moons.x_train, moons.y_train
    frame = pd.DataFrame(x, columns=["a", "b"])
    run, certified = pbcore.train(frame, y, epochs=20), certify_model(dense(), (frame, y), **QUICK)
    for predict in (
        partial(run.predict, seed=0),
        partial(certified.predict, seed=0),
        run.certify_draw().predict,
    ):
        for names in ([0, 1], ["a", "B"], ["B", "A"]):
            renamed = frame.set_axis(names, axis=1)
            with pytest.raises(ValueError, match=r"no column '.'.*accept_unfamiliar=True"):
                predict(renamed)
            assert np.array_equal(predict(renamed, accept_unfamiliar=True), predict(x))
        with pytest.raises(ValueError, match="got 0 named 'a'"):
            predict(frame.set_axis(["b", "c"], axis=1), accept_unfamiliar=True)


def test_fractions_that_all_recur_are_classes(moons):
    stars = np.arange(140) % 11 / 2
    assert len(pbcore.train(moons.x_train, stars, epochs=1, width=4).classes) == 11
