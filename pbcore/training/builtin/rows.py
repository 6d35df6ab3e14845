"""Checking the caller's rows, and turning labels into codes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

MAX_CLASSES = 1000
#: The square of an input, times a variance, must stay inside float32.
_LARGEST_INPUT = 1e12


def as_array(name: str, values: ArrayLike) -> NDArray[Any]:
    if isinstance(values, Tensor):
        return values.detach().cpu().numpy()
    try:
        return np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal length. Pass a rectangular array.") from None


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


def checked_labels(y: ArrayLike, rows: int) -> NDArray[Any]:
    labels = as_array("y", y)
    if labels.shape != (rows,):
        raise ValueError(
            f"y must hold one label for each of the {rows} rows of x, got shape {labels.shape}. "
            "Pass a flat array of labels, not one-hot rows."
        )
    if labels.dtype.kind in "fO":
        for row, label in enumerate(labels.tolist()):
            if label is None or label != label:
                raise ValueError(f"y has no label at row {row}, got {label!r}. Drop that row.")
    return labels


@dataclass(frozen=True)
class Classes:
    """The classes that a net can answer. Any other label has the code −1, always an error."""

    labels: tuple[Any, ...]
    #: Whether the labels are the codes themselves, so that any other is a slip.
    coded: bool = False

    @classmethod
    def of(cls, y: NDArray[Any], classes: int | Sequence[Any] | None) -> "Classes":
        if isinstance(classes, int | np.integer):
            _check_count("classes", int(classes))
            return cls(tuple(range(classes)), coded=True)
        try:
            labels = tuple(np.unique(y).tolist() if classes is None else classes)
            distinct = len(set(labels)) == len(labels) and not isinstance(classes, str)
        except TypeError:
            distinct = False
        if not distinct and classes is None:
            raise ValueError("y mixes types of label, such as numbers and text. Use one type.")
        if not distinct:
            raise ValueError(
                f"classes must be a count or a list of distinct labels, got {classes!r}."
            )
        if classes is None and {-1, 0} <= set(labels):
            raise ValueError(
                "y holds both -1 and 0, and read_dataset writes -1 for an unseen class, which must "
                "count as an error. Pass classes=len(data.classes), or the list of real labels."
            )
        _check_count("y" if classes is None else "classes", len(labels))
        return cls(labels)

    def encode(self, y: NDArray[Any]) -> NDArray[np.int64]:
        count = len(self.labels)
        if self.coded:
            whole = y.dtype.kind in "biu"
            known = (y >= -1) & (y < count) if whole else np.isin(y, range(-1, count))
            if not known.all():
                raise ValueError(
                    f"With classes={count}, y must hold codes from 0 to {count - 1} (or -1 for "
                    f"another class), got {y[~known].tolist()[0]!r}. Pass the list of labels as "
                    "classes instead."
                )
            return y.astype(np.int64)
        code_of = {label: code for code, label in enumerate(self.labels)}
        return np.array([code_of.get(label, -1) for label in y.tolist()], dtype=np.int64)


def _check_count(name: str, count: int) -> None:
    if not 2 <= count <= MAX_CLASSES:
        remedy = (
            "If the sample lacks a class, list them all in classes."
            if count < 2
            else "pbcore classifies: put a numeric target into bins first."
        )
        raise ValueError(f"{name} must have 2 to {MAX_CLASSES} classes, got {count}. {remedy}")


@dataclass(frozen=True, eq=False)
class Rows:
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


def spread(total: int, most: int) -> slice | NDArray[np.int64]:
    """The positions of at most `most` rows, evenly spaced, so that sorted data is no trouble."""
    return slice(None) if total <= most else np.arange(most) * total // most
