"""The reasons to believe a certificate. benchmarks/validity.py is the long version."""

import math

import numpy as np
import pytest
import torch
from scipy.stats import binom
from torch.distributions import MultivariateNormal, kl_divergence

import pbcore
from pbcore import Trainer, load_dataset, train
from pbcore.theory.catalogue import BOUNDS
from pbcore.training.builtin import risks
from pbcore.training.builtin.rows import LabelledRows
from pbcore.training.recipes import RECIPES

QUICK = {"epochs": 40, "width": 28}
VARIANTS = [(recipe, frozen) for recipe in RECIPES for frozen in (False, True)]


@pytest.fixture(scope="module", params=[(*v, c) for v in VARIANTS for c in (2, 4)], ids=str)
def trained(request, moons, quadrants):
    recipe, frozen, classes = request.param
    x, y = (moons.x_train, moons.y_train) if classes == 2 else quadrants
    # A prior σ this large makes the hidden layer's noise matter.
    run = train(x, y, recipe=recipe, frozen=frozen, prior_std=0.25, **QUICK)
    return run, run.certify(), x, y


def dense_laws(network):
    """A normal law for the weights of each unit, in the basis of the hidden units themselves."""
    for layer, basis in ((network.hidden, None), (network.output, network.projection)):
        for unit in range(0 if layer.std is None else len(layer.mean)):
            blocks = [] if layer.block is None else [layer.block[unit]]
            mean, factor = layer.mean[unit], torch.block_diag(*blocks, layer.std[unit].diag())
            # A tuned prior lives in a few directions, and has a density only along those.
            if basis is not None and basis.shape[0] == basis.shape[1]:
                mean, factor = basis @ mean, basis @ factor
            yield MultivariateNormal(mean, factor @ factor.T)


def test_kl_agrees_with_torch_on_the_dense_covariance(trained):
    run, certificate, _, _ = trained
    family = run._phase.family
    posteriors = list(dense_laws(family.network(run._parameters.double())))
    priors = list(dense_laws(family.prior.to(torch.float64)))
    if "j" in certificate.settings:
        variance = 0.1 * math.exp(-certificate.settings["j"] / 100)
        priors = [
            MultivariateNormal(prior.mean, variance * torch.eye(len(prior.mean)).double())
            for prior in priors
        ]
    expected = sum(kl_divergence(q, p).item() for q, p in zip(posteriors, priors, strict=True))
    assert certificate.kl == pytest.approx(expected, rel=1e-7)


def test_the_fast_risk_agrees_with_explicit_weight_draws(trained):
    run, certificate, x, y = trained
    rows = ~run._setup.prior_rows
    errors = (run.sampled_scores(x[rows], 800).argmax(2) != y[rows]).mean(1)
    # Four standard errors of the explicit draws, and of the fast estimate's 100,000 or more.
    tolerance = 4 * errors.std() / math.sqrt(len(errors)) + 0.003
    assert certificate.empirical_risk == pytest.approx(errors.mean(), abs=tolerance)


def test_the_receipt_gives_the_value(trained):
    run, receipt, _, _ = trained
    lam = {} if receipt.lam is None else {"lam": receipt.lam}
    assert receipt.value == getattr(pbcore, receipt.bound)(
        empirical_risk=receipt.empirical_risk_upper,
        kl=receipt.kl + receipt.penalty,
        n=receipt.n,
        delta=receipt.delta_bound,
        **lam,
    )
    assert receipt.delta == 0.05
    exact = receipt.settings["frozen"] and len(run.classes) == 2
    assert (receipt.draws == 0) == (receipt.empirical_risk_upper == receipt.empirical_risk) == exact
    assert receipt.draws % receipt.n == 0
    assert pbcore.Certificate.from_json(receipt.to_json()) == receipt


@pytest.mark.parametrize(("recipe", "frozen"), VARIANTS)
def test_random_labels_get_no_certificate_under_a_half(recipe, frozen):
    data = load_dataset("random_labels", n=60)
    # Without a KL penalty the net is free to memorise, which is what could fool a certificate.
    for kl_weight in (None, 0):
        run = train(
            data.x_train, data.y_train, recipe=recipe, frozen=frozen, kl_weight=kl_weight, **QUICK
        )
        assert run.certify().value >= 0.5


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_true_risk_exceeds_the_certificate_no_more_often_than_delta(recipe):
    """On coin flips every net errs exactly 0.5, and with 60 features it can memorise 40 rows."""
    samples, delta, failures, failures_without_kl = 12, 0.2, 0, 0
    for seed in range(samples):
        rng = np.random.default_rng(seed)
        x, y = rng.normal(size=(40, 60)), rng.integers(2, size=40)
        settings = {"recipe": recipe, "frozen": True, "width": 64, "kl_weight": 0, "epochs": 40}
        run = train(x, y, delta=delta, seed=seed, learning_rate=0.3, **settings)
        got, own = run.certify(), run._setup.prior_rows
        # A tuned prior's few directions cannot memorise, so its cheat scores the prior's own rows.
        risk = run.gibbs_risk(x[own], y[own]) if recipe == "tuned_prior" else got.empirical_risk
        given = {"empirical_risk": risk, "n": got.n, "delta": delta, "lam": got.lam}
        failures += got.value < 0.5
        failures_without_kl += BOUNDS[got.bound].evaluate(kl=0, **given) < 0.5
    # The right side shows that this task does catch a certificate that leaves out its KL.
    assert failures <= binom.ppf(0.95, samples, delta) < failures_without_kl


def first_posterior(x, y, **settings):
    """The run when its posterior's training begins. But for `variational`, that is the prior."""
    trainer = Trainer(x, y, classes=2, epochs=10, **settings)
    while not trainer.snapshot().certifiable:
        trainer.step()
    return trainer, trainer.snapshot()


@pytest.mark.parametrize(("recipe", "frozen"), VARIANTS)
def test_the_prior_does_not_depend_on_the_certifying_rows(recipe, frozen, moons):
    x, y = moons.x_train.copy(), moons.y_train.copy()
    trainer, before = first_posterior(x, y, recipe=recipe, frozen=frozen)
    rows = ~trainer.prior_rows
    x[rows], y[rows] = 3 * moons.x_test[: rows.sum()], 1 - y[rows]
    _, after = first_posterior(x, y, recipe=recipe, frozen=frozen)

    assert (
        after.certify().n == rows.sum() == {"learned_prior": 91, "tuned_prior": 84}.get(recipe, 140)
    )
    laws = (dense_laws(run._phase.family.prior.to(torch.float64)) for run in (before, after))
    for one, other in zip(*laws, strict=True):
        assert kl_divergence(one, other).item() == pytest.approx(0, abs=1e-9)
    assert torch.equal(*(run._phase.family.prior.hidden.mean for run in (before, after)))
    assert before.certify().lam == after.certify().lam
    if recipe == "tuned_prior":
        assert torch.equal(*(run._phase.family.prior.projection for run in (before, after)))


def test_a_learned_prior_is_certified_on_the_other_rows_alone(moons):
    x, y = moons.x_train, moons.y_train
    trainer, run = first_posterior(x, y, recipe="learned_prior")
    rows, certificate = ~trainer.prior_rows, run.certify()
    assert certificate.kl == 0
    assert certificate.empirical_risk == pytest.approx(run.gibbs_risk(x[rows], y[rows]), abs=1e-6)
    errors = (run.mean_scores(x[rows]).argmax(1) != y[rows]).sum()
    held_out = pbcore.clopper_pearson(errors=errors, n=91, delta=0.05)
    while not trainer.done:
        trainer.step()
    assert trainer.snapshot().holdout_bound() == held_out


@pytest.mark.parametrize("prior_std", [0.001, 0.3, 5.0])
def test_the_priors_variance_stays_on_its_grid_and_is_paid_for(prior_std, moons):
    run = train(moons.x_train, moons.y_train, recipe="dziugaite_roy", prior_std=prior_std, **QUICK)
    receipt = run.certify()
    assert receipt.settings["j"] >= 1
    assert receipt.value == pytest.approx(
        pbcore.dziugaite_roy(
            empirical_risk=receipt.empirical_risk,
            kl=receipt.kl,
            n=140,
            delta=receipt.delta_bound,
            j=receipt.settings["j"],
            draws=receipt.draws,
            delta_mc=receipt.delta_mc / receipt.evaluations,
        )
    )


def test_each_certifiable_epoch_has_its_own_noise_and_share_of_delta(moons):
    # At this rate the posterior stands still, and only the noise can tell the epochs apart.
    settings = {"recipe": "variational", "epochs": 2, "learning_rate": 1e-12}
    trainer = Trainer(moons.x_train, moons.y_train, **settings)
    certificates = [trainer.snapshot().certify()]
    while not trainer.done:
        trainer.step()
        certificates.append(trainer.snapshot().certify())
    assert [each.evaluations for each in certificates] == [3, 3, 3]
    assert np.diff(sorted(each.empirical_risk for each in certificates)).min() > 1e-7
    assert trainer.snapshot().certify() == certificates[-1]


def test_repeats_are_independent_draws(moons):
    """If they shared noise, more repeats would not shrink the spread, and `draws` would lie."""
    run = train(moons.x_train, moons.y_train, prior_std=1.0, **QUICK)
    rows = LabelledRows(moons.x_train, moons.y_train, np.arange(5))

    def spread(repeats):
        generators = (torch.Generator().manual_seed(seed) for seed in range(100))
        return np.std([risks.gibbs_risk(run._network(), rows, repeats, g)[0] for g in generators])

    assert spread(100) == pytest.approx(spread(1) / 10, rel=0.35)


@pytest.mark.parametrize("frozen", [False, True])
def test_the_risk_is_the_same_when_rows_come_in_several_chunks(frozen, moons):
    run = train(moons.x_train, moons.y_train, frozen=frozen, **QUICK)
    x, y = moons.x_test[:1999], moons.y_test[:1999]
    # The tail is mislabelled, so a short last chunk that was dropped or overweighted would show.
    tail = run.gibbs_risk(x[:700], 1 - y[:700])
    whole = run.gibbs_risk(np.vstack([x, x, x[:700]]), np.concatenate([y, y, 1 - y[:700]]))
    assert whole == pytest.approx((3998 * run.gibbs_risk(x, y) + 700 * tail) / 4698, abs=0.002)


@pytest.mark.parametrize("classes", [2, 3])
def test_an_unseen_class_is_always_an_error(classes, moons):
    y = np.where(np.arange(140) < 70, -1, moons.y_train)
    run = train(moons.x_train, y, classes=classes, **QUICK)
    assert run.certify().empirical_risk >= 0.5
    assert run.gibbs_risk(moons.x_test, np.full(2000, -1)) == 1
