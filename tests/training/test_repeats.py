"""Copied rows are not independent, and are refused. Rows that repeat by chance are accepted."""

import numpy as np
import pandas as pd
import pytest

import pbcore
from pbcore.tables.features.repeats import refuse_copies
from pbcore.training.datasets import DATASETS
from tests.training.models import QUICK, dense

RNG = np.random.default_rng(0)
X = RNG.normal(size=(400, 2))
Y = (np.arange(400) < 40).astype(int)
OVERSAMPLED = np.concatenate([np.arange(400), RNG.integers(40, size=320)])
YES_NO, COINS = RNG.integers(2, size=(400, 8)), RNG.integers(2, size=400)


def posterior(x):
    return pbcore.GaussianPosterior(dense(x.shape[1]))


ENTRANCES = {
    "classifier": lambda x, y, **word: pbcore.PACBayesClassifier(random_state=0, **word).fit(x, y),
    "train": lambda x, y, **word: pbcore.train(x, y, epochs=1, **word),
    "certify_model": lambda x, y, **word: pbcore.certify_model(
        dense(x.shape[1]), (x, y), **QUICK, **word
    ),
    "certify": lambda x, y, **word: posterior(x).certify((x, y), draws=1, **word),
    "certify_draw": lambda x, y, **word: posterior(x).certify_draw((x, y), **word),
    "read_dataset": lambda x, y, **word: pbcore.read_dataset(
        pd.DataFrame(x).assign(y=y), label="y", **word
    ),
}


@pytest.mark.parametrize("fit", ENTRANCES.values(), ids=ENTRANCES)
def test_copied_rows_need_the_callers_word(fit):
    with pytest.raises(pbcore.CopiedRows, match=r"far more than.*rows_are_independent=True"):
        fit(X[OVERSAMPLED], Y[OVERSAMPLED])
    with pytest.raises(pbcore.CopiedRows, match="a multiple of 5 times"):
        fit(np.tile(YES_NO * 1.0, (5, 1)), np.tile(COINS, 5))
    fit(X[OVERSAMPLED], Y[OVERSAMPLED], rows_are_independent=True)


@pytest.mark.parametrize(
    ("x", "y", "rows"),
    [
        (X, Y, np.tile(np.arange(400), 2)),
        (X[:, :1], Y, np.tile(np.arange(400), 3)),
        (X, Y, RNG.integers(400, size=400)),
        (YES_NO, COINS, np.tile(np.arange(400), 2)),
        (YES_NO, Y, np.concatenate([np.arange(400), np.tile(np.arange(40), 8)])),
        (YES_NO, COINS, RNG.permutation(np.tile(np.arange(200), 5))[:900]),
        (RNG.integers(2, size=(400, 14)), Y, OVERSAMPLED),
    ],
    ids=["twice", "one column", "resampled", "yes twice", "a class", "a part", "oversampled"],
)
def test_each_way_of_copying_is_refused_with_a_cause_that_names_no_keyword(x, y, rows):
    with pytest.raises(pbcore.CopiedRows) as caught:
        refuse_copies(zip(x[rows], y[rows], strict=True))
    assert f"of the {len(rows):,} rows repeat" in caught.value.cause
    assert "rows_are_independent" not in caught.value.cause


@pytest.mark.parametrize("name", DATASETS)
def test_built_in_data_is_accepted_without_noise(name):
    blobs = [(*centre, at % 2) for at, centre in enumerate(X[:40])]
    for n in (30, 140, 2000):
        data = pbcore.load_dataset(name, n=n, noise=0, blobs=blobs)
        refuse_copies(zip(data.x_train, data.y_train, strict=True))


@pytest.mark.parametrize(
    "x",
    [
        RNG.integers(2, size=(2000, 8)),
        RNG.integers(100, size=(2000, 1)),
        np.eye(30)[RNG.integers(30, size=2000)],
        RNG.normal(size=(2000, 2)).round(1),
        (RNG.random((2000, 16)) < 0.1) ^ (RNG.random((2000, 1)) < 0.5),
        RNG.normal(size=(2000, 6)) * (RNG.random((2000, 1)) < 0.85),
    ],
    ids=["coins", "ages", "one category", "rounded", "votes by party", "many rows of zeros"],
)
def test_rows_that_repeat_by_chance_are_accepted(x):
    assert len(np.unique(x, axis=0)) < 1750
    for y in (np.arange(2000) % 2, x[:, 0] > 0):
        refuse_copies(zip(x, y, strict=True))


def test_a_column_that_numbers_the_copies_does_not_hide_them():
    x = np.random.default_rng(0).normal(size=(150, 8))
    stacked = np.column_stack([np.tile(x, (5, 1)), np.repeat(range(5), 150)])
    with pytest.raises(pbcore.CopiedRows, match="a multiple of 5 times"):
        pbcore.Trainer(stacked, np.tile(x[:, 0] > 0, 5))
