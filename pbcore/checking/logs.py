"""A checked training log: its best row, and whether that row's value is a bound."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from pbcore.checking import log_rows
from pbcore.checking.cells import Cells
from pbcore.checking.claims import Claims
from pbcore.checking.fields import LABELS, spelling
from pbcore.checking.results import Checked
from pbcore.rounding import confidence, exact, is_vacuous, readable, round_up, summands
from pbcore.tables.numbers import quote
from pbcore.tables.table import Table
from pbcore.theory.formulas.formula import NOT_PROVEN, Formula
from pbcore.theory.validation import Array

#: What the error column of a log may hold.
LOGGED_ERRORS = {
    "exact": "The posterior's exact error",
    "draws": "A mean over drawn models",
    "other": "Something else",
}
QUESTION = (
    "What does the error column hold? A bound needs the error on all n examples, averaged over the "
    "posterior: exactly, or over drawn models."
)
_OTHER = (
    "The error of the mean net, a running mean over batches and a surrogate loss are not the "
    "posterior's error, which a bound needs."
)
_NEEDS_DRAWS = "A mean over drawn models needs the number of draws in every row, and their δ′."
_ONE_RUN = "The best row is free only within one run, with one prior. Check each run by itself."
_PARTS = ("the training error", "the draws", "a finite sample", "KL")


class CheckedLog(Checked):
    """A `Checked` table that has epochs or steps and no claims.

    Attributes
    ----------
    counter, steps
        The column that tells the rows apart, and its number in each row.
    joined, test_column
        The log with its rows that lack an error or KL, and its column of test errors, if any.
    best
        The position of the row with the least value, or None if every row is an error.
    doubt
        Why that value is only an estimate. It is "" if the value is a bound.
    headline, breakdown
        Sentences on the best row, and on what its value is made of. `notes` has them and
        the doubt, after the `reading_notes`.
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
        logged_error: str | None,
        joined: Table,
        test_column: str,
    ) -> None:
        super().__init__(table, cells, sources, notes, exact=exact, formula=formula)
        self.counter, self.steps = _distinct_counter(table)
        self.joined, self.test_column = joined, test_column
        self.reading_notes = self.notes
        self.best: int | None = None
        self.doubt = self.headline = self.breakdown = ""
        if not len(self._value):
            return
        at = int(self._value.argmin())
        self.best = self._claims.row.item(at)
        best = self._claims.where(self._claims.row == self.best)
        self.doubt = self._find_doubt(best, cells, logged_error)
        self.headline, self.breakdown = self._headline(best, cells.size), _breakdown(best)
        if round_up(self._high[at]) != round_up(self._value[at]):
            self.breakdown += f" If the log is rounded, it may be {round_up(self._high[at])}."
        self.notes = (*self.notes, *filter(None, (self.headline, self.doubt, self.breakdown)))

    def _find_doubt(self, best: Claims, cells: Cells, logged_error: str | None) -> str:
        bound = best.bounds[best.bound.item()]
        if not bound.proven:
            return f"Your formula is {NOT_PROVEN}."
        chosen = [each.name for each in bound.inputs if not each.measured]
        if "name" in cells.names and len(set(self.table.column(cells.names["name"]))) > 1:
            return f"Column {quote(cells.names['name'])} names several runs. {_ONE_RUN}"
        for field in ("bound", "n", "delta_mc", *chosen):
            if len(set(cells.texts(field))) > 1:
                return f"{LABELS[field]} differs between the rows. {_ONE_RUN}"
        if self.counter == "row":
            return f"An epoch or step is missing or comes twice, as in several runs. {_ONE_RUN}"
        if logged_error == "draws" and not self._claims.draws.all():
            return _NEEDS_DRAWS
        if questions := self._questions.get(best.row.item()):
            return " ".join(questions)
        return {None: QUESTION, "other": _OTHER}.get(logged_error, "")

    def _headline(self, best: Claims, rows: int) -> str:
        value, step = best.values().item(), readable(self.steps[best.row.item()])
        start = f"The best {self.counter_word} is {step}"
        printed = round_up(best.loss.from_unit(value))
        if self.doubt:
            return f"{start}, with an estimate of {printed}, which is not a proven bound."
        # Each row has its share of δ′, and the best of them is safe only if all shares hold.
        delta_mc = float(f"{rows * best.delta_mc.item():.12g}")
        sure = confidence(float(Decimal(exact(best.delta.item())) + Decimal(exact(delta_mc))))
        covered = best.bounds[best.bound.item()].covers.value
        vacuous = " That is vacuous." if is_vacuous(value) else ""
        return f"{start}. With {sure} confidence, {covered} there is at most {printed}.{vacuous}"

    @property
    def counter_word(self) -> str:
        if self.counter == "row":
            return "row"
        return "epoch" if "epoch" in spelling(self.counter) else "step"

    @property
    def first_error(self) -> str:
        if not self._errors:
            return ""
        return (
            f"Rows that could not be read: {len(self._errors):,}. {self._errors[min(self._errors)]}"
        )

    def sample(self) -> Claims:
        """The inputs of the rows to draw, evenly spread. The best row is among them."""
        rows = self._claims.row
        spread = rows[np.linspace(0, len(rows) - 1, log_rows.MOST_POINTS).astype(int)]
        return self._claims.where(np.isin(rows, spread) | (rows == self.best))

    def _note(self, row: int, at: int) -> str:
        kind = "An estimate, not a proven bound." if self.doubt else ""
        best = f"The best {self.counter_word}." if row == self.best else ""
        return " ".join(filter(None, (best, kind, *self._questions.get(row, ()))))


def _distinct_counter(table: Table) -> tuple[str, Array]:
    """The first column of epochs or steps in which no two rows agree, or else the rows' numbers."""
    for name in log_rows.counters(table):
        steps = log_rows.counts(table.column(name))
        if np.isfinite(steps).all() and len(np.unique(steps)) == len(steps):
            return name, steps
    return "row", np.arange(1.0, len(table) + 1)


def _breakdown(best: Claims) -> str:
    """What holds the value up, for the bounds that are their training error and more."""
    if not best.whose_bound(lambda bound: bound.proven).all() or not best.on_gibbs_risk().all():
        return ""
    totals = best.risk, best.risk_upper(), replace(best, kl=0 * best.kl).values(), best.values()
    largest = _PARTS[int(np.diff(np.concatenate(totals), prepend=0).argmax())]
    parts = zip(summands(*map(best.loss.from_unit, totals)), _PARTS, strict=True)
    listed = " + ".join(f"{part} for {name}" for (part,), name in parts if float(part))
    return f"What holds it up most is {largest}: {listed}."
