"""From a table to rows that a certificate may count.

The rows are shuffled by seed and cut into three. The first part is reserved: it alone fixes the
classes, the column types, the decimal marks, the categories and the scaling. Every other row is
encoded, or dropped, on its own content, so those rows stay independent of the encoding and of
one another.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike

import numpy as np

from pbcore.datasets import Dataset
from pbcore.tables.columns import (
    MISSING,
    Column,
    Features,
    Numeric,
    category,
    fit_column,
    number_in,
)
from pbcore.tables.numbers import Mark, ambiguity, decimal_marks, is_ambiguous, is_number, quoted
from pbcore.tables.reader import read_file
from pbcore.tables.table import Table, TableError

MIN_ROWS = 30
MAX_CLASSES = 100
MAX_FEATURES = 1_000
_MIN_TRAINING_ROWS = 10
_TEST_SHARE = 0.2
#: Cells held as separate strings at one time.
_BLOCK = 500_000
#: Keeps the shuffle independent of the random streams that training derives from the same seed.
_STREAM = int.from_bytes(b"rows")
_ROW_NUMBER = re.compile(r"(?i:(.*[ _])?id|index|idx|row|unnamed: 0|#)|.*[a-z]I[dD]")

ClassKey = tuple[float, str]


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

    Examples
    --------
    >>> from pbcore.tables.reader import read_table
    >>> rows = "".join(f"{i},{i % 7},{i % 2}\n" for i in range(100))
    >>> encode(read_table("id,size,kind\n" + rows), label="kind", seed=0).ignored
    {'id': 'it numbers the rows'}
    """

    dataset: Dataset
    dropped: Mapping[str, tuple[int, ...]]
    ignored: Mapping[str, str]


def read_dataset(path: str | PathLike[str], *, label: str, seed: int = 0) -> Dataset:
    r"""Read a CSV or TSV file as scaled training and test rows.

    The rows are shuffled. A reserved part alone fixes the classes, the column types and the
    scaling, and is then left out, so that a certificate may count the other rows. A fifth of those
    become the test set. Rows with no label or an unreadable number are dropped;
    `pbcore.tables.encoding.encode` says which.

    Parameters
    ----------
    path
        The file, with one example a row.
    label
        The name of the column that holds the classes.
    seed
        Decides the shuffle. Fix it before seeing any results.

    Returns
    -------
    Dataset
        Its labels are positions in `classes`, and −1 for a class that no reserved row had.

    Raises
    ------
    TableError
        If the file cannot be read, has fewer than 30 rows, or has no usable label or feature.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = pathlib.Path(folder.name, "table.csv")
    >>> rows = "".join(f"{i},{'tall' if i > 150 else 'short'}\n" for i in range(100, 200))
    >>> _ = path.write_text("height,kind\n" + rows)
    >>> read_dataset(path, label="kind").classes
    ('short', 'tall')
    >>> folder.cleanup()
    """
    return encode(read_file(path), label=label, seed=seed).dataset


def encode(table: Table, *, label: str, seed: int) -> Encoded:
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
    label = table.header[table.position(label)]
    if len(table) < MIN_ROWS:
        raise TableError(
            f"The table has too few rows: {len(table)}. Scaling, certifying and testing need at "
            f"least {MIN_ROWS} between them, and a useful certificate needs hundreds."
        )
    order: list[int] = np.random.default_rng([_STREAM, seed]).permutation(len(table)).tolist()
    cells = table.column(label)
    spellings = ["" if row in table.problems else cells[row] for row in order]
    keys = list(map(lru_cache(maxsize=1000)(_class_key), spellings))
    reserved = _reserve(keys)
    classes = _classes(label, keys, spellings, reserved)
    usable = [row for row in order[:reserved] if row not in table.problems]
    columns, ignored = _fit(table, label, usable)

    rows = order[reserved:]
    features = tuple(name for column in columns.values() for name in column.features)
    x = np.zeros((len(rows), len(features)), dtype=np.float32)
    reasons = {at: table.problems[row] for at, row in enumerate(rows) if row in table.problems}
    for at, key in enumerate(keys[reserved:]):
        if key is None:
            reasons.setdefault(at, f"the label {quoted(label)} is missing")
    _fill(x, table, rows, columns, reasons)
    positions: dict[ClassKey | None, int] = {key: at for at, key in enumerate(classes)}
    y = np.array([positions.get(key, -1) for key in keys[reserved:]], dtype=np.int64)

    # The cut is placed before any row is dropped, so that no row can move another across it.
    cut = len(rows) - round(_TEST_SHARE * len(rows))
    if reasons:
        x, y = np.delete(x, list(reasons), axis=0), np.delete(y, list(reasons))
        cut -= sum(at < cut for at in reasons)
    dropped: dict[str, list[int]] = {}
    for at in sorted(reasons, key=rows.__getitem__):
        dropped.setdefault(reasons[at], []).append(table.lines[rows[at]])
    if not _MIN_TRAINING_ROWS <= cut < len(y):
        reason, lines = max(dropped.items(), key=lambda pair: len(pair[1]))
        raise TableError(
            f"Too few rows are left: {cut} to certify and {len(y) - cut} to test. Most were "
            f"dropped because {reason}, first on line {lines[0]}. Mend those rows."
        )
    dataset = Dataset(
        x[:cut], y[:cut], x[cut:], y[cut:], tuple(classes.values()), features, reserved
    )
    return Encoded(dataset, {why: tuple(lines) for why, lines in dropped.items()}, ignored)


def _class_key(cell: str) -> ClassKey | None:
    """Equal for 1 and 1.0, and for Yes and yes. Numbers sort first, by value."""
    if (key := category(cell)) in MISSING:
        return None
    value = number_in(cell, ".") if is_number(cell) else math.nan
    return (math.inf, key) if math.isnan(value) else (value, "")


def _reserve(keys: Sequence[ClassKey | None]) -> int:
    """How many rows to reserve: a tenth, and more while new classes still turn up.

    The decision to stop looks only at the rows taken so far, which leaves the rest independent.
    """
    most = len(keys) // 2
    size = min(max(20, len(keys) // 10), 2000, len(keys) // 3)
    while size < most:
        counts = Counter(key for key in keys[:size] if key is not None)
        # The share of classes seen once estimates the chance of one not yet seen (Good 1953).
        seen_once = sum(count == 1 for count in counts.values())
        if len(counts) > MAX_CLASSES or (len(counts) > 1 and seen_once <= size / 50):
            break
        size = min(size + size // 4, most)
    return size


def _classes(
    label: str, keys: Sequence[ClassKey | None], spellings: Sequence[str], reserved: int
) -> dict[ClassKey, str]:
    """The reserved rows' classes in order, each under its commonest spelling."""
    names: dict[ClassKey, str] = {}
    pairs = Counter(zip(keys[:reserved], spellings[:reserved], strict=True))
    for (key, spelling), _ in pairs.most_common():
        if key is not None:
            names.setdefault(key, spelling[:200])
    column = f"The label column {quoted(label)}"
    labelled = reserved - keys[:reserved].count(None)
    if len(names) > min(MAX_CLASSES, max(10, 0.8 * labelled)):
        raise TableError(
            f"{column} has {len(names):,} different values in {labelled:,} rows sampled, like a "
            f"measurement or an identifier. Choose a column of at most {MAX_CLASSES} classes."
        )
    if len(names) > 1:
        return dict(sorted(names.items()))
    # The table is refused either way. The other rows are read only to choose the message.
    everywhere = {key: spelling for key, spelling in zip(keys, spellings, strict=True) if key}
    if not everywhere:
        raise TableError(f"{column} is empty. Choose the column that holds the classes.")
    if len(everywhere) == 1:
        raise TableError(
            f"{column} has one class only, {quoted(next(iter(everywhere.values())))}. Choose "
            "another column, or add rows of a second class."
        )
    raise TableError(
        f"{column} has a second class, but so rarely that half of the rows did not show it. Add "
        "rows of the rare classes."
    )


def _fit(table: Table, label: str, rows: list[int]) -> tuple[dict[int, Column], dict[str, str]]:
    """The encoding of each usable column by position, and why the others are not."""
    rows = rows[: 2 * _BLOCK // len(table.header)]
    by_column = list(zip(*(table.rows[row] for row in rows), strict=True))
    marks = [decimal_marks(set(cells)) for cells in by_column]
    shown = set().union(*marks) or ({"."} if table.delimiter == "," else set())
    columns: dict[int, Column] = {}
    ignored: dict[str, str] = {}
    for at, (name, cells) in enumerate(zip(table.header, by_column, strict=True)):
        if name == label:
            continue
        mark = _mark(marks[at] or shown, cells)
        # pandas and R leave the name of their index column blank.
        unnamed = name == "column 1" and table.header[1:2] != ("column 2",)
        if (unnamed or _ROW_NUMBER.fullmatch(name[:100])) and _are_row_numbers(cells):
            ignored[name] = "it numbers the rows"
            continue
        fitted = fit_column(name, cells, mark)
        if isinstance(fitted, str):
            ignored[name] = fitted
            continue
        if isinstance(fitted, Numeric) and mark is None:
            _refuse_ambiguous(name, cells, [table.lines[row] for row in rows])
        columns[at] = fitted
    _require_features(list(columns.values()), ignored)
    return columns, ignored


def _are_row_numbers(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells) and all(number_in(cell, ".") % 1 == 0 for cell in cells)


def _mark(marks: set[str], cells: Sequence[str]) -> Mark:
    if len(marks) == 1:
        return "," if "," in marks else "."
    # If every cell is like 1,234, the two readings differ by a factor that scaling removes.
    return "," if not marks and all("," in cell for cell in cells if cell) else None


def _refuse_ambiguous(name: str, cells: Sequence[str], lines: Sequence[int]) -> None:
    for line, cell in sorted(zip(lines, cells, strict=True)):
        if "," in cell and is_ambiguous(cell):
            raise TableError(f"Line {line}, column {quoted(name)}: {ambiguity(cell)}")


def _require_features(columns: list[Column], ignored: Mapping[str, str]) -> None:
    if not columns:
        reasons = [f" {quoted(name)} is left out because {why}." for name, why in ignored.items()]
        raise TableError(
            f"The table has no usable feature.{''.join(reasons[:3])} Add a column of numbers or "
            "of categories beside the label."
        )
    if (count := sum(len(column.features) for column in columns)) > MAX_FEATURES:
        widest = max(columns, key=lambda column: len(column.features))
        share = len(widest.features)
        raise TableError(
            f"The columns encode to {count:,} features, and the limit is {MAX_FEATURES:,}. Remove "
            + (f"{quoted(widest.name)}, which has {share:,} categories." if share > 9 else "some.")
        )


def _fill(
    x: Features,
    table: Table,
    rows: list[int],
    columns: Mapping[int, Column],
    reasons: dict[int, str],
) -> None:
    """Encode `rows` into `x` block by block, adding the reason for each row that cannot be."""
    step = _BLOCK // len(table.header)
    for start in range(0, len(rows), step):
        by_column = list(zip(*(table.rows[row] for row in rows[start : start + step]), strict=True))
        left = 0
        for at, column in columns.items():
            right = left + len(column.features)
            faults = column.encode(by_column[at], x[start : start + step, left:right])
            for fault, places in faults.items():
                reason = f"{quoted(column.name)} {fault}"
                for place in places:
                    reasons.setdefault(start + place, reason)
            left = right
