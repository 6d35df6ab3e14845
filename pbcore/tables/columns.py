"""How one column becomes features. Each is fitted on reserved rows, then applied cell by cell."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pbcore.tables.numbers import Mark, is_ambiguous, read_number
from pbcore.validation import Array

Features: TypeAlias = NDArray[np.float32]
#: The positions of the cells that cannot be encoded, by reason.
Faults: TypeAlias = dict[str, list[int]]

#: "None" and "-" are not here, since either may name a class.
MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null"})
_MISSING_NUMBER = MISSING | {"-", "–", "—", ".", "none"}
#: Scaled values are clipped here, so that an outlier cannot overflow or dominate a gradient.
_MOST_DEVIATIONS = 1e3
_NUMERIC_SHARE = 0.8
_UNIQUE_SHARE = 0.8
#: With gaps this common, dropping their rows would cost too much of the table.
_GAP_SHARE = 0.1

_DATE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3,9})\1\d{1,4}([T ]\d\d?:.*)?")
# Shortcuts past `read_number`, for forms that fill whole files.
_GROUPED_BY_POINTS = re.compile(r"-?[1-9][0-9]{0,2}(\.[0-9]{3}){1,9}(,[0-9]*)?")
_GROUPED_BY_COMMAS = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3}){1,9}(\.[0-9]*)?")
_DEBIT = re.compile(r"\((.+)\)|(.+)-")


def category(cell: str) -> str:
    """A cell in a normal form, so that different spellings of one category are equal.

    >>> category("New  York."), category("YES"), category("Aa")
    ('new york', 'yes', 'Aa')
    """
    text = " ".join(unicodedata.normalize("NFKC", cell[:200]).split()).removesuffix(".")
    # In a short code, such as a letter or a genotype, upper and lower case mean different things.
    return text.casefold() if len(text) > 2 or text.casefold() in ("no", "na") else text


def number_in(cell: str, mark: Mark) -> float:
    """The number in a cell, with any currency sign or accountant's minus; NaN if it has none."""
    try:
        if mark == ",":
            if "." not in cell or _GROUPED_BY_POINTS.fullmatch(cell):
                return _finite(float(cell.replace(".", "").replace(",", ".")))
        elif mark and _GROUPED_BY_COMMAS.fullmatch(cell):
            return float(cell.replace(",", ""))
        else:
            return _finite(float(cell))
    except ValueError:
        pass
    debit = _DEBIT.fullmatch(cell) if len(cell) < 50 else None
    bare = (debit[1] or debit[2] if debit else cell).strip("$€£¥ ")
    if mark is None and "," in bare and is_ambiguous(bare):
        return math.nan
    try:
        return read_number(bare, mark).value * (-1 if debit else 1)
    except ValueError:
        return math.nan


def _finite(value: float) -> float:
    return value if math.isfinite(value) else math.nan


def _numbers_in(cells: Sequence[str], mark: Mark) -> Array:
    """`number_in` of each cell, many times faster when all are plain."""
    plain = cells if mark != "," else [c.replace(".", "?").replace(",", ".") for c in cells]
    try:
        values = np.fromiter(map(float, plain), np.float64, len(cells))
    except ValueError:
        known = {cell: number_in(cell, mark) for cell in set(cells)}
        return np.array([known[cell] for cell in cells])
    return np.where(np.isfinite(values), values, np.nan)


@dataclass(frozen=True)
class Numeric:
    """(value/size − mean)/deviation. Dividing by `size` first keeps huge values finite."""

    name: str
    mark: Mark
    size: float
    mean: float
    deviation: float
    #: Whether a gap takes the mean and sets a second feature. If not, it drops its row.
    fills_gaps: bool

    @property
    def features(self) -> tuple[str, ...]:
        return (self.name, f"{self.name} is missing") if self.fills_gaps else (self.name,)

    @np.errstate(over="ignore")
    def encode(self, cells: Sequence[str], out: Features) -> Faults:
        values = _numbers_in(cells, self.mark)
        scaled = np.nan_to_num((values / self.size - self.mean) / self.deviation)
        out[:, 0] = np.clip(scaled, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        unread = np.flatnonzero(np.isnan(values)).tolist()
        reasons = {cell: self._reason(cell) for cell in {cells[at] for at in unread}}
        faults: Faults = {}
        for at in unread:
            if reason := reasons[cells[at]]:
                faults.setdefault(reason, []).append(at)
            else:
                out[at, 1] = 1
        return faults

    def _reason(self, cell: str) -> str | None:
        if cell.lower() in _MISSING_NUMBER:
            return None if self.fills_gaps else "has no value"
        if self.mark is None and is_ambiguous(cell):
            return "has a comma that could mark decimals or thousands"
        return "is not a number"


@dataclass(frozen=True)
class Categorical:
    """One feature a category. A blank, or a category that was not reserved, sets none of them."""

    name: str
    positions: dict[str, int]

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(f"{self.name} = {key}" for key in self.positions)

    def encode(self, cells: Sequence[str], out: Features) -> Faults:
        known = {cell: self.positions.get(category(cell), -1) for cell in set(cells)}
        positions = np.array([known[cell] for cell in cells])
        seen = np.flatnonzero(positions >= 0)
        out[seen, positions[seen]] = 1
        return {}


Column: TypeAlias = Numeric | Categorical


def fit_column(name: str, cells: Sequence[str], mark: Mark) -> Column | str:
    """The encoding that these reserved cells call for, or the reason why the column is no use."""
    present = [cell for cell in cells if cell.lower() not in _MISSING_NUMBER]
    values = _numbers_in(present, mark or ".")
    values = values[~np.isnan(values)]
    if present and len(values) >= _NUMERIC_SHARE * len(present):
        gaps = len(cells) - len(present) >= _GAP_SHARE * len(cells)
        return _fit_numeric(name, values, mark, fills_gaps=gaps)
    if 2 * sum(bool(_DATE.fullmatch(cell)) for cell in present) > len(present):
        return "it holds dates"
    counts = Counter(map(category, cells))
    named = sorted(key for key in counts if key not in MISSING)
    if not named:
        return "it is empty in the reserved rows"
    if len(counts) == 1:
        return "it has one value in all the reserved rows"
    if len(named) > max(2, _UNIQUE_SHARE * sum(counts[key] for key in named)):
        return "its text hardly ever repeats, like a name or an identifier"
    return Categorical(name, {key: at for at, key in enumerate(named)})


def _fit_numeric(name: str, values: Array, mark: Mark, *, fills_gaps: bool) -> Numeric | str:
    distinct = len(np.unique(values))
    if distinct == 1 and not fills_gaps:
        return "it has one value in all the reserved rows"
    size = float(np.abs(values).max()) or 1.0
    unit = values / size
    deviation = float(unit.std()) if distinct > 1 else 1.0
    return Numeric(name, mark, size, float(unit.mean()), deviation or 1.0, fills_gaps)
