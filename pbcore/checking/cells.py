"""The numbers in the cells of each field, with their printed precision."""

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, cached_property

import numpy as np

from pbcore.checking.fields import LABELS, TEXT_FIELDS, is_accuracy
from pbcore.checking.scales import Scale
from pbcore.tables.numbers import (
    Mark,
    Printed,
    ambiguity,
    decimal_marks,
    is_ambiguous,
    quote,
    read_number,
)
from pbcore.tables.papers.printed import without_multiple
from pbcore.theory.arguments import DOMAINS
from pbcore.theory.catalogue import INPUTS
from pbcore.theory.loss_range import UNIT, LossRange
from pbcore.theory.validation import FINITE, Array, Domain, Mask

_BLANKS = {"", "-", "–", "—", "--", "---", "−", "n/a", "na", "none", "null"}
#: These are near 1 at most, so 12,345% has a decimal comma whatever the rest of the table has.
_RATES = {"claimed", "delta_mc", *(each.name for each in INPUTS.values() if each.limits[1] <= 1)}
#: These are in the units of the loss, which may have any size.
_IN_UNITS = {"claimed", *(each.name for each in INPUTS.values() if each.loss_power)}
_COUNTS = {"n", "draws"}
_DOMAINS = {
    **{each.name: each.domain for each in INPUTS.values()},
    "kl_over_n": DOMAINS["kl"],
    # A certificate whose risk is exact reports 0 for these two.
    "draws": Domain(0, DOMAINS["draws"].high, "be a whole number, 0 or more", "", whole=True),
    "delta_mc": Domain(0, DOMAINS["delta"].high, "be 0 or more, and below 1", ""),
    "claimed": Domain(0, sys.float_info.max, "be 0 or more", ""),
}
_VACUOUS = re.compile(r"vacuous|(?:>=?|≥) ?(?:1(?:[.,]0+)?|100(?:[.,]0+)? ?%?)", re.I)
_REMEDIES = {
    "empirical_risk": " Write a percentage with its sign, like 2.8%. If the loss has other "
    "limits, give its range.",
    "delta": " For 95% confidence, write 0.05.",
}


def is_blank(cell: str) -> bool:
    return len(cell) < 5 and cell.lower() in _BLANKS


def says_vacuous(claim: str) -> bool:
    """Whether a claim is only that the bound is vacuous, as ">1" is."""
    return bool(_VACUOUS.fullmatch(claim))


@dataclass(frozen=True)
class Cells:
    """The text of the rows to check, field by field, and the first fault found in each row."""

    size: int
    columns: Mapping[str, Sequence[str]]
    #: The name in the file of each field's column.
    names: Mapping[str, str]
    #: Typed values, which stand in for a missing column or a blank cell.
    constants: Mapping[str, str]
    #: The decimal mark to assume where no cell shows one.
    fallback: Mark
    errors: dict[int, str] = field(default_factory=dict)
    #: The scale of each column that has one, from its header or from the caller.
    scales: Mapping[str, Scale] = field(default_factory=dict)
    #: For the rows whose claim was printed with a spread, its size as a share of the claim.
    claim_spreads: Mapping[int, float] = field(default_factory=dict)
    loss: LossRange = UNIT
    #: How many rows share each Monte Carlo δ′: all of them in a log.
    sharing: int = 1
    #: What `numbers` has found for each field that was given.
    found: dict[str, tuple[Array, Array]] = field(default_factory=dict)

    def texts(self, name: str) -> list[str]:
        """The text of one field in each row, and "" where it has none."""
        constant = self.constants.get(name, "")
        constant = "" if is_blank(constant) else constant
        if name not in self.columns:
            return [constant] * self.size
        return [constant if is_blank(cell) else cell for cell in self.columns[name]]

    def percent_or_plain(self, name: str) -> tuple[Mask, Mask]:
        """Which rows give this field as a percentage, and which state no scale at all."""
        signed = np.array([text.endswith("%") for text in self.texts(name)], dtype=bool)
        scale = self.scales.get(name)
        return signed | (scale == Scale(-2)), ~signed & (scale is None)

    def numbers(self, name: str, faults: dict[int, str]) -> tuple[Array, Array]:
        """Values and half units; NaN for a blank, and for a fault, which is added to `faults`."""
        own, read = self.columns.get(name), cache(self._read)
        values, half_units = np.full(self.size, np.nan), np.zeros(self.size)
        if own is None and name not in self.constants:
            return values, half_units
        for row, text in enumerate(self.texts(name)):
            if not text:
                continue
            typed = own is None or own[row] != text
            marks = frozenset("." if typed else self._marks_near(name, row))
            try:
                values[row], half_units[row] = read(name, text, marks, typed=typed)
            except ValueError as error:
                place = LABELS.get(name, name) if typed else f"Column {quote(self.names[name])}"
                faults.setdefault(row, f"{place}: {error}")
        self.found[name] = values, half_units
        return values, half_units

    def _read(self, name: str, text: str, marks: frozenset[str], *, typed: bool) -> Printed:
        """One number, given the decimal marks around it. A `typed` one has no column's scale."""
        if (
            name == "claimed"
            and says_vacuous(text)
            and (not self.loss.is_rescaled or text.isalpha())
        ):
            return Printed(self.loss.high, 0.0)
        bare = text.lstrip("≤<= ") if name == "claimed" else text
        bare, multiple = without_multiple(bare)
        # A cell's own % or k repeats the scale of its header, and does not add to it.
        scaled = not typed and not bare.endswith("%")
        scale = self.scales.get(name, Scale()) if scaled else Scale()
        power = multiple or scale.power
        if self._has_units(name) and (power == -2 or bare.endswith("%")):
            raise ValueError(
                f"{quote(text)} is a percentage, and the loss runs from {self.loss}. Give plain "
                "numbers in that range. If the column has them already, give it the scale 1."
            )
        number = read_number(bare, self._mark(name, bare, marks) if is_ambiguous(bare) else None)
        if power:
            number = Printed(*(float(Decimal(repr(part)).scaleb(power)) for part in number))
        if scale.unit != 1:
            number = Printed(*(part * scale.unit for part in number))
        domain = self._domain(name)
        if not domain.low <= number.value <= domain.high or (domain.whole and number.value % 1):
            remedy = "" if self._has_units(name) else _REMEDIES.get(name, "")
            raise ValueError(f"{quote(text)} must {domain.rule}.{remedy}")
        # A bare 0 or 1 is meant exactly; nobody rounds a risk to a whole number.
        is_zero_or_one = number.half_unit >= 0.5 and number.value <= 1
        if is_zero_or_one and name != "kl" and not self._has_units(name):
            number = Printed(number.value, 0.0)
        if name == "empirical_risk" and not typed and self._holds_accuracy:
            error = Decimal(repr(sum(self.loss.limits))) - Decimal(repr(number.value))
            return Printed(float(error), number.half_unit)
        return number

    @cached_property
    def _holds_accuracy(self) -> bool:
        return is_accuracy(self.names["empirical_risk"])

    def _has_units(self, name: str) -> bool:
        return self.loss.is_rescaled and name in _IN_UNITS

    def _domain(self, name: str) -> Domain:
        if name == "empirical_risk" and self.loss.is_rescaled:
            return Domain(*self.loss.limits, f"lie in the range of the loss, {self.loss}", "")
        if name == "claimed" and self.loss.is_rescaled:
            return Domain(self.loss.low, sys.float_info.max, "be the least loss or more", "")
        return _DOMAINS.get(name, FINITE)

    def _mark(self, name: str, text: str, marks: frozenset[str]) -> Mark:
        """The decimal mark for a number such as 5,144, or an error if nothing settles it."""
        own: Mark = "," if "," in text else "."
        if name in _RATES and not self._has_units(name):
            return own
        if name in _COUNTS:
            # 55,000 groups thousands unless the table has decimal commas; then it may be 55.
            if own in marks and (len(marks) == 1 or own == "."):
                raise ambiguity(text)
            return "." if own == "," else ","
        if len(marks) == 1:
            return "," if "," in marks else "."
        if not marks and own == ".":
            return "."
        raise ambiguity(text)

    def _marks_near(self, name: str, row: int) -> set[str]:
        """What the whole table shows or, in one of mixed origin, the cell's row and column."""
        if len(self._table_marks) < 2:
            return self._table_marks or ({self.fallback} if self.fallback else set())
        near = decimal_marks(self.columns[other][row] for other in self._column_marks)
        return (near | self._column_marks[name]) or self._table_marks

    @cached_property
    def _column_marks(self) -> dict[str, set[str]]:
        return {
            name: decimal_marks(self.columns[name]) for name in self.columns.keys() - TEXT_FIELDS
        }

    @cached_property
    def _table_marks(self) -> set[str]:
        return set().union(*self._column_marks.values())
