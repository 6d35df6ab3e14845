"""Checking the caller's labels, and turning them into codes and back."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pbcore.training.arrays import as_array

MAX_CLASSES = 1000


def checked_labels(y: ArrayLike, rows: int) -> NDArray[Any]:
    labels = as_array("y", y)
    if labels.shape != (rows,):
        raise ValueError(
            f"y must hold one label for each of the {rows} rows of x, got shape {labels.shape}. "
            "Pass a flat array of labels, not one-hot rows."
        )
    if labels.dtype.kind in "fO":
        for row, label in enumerate(labels.tolist()):
            # NaN is unequal to itself, and pandas's NA answers the question with NA.
            if label is None or str(label == label) != "True":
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
        if classes is None and (doubt := looks_like_regression(y)):
            raise ValueError(doubt)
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
        codes = np.array([code_of.get(label, -1) for label in y.tolist()], dtype=np.int64)
        if (codes < 0).all() and not set(map(_kind, y.tolist())) & set(map(_kind, self.labels)):
            raise ValueError(
                f"No label in y is among the classes: y starts with {y[:1].tolist()[0]!r} and "
                f"the classes with {self.labels[0]!r}. Check that they are of one type."
            )
        return codes

    def decode(self, codes: NDArray[np.int64]) -> NDArray[Any]:
        mixed = len(set(map(_kind, self.labels))) > 1
        return np.array(self.labels, dtype=object if mixed else None)[codes]


def _kind(label: object) -> type:
    if isinstance(label, Number | np.bool_):
        return Number
    return str if isinstance(label, str) else object


def looks_like_regression(y: NDArray[Any]) -> str | None:
    """A sentence if `y` has many different numbers, unless each recurs, as a rating's do."""
    distinct, counts = np.unique(y, return_counts=True)
    labels, rows = distinct.tolist(), len(y)
    if all(_kind(label) is Number for label in labels) and counts.min() == 1:
        fractional = any(label % 1 for label in labels)
        if len(labels) > (10 if fractional else max(20, rows / 2)):
            return (
                f"This looks like regression: y has {len(labels):,} different numbers in {rows:,} "
                "rows, and the certificate holds only if no other can occur. pbcore classifies, so "
                "put the target into bins fixed beforehand. If these are classes, list them all in "
                "classes."
            )
    return None


def _check_count(name: str, count: int) -> None:
    if not 2 <= count <= MAX_CLASSES:
        remedy = (
            "If the sample lacks a class, list them all in classes."
            if count < 2
            else "pbcore classifies: put a numeric target into bins first."
        )
        raise ValueError(f"{name} must have 2 to {MAX_CLASSES} classes, got {count}. {remedy}")
