import dataclasses
import itertools
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from pbcore import Diverged, Trainer, load_dataset, train
from pbcore.training.recipes import ACTIVATIONS, OBJECTIVES, RECIPES

QUICK = {"epochs": 12, "width": 8}
GRID = np.stack(np.meshgrid(np.linspace(-2, 2, 12), np.linspace(-1.5, 1.5, 12)), 2).reshape(-1, 2)


@pytest.mark.parametrize(
    ("settings", "target"),
    [
        ({}, 0.24),
        ({"frozen": True, "objective": "catoni", "activation": "sine"}, 0.20),
        ({"recipe": "learned_prior"}, 0.13),
    ],
    ids=str,
)
def test_moons_earn_a_tight_certificate_with_a_curved_boundary(settings, target):
    """A guard on five samples. benchmarks/certificates.py measures the medians properly."""
    values, errors = [], []
    for seed in range(5):
        data = load_dataset("moons", seed=seed)
        run = train(data.x_train, data.y_train, seed=seed, **settings)
        values.append(run.certify().value)
        errors.append(run.gibbs_risk(data.x_test, data.y_test))
    assert np.median(values) <= target
    # No straight line errs less than 0.13.
    assert np.median(errors) < 0.08


def test_four_classes_are_learned(quadrants):
    run = train(*quadrants, epochs=100)
    assert run.gibbs_risk(*quadrants) < 0.2 and run.certify().value < 0.6


@pytest.mark.parametrize("recipe", RECIPES)
def test_every_combination_of_settings_runs(recipe, moons, quadrants):
    tasks = itertools.cycle([(moons.x_train, moons.y_train), quadrants, quadrants])
    for objective, activation, frozen in itertools.product(OBJECTIVES, ACTIVATIONS, (False, True)):
        x, y = next(tasks)
        settings = {"objective": objective, "activation": activation, "frozen": frozen}
        run = train(x, y, recipe=recipe, epochs=3, width=1 + 4 * frozen, **settings)
        assert all(map(math.isfinite, dataclasses.astuple(run.progress(x, y)))), settings
        assert np.allclose(run.probabilities(x[:5]).sum(1), 1), settings


@pytest.mark.parametrize("recipe", RECIPES)
def test_looking_at_snapshots_changes_neither_them_nor_the_run(recipe, moons):
    trainer = Trainer(moons.x_train, moons.y_train, recipe=recipe, **QUICK)
    seen = []
    while not trainer.done:
        run = trainer.snapshot()
        run.progress(moons.x_test, moons.y_test), run.probabilities(GRID), run.holdout_bound()
        seen.append((run, run.sampled_scores(GRID, 2)))
        if trainer.epoch == 11:
            run.certify()
        trainer.step()
    undisturbed = train(moons.x_train, moons.y_train, recipe=recipe, **QUICK)
    assert trainer.snapshot().certify() == undisturbed.certify()
    assert all(np.array_equal(run.sampled_scores(GRID, 2), scores) for run, scores in seen)
    with pytest.raises(ValueError, match="All 12 epochs are done"):
        trainer.step()


def test_a_seed_gives_one_run_whatever_other_threads_do(moons):
    def scores(job):
        run = train(moons.x_train, moons.y_train, recipe=job[0], seed=job[1], **QUICK)
        return run.sampled_scores(GRID, 1).tobytes()

    jobs = list(itertools.product(RECIPES, (0, 1)))
    state = torch.get_rng_state()
    alone = [scores(job) for job in jobs]
    assert torch.equal(state, torch.get_rng_state())
    with ThreadPoolExecutor(8, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        assert list(pool.map(scores, jobs)) == alone
    assert len(set(alone)) == len(jobs)


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_training_works_where_the_caller_has_turned_gradients_off(mode, moons):
    expected = train(moons.x_train, moons.y_train, **QUICK).mean_scores(GRID)
    with mode():
        run = train(moons.x_train, moons.y_train, **QUICK)
    assert np.array_equal(run.mean_scores(GRID), expected)


def test_a_certificates_settings_repeat_the_run(moons):
    first = train(moons.x_train, moons.y_train, recipe="learned_prior", seed=5, **QUICK).certify()
    settings = {name: value for name, value in first.settings.items() if name != "epoch"}
    again = train(moons.x_train, moons.y_train, seed=first.seed, delta=first.delta, **settings)
    assert again.certify() == first


@pytest.mark.parametrize("recipe", ["learned_prior", "dziugaite_roy"])
def test_a_first_phase_has_no_certificate(recipe, moons):
    trainer = Trainer(moons.x_train, moons.y_train, recipe=recipe, **QUICK)
    (_, first), (_, second) = trainer.phases
    assert first == 0
    while trainer.epoch < second:
        run = trainer.snapshot()
        assert not run.certifiable and run.holdout_bound() is None
        assert math.isnan(run.progress(moons.x_test, moons.y_test).bound)
        with pytest.raises(ValueError, match=f"Train on to epoch {second}"):
            run.certify()
        trainer.step()
    receipt = trainer.snapshot().certify()
    assert receipt.evaluations == 12 - second + 1
    expected = (trainer.bound, trainer.lam, trainer.delta_bound)
    assert (receipt.bound, receipt.lam, receipt.delta_bound) == expected


@pytest.mark.parametrize("recipe", RECIPES)
def test_live_figures_and_pictures_are_close_to_the_truth(recipe, moons):
    run = train(moons.x_train, moons.y_train, recipe=recipe, epochs=100)
    live, receipt = run.progress(moons.x_test, moons.y_test), run.certify()
    assert (live.kl, live.penalty, live.n) == (receipt.kl, receipt.penalty, receipt.n)
    assert live.bound == pytest.approx(receipt.value, abs=0.04)
    assert live.test_gibbs == pytest.approx(run.gibbs_risk(moons.x_test, moons.y_test), abs=0.02)
    answers = run.mean_scores(moons.x_test[::2]).argmax(1)
    assert live.test_accuracy == pytest.approx((answers == moons.y_test[::2]).mean())
    votes = run.sampled_scores(GRID, 1000).argmax(2).mean(0)
    assert np.abs(run.probabilities(GRID)[:, 1] - votes).max() < 0.08


def test_a_run_that_diverges_stops_with_a_message_and_keeps_its_last_epoch(moons):
    trainer = Trainer(moons.x_train, moons.y_train, recipe="variational", learning_rate=1e4)
    with pytest.raises(Diverged, match="learning rate below 10000"):
        while True:
            trainer.step()
    assert trainer.snapshot().certify().value > 0.5


def test_any_labels_give_the_run_of_their_codes(moons):
    expected = train(moons.x_train, moons.y_train, classes=2, **QUICK).mean_scores(GRID)
    words = np.array(["no", "yes"])[moons.y_train]
    for y in (2 * moons.y_train - 1, words, words.tolist(), moons.y_train == 1):
        assert np.array_equal(train(moons.x_train, y, **QUICK).mean_scores(GRID), expected)
    run = train(moons.x_train, words, classes=["yes", "no"], **QUICK)
    assert run.classes == ("yes", "no")
    assert run.gibbs_risk(GRID[:2], ["maybe", "perhaps"]) == 1


def test_changing_the_arrays_afterwards_does_not_change_the_certificate(moons):
    x, y = moons.x_train.copy(), moons.y_train.copy()
    run = train(x, y, classes=2, frozen=True, **QUICK)
    before = run.certify()
    x[:], y[:] = 0, 0
    assert run.certify() == before


def test_a_large_sample_is_trained_in_batches_and_certified_whole():
    data = load_dataset("moons", n=20_000)
    order = np.argsort(data.y_train)
    run = train(data.x_train[order], data.y_train[order], frozen=True, epochs=100)
    assert run.certify().n == 20_000
    assert run.certify().value < 0.06
    assert run.nbytes < 10_000


X, Y = np.arange(8.0).reshape(4, 2), [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": X[:, 0]}, r"x must have shape \(rows, features\).*\(4,\)"),
        ({"x": X[:0], "y": []}, "x must have shape"),
        ({"x": [[1, 2], [3]]}, "x has rows of unequal length"),
        ({"x": X.astype(str)}, "x must hold real numbers"),
        ({"x": np.where(X == 5, np.nan, X)}, "got nan at row 2, column 1"),
        ({"x": X * 1e300}, "at most 1e12"),
        ({"y": [0, 1]}, "y must hold one label for each of the 4 rows"),
        ({"y": np.eye(4)}, "not one-hot"),
        ({"y": [0, 1, np.nan, 1]}, "y has no label at row 2"),
        ({"y": np.array([0, "a", 0, 1], dtype=object)}, "y mixes types"),
        ({"y": [1, 1, 1, 1]}, "y must have 2 to 1000 classes, got 1"),
        ({"y": [0, 1, 2, 1], "classes": 2}, "codes from 0 to 1.*got 2"),
        ({"y": list("abab"), "classes": 2}, "codes from 0 to 1.*got 'a'"),
        ({"classes": ["0", "1"]}, "No label in y is among the classes"),
        ({"classes": [0, 0]}, "distinct labels"),
        ({"classes": 1}, "classes must have 2"),
        ({"delta": 1}, "delta must"),
        ({"delta": [0.1, 0.2]}, "delta must be one number"),
        ({"seed": None}, "seed must"),
        ({"x": X[:1], "y": [0], "classes": 2, "recipe": "learned_prior"}, "2 rows or more"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_a_message(arguments, message):
    with pytest.raises(ValueError, match=message):
        Trainer(**{"x": X, "y": Y} | arguments)


def test_new_rows_must_look_like_the_training_rows():
    run = Trainer(X, Y).snapshot()
    for method in (run.gibbs_risk, run.progress):
        with pytest.raises(ValueError, match="the 2 features"):
            method(np.ones((4, 3)), Y)
        with pytest.raises(ValueError, match="x must have shape"):
            method(1.0, Y)


def test_the_code_of_an_unseen_class_is_never_taken_for_a_class():
    x, y = np.zeros((3, 1)), [-1, 0, 1]
    with pytest.raises(ValueError, match=r"both -1 and 0.*Pass classes"):
        train(x, y, **QUICK)
    assert train(x, y, classes=y, **QUICK).classes == (-1, 0, 1)
