"""How one column becomes features. Each is fitted on reserved rows, then applied cell by cell."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pbcore.tables.features.unfamiliar import Fault
from pbcore.tables.numbers import Mark, is_ambiguous, is_number, read_number
from pbcore.theory.validation import Array

Features: TypeAlias = NDArray[np.float32]
#: The positions of the cells that have each fault.
CellFaults: TypeAlias = dict[Fault, list[int]]
ColumnType: TypeAlias = Literal["number", "category"]

#: "None" and "-" are not here, since either may name a class.
MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null"})
_MISSING_NUMBER = MISSING | {"-", "–", "—", ".", "none"}
_TRUTH_VALUES = {"false": 0.0, "true": 1.0}
#: Scaled values are clipped here, so that an outlier cannot overflow or dominate a gradient.
_MOST_DEVIATIONS = 1e3
_NUMERIC_SHARE = 0.8
_UNIQUE_SHARE = 0.8
#: Gaps this common get a feature of their own. Rarer ones would cost more KL than they tell.
_GAP_SHARE = 0.1
#: A category is common with this many reserved rows, or with two that are a twentieth of them.
_COMMON_COUNT, _COMMON_SHARE = 5, 0.05
#: Fewer rare categories than this cost little KL, and keep their own features.
_LEAST_POOLED = 5

_DATE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3,9})\1\d{1,4}([T ]\d\d?:.*)?")
# Shortcuts past `read_number`, for forms that fill whole files.
_GROUPED_BY_POINTS = re.compile(r"-?[1-9][0-9]{0,2}(\.[0-9]{3}){1,9}(,[0-9]*)?")
_GROUPED_BY_COMMAS = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3}){1,9}(\.[0-9]*)?")
_DEBIT = re.compile(r"\((.+)\)|(.+)-")
#: A duration as pandas writes it.
_DURATION = re.compile(r"(-?\d{1,9}) days \+?(\d\d):(\d\d):(\d\d(?:\.\d+)?)")


def category(cell: str) -> str:
    """A cell in a normal form, so that different spellings of one category are equal.

    >>> category("New  York."), category("YES"), category("Aa")
    ('new york', 'yes', 'Aa')
    """
    text = " ".join(unicodedata.normalize("NFKC", cell[:200]).split()).removesuffix(".")
    # In a short code, such as a letter or a genotype, upper and lower case mean different things.
    return text.casefold() if len(text) > 2 or text.casefold() in ("no", "na") else text


def number_in(cell: str, mark: Mark) -> float:
    """The number in a cell, with any currency sign or accountant's minus; NaN if it has none.

    A duration is its number of seconds.
    """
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
    if duration := _DURATION.fullmatch(cell):
        days, hours, minutes, seconds = map(float, duration.groups())
        return 86_400 * days + 3600 * hours + 60 * minutes + seconds
    debit = _DEBIT.fullmatch(cell) if len(cell) < 50 else None
    bare = (debit[1] or debit[2] if debit else cell).strip("$€£¥ ")
    if mark is None and "," in bare and is_ambiguous(bare):
        return math.nan
    try:
        return read_number(bare, mark).value * (-1 if debit else 1)
    except ValueError:
        return math.nan


def value_of(key: str) -> float | None:
    """The number that a category stands for, whichever program wrote it; None for other text.

    >>> value_of("01002"), value_of("7.0"), value_of("true"), value_of("red")
    (1002.0, 7.0, 1.0, None)
    """
    if not is_number(key):
        return _TRUTH_VALUES.get(key)
    value = number_in(key, ".")
    # Longer codes could differ and still be one float.
    return value if abs(value) < 2**53 else None


def positions_by_value(keys: Sequence[str]) -> dict[float, int]:
    """The position of each key that is a number, unless another key has the same value."""
    values = [value_of(key) for key in keys]
    counts = Counter(values)
    return {
        value: at for at, value in enumerate(values) if value is not None and counts[value] == 1
    }


def _finite(value: float) -> float:
    return value if math.isfinite(value) else math.nan


def numbers_in(cells: Sequence[str], mark: Mark) -> Array:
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
    """(value/size − mean)/deviation, and 0 for a cell that holds no number.

    Dividing by `size` first keeps huge values finite.
    """

    name: str
    mark: Mark
    size: float
    mean: float
    deviation: float
    #: Whether a cell that holds no number also sets a second feature.
    marks_gaps: bool

    @property
    def features(self) -> tuple[str, ...]:
        return (self.name, f"{self.name} is missing") if self.marks_gaps else (self.name,)

    @property
    def evident_faults(self) -> tuple[Fault, ...]:
        """The faults that its fields show to be normal in training."""
        gaps: tuple[Fault, ...] = ("gap", "text") if self.marks_gaps else ()
        return (*gaps, "thousands") if self.size >= 1000 else gaps

    @np.errstate(over="ignore")
    def encode(self, cells: Sequence[str], out: Features) -> CellFaults:
        values = numbers_in(cells, self.mark)
        faults: CellFaults = {}
        for at in np.flatnonzero(np.isnan(values)).tolist():
            cell = cells[at].lower()
            if cell in _TRUTH_VALUES:
                values[at] = _TRUTH_VALUES[cell]
            else:
                faults.setdefault(self._fault(cell), []).append(at)
        scaled = np.nan_to_num((values / self.size - self.mean) / self.deviation)
        out[:, 0] = np.clip(scaled, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        if self.marks_gaps:
            out[np.isnan(values), 1] = 1
        if grouped := self._read_as_thousands(cells):
            faults["thousands"] = grouped
        return faults

    def _fault(self, cell: str) -> Fault:
        if cell in _MISSING_NUMBER:
            return "gap"
        if self.mark is None and is_ambiguous(cell):
            return "comma"
        return "text"

    def _read_as_thousands(self, cells: Sequence[str]) -> list[int]:
        """Cells like 1,234, which a file with the other decimal mark would mean otherwise."""
        separator = "." if self.mark == "," else ","
        if self.mark is None or separator not in "".join(cells):
            return []
        pattern = re.compile(rf"-?[1-9]\d{{0,2}}[{separator}]\d{{3}}")
        return [at for at, cell in enumerate(cells) if pattern.fullmatch(cell)]


@dataclass(frozen=True)
class Categorical:
    """One feature for each common category, and one for all others if some were rare.

    A blank sets no feature, and nor does an unseen category if none was rare.
    """

    name: str
    positions: dict[str, int]
    #: How many of the reserved rows' categories share the last feature.
    rare: int = 0

    @property
    def features(self) -> tuple[str, ...]:
        own = tuple(f"{self.name} = {key}" for key in self.positions)
        return (*own, f"{self.name} is rare") if self.rare else own

    @property
    def evident_faults(self) -> tuple[Fault, ...]:
        """The faults that its fields show to be normal in training."""
        return ("unseen",) if self.rare else ()

    def encode(self, cells: Sequence[str], out: Features) -> CellFaults:
        known = {cell: self._position(category(cell)) for cell in set(cells)}
        positions = np.array([known[cell] for cell in cells])
        unseen = positions == len(self.positions)
        rows = np.flatnonzero((positions >= 0) & (positions < out.shape[1]))
        out[rows, positions[rows]] = 1
        return {
            "gap": np.flatnonzero(positions < 0).tolist(),
            "unseen": np.flatnonzero(unseen).tolist(),
        }

    def _position(self, key: str) -> int:
        """−1 for a blank. A rare or unseen category comes after the common ones."""
        if key in MISSING:
            return -1
        if key in self.positions:
            return self.positions[key]
        # A data frame holds the code 01002 as 1002, and an array holds True as 1.
        value = value_of(key)
        if value is not None and value in self._by_value:
            return self._by_value[value]
        return len(self.positions)

    @cached_property
    def _by_value(self) -> dict[float, int]:
        return positions_by_value(list(self.positions))


Column: TypeAlias = Numeric | Categorical


def fit_column(
    name: str, cells: Sequence[str], mark: Mark, kind: ColumnType | None = None
) -> Column | str:
    """The encoding that these reserved cells call for, or the reason why the column is no use."""
    present = [cell for cell in cells if cell.lower() not in _MISSING_NUMBER]
    values = numbers_in(present, mark or ".")
    values = values[~np.isnan(values)]
    if kind == "number" and not len(values):
        return "none of the reserved rows has a number in it"
    if kind == "number" or (not kind and present and len(values) >= _NUMERIC_SHARE * len(present)):
        gaps = len(cells) - len(values) >= _GAP_SHARE * len(cells)
        return _fit_numeric(name, values, mark, marks_gaps=gaps)
    if not kind and 2 * sum(bool(_DATE.fullmatch(cell)) for cell in present) > len(present):
        return "it holds dates"
    return _fit_categorical(name, cells, asked=bool(kind))


def _fit_categorical(name: str, cells: Sequence[str], *, asked: bool) -> Categorical | str:
    counts = Counter(map(category, cells))
    named = sorted(key for key in counts if key not in MISSING)
    if not named:
        return "it is empty in the reserved rows"
    if len(counts) == 1:
        return "it has one value in all the reserved rows"
    least = min(_COMMON_COUNT, max(2, _COMMON_SHARE * len(cells)))
    common = [key for key in named if counts[key] >= least]
    if len(named) - len(common) < _LEAST_POOLED:
        common = named
    unique = len(named) > max(2, _UNIQUE_SHARE * sum(counts[key] for key in named))
    if not common or (unique and not asked):
        return "its text hardly ever repeats, like a name or an identifier"
    return Categorical(name, {key: at for at, key in enumerate(common)}, len(named) - len(common))


def _fit_numeric(name: str, values: Array, mark: Mark, *, marks_gaps: bool) -> Numeric | str:
    distinct = len(np.unique(values))
    if distinct == 1 and not marks_gaps:
        return "it has one value in all the reserved rows"
    size = float(np.abs(values).max()) or 1.0
    unit = values / size
    deviation = float(unit.std()) if distinct > 1 else 1.0
    return Numeric(name, mark, size, float(unit.mean()), deviation or 1.0, marks_gaps)
