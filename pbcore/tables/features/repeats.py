"""Rows that are copies of one another, as oversampling makes them. They are not independent."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbcore.tables.table import TableError

#: Fewer repeats than this are common in real tables, and move a certificate little.
_LEAST_REPEATS, _LEAST_SHARE = 20, 0.1
#: A few common rows, such as one of all zeros, are a trait of the population.
_LEAST_ORIGINALS = 5
#: A table with no more different rows than this may show all that its population has.
_FEW_VALUES = 50
#: Related columns make whole rows agree a few times more often than their halves would suggest.
#: They are less related inside one class.
_TIMES_CHANCE, _TIMES_CHANCE_IN_A_CLASS = 20, 8
_UNLIKELY = 1e-6
#: The rows that show which columns take many values.
_FIRST_ROWS = 1000
_CONSEQUENCE = (
    "Copies, such as oversampling makes, are not independent, so a certificate on them would be "
    "false."
)


class CopiedRows(TableError):
    """Rows were copied, so they are not independent and a certificate on them would be false.

    Pass `rows_are_independent=True` if you know that each row was collected by itself.

    Attributes
    ----------
    cause
        What was found, without the remedy.

    Examples
    --------
    >>> import numpy as np, pbcore
    >>> moons = pbcore.load_dataset("moons")
    >>> try:
    ...     pbcore.train(np.tile(moons.x_train, (5, 1)), np.tile(moons.y_train, 5))
    ... except CopiedRows as error:
    ...     print(error.cause[:39])
    560 of the 700 rows repeat another row,
    """

    @property
    def cause(self) -> str:
        """What was found, without the remedy."""
        return str(self.args[0])

    def __str__(self) -> str:
        return (
            f"{self.cause} Pass the rows as they were collected. If each one was collected by "
            "itself, pass rows_are_independent=True."
        )


class _Row(NamedTuple):
    """A row as the hashes of its two halves, and its class."""

    left: int
    right: int
    label: int


def refuse_copies(examples: Iterable[tuple[NDArray[np.number], int]]) -> None:
    """Raise `CopiedRows` if these pairs of a row and its class repeat as chance would not.

    Each class is also judged alone, since oversampling copies only the rare ones.
    """
    examples = iter(examples)
    first, varied = list(islice(examples, 1)), []
    # Only a table has columns, and a thousand images would take much memory.
    if first and first[0][0].ndim == 1:
        first += islice(examples, _FIRST_ROWS - 1)
        varied = _varied_columns([x for x, _ in first])
    rows, measurements = [], []
    for x, label in chain(first, examples):
        rows.append(_hash_row(x.ravel(), int(label)))
        if len(varied) > 1:
            measurements.append(_hash_row(x[varied], int(label)))
    _refuse_repeats(rows)
    # A column that numbers the copies makes whole rows differ.
    if copies := _common_multiple(list(Counter(measurements).values())):
        raise CopiedRows(
            f"But for columns of few values, too many rows occur a multiple of {copies} times for "
            f"that to be chance. {_CONSEQUENCE}"
        )


def _varied_columns(rows: Sequence[NDArray[np.number]]) -> list[int]:
    """The columns that take many values."""
    return [at for at, cells in enumerate(np.transpose(rows)) if len(set(cells)) > _FEW_VALUES]


def _refuse_repeats(rows: Sequence[_Row]) -> None:
    by_class: dict[int, list[_Row]] = {}
    for row in rows:
        by_class.setdefault(row.label, []).append(row)
    different = len(set(rows))
    groups = [(rows, _TIMES_CHANCE), *((g, _TIMES_CHANCE_IN_A_CLASS) for g in by_class.values())]
    for group, times_chance in groups:
        counts = list(Counter(group).values())
        if len(group) - len(counts) < max(_LEAST_REPEATS, _LEAST_SHARE * len(rows)):
            continue
        if copies := _common_multiple(counts):
            sign = f"and too many occur a multiple of {copies} times for that to be chance"
        elif different > _FEW_VALUES and _excess_agreement(group) >= times_chance:
            sign = "far more than chance explains"
        else:
            continue
        raise CopiedRows(
            f"{len(rows) - different:,} of the {len(rows):,} rows repeat another row, {sign}. "
            f"{_CONSEQUENCE}"
        )


def _hash_row(x: NDArray[np.number], label: int) -> _Row:
    # Adding zero turns -0.0 into 0.0, so that equal rows have equal bytes.
    x, middle = x + 0, len(x) // 2
    return _Row(hash(x[:middle].tobytes()), hash(x[middle:].tobytes()), label)


def _common_multiple(counts: Sequence[int]) -> int | None:
    """The number that divides the most improbably many of these counts, if that is unlikely.

    In an independent sample each count is about Poisson. Whatever its mean, one that is not 0 is
    a multiple of m with a chance of under 1/min(m, 5) + 0.02.
    """
    from scipy.special import bdtrc  # Deferred: it would double start-up time.

    tally, chances = Counter(counts), {}
    for m in sorted({2, 3, 5, 7, *tally} - {1}, reverse=True):
        multiples = sum(rows for count, rows in tally.items() if count % m == 0)
        chances[m] = bdtrc(multiples - 1, len(counts), 1 / min(m, 5) + 0.02)
    likeliest = min(chances, key=chances.__getitem__)
    return likeliest if chances[likeliest] < _UNLIKELY else None


def _excess_agreement(rows: Sequence[_Row]) -> float:
    """How many times more often two rows are equal than if their halves were unrelated.

    Rows with few possible values repeat by chance, and then so do their left and right halves.
    """
    if sum(count > 1 for count in Counter(rows).values()) < _LEAST_ORIGINALS:
        return 1.0
    left, right, _ = zip(*rows, strict=True)
    return _agreement(rows) / (_agreement(left) * _agreement(right))


def _agreement(values: Iterable[object]) -> float:
    """The share of all pairs whose two values are equal."""
    counts = Counter(values)
    return sum(math.comb(count, 2) for count in counts.values()) / math.comb(counts.total(), 2)
