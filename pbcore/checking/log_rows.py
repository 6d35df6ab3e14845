"""A training log as loggers write it, brought to one row for each measurement."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pbcore.checking.cells import Cells, is_blank
from pbcore.checking.fields import is_accuracy, spelling
from pbcore.checking.scales import Scale, header_scale
from pbcore.tables.numbers import is_number, parse_number, quote
from pbcore.tables.papers.printed import bare
from pbcore.tables.table import JOINER, JoinedRows, Table, TableError
from pbcore.theory.inputs import RISK
from pbcore.theory.loss_range import LossRange
from pbcore.theory.validation import Array

#: A curve over the epochs is drawn from about this many rows at most.
MOST_POINTS = 1000
_COUNTER = re.compile(
    r"(train(er|ing)?(over)?|global|current|num)*(epoch|step|iter(ation)?)s?(num(ber)?|idx|no)?"
)
_NO_VALUE = re.compile(r"([\w.]+\()?(nan|inf)\)?", re.I)
_TEST_ERROR = re.compile(r"(?=.*(test|(?<!inter)val|holdout|heldout)).*(err|risk|acc)")


def counters(table: Table) -> list[str]:
    """The columns that count epochs or steps, with those of epochs first."""
    names = (name for name in table.header[:200] if _COUNTER.fullmatch(spelling(name)))
    found = [name for name in names if np.isfinite(counts(_first_cells(table, name))).any()]
    return sorted(found, key=lambda name: "epoch" not in spelling(name))


def _first_cells(table: Table, name: str) -> list[str]:
    return [row[table.position(name)] for row in table.rows[:20]]


def is_log(table: Table, columns: Mapping[str, str], constants: Mapping[str, str]) -> bool:
    """Whether the table, read from these sources, has epochs or steps and no claims.

    One with a name for each row lists models, and its epochs are one of their settings.
    """
    names = _first_cells(table, columns["name"]) if "name" in columns else ()
    if len(set(names)) == len(names) > 1:
        return False
    claims = table.column(columns["claimed"]) if "claimed" in columns else ()
    return "claimed" not in constants and all(map(is_blank, claims)) and bool(counters(table))


def test_column(table: Table, columns: Mapping[str, str]) -> str:
    """The first column of test errors, or else of test accuracies, or "" if there is none."""
    free = (name for name in table.header[:200] if name not in columns.values())
    found = [name for name in free if _TEST_ERROR.match(spelling(name))]
    return min(found, key=is_accuracy, default="")


def test_curve(table: Table, counter: str, name: str, loss: LossRange) -> tuple[Array, Array]:
    """The steps and the rescaled errors in a column, thinned for drawing, or a ValueError."""
    cells = table.column(name)
    filled = [at for at, cell in enumerate(cells) if not is_missing(cell)]
    rows = filled[:: len(filled) // MOST_POINTS + 1]
    given = Cells(
        size=len(rows),
        columns={RISK.name: [bare(cells[at]).text for at in rows]},
        names={RISK.name: name},
        constants={},
        fallback=table.usual_mark,
        scales={RISK.name: header_scale(table, RISK.name, name) or Scale()},
        loss=loss,
    )
    errors, _ = given.numbers(RISK.name, given.errors)
    if given.errors:
        raise ValueError(next(iter(given.errors.values())))
    steps = counts([table.rows[at][table.position(counter)] for at in rows])
    order = steps.argsort()
    return steps[order], loss.to_unit(errors[order])


def counts(cells: Sequence[str]) -> Array:
    """The numbers in such a column, or NaN. Epoch 3/10 is 3."""

    def read(cell: str) -> float:
        if cell.isdecimal() and len(cell) < 16:
            return int(cell)
        text = bare(cell.partition("/")[0]).text
        return parse_number(text) if is_number(text) else math.nan

    return np.array(list(map(read, cells)), dtype=float)


def is_missing(cell: str) -> bool:
    """Loggers write NaN where they have no value, and so does a run that has diverged."""
    return is_blank(cell) or bool(_NO_VALUE.fullmatch(cell))


def join_rows(table: Table, measured: Sequence[str]) -> Table:
    """Neighbouring rows of the same epoch and step as one, unless two give a `measured` column."""
    if not _gaps(table, measured):
        return table
    keys, values = ([table.position(name) for name in each] for each in (counters(table), measured))

    def belong_together(one: Sequence[str], other: Sequence[str]) -> bool:
        is_same_step = all(one[at] == other[at] for at in keys)
        return is_same_step and all(is_missing(one[at]) or is_missing(other[at]) for at in values)

    rows: list[str] = []
    firsts: list[int] = []
    last: Sequence[str] = ()
    for at, row in enumerate(table.rows):
        if last and at not in table.problems and belong_together(last, row):
            row = tuple(new if is_missing(old) else old for old, new in zip(last, row, strict=True))
            rows[-1] = JOINER.join(row)
        else:
            rows.append(table.rows.joined[at])
            firsts.append(at)
        last = () if at in table.problems else row
    return _with_rows(table, rows, firsts)


def complete_rows(table: Table, measured: Sequence[str], notes: list[str]) -> Table:
    """The rows that have every `measured` column, with a note if that leaves any out."""
    gaps = _gaps(table, measured) - table.problems.keys()
    if not gaps:
        return table
    lacking = " or ".join(map(quote, measured))
    if len(gaps) == len(table):
        raise TableError(f"Every row lacks {lacking}. Log the two at the same step.")
    notes.append(f"Rows that lack {lacking} were skipped: {len(gaps):,}.")
    kept = [at for at in range(len(table)) if at not in gaps]
    return _with_rows(table, [table.rows.joined[at] for at in kept], kept)


def _gaps(table: Table, names: Sequence[str]) -> set[int]:
    """The rows that lack one of these columns."""
    return {at for name in names for at, cell in enumerate(table.column(name)) if is_missing(cell)}


def _with_rows(table: Table, rows: Sequence[str], places: Sequence[int]) -> Table:
    """The table with other rows, each of which stands for the old row at that place."""
    problems = {new: table.problems[old] for new, old in enumerate(places) if old in table.problems}
    lines = tuple(table.lines[at] for at in places)
    return replace(table, rows=JoinedRows(rows), lines=lines, problems=problems, spaced=())
