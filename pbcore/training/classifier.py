"""A scikit-learn classifier that comes with a certificate."""

import dataclasses
from collections.abc import Sequence
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, assert_all_finite, check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pbcore.tables.features.encoder import fit_encoder, shorten_notes
from pbcore.tables.features.frames import array_of_cells, as_frame, table_of_frame
from pbcore.tables.features.repeats import refuse_copies
from pbcore.tables.features.unfamiliar import FaultCounts
from pbcore.tables.table import warn
from pbcore.training.builtin.priors import prior_rows
from pbcore.training.builtin.trainer import train
from pbcore.training.classes import checked_labels, looks_like_regression
from pbcore.training.files import FilePath
from pbcore.training.recipes import Recipe, resolve_recipe
from pbcore.training.seeds import Stream, checked_seed, numpy_stream

_LEAST_ROWS = 5


class PACBayesClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier for raw tables, with a bound on its own true error.

    It takes arrays, lists or data frames, with text columns, gaps and text labels. It fixes its
    encoding on rows that the certificate does not count, trains a posterior, and draws one net
    from it. `predict` is that net, and `certificate_` covers it.

    The certificate assumes independent rows from the distribution that the classifier will meet.
    **A step fitted on the same rows before it, such as a scaler or a feature selection in a
    Pipeline, voids the certificate**: fit that step on other rows. So does a search over its
    settings or seeds, unless it is paid for by giving each of K candidates delta/K, all
    listed beforehand.

    Parameters
    ----------
    recipe
        A recipe of `train`, or a `Recipe`.
    delta
        The probability that the certificate is wrong.
    classes
        All the labels. None reads them from `y`, which asserts that the sample lacks no class.
    random_state
        The seed for the split, the prior and the draw. None takes a new one at each fit.
    rows_are_independent
        Your word that no row is a copy of another. Without it, rows that repeat as chance would
        not raise `CopiedRows`.
    accept_unfamiliar
        Whether `predict` also answers for rows that the certificate plainly does not cover.

    Attributes
    ----------
    certificate_
        The `Certificate` for `predict`.
    net_
        The `DrawnNet`, with the encoding. Its `save` writes a file that needs no pickle.
    holdout_bound_
        The hold-out bound for the prior's mean net, or None if no prior is learned.
    classes_, n_features_in_, feature_names_in_
        As everywhere in scikit-learn.

    Examples
    --------
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"size": [1.5, None, 7.0, 8.5] * 50, "colour": ["red", "blue"] * 100})
    >>> labels = ["small", "small", "large", "large"] * 50
    >>> classifier = PACBayesClassifier(random_state=0).fit(frame, labels)
    >>> classifier.predict(frame[:3]).tolist(), classifier.certificate_.covers
    (['small', 'small', 'large'], 'draw')
    """

    def __init__(
        self,
        recipe: str | Recipe = "tuned_prior",
        *,
        delta: float = 0.05,
        classes: Sequence[Any] | None = None,
        random_state: int | np.random.RandomState | None = None,
        rows_are_independent: bool = False,
        accept_unfamiliar: bool = False,
    ) -> None:
        self.recipe = recipe
        self.delta = delta
        self.classes = classes
        self.random_state = random_state
        self.rows_are_independent = rows_are_independent
        self.accept_unfamiliar = accept_unfamiliar

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on the rows `X` and their labels `y`, and certify the result."""
        frame = self._frame(X, fitting=True)
        labels = checked_labels(column_or_1d(y, warn=True), len(frame))
        assert_all_finite(labels, input_name="y")
        if (
            self.classes is None
            and labels.dtype.kind in "iu"
            and (doubt := looks_like_regression(labels))
        ):
            raise ValueError(doubt)
        check_classification_targets(labels)
        classes = np.unique(labels if self.classes is None else self.classes)
        if len(classes) < 2:
            raise ValueError(
                "y must have two classes or more, got one class. List them in classes."
            )
        names = tuple(map(str, frame.columns))
        recipe, seed = resolve_recipe(self.recipe), self._seed()
        # As numbers, booleans give the same net as an array of 0 and 1 does.
        table = table_of_frame(frame, booleans_as_numbers=True)

        # The rows that learn a prior fix the encoding too. Without them, some are set aside.
        reserved = prior_rows(recipe, len(frame), seed)
        counted = np.ones(len(frame), dtype=np.bool_)
        if not recipe.learns_prior:
            count = min(2000, max(20, len(frame) // 10), len(frame) // 2)
            counted = numpy_stream(seed, Stream.SPLIT, 2).permutation(len(frame)) >= count
            reserved = ~counted
        encoder = fit_encoder(table, np.flatnonzero(reserved).tolist())
        if encoder.notes:
            warn("\n".join(shorten_notes(encoder.notes)))

        x, faults = encoder.transform_rows(table, range(len(frame)))
        # All the rows are judged, since a part of them shows the copies less plainly.
        if not self.rows_are_independent:
            refuse_copies(zip(x, np.unique(labels, return_inverse=True)[1], strict=True))
        encoder = dataclasses.replace(encoder, usual_faults=FaultCounts.of(faults, rows=len(x)))
        run = train(
            x if counted.all() else x[counted],
            labels[counted],
            recipe=recipe,
            delta=self.delta,
            seed=seed,
            classes=classes.tolist(),
            rows_are_independent=True,
        )
        self.net_ = dataclasses.replace(run.certify_draw(), encoder=encoder, raw_columns=names)
        self.certificate_, self.holdout_bound_ = self.net_.certificate, run.holdout_bound()
        self.classes_ = classes
        return self

    def predict(self, X: ArrayLike | FilePath) -> NDArray[Any]:
        """The label for each row, from the one net that `certificate_` covers.

        `X` may also be the path of a file. Rows unlike those of training are refused, as in
        `DrawnNet.predict`, unless the classifier has `accept_unfamiliar=True`.
        """
        check_is_fitted(self, "net_")
        rows = X if isinstance(X, str | PathLike) else self._with_training_names(X)
        labels = self.net_.predict(rows, accept_unfamiliar=self.accept_unfamiliar)
        return labels.astype(self.classes_.dtype)

    def _with_training_names(self, rows: ArrayLike) -> pd.DataFrame:
        """Columns go by name if both tables had names, and otherwise by position."""
        frame = self._frame(rows, fitting=False)
        given, trained = set(map(str, frame.columns)), set(self.net_.raw_columns or ())
        if given != trained and set(map(str, range(frame.shape[1]))) in (given, trained):
            return frame.set_axis(self.net_.raw_columns, axis=1)
        return frame

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            return checked_seed(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _frame(self, rows: ArrayLike, *, fitting: bool) -> pd.DataFrame:
        least = _LEAST_ROWS if fitting else 1
        frame = as_frame(rows)
        if frame is None:
            array = check_array(
                array_of_cells(rows), dtype=None, ensure_all_finite=False, ensure_min_samples=least
            )
            validate_data(self, array, reset=fitting, skip_check_array=True)
            return pd.DataFrame(array, columns=None if fitting else self.net_.raw_columns)
        if len(frame) < least:
            raise ValueError(f"X must have {least} rows or more, got {len(frame)}. Add rows.")
        names = getattr(self, "feature_names_in_", ())
        if not fitting and sorted(map(str, frame.columns)) == sorted(names):
            frame = frame[names]
        elif not fitting and self.accept_unfamiliar and len(names) == frame.shape[1]:
            frame = frame.set_axis(names, axis=1)
        validate_data(self, frame, reset=fitting, skip_check_array=True)
        return frame
