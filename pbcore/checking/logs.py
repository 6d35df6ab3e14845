"""A checked training log: its best row, and whether that row's value is a bound."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pbcore.checking import log_rows
from pbcore.checking.cells import Cells
from pbcore.checking.claims import Claims
from pbcore.checking.fields import LABELS, spelling
from pbcore.checking.findings import joint_confidence
from pbcore.checking.results import Checked
from pbcore.rounding import readable, round_up, summands
from pbcore.tables.numbers import quote
from pbcore.tables.table import Table
from pbcore.theory.bounds import Bound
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
#: A column whose name says that it would be the same throughout one run with one prior.
_OF_A_RUN = re.compile(
    r"prior.*(std|sigma|var|scale|rho)|(std|sigma|var|rho).*prior|^(seed|fold|trial|runid|runname)$"
)
_ROW = "row"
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
    headline, caveat, breakdown
        Sentences on the best row, on the doubt or else the conditions, and on what the value is
        made of. `notes` has them after the `reading_notes`.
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
        self.counter, self.steps = _finest_counter(table)
        self.joined, self.test_column = joined, test_column
        self.reading_notes = self.notes
        self.best: int | None = None
        self.doubt = self.headline = self.caveat = self.breakdown = ""
        if not len(self._value):
            return
        at = int(self._value.argmin())
        self.best = self._claims.row.item(at)
        best = self._claims.where(self._claims.row == self.best)
        self.doubt = self._find_doubt(best, cells, logged_error)
        self.headline, self.breakdown = self._headline(best), _breakdown(best)
        self.caveat = self.doubt or self._conditions()
        self.notes = (*self.notes, *filter(None, (self.headline, self.caveat, self.breakdown)))

    def _find_doubt(self, best: Claims, cells: Cells, logged_error: str | None) -> str:
        bound = best.bounds[best.bound.item()]
        if not bound.proven:
            return f"Your formula is {NOT_PROVEN}."
        if self._errors:
            return f"{self.first_error} Until that is mended, the other rows may be misread too."
        if several := self._several_runs(bound, cells):
            return f"{several} {_ONE_RUN}"
        if logged_error == "draws" and not self._claims.draws.all():
            return _NEEDS_DRAWS
        if questions := self._questions.get(best.row.item()):
            return " ".join(questions)
        return {None: QUESTION, "other": _OTHER}.get(logged_error, "")

    def _several_runs(self, bound: Bound, cells: Cells) -> str:
        """Why the rows may not all be covered by one event of the bound, or ""."""
        chosen = [each.name for each in bound.inputs if not each.measured]
        fixed = {f: cells.found[f][0] for f in ("n", "delta_mc", *chosen) if f in cells.found}
        for field, values in {"bound": self._claims.bound, **fixed}.items():
            if len(np.unique(values)) > 1:
                return f"{LABELS[field]} differs between the rows."
        for name in self.table.header[:200]:
            is_of_a_run = name == cells.names.get("name") or _OF_A_RUN.search(spelling(name))
            if is_of_a_run and len(set(self.table.column(name))) > 1:
                return f"Column {quote(name)} differs between the rows."
        if self.counter == _ROW or len(np.unique(self.steps)) < len(self.steps):
            return "An epoch or step is missing, or comes twice."
        for name in set(log_rows.counters(self.table)) - {self.counter}:
            epochs = log_rows.counts(self.table.column(name))[self.steps.argsort()]
            if "epoch" in spelling(name) and (np.diff(epochs) < 0).any():
                return f"Column {quote(name)} starts again."
        return ""

    def _headline(self, best: Claims) -> str:
        at = self._places.item(best.row.item())
        printed, highest = round_up(self._value[at]), round_up(self._high[at])
        start = f"The best {self.counter_word} is {readable(self.steps[best.row.item()])}"
        if self.doubt:
            return f"{start}, with an estimate of {printed}, which is not a proven bound."
        sure = joint_confidence(best.delta.item(), float(self._delta_mc()))
        covered = best.bounds[best.bound.item()].covers.value
        rounded = "" if highest == printed else f", or {highest} if the log is rounded"
        vacuous = " That is vacuous." if self._is_vacuous[at] else ""
        promise = f"With {sure} confidence, {covered} there is at most {printed}{rounded}."
        return f"{start}. {promise}{vacuous}"

    def _delta_mc(self) -> str:
        """The δ′ of all rows together, since the best is safe only if every row's share holds."""
        return f"{len(self) * self._claims.delta_mc.max():.12g}"

    def _conditions(self) -> str:
        shared = f" Its {len(self):,} rows share δ′ = {self._delta_mc()}."
        assumed = "The log must be of one whole run, whose prior never saw the n examples."
        return assumed + (shared if self._claims.draws.any() else "")

    @property
    def counter_word(self) -> str:
        if self.counter == _ROW:
            return "row"
        return "epoch" if "epoch" in spelling(self.counter) else "step"

    @property
    def first_error(self) -> str:
        first = self._errors[min(self._errors)]
        return f"Rows that could not be read: {len(self._errors):,}. {first}"

    def sample(self) -> Claims:
        """The inputs of the rows to draw, evenly spread. The best row is among them."""
        rows = self._claims.row
        spread = rows[np.linspace(0, len(rows) - 1, log_rows.MOST_POINTS).astype(int)]
        return self._claims.where(np.isin(rows, spread) | (rows == self.best))

    def _note(self, row: int, at: int) -> str:
        kind = "An estimate, not a proven bound." if self.doubt else ""
        best = f"The best {self.counter_word}." if row == self.best else ""
        return " ".join(filter(None, (best, kind, *self._questions.get(row, ()))))


def _finest_counter(table: Table) -> tuple[str, Array]:
    """The column of epochs or steps that tells the most rows apart, or else the rows' numbers."""
    found = {name: log_rows.counts(table.column(name)) for name in log_rows.counters(table)}
    whole = [(name, steps) for name, steps in found.items() if np.isfinite(steps).all()]
    numbered = _ROW, np.arange(1.0, len(table) + 1)
    return max(whole, key=lambda each: len(np.unique(each[1])), default=numbered)


def _breakdown(best: Claims) -> str:
    """What holds the value up, for the bounds that are their training error and more."""
    if not best.whose_bound(lambda bound: bound.proven).all() or not best.on_gibbs_risk().all():
        return ""
    totals = best.risk, best.risk_upper(), replace(best, kl=0 * best.kl).values(), best.values()
    largest = _PARTS[int(np.diff(np.concatenate(totals), prepend=0).argmax())]
    parts = zip(summands(*map(best.loss.from_unit, totals)), _PARTS, strict=True)
    listed = " + ".join(f"{part} for {name}" for (part,), name in parts if float(part))
    return f"What holds it up most is {largest}: {listed}."
