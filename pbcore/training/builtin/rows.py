"""Checking the caller's rows, and reading them a batch at a time."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from pbcore.training.arrays import as_array

#: Rows that go through a net at once. A tuned prior sums over such chunks, so its rounding, and
#: with it the run that a seed gives, depends on this number.
ROWS_AT_ONCE = 2048
#: The square of an input, times a variance, must stay inside float32.
_LARGEST_INPUT = 1e12
#: Single precision rounds an input of this size by about a hundredth.
LARGEST_PRECISE_INPUT = 1e5


def checked_inputs(x: ArrayLike, features: int | None = None) -> NDArray[np.float32]:
    """`x` as a finite float32 matrix, copied only where its type needs it."""
    array = as_array("x", x)
    if array.ndim != 2 or 0 in array.shape:
        raise ValueError(
            f"x must have shape (rows, features), with one or more of each, got {array.shape}. "
            "For a single feature, pass x.reshape(-1, 1)."
        )
    if features is not None and array.shape[1] != features:
        raise ValueError(
            f"x must have the {features} features that the net was trained on, got "
            f"{array.shape[1]}. Encode it as the training rows were."
        )
    try:
        if array.dtype.kind not in "biufO":
            raise TypeError
        if array.dtype.kind == "O":
            array = array.astype(np.float64)
    except (TypeError, ValueError):
        raise ValueError(
            f"x must hold real numbers, got {array.dtype}. Encode text as columns of 0 and 1."
        ) from None
    # min and max pass NaN on, and need no second array of x's size.
    if not (float(array.min()) >= -_LARGEST_INPUT and float(array.max()) <= _LARGEST_INPUT):
        row, column = np.argwhere(~(np.abs(array.astype(np.float64)) <= _LARGEST_INPUT))[0]
        raise ValueError(
            f"x must be finite and at most 1e12 in size, got {array[row, column]} at row {row}, "
            f"column {column}. Drop or fill such rows, and scale by constants fixed beforehand."
        )
    return array.astype(np.float32, copy=False)


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """Some rows of a table, read a batch at a time so that the table is never copied whole."""

    x: NDArray[np.float32]
    y: NDArray[np.int64]
    index: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.index)

    def take(self, positions: slice | NDArray[np.int64]) -> tuple[Tensor, Tensor]:
        index = self.index[positions]
        # torch.tensor aligns its copy, and BLAS rounds alike only on memory aligned alike.
        return torch.tensor(self.x[index]), torch.from_numpy(self.y[index])
