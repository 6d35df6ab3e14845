"""A checked table: the given cells, with what the check found beside them."""

from collections.abc import Mapping

from pbcore.checking.findings import Findings
from pbcore.checking.row_result import RowResult
from pbcore.tables.table import JOINER, JoinedRows, Table
from pbcore.theory.formulas.formula import Formula
from pbcore.theory.loss_range import LossRange

_ADDED = ("recomputed", "verdict", "range", "note")


class Checked:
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
        findings: Findings,
        notes: tuple[str, ...],
        sources: Mapping[str, str],
        *,
        exact: bool,
        formula: Formula | None,
        loss_range: LossRange,
    ) -> None:
        self._findings, self.loss_range = findings, loss_range
        self.header = (*(_without_clash(name, table.header) for name in table.header), *_ADDED)
        self.rows = JoinedRows(
            JOINER.join((row, *added))
            for row, added in zip(table.rows.joined, findings.cells(), strict=True)
        )
        self.counts, self.unsettled = findings.counts, findings.unsettled
        self.too_low = findings.too_low
        self.notes, self.sources, self.exact, self.formula = notes, sources, exact, formula

    def __len__(self) -> int:
        return len(self.rows)

    def result(self, row: int) -> RowResult:
        """The `RowResult` of the row at position `row` in `rows`."""
        return self._findings.result(range(len(self))[row])

    def values_used(self, row: int) -> dict[str, str]:
        """The row's values as they were read, for `check_row`. Empty for an error or a doubt."""
        return self._findings.values_used(range(len(self))[row])


def _without_clash(name: str, header: tuple[str, ...]) -> str:
    """The name of a given column, with a suffix if one of the added columns has that name."""
    if name in _ADDED:
        while name in header:
            name += " (given)"
    return name
