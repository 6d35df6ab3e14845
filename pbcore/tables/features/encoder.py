"""From the columns of a table to features, by rules that the reserved rows alone fix."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from pbcore.tables.features.columns import (
    Categorical,
    Column,
    ColumnType,
    Features,
    Numeric,
    fit_column,
)
from pbcore.tables.features.suspects import numbering
from pbcore.tables.features.unfamiliar import Fault, FaultCounts, Faults
from pbcore.tables.numbers import Mark, ambiguity, decimal_marks, is_ambiguous, quote
from pbcore.tables.table import Table, TableError

MAX_FEATURES = 1_000
#: The reason given for a column that the caller left out.
ASKED = "you asked for that"
_NUMBERS_THE_ROWS = "it numbers the rows"
#: Cells held as separate strings at one time.
_BLOCK = 500_000
_MOST_LISTED = 8


@dataclass(frozen=True)
class Encoder:
    r"""How each column of a table becomes features. `fit_encoder` makes one.

    Attributes
    ----------
    columns
        The encoding of each column that gives features.
    ignored
        Why each other column was left out, by name.
    notes
        Sentences on what was left out or guessed, for a warning.
    usual_faults
        How many cells were blank, unreadable or unseen in training, if that is known.

    Examples
    --------
    >>> from pbcore.tables.reader import read_table
    >>> encoder = fit_encoder(read_table("size,colour\n1,red\n3,blue"), [0, 1])
    >>> encoder.features
    ('size', 'colour = blue', 'colour = red')
    >>> x, _ = encoder.transform_rows(read_table("colour,size\nred,\ngreen,5"), [0, 1])
    >>> x.round(3).tolist()
    [[0.0, 0.0, 1.0], [3.0, 0.0, 0.0]]
    """

    columns: tuple[Column, ...]
    ignored: Mapping[str, str]
    notes: tuple[str, ...] = ()
    usual_faults: FaultCounts | None = field(default=None, compare=False)

    @property
    def features(self) -> tuple[str, ...]:
        """The name of each feature, in the order of `transform_rows`."""
        return tuple(name for column in self.columns for name in column.features)

    def transform_rows(self, table: Table, rows: Sequence[int]) -> tuple[Features, Faults]:
        """The features of these rows, and their faulty cells. Columns are matched by name."""
        places = [table.position(column.name) for column in self.columns]
        x = np.zeros((len(rows), len(self.features)), dtype=np.float32)
        faults: dict[tuple[str, Fault], list[int]] = {}
        step = max(1, _BLOCK // len(table.header))
        for start in range(0, len(rows), step):
            block = rows[start : start + step]
            by_column = _by_column(table, block)
            left = 0
            for at, column in zip(places, self.columns, strict=True):
                right = left + len(column.features)
                found = column.encode(by_column[at], x[start : start + step, left:right])
                for fault, cells in found.items():
                    if cells:
                        faults.setdefault((column.name, fault), []).extend(block[i] for i in cells)
                left = right
        return x, faults


def fit_encoder(
    table: Table,
    rows: Sequence[int],
    *,
    label: str | None = None,
    ignore: Collection[str] = (),
    types: Mapping[str, ColumnType] | None = None,
) -> Encoder:
    """Fix the column types, decimal marks, categories and scaling on some rows alone.

    Parameters
    ----------
    table
        A table with one example a row.
    rows
        The positions of the reserved rows. A certificate must not count them.
    label
        The column that holds the classes, if the table has it. It gives no feature.
    ignore
        Columns to leave out.
    types
        "number" or "category" by column name, in place of the guess.

    Returns
    -------
    Encoder

    Raises
    ------
    TableError
        If a named column is not there, or the columns give no feature or over 1,000.
    """
    chosen = _chosen_types(table, types or {})
    left_out = {table.name(name) for name in ([ignore] if isinstance(ignore, str) else ignore)}
    label = None if label is None else table.name(label)
    if label in left_out | chosen.keys():
        raise TableError(f"{quote(label)} is the label, so it cannot be left out or given a type.")
    rows = _few_enough([int(row) for row in rows if row not in table.problems], len(table.header))
    if not rows:
        raise TableError("No row is reserved to fix the encoding. Reserve at least two.")
    by_column = _by_column(table, rows)
    marks = [decimal_marks(set(cells)) for cells in by_column]
    shown = set().union(*marks) or ({"."} if table.delimiter == "," else set())
    fitted: dict[str, Column | str] = {}
    doubtful: dict[str, str] = {}
    for name, cells, own in zip(table.header, by_column, marks, strict=True):
        if name == label:
            continue
        mark = _mark(own or shown, cells)
        column = ASKED if name in left_out else fit_column(name, cells, mark, chosen.get(name))
        if isinstance(column, Numeric) and name not in chosen and name in table.categorical:
            column = fit_column(name, cells, mark, "category")
        if isinstance(column, Numeric) and name not in chosen:
            kind = numbering(table, name, cells, rows)
            if kind == "counts":
                column = _NUMBERS_THE_ROWS
            elif kind:
                doubtful[name] = kind
        if isinstance(column, Numeric) and mark is None:
            _refuse_ambiguous(name, cells, [table.lines[row] for row in rows])
        fitted[name] = column
    stepping = [name for name, kind in doubtful.items() if kind == "steps"]
    # Nobody trains on row numbers alone, so a table's only feature is more likely a measurement.
    if sum(not isinstance(column, str) for column in fitted.values()) > len(stepping):
        fitted |= dict.fromkeys(stepping, _NUMBERS_THE_ROWS)
    columns = tuple(column for column in fitted.values() if not isinstance(column, str))
    ignored = {name: why for name, why in fitted.items() if isinstance(why, str)}
    _require_features(columns, ignored)
    return Encoder(columns, ignored, _notes(columns, ignored, doubtful))


def shorten_notes(notes: Sequence[str]) -> list[str]:
    """The first few notes, and a count of the others."""
    if len(notes) <= _MOST_LISTED:
        return list(notes)
    return [*notes[:_MOST_LISTED], f"… and {len(notes) - _MOST_LISTED:,} more like these."]


def _few_enough(rows: list[int], width: int) -> list[int]:
    """A random sample of the rows, if all their cells would take too much memory."""
    most = 2 * _BLOCK // width
    if len(rows) > most and rows == sorted(rows):
        # The first rows of a table that is sorted by label lack the last classes.
        rows = np.random.default_rng(0).permutation(rows).tolist()
    return rows[:most]


def _by_column(table: Table, rows: Sequence[int]) -> list[tuple[str, ...]]:
    return list(zip(*(table.rows[row] for row in rows), strict=True))


def _chosen_types(table: Table, types: Mapping[str, ColumnType]) -> dict[str, ColumnType]:
    for name, kind in types.items():
        if kind not in get_args(ColumnType):
            raise TableError(f'types[{name!r}] must be "number" or "category", got {kind!r}.')
    return {table.name(name): kind for name, kind in types.items()}


def _mark(marks: set[str], cells: Sequence[str]) -> Mark:
    if len(marks) == 1:
        return "," if "," in marks else "."
    # If every cell is like 1,234, the two readings differ by a factor that scaling removes.
    return "," if not marks and all("," in cell for cell in cells if cell) else None


def _refuse_ambiguous(name: str, cells: Sequence[str], lines: Sequence[int]) -> None:
    for line, cell in sorted(zip(lines, cells, strict=True)):
        if "," in cell and is_ambiguous(cell):
            raise TableError(f"Line {line}, column {quote(name)}: {ambiguity(cell)}")


def _require_features(columns: Sequence[Column], ignored: Mapping[str, str]) -> None:
    if not columns:
        reasons = [f" {quote(name)} is left out because {why}." for name, why in ignored.items()]
        raise TableError(
            f"The table has no usable feature.{''.join(reasons[:3])} Add a column of numbers or "
            "of categories beside the label, or give a column its type."
        )
    if (count := sum(len(column.features) for column in columns)) > MAX_FEATURES:
        widest = max(columns, key=lambda column: len(column.features))
        share = len(widest.features)
        raise TableError(
            f"The columns encode to {count:,} features, and the limit is {MAX_FEATURES:,}. Leave "
            + (f"out {quote(widest.name)}, which gives {share:,}." if share > 9 else "some out.")
        )


def _notes(
    columns: Sequence[Column], ignored: Mapping[str, str], doubtful: Collection[str]
) -> tuple[str, ...]:
    notes = [
        f"Column {quote(name)} is left out: {why}." for name, why in ignored.items() if why != ASKED
    ]
    for column in columns:
        if column.name in doubtful:
            notes.append(
                f"The rows are in the order of column {quote(column.name)}. If it only numbers "
                "them, leave it out."
            )
        if isinstance(column, Categorical) and column.rare:
            notes.append(
                f"In column {quote(column.name)}, {column.rare:,} rare categories share one "
                "feature, with any that the reserved rows did not show."
            )
    return tuple(notes)
