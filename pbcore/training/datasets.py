"""Rows to train on, and the table of built-in data sets.

None of those needs a download, and none is scaled by its own training rows.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pbcore.tables.dataset import Dataset
from pbcore.theory.validation import Array, Domain, one_number
from pbcore.training.seeds import Stream, checked_seed, numpy_stream

Labels: TypeAlias = NDArray[np.int64]

#: The centre and class of each blob, for the data set "painted" where none are given.
EXAMPLE_BLOBS = ((-1.0, 0.8, 0), (1.0, 0.8, 0), (0.0, -1.1, 0), (0.0, 0.2, 1), (1.2, -0.8, 1))
_TEST_ROWS = 2000
_RESERVED = 50
_AXES = ("x₁", "x₂")
_MOONS_CENTRE = (0.5, 0.25)
_ROW_COUNT = Domain(1, 10**7, "be a whole number from 1 to 10**7", "It counts rows.", whole=True)
_NOISE = Domain(0, 100, "lie between 0 and 100", "It is the σ of the jitter; 0.2 is usual.")


@dataclass(frozen=True)
class DataSource:
    """One row of the table of data sets."""

    id: str
    label: str
    #: For generated data: the points of these labels, before the jitter is added.
    shape: Callable[..., Array] | None = None
    #: For fixed data: its split for a seed.
    load: Callable[[int], Dataset] | None = None
    classes: int = 2
    #: Whether its rows are real measurements, as opposed to points made for a picture.
    is_table: bool = False
    #: What to know before trusting a certificate on it.
    caveat: str = ""
    #: The keywords of `load_dataset` that its shape takes as well.
    options: tuple[str, ...] = ()

    @property
    def keywords(self) -> tuple[str, ...]:
        """The keywords of `load_dataset` that make a difference to it."""
        return ("n", "noise", "seed", *self.options) if self.shape else ("seed",)


def _polar(radius: ArrayLike, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _moons(y: Labels, rng: np.random.Generator) -> Array:
    upper = _polar(1.0, rng.uniform(0, math.pi, len(y))) - _MOONS_CENTRE
    return np.where(y[:, None] == 0, upper, -upper)


def _circles(y: Labels, rng: np.random.Generator) -> Array:
    return _polar(np.where(y == 0, 1.3, 0.5), rng.uniform(0, 2 * math.pi, len(y)))


def _xor(y: Labels, rng: np.random.Generator) -> Array:
    side = 2 * rng.integers(2, size=len(y)) - 1
    return np.column_stack([side, side * (1 - 2 * y)]) * rng.uniform(0.2, 1.3, (len(y), 2))


def _spirals(y: Labels, rng: np.random.Generator) -> Array:
    # The square root spreads the points evenly along an arm.
    along = np.sqrt(rng.uniform(0.02, 1, len(y)))
    return _polar(1.8 * along, 2 * math.pi * along + math.pi * y)


def _random_labels(y: Labels, rng: np.random.Generator) -> Array:
    return _moons(rng.integers(2, size=len(y)), rng)


def _blob_centres(y: Labels, rng: np.random.Generator, blobs: Sequence[Sequence[float]]) -> Array:
    """For each label, the centre of one of its class's blobs, picked at random."""
    try:
        table = np.asarray(blobs, dtype=np.float64).reshape(len(blobs), 3)
    except (TypeError, ValueError):
        table = np.empty((0, 3))
    if not np.isfinite(table).all() or set(table[:, 2]) != {0, 1}:
        raise ValueError(
            f"blobs must list (x, y, class) for one or more blobs of each class, 0 and 1, got "
            f"{blobs!r}. Pass [(-1, 0, 0), (1, 0, 1)], say."
        )
    centres = [table[table[:, 2] == label, :2] for label in (0, 1)]
    picks = [own[(rng.random(len(y)) * len(own)).astype(int)] for own in centres]
    return np.asarray(np.where(y[:, None] == 0, *picks))


def _rows(x: Array, y: Labels) -> tuple[NDArray[np.float32], Labels]:
    return x.astype(np.float32), y.astype(np.int64)


def _textbook() -> Dataset:
    # scikit-learn takes a second to import, which the generated sets need not wait for.
    from sklearn.datasets import make_moons
    from sklearn.model_selection import train_test_split

    x, y = make_moons(200, noise=0.2, random_state=42)
    x_train, x_test, y_train, y_test = train_test_split(
        x - _MOONS_CENTRE, y, test_size=0.3, random_state=42
    )
    return Dataset(*_rows(x_train, y_train), *_rows(x_test, y_test), ("0", "1"), _AXES)


def _table(name: str, seed: int) -> Dataset:
    from sklearn.datasets import load_breast_cancer, load_digits

    table = load_digits() if name == "digits" else load_breast_cancer()
    order = numpy_stream(seed, Stream.SPLIT).permutation(len(table.target))
    reserved, x = np.split(table.data[order], [_RESERVED])
    y = table.target[order[_RESERVED:]]
    # Pixels share one unit, and some never vary, so they share one scale too.
    scale = math.sqrt(reserved.var(0).mean()) if name == "digits" else reserved.std(0)
    x, cut = (x - reserved.mean(0)) / scale, round(0.7 * len(y))
    classes, features = tuple(map(str, table.target_names)), tuple(map(str, table.feature_names))
    return Dataset(*_rows(x[:cut], y[:cut]), *_rows(x[cut:], y[cut:]), classes, features, _RESERVED)


_SOURCES = (
    DataSource("moons", "Two moons", _moons),
    DataSource("circles", "Circles", _circles),
    DataSource("xor", "XOR", _xor),
    DataSource("spirals", "Spirals", _spirals),
    DataSource("random_labels", "Random labels", _random_labels),
    DataSource("painted", "Paint your own", _blob_centres, options=("blobs",)),
    DataSource(
        "textbook",
        "Textbook moons (140 fixed points)",
        load=lambda seed: _textbook(),
        caveat="The textbook sample has evenly spaced angles and balanced classes, so its rows "
        "are not strictly independent. “Two moons” draws them independently.",
    ),
    DataSource(
        "breast_cancer", "Breast cancer", load=partial(_table, "breast_cancer"), is_table=True
    ),
    DataSource(
        "digits",
        "Digits",
        load=partial(_table, "digits"),
        classes=10,
        is_table=True,
        caveat="These digits come from a few writers, so the rows are not independent, "
        "and the certificate need not hold for a new writer.",
    ),
)
DATASETS: Mapping[str, DataSource] = MappingProxyType({each.id: each for each in _SOURCES})


def load_dataset(
    name: str,
    *,
    n: int = 140,
    noise: float = 0.2,
    seed: int = 0,
    blobs: Sequence[Sequence[float]] = EXAMPLE_BLOBS,
) -> Dataset:
    """A built-in data set, ready for `train`.

    Parameters
    ----------
    name
        "moons", "circles", "xor", "spirals", "random_labels" and "painted" draw independent rows
        whose two classes are equally likely. "textbook" is scikit-learn's `make_moons(200,
        noise=0.2, random_state=42)` split 70/30; its angles are evenly spaced and its classes
        balanced, so its rows are not strictly independent. "breast_cancer" and "digits" are
        scikit-learn's: the seed shuffles them, 50 rows fix the scaling, and the rest are split
        70/30. The digits come from a few writers, so they are not independent either.
    n, noise
        For data that is drawn: the number of training rows, and the σ of the Gaussian jitter on
        each point. The test set has 2,000 more rows.
    seed
        Fixes the sample or the shuffle.
    blobs
        For "painted": the (x, y, class) of each blob, with the classes 0 and 1. A row's class is
        a coin toss, and its point is jittered from the centre of any blob of that class.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> load_dataset("spirals", n=500).x_train.shape
    (500, 2)
    """
    if not isinstance(name, str) or name not in DATASETS:
        raise ValueError(f"name is unknown: got {name!r}. Pass one of {', '.join(DATASETS)}.")
    source, seed = DATASETS[name], checked_seed(seed)
    if source.load:
        return source.load(seed)
    n, noise = int(one_number("n", n, _ROW_COUNT)), one_number("noise", noise, _NOISE)

    options = {each: {"blobs": blobs}[each] for each in source.options}

    def draw(rows: int, stream: Stream) -> tuple[NDArray[np.float32], Labels]:
        rng = numpy_stream(seed, stream)
        y = rng.integers(source.classes, size=rows)
        assert source.shape
        return _rows(source.shape(y, rng, **options) + noise * rng.standard_normal((rows, 2)), y)

    classes = tuple(map(str, range(source.classes)))
    train, test = draw(n, Stream.TRAINING_DATA), draw(_TEST_ROWS, Stream.TEST_DATA)
    return Dataset(*train, *test, classes, _AXES)
