"""A checked table: the given cells, with what the check found beside them."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from pbcore.checking.cells import Cells
from pbcore.checking.findings import Findings
from pbcore.rounding import round_down, round_up
from pbcore.tables.table import JOINER, JoinedRows, Table
from pbcore.theory.formulas.formula import Formula

_ADDED = ("recomputed", "verdict", "range", "note")
#: The table's notes repeat the first few questions. Each row's note has all of its own.
_MOST_QUESTIONS = 3


class Checked(Findings):
    r"""A checked table, from `check_table`.

    Attributes
    ----------
    header, rows
        The table as text, with four columns added: recomputed (rounded up), verdict, range and
        note.
    counts
        The number of rows with each verdict that occurs; "" counts those without a claim.
    unsettled
        The number of rows that are "inconclusive" until the question in their note is answered.
    too_low
        The number of claims that no theorem of r, KL, n and δ alone can give.
    notes
        Sentences on what was skipped or assumed for the table as a whole.
    sources
        Where each field was read from, in words, with any scale.
    exact
        Whether the risk and KL were taken as exact.
    formula
        The `Formula` that every row was recomputed with, or None.
    loss_range
        The limits of the loss, in whose units all risks and bounds are.

    Examples
    --------
    >>> from pbcore.checking import check_table
    >>> from pbcore.tables.reader import read_table
    >>> table = read_table("risk,kl,n,claimed\n0.1,5,1000,0.153")
    >>> check_table(table, constants={"delta": "0.05"}).counts
    {'matches': 1}
    """

    def __init__(
        self,
        table: Table,
        cells: Cells,
        sources: Mapping[str, str],
        notes: Sequence[str],
        *,
        exact: bool,
        formula: Formula | None,
    ) -> None:
        super().__init__(cells, exact=exact, formula=formula)
        for row, why in self._errors.items():
            if table.lines[row]:
                self._errors[row] = f"Line {table.lines[row]}. {why}"
        self.header = (*(_without_clash(name, table.header) for name in table.header), *_ADDED)
        self.table = table
        asked = list(dict.fromkeys(each for row in self._questions.values() for each in row))
        self.notes, self.sources = (*notes, *asked[:_MOST_QUESTIONS]), sources

    @cached_property
    def rows(self) -> JoinedRows:
        return self.first_rows(len(self))

    def first_rows(self, count: int) -> JoinedRows:
        """The start of `rows`, which is far quicker to write than the whole of a long table."""
        given = enumerate(self.table.rows.joined[:count])
        return JoinedRows(JOINER.join((row, *self._added_cells(at))) for at, row in given)

    def _added_cells(self, row: int) -> tuple[str, ...]:
        if row in self._errors:
            return "", "error", "", self._errors[row]
        at = self._places.item(row)
        low, high = self._low[at], self._high[at]
        span = f"{round_down(low)} to {round_up(high)}" if low < high else ""
        return round_up(self._value[at]), self._verdicts[at], span, self._note(row, at)


def _without_clash(name: str, header: tuple[str, ...]) -> str:
    """The name of a given column, with a suffix if one of the added columns has that name."""
    if name in _ADDED:
        while name in header:
            name += " (given)"
    return name
