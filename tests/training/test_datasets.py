import numpy as np
import pytest
from scipy.stats import ks_2samp
from sklearn.datasets import load_breast_cancer, make_moons
from sklearn.neighbors import KNeighborsClassifier

from pbcore import load_dataset
from pbcore.training.datasets import DATASETS


@pytest.mark.parametrize("name", DATASETS)
def test_a_set_is_ready_to_train_on_and_fixed_by_its_seed(name):
    data = load_dataset(name, seed=3)
    assert (data.x_train.dtype, data.y_train.dtype) == (np.float32, np.int64)
    assert data.x_test.shape == (len(data.y_test), len(data.features))
    assert set(data.y_train) == set(range(len(data.classes)))
    assert abs(data.x_train.mean()) < 0.3 and 0.5 < data.x_train.std() < 1.5
    assert np.array_equal(data.x_train, load_dataset(name, seed=3).x_train)
    fixed = np.array_equal(data.x_train, load_dataset(name, seed=4).x_train)
    assert fixed == (name == "textbook")
    assert not {row.tobytes() for row in data.x_train} & {row.tobytes() for row in data.x_test}


@pytest.mark.parametrize("name", ["moons", "circles", "xor", "spirals", "random_labels"])
def test_only_random_labels_cannot_be_learned(name):
    data = load_dataset(name, n=1000)
    score = KNeighborsClassifier(15).fit(data.x_train, data.y_train).score(data.x_test, data.y_test)
    assert abs(score - 0.5) < 0.04 if name == "random_labels" else score > 0.9


def test_moons_have_the_law_of_make_moons():
    data = load_dataset("moons", n=20_000)
    x, y = make_moons(20_000, noise=0.2, random_state=0)
    for label, direction in np.ndindex(2, 3):
        axis = [(1, 0), (0, 1), (1, 1)][direction]
        ours, theirs = data.x_train[data.y_train == label], x[y == label] - (0.5, 0.25)
        assert ks_2samp(ours @ axis, theirs @ axis).pvalue > 0.001


def test_class_counts_vary_as_independent_rows_do():
    counts = [load_dataset("moons", n=100, seed=seed).y_train.sum() for seed in range(200)]
    assert np.std(counts) == pytest.approx(5, abs=0.8)


def test_the_rows_that_fix_the_scaling_are_in_neither_part():
    data, raw = load_dataset("breast_cancer"), load_breast_cancer().data
    scaled = np.vstack([data.x_train, data.x_test]).astype(float)
    assert len(scaled) + data.reserved == len(raw)
    # Only the reserved rows have mean 0 and σ 1. Each column is an increasing affine image of the
    # raw one, so the rows kept are recognised by regression on their nearest standardised rows.
    standard = (raw - raw.mean(0)) / raw.std(0)
    rough = (scaled - scaled.mean(0)) / scaled.std(0)
    kept = np.linalg.norm(rough[:, None] - standard, axis=2).argmin(1)
    reserved = np.delete(raw, kept, axis=0)
    assert len(reserved) == data.reserved
    assert np.allclose((raw[kept] - reserved.mean(0)) / reserved.std(0), scaled, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "value"), [("name", "mnist"), ("n", 0), ("noise", np.nan), ("seed", -1)]
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        load_dataset(**{"name": "moons", name: value})


def test_painted_rows_come_from_their_class_s_blobs_and_the_classes_are_equally_likely():
    data = load_dataset("painted", n=6000, noise=0, blobs=[(-1, 0, 0), (0, 1, 0), (1, 1, 1)])
    rows, counts = np.unique(np.c_[data.x_train, data.y_train], axis=0, return_counts=True)
    assert rows.tolist() == [[-1, 0, 0], [0, 1, 0], [1, 1, 1]]
    assert counts / 6000 == pytest.approx([0.25, 0.25, 0.5], abs=0.02)


@pytest.mark.parametrize(
    "blobs", [[], [(0, 0, 0)], [(0, 0), (1, 1)], [(np.nan, 0, 0), (0, 0, 1)], 3]
)
def test_blobs_that_make_no_distribution_are_refused(blobs):
    with pytest.raises(ValueError, match=r"^blobs must"):
        load_dataset("painted", blobs=blobs)
