"""Rows that are ready for training, from a table or from a built-in data set."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A shuffled, scaled split. Nothing in the scaling or encoding was learned from these rows.

    Attributes
    ----------
    x_train, y_train, x_test, y_test
        Inputs of shape (rows, features), and labels as positions in `classes`. The label -1
        stands for a class outside that list, and always counts as an error.
    classes, features
        The names of the classes and of the columns.
    reserved
        Rows spent on fixing the scaling and encoding. They are in neither part.

    Examples
    --------
    >>> import pbcore
    >>> data = pbcore.load_dataset("moons", n=100)
    >>> data.x_train.shape, data.classes
    ((100, 2), ('0', '1'))
    """

    x_train: NDArray[np.float32]
    y_train: NDArray[np.int64]
    x_test: NDArray[np.float32]
    y_test: NDArray[np.int64]
    classes: tuple[str, ...]
    features: tuple[str, ...]
    reserved: int = 0

    def __repr__(self) -> str:
        return (
            f"<Dataset: {len(self.y_train):,} training and {len(self.y_test):,} test rows, "
            f"{len(self.features):,} features, {len(self.classes)} classes>"
        )

    @property
    def guessing_error(self) -> float:
        """The training error of always answering the commonest class."""
        return guessing_error(self.y_train)


def guessing_error(y: NDArray[np.int64]) -> float:
    """The error on these labels of always answering their commonest class. −1 is no class."""
    counts = np.bincount(y[y >= 0], minlength=1)
    return float(1 - counts.max() / len(y))
