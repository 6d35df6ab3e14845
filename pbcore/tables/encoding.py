"""From a table to rows that a certificate may count.

The rows are shuffled by seed and cut into three. The first part is reserved: it alone fixes the
classes, the column types, the decimal marks, the categories and the scaling. Every other row is
encoded, or dropped, on its own content, so those rows stay independent of the encoding and of
one another.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from pbcore.tables.dataset import Dataset
from pbcore.tables.features.columns import ColumnType, Features, Numeric
from pbcore.tables.features.encoder import Encoder, fit_encoder, shorten_notes
from pbcore.tables.features.frames import as_frame, table_of_frame
from pbcore.tables.features.labels import (
    ClassKey,
    class_key,
    merging_notes,
    reserved_classes,
    rows_to_reserve,
)
from pbcore.tables.features.repeats import refuse_copies
from pbcore.tables.features.suspects import gives_away
from pbcore.tables.features.unfamiliar import FAULT_WORDS, FaultCounts, Faults
from pbcore.tables.numbers import quote
from pbcore.tables.reader import read_file
from pbcore.tables.table import Table, TableError, warn

if TYPE_CHECKING:
    import pandas as pd

MIN_ROWS = 30
_MIN_TRAINING_ROWS = 10
_TEST_SHARE = 0.2
#: Keeps the shuffle independent of the random streams that training derives from the same seed.
_STREAM = int.from_bytes(b"rows")


@dataclass(frozen=True)
class Encoded:
    r"""The result of `encode`: a data set, and what was left out of it.

    Attributes
    ----------
    dataset
        The training and test rows.
    dropped
        The lines of the file whose rows were dropped, by reason.
    ignored
        Why each column that gave no feature was left out, by column name.
    types
        "number" or "category" for each other column but the label.
    notes
        Sentences on all that was dropped, filled in or guessed. `read_dataset` warns with them.
    encoder
        What turns further rows of such a table into features.
    giveaways
        The columns that each tell the label by themselves, in the reserved rows.

    Examples
    --------
    >>> from pbcore.tables.reader import read_table
    >>> rows = "".join(f"{i},{i % 49},{i % 2}\n" for i in range(100))
    >>> encode(read_table("id,size,kind\n" + rows), label="kind", seed=0).ignored
    {'id': 'it numbers the rows'}
    """

    dataset: Dataset
    dropped: Mapping[str, tuple[int, ...]]
    ignored: Mapping[str, str]
    types: Mapping[str, ColumnType]
    notes: tuple[str, ...]
    encoder: Encoder
    giveaways: tuple[str, ...]


def read_dataset(
    path: "str | PathLike[str] | pd.DataFrame",
    *,
    label: str,
    seed: int = 0,
    header: bool | None = None,
    sheet: str | None = None,
    ignore: Collection[str] = (),
    types: Mapping[str, ColumnType] | None = None,
    rows_are_independent: bool = False,
) -> Dataset:
    r"""Read a file of text, a workbook or a DataFrame as scaled training and test rows.

    The rows are shuffled. A reserved part alone fixes the classes, the column types and the
    scaling, and is then left out, so that a certificate may count the other rows. A fifth of those
    become the test set. A row with no label is dropped, and a missing number takes the mean of the
    reserved rows. Choose every argument before seeing a certificate: δ/K covers only choices that
    were listed beforehand.

    Parameters
    ----------
    path
        The file, or a data frame of pandas, polars or the like, with one example a row.
    label
        The name of the column that holds the classes.
    seed
        Decides the shuffle. Fix it before seeing any results.
    header
        Whether the file names its columns. The default is to guess. Without names they are
        "column 1", "column 2" and so on.
    sheet
        The name of a workbook's sheet. The default is the first.
    ignore
        Columns to leave out.
    types
        "number" or "category" by column name, in place of the guess.
    rows_are_independent
        Your word that no row is a copy of another. Without it, rows that repeat as chance would
        not raise `CopiedRows`.

    Returns
    -------
    Dataset
        Its labels are positions in `classes`, and −1 for a class that no reserved row had.

    Raises
    ------
    TableError
        If the file cannot be read, has fewer than 30 rows, or has no usable label or feature.

    Warns
    -----
    TableWarning
        Of whatever was dropped, filled in or guessed, and of a column that gives the label away.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = pathlib.Path(folder.name, "table.csv")
    >>> rows = "".join(f"{i % 9},{'tall' if i % 2 else 'short'}\n" for i in range(100))
    >>> _ = path.write_text("height,kind\n" + rows)
    >>> read_dataset(path, label="kind").classes
    ('short', 'tall')
    >>> folder.cleanup()
    """
    if isinstance(path, str | PathLike):
        table = read_file(path, header=header, sheet=sheet)
    elif (frame := as_frame(path)) is None:
        raise TableError(f"path must be a file's path or a DataFrame, got {type(path).__name__}.")
    elif (header, sheet) != (None, None):
        raise TableError("A DataFrame has its own column names, so leave out header and sheet.")
    else:
        table = table_of_frame(frame)
    encoded = encode(
        table,
        label=label,
        seed=seed,
        ignore=ignore,
        types=types,
        rows_are_independent=rows_are_independent,
    )
    if notes := (*table.notes, *encoded.notes):
        warn("\n".join(notes))
    return encoded.dataset


def encode(
    table: Table,
    *,
    label: str,
    seed: int,
    ignore: Collection[str] = (),
    types: Mapping[str, ColumnType] | None = None,
    rows_are_independent: bool = False,
) -> Encoded:
    r"""Turn a table of text into scaled training and test rows.

    The rows are shuffled. A reserved part alone fixes the classes, the column types and the
    scaling, and is then left out, so that a certificate may count the other rows. A fifth of those
    become the test set.

    Parameters
    ----------
    table
        A table from `read_table` or `read_file`, with one example a row.
    label
        The name of the column that holds the classes.
    seed
        Decides the shuffle. Fix it before seeing any results.
    ignore
        Columns to leave out.
    types
        "number" or "category" by column name, in place of the guess.
    rows_are_independent
        Your word that no row is a copy of another. Without it, rows that repeat as chance would
        not raise `CopiedRows`.

    Returns
    -------
    Encoded
        The data set, with the rows that were dropped and the columns that were ignored.

    Raises
    ------
    TableError
        If the table has fewer than 30 rows, or no usable label or feature.

    Examples
    --------
    >>> from pbcore.tables.reader import read_table
    >>> rows = "".join(f"{i},{'tall' if i > 150 else 'short'}\n" for i in range(100, 200))
    >>> data = encode(read_table("height,kind\n" + rows), label="kind", seed=0).dataset
    >>> data.classes, data.reserved, data.x_train.shape, data.x_test.shape
    (('short', 'tall'), 20, (64, 1), (16, 1))
    """
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"seed must be a whole number, 0 or more, got {seed!r}. Pass 0, say.")
    label = table.name(label)
    if len(table) < MIN_ROWS:
        raise TableError(
            f"The table has too few rows: {len(table)}. Scaling, certifying and testing need at "
            f"least {MIN_ROWS} between them, and a useful certificate needs hundreds."
        )
    order: list[int] = np.random.default_rng([_STREAM, seed]).permutation(len(table)).tolist()
    cells = table.column(label)
    spellings = ["" if row in table.problems else cells[row] for row in order]
    keys = list(map(lru_cache(maxsize=1000)(class_key), spellings))
    reserved = rows_to_reserve(keys)
    classes = reserved_classes(label, keys, spellings, reserved)
    encoder = fit_encoder(table, order[:reserved], label=label, ignore=ignore, types=types)
    positions: dict[ClassKey, int] = {key: at for at, key in enumerate(classes)}
    class_of = {
        row: positions.get(key, -1) for row, key in zip(order, keys, strict=True) if key is not None
    }

    # The cut is placed before any row is dropped, so that no row can move another across it.
    cut = len(order) - round(_TEST_SHARE * (len(order) - reserved))
    fitting, train, test = (
        [row for row in part if row in class_of]
        for part in (order[:reserved], order[reserved:cut], order[cut:])
    )
    dropped: dict[str, list[int]] = {}
    for row in sorted(set(order[reserved:]) - class_of.keys()):
        reason = table.problems.get(row, f"the label {quote(label)} is missing")
        dropped.setdefault(reason, []).append(table.lines[row])
    if len(train) < _MIN_TRAINING_ROWS or not test:
        reason, lines = max(dropped.items(), key=lambda pair: len(pair[1]))
        raise TableError(
            f"Too few rows are left: {len(train)} to certify and {len(test)} to test. Most were "
            f"dropped because {reason}, first on line {lines[0]}. Mend those rows."
        )
    x, faults = encoder.transform_rows(table, train + test)
    y = np.array([class_of[row] for row in train + test], dtype=np.int64)
    n, names = len(train), tuple(classes.values())
    x_reserved, reserved_faults = encoder.transform_rows(table, fitting)
    usual = FaultCounts.of(reserved_faults, faults, rows=len(class_of))
    encoder = replace(encoder, usual_faults=usual)
    y_reserved = [class_of[row] for row in fitting]
    # All three parts are judged as one, since the split hides how often each row was copied.
    if not rows_are_independent:
        refuse_copies(zip(chain(x_reserved, x), chain(y_reserved, y), strict=True))
    giveaways = tuple(_giveaways(encoder, x_reserved, y_reserved))
    leaks = [
        f"Column {quote(name)} alone predicts the label in all or nearly all of the "
        f"{len(fitting):,} reserved rows. A good feature can do that. If it is not known before "
        "the label is, it gives the label away: leave it out."
        for name in giveaways
    ]
    drops = [f"Dropped {_rows(lines)} because {why}." for why, lines in dropped.items()]
    merges, fills = merging_notes(label, spellings), _filling_notes(encoder, table, faults)
    kinds = (leaks, drops, encoder.notes, merges, fills)
    notes = tuple(note for kind in kinds for note in shorten_notes(list(kind)))
    if unseen := sorted(table.lines[row] for row, at in class_of.items() if at < 0):
        notes += (
            f"A class that no reserved row has is in {_rows(unseen)}, and counts as an error.",
        )
    return Encoded(
        Dataset(x[:n], y[:n], x[n:], y[n:], names, encoder.features, reserved),
        {why: tuple(lines) for why, lines in dropped.items()},
        encoder.ignored,
        {c.name: "number" if isinstance(c, Numeric) else "category" for c in encoder.columns},
        notes,
        encoder,
        giveaways,
    )


def _giveaways(encoder: Encoder, x: Features, y: list[int]) -> Iterator[str]:
    """The columns that each tell the classes of these reserved rows by themselves."""
    edges = np.cumsum([len(column.features) for column in encoder.columns])[:-1]
    for column, features in zip(encoder.columns, np.split(x, edges, axis=1), strict=True):
        if gives_away(column, features, y):
            yield column.name


def _filling_notes(encoder: Encoder, table: Table, faults: Faults) -> Iterator[str]:
    """A sentence for each reason why a column of numbers took its mean."""
    numeric = {column.name for column in encoder.columns if isinstance(column, Numeric)}
    for (name, fault), rows in faults.items():
        if name in numeric and fault != "thousands":
            where = _rows(sorted(table.lines[row] for row in rows))
            yield (
                f"{quote(name)} {FAULT_WORDS[fault]} in {where}, so the mean of the reserved rows "
                "stands in."
            )


def _rows(lines: Sequence[int]) -> str:
    listed = ", ".join(map(str, lines[:5]))
    if len(lines) > 5:
        listed += ", …"
    return f"1 row (line {listed})" if len(lines) == 1 else f"{len(lines):,} rows (lines {listed})"
