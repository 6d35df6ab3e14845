"""Rows that are ready to train on, whether built in or read from a file."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Dataset:
    """A shuffled, scaled split. Nothing in the scaling or encoding was learned from these rows.

    Labels are positions in `classes`. The label -1 stands for a class outside that list, and
    always counts as an error.
    """

    x_train: NDArray[np.float32]
    y_train: NDArray[np.int64]
    x_test: NDArray[np.float32]
    y_test: NDArray[np.int64]
    classes: tuple[str, ...]
    features: tuple[str, ...]
    #: Rows spent on fixing the scaling and encoding. They are in neither part.
    reserved: int = 0

    @property
    def guessing_error(self) -> float:
        """The training error of always answering the commonest class."""
        counts = np.bincount(self.y_train[self.y_train >= 0], minlength=1)
        return float(1 - counts.max() / len(self.y_train))
