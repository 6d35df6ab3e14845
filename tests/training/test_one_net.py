"""The promises about one predictor, and the files that carry it."""

import dataclasses
import json
import math

import numpy as np
import pytest
import safetensors.torch
import torch
from torch import nn
from torch.distributions import Normal

import pbcore
from pbcore import Certificate, certify_model, load, train
from pbcore.certificates.certificate import issue, receipt_rows
from pbcore.rounding import round_up
from pbcore.training.modules import build_module, describe_module
from pbcore.training.recipes import RECIPES
from tests.training.models import QUICK, Custom, dense
from tests.training.test_validity import dense_laws

SMALL = {"epochs": 20, "width": 28}


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("frozen", [False, True])
def test_the_draws_certificate_follows_from_the_net_that_is_handed_over(recipe, frozen, quadrants):
    x, y = quadrants
    run = train(x, y, recipe=recipe, frozen=frozen, **SMALL)
    one, family, rows = run.certify_draw(), run._phase.family, ~run._setup.prior_rows
    c = one.certificate
    assert (c.covers, c.draws, c.delta_mc, c.n) == ("draw", 0, 0, rows.sum())
    assert (
        c.empirical_risk == (one.model(torch.tensor(x[rows])).argmax(1).numpy() != y[rows]).mean()
    )

    networks = [
        family.network(p.double())
        for p in (run._parameters, family.prior_of(run._parameters.double()))
    ]
    hidden, output = (
        torch.cat([each.weight, each.bias[:, None]], 1).detach().double() for each in one.model[::2]
    )
    hidden[:, :-1] /= networks[0].input_scale
    if recipe == "tuned_prior":
        output = torch.linalg.lstsq(networks[0].projection, output.T).solution.T
    units = [*hidden[: 0 if frozen else None], *output]
    posterior, prior = (
        sum(law.log_prob(w) for law, w in zip(dense_laws(net), units, strict=True))
        for net in networks
    )
    # The weights were rounded to single precision.
    assert c.log_ratio == pytest.approx((posterior - prior).item(), abs=0.02)

    nats = c.log_ratio + c.penalty - math.log(0.05)
    expected = pbcore.kl_inverse(c.empirical_risk, (nats + math.log(2 * math.sqrt(c.n))) / c.n)
    if c.bound == "catoni":
        expected = (1 - math.exp(-(c.lam * c.empirical_risk + nats) / c.n)) / (
            1 - math.exp(-c.lam / c.n)
        )
    assert c.value == pytest.approx(expected, rel=1e-9)
    assert c.penalty > run.certify().penalty and Certificate.from_json(c.to_json()) == c
    assert run.certify_draw().certificate == c


def test_a_models_log_ratio_is_that_of_its_weights(data):
    model = dense().double()
    certified = certify_model(model, data, **QUICK)
    one, expected = certified.certify_draw(), 0
    for at, moments in enumerate(certified._model.moments(certified._posterior)):
        for name, (mean, std) in moments.items():
            prior, drawn = (
                Normal(model[at].get_parameter(name), 0.3),
                one.model[at].get_parameter(name),
            )
            expected += (Normal(mean, std).log_prob(drawn) - prior.log_prob(drawn)).sum().item()
    assert one.certificate.log_ratio == pytest.approx(expected, rel=1e-6)


def test_the_epochs_draws_share_delta(moons):
    trainer, shares = pbcore.Trainer(moons.x_train, moons.y_train, epochs=5), []
    while True:
        shares.append(math.exp(-trainer.snapshot().certify_draw().certificate.penalty))
        if trainer.done:
            break
        trainer.step()
    assert shares == pytest.approx([0.02] * 5 + [0.9])


def test_a_drawn_net_that_has_memorised_coin_flips_is_never_certified_under_a_half():
    without_ratio = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        x, y = rng.normal(size=(40, 60)), rng.integers(2, size=40)
        run = train(x, y, seed=seed, frozen=True, kl_weight=0, epochs=40, learning_rate=0.3)
        c = run.certify_draw().certificate
        assert c.value >= 0.5
        without_ratio.append(pbcore.maurer(empirical_risk=c.empirical_risk, kl=0, n=40, delta=0.05))
    assert max(without_ratio) < 0.5


@pytest.mark.parametrize(("bound", "lam"), [("maurer", None), ("catoni", 50.0)])
def test_a_negative_log_ratio_never_takes_a_bound_under_the_measured_error(bound, lam):
    given = {"empirical_risk": 0.1, "kl": 2.0, "n": 100, "delta": 0.05, "draws": 0, "seed": 0}
    issued = [
        issue(bound=bound, lam=lam, log_ratio=r, settings={}, **given) for r in (-99.0, -1.0, 0.0)
    ]
    assert 0.1 <= issued[0].value < issued[1].value < issued[2].value
    for each in issued:
        *parts, total = (float(amount) for _, amount, _ in receipt_rows(each))
        assert sum(parts) == pytest.approx(total) and min(parts) >= 0


def test_the_mean_net_has_a_promise_only_where_the_scores_are_linear_in_the_noise(moons, data):
    head = dense()
    head[0].requires_grad_(False)
    linear = [train(*data, frozen=True, **SMALL), certify_model(head, data, **QUICK)]
    others = [train(*data, **SMALL), certify_model(dense(), data, **QUICK)]
    for result in linear + others:
        c = result.certify().with_settings(**{"frozen": True} if result is others[1] else {})
        assert c.vote_bound == 2 * c.value and "majority vote" in str(c) and "assumes" in str(c)
        assert c.mean_bound == (2 * c.value if result in linear else None)
        assert result.certify_draw().certificate.vote_bound is None


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize("engine", ["train", "certify_model"])
def test_no_note_changes_a_promise_before_or_after_saving(engine, frozen, data):
    model = dense()
    model[0].requires_grad_(not frozen)
    if engine == "train":
        c = train(*data, frozen=frozen, **SMALL).certify()
    else:
        c = certify_model(model, data, **QUICK).certify()
    for noted in (
        c.with_settings(frozen=not frozen),
        c.with_settings(linear_in_weights=not frozen),
        c.with_settings(recipe="mine"),
        c.with_settings(recipe="mine", frozen=not frozen),
        dataclasses.replace(c, settings={}),
    ):
        loaded = Certificate.from_json(noted.to_json())
        assert loaded == noted
        assert loaded.mean_bound == noted.mean_bound == (2 * c.value if frozen else None)
    assert c.with_settings(recipe="mine", frozen=not frozen).settings["noted_frozen"] is not frozen


@pytest.mark.parametrize("engine", ["train", "certify_model"])
def test_a_printed_result_shows_the_holdout_bound_and_guessing(engine, data, tmp_path):
    x, rare = data[0], (torch.arange(140) % 20 == 0).long()
    if engine == "train":
        result = train(x, rare, recipe="learned_prior", **SMALL)
        guessing = rare[~torch.tensor(result.new_trainer().prior_rows)].double().mean()
    else:
        result = certify_model(dense(), (x, rare), prior_fraction=0.3, prior_steps=20, **QUICK)
        guessing = result.certify_draw().certificate.empirical_risk
    result.save(tmp_path / "saved")
    loaded = load(tmp_path / "saved")
    shown = [result, result.certify(), result.certify_draw(), loaded, loaded.certify_draw()]
    for text in (*map(str, shown), result.certify()._repr_html_()):
        assert f"hold-out bound on the same rows is {round_up(result.holdout_bound())}" in text
        assert f"largest class would do as well as this promise: it errs {guessing:.4f}" in text


def test_a_printed_result_omits_the_baselines_that_do_not_apply(data):
    text = str(train(*data, epochs=60))
    assert "Gibbs risk at most" in text
    assert "hold-out bound" not in text and "largest class" not in text
    early = pbcore.Trainer(*data, recipe="learned_prior").snapshot()
    assert str(early) == "<Run of 'learned_prior' at epoch 0 of 280>"


def results(data):
    convolution = nn.Sequential(
        nn.Unflatten(1, (1, 2)),
        nn.Conv1d(1, 4, 1),
        nn.BatchNorm1d(4),
        nn.Flatten(),
        nn.Linear(8, 1),
    )
    yield train(data[0], np.array(["no", "yes"])[data[1]], **SMALL)
    yield train(*data, recipe="tuned_prior", **SMALL)
    yield train(*data, recipe="dziugaite_roy", **SMALL)
    yield certify_model(convolution, data, prior_fraction=0.3, prior_steps=20, **QUICK)
    yield certify_model(pbcore.PACBayesNet(), data, **QUICK)


def test_both_engines_have_one_interface_and_it_survives_a_file(data, moons, tmp_path):
    x, path = moons.x_test, tmp_path / "saved"
    for result in results(data):
        result.save(path)
        y = np.array(getattr(result, "classes", (0, 1)))[moons.y_test]
        assert (result.predict(x, seed=0) != y).mean() == pytest.approx(
            result.gibbs_risk(x, y), abs=0.035
        )
        content = path.read_bytes()
        assert not any(row.tobytes() in content for row in moons.x_train)
        state, loaded = torch.get_rng_state(), load(path)
        assert torch.equal(state, torch.get_rng_state())
        loaded.save(path)
        result.certify_draw().save(tmp_path / "one")
        for again in (loaded, load(path)):
            assert (again.certify(), again.holdout_bound()) == (
                result.certificate,
                result.holdout_bound(),
            )
            assert again.gibbs_risk(x, y) == pytest.approx(result.gibbs_risk(x, y), abs=1e-3)
            assert np.array_equal(again.predict(x, seed=1), result.predict(x, seed=1))
            assert torch.equal(again.mean()(data[0]), result.mean()(data[0]))
            assert torch.equal(again.sample(3)(data[0]), result.sample(3)(data[0]))
        for one in (loaded.certify_draw(), load(tmp_path / "one")):
            assert one.certificate == result.certify_draw().certificate
            assert np.array_equal(one.predict(x), result.certify_draw().predict(x))
        assert len(repr(result)) < 80 and len(repr(one)) < 80 and len(repr(one.certificate)) < 80


def test_a_row_that_comes_again_meets_another_net(data):
    """At these priors each answer is a coin toss, so 60 alike have a chance of one in 10¹⁷."""
    wide = certify_model(nn.Linear(2, 2), data, **QUICK | {"steps": 0, "prior_std": 1000})
    for result in (train(*data, epochs=1, learning_rate=1e-9), wide):
        assert {result.predict(data[0][:1])[0] for _ in range(60)} == {0, 1}


def test_a_model_with_code_of_its_own_comes_back_only_as_the_same_function(data, tmp_path):
    def make(activation):
        return Custom(lambda x, a, b: b(activation(a(x))), nn.Linear(2, 4), nn.Linear(4, 2))

    certified, path = certify_model(make(torch.tanh), data, **QUICK), tmp_path / "saved"
    for saved in (certified, certified.certify_draw()):
        saved.save(path)
        loaded = load(path, model=make(torch.tanh))
        nets = (each.mean() if saved is certified else each.model for each in (loaded, saved))
        assert torch.equal(*(net(data[0]) for net in nets))
        for model, message in (
            (None, "model=Custom"),
            (dense(), "does not fit"),
            (make(torch.relu), "answers differently"),
        ):
            with pytest.raises(ValueError, match=message):
                load(path, model=model)


@pytest.mark.parametrize("first", [torch.relu, lambda x: x.clamp(-3, 3), lambda x: x.abs().sqrt()])
def test_a_model_that_differs_only_on_negative_or_large_inputs_is_refused(first, data, tmp_path):
    def make(function):
        return Custom(lambda x, layer: layer(function(x)), nn.Linear(2, 2))

    certified, path = certify_model(make(first), data, **QUICK), tmp_path / "saved"
    for saved in (certified, certified.certify_draw()):
        saved.save(path)
        load(path, model=make(first))
        for other in (torch.clone, torch.sqrt):
            with pytest.raises(ValueError, match="answers differently"):
                load(path, model=make(other))


def test_a_path_that_is_no_file_gets_a_message(tmp_path):
    for path in (tmp_path, tmp_path / "missing", "", "a\0", "x" * 5000, None, b"bytes"):
        with pytest.raises(ValueError, match=r"Pass a file that a run's or a net's save\(\) wrote"):
            load(path)


@pytest.mark.parametrize("steps", [0, 30])
def test_tied_weights_come_back_tied(steps, data, tmp_path):
    layer, path = nn.Linear(2, 2), tmp_path / "saved"
    certified = certify_model(
        nn.Sequential(layer, nn.Tanh(), layer), data, **QUICK | {"steps": steps}
    )
    certified.save(path)
    for model in (None, nn.Sequential(nn.Linear(2, 2), nn.Tanh(), nn.Linear(2, 2))):
        loaded = load(path, model=model)
        assert torch.equal(loaded.sample(0)(data[0]), certified.sample(0)(data[0]))
        assert loaded.gibbs_risk(data) == certified.gibbs_risk(data)


def test_a_layer_saved_under_a_newer_torch_is_built_without_its_new_argument():
    description = describe_module(nn.BatchNorm1d(3, eps=0.5))
    description["arguments"]["added_later"] = True
    assert build_module(description).eps == 0.5


def test_a_file_that_is_not_whole_gets_a_message(data, tmp_path):
    path = tmp_path / "saved"
    train(*data, **SMALL).save(path)
    whole = path.read_bytes()
    torch.save(dense(), tmp_path / "pickle")
    for content, message in (
        (b"", "not a whole pbcore file"),
        (whole[:-5], "not a whole pbcore file"),
        ((tmp_path / "pickle").read_bytes(), "not a whole pbcore file"),
        (whole[:-1] + bytes([whole[-1] ^ 1]), "has changed since"),
        (whole.replace(b'"format":"1"', b'"format":"9"'), "format 9.*Upgrade"),
        (safetensors.torch.save(dense().state_dict()), "pbcore did not save"),
    ):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=message):
            load(path)


def test_a_draws_certificate_cannot_pass_for_a_gibbs_one(data):
    content = json.loads(train(*data, **SMALL).certify_draw().certificate.to_json())
    assert (content["format"], content["covers"]) == (2, "draw")
    for change in ({"format": 1}, {"covers": "gibbs"}, {"log_ratio": 0.0}, {"bound": "mcallester"}):
        with pytest.raises(ValueError, match="certificate"):
            Certificate.from_json(json.dumps(content | change))
