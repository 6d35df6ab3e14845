"""Numbers as text, rounded toward safety: bounds up, allowances down."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from pbcore.theory.validation import Truth, Value, stack_rows

#: The largest value that is still printed below 1.
LARGEST_USEFUL = 0.9999


def _round(value: float, direction: str) -> str:
    if not math.isfinite(value):
        return {"nan": "undefined", "inf": "∞", "-inf": "-∞"}[str(float(value))]
    # The shortest decimal that means this float: 0.1 must not round up to 0.1001.
    number = Decimal(repr(float(value)))
    magnitude = number.adjusted() if number else 0
    if -7 <= magnitude < 9:
        return f"{number.quantize(Decimal(1).scaleb(min(-4, magnitude - 2)), direction):f}"
    return f"{number.quantize(Decimal(1).scaleb(magnitude - 2), direction):e}"


def round_up(value: float) -> str:
    """Four decimals, or three significant digits if that is more, and never below `value`.

    >>> round_up(0.15311), round_up(0.1), round_up(0.00012341), round_up(1.5061e-8)
    ('0.1532', '0.1000', '0.000124', '1.51e-8')
    """
    if 0.01 <= value < 1e6:
        # A checked table has a value in every row, and this is ten times faster than Decimal.
        text = f"{value:.4f}"
        return text if float(text) >= value else f"{float(text) + 1e-4:.4f}"
    return _round(value, ROUND_CEILING)


def round_up_each(values: ArrayLike) -> list[str]:
    """`round_up` of every element."""
    return list(map(round_up, np.ravel(values).tolist()))


def summands(*running: ArrayLike) -> list[list[str]]:
    """For each of these running totals, what it adds, printed so that the parts add up.

    The parts' sum is `round_up` of the last total. The first is a measurement, so it is rounded
    to nearest. The totals may be arrays, and each part has one text for each element.

    >>> summands(0.01587, 0.18472)
    [['0.0159'], ['0.1689']]
    """
    totals = stack_rows(*running)
    totals = np.minimum(np.maximum.accumulate(totals), totals[-1])
    # A total that adds nothing to the measurement is rounded like it, so that its part is 0.
    measured = totals == totals[0]
    measured[-1] = False
    # Most have four decimals. A drag has thousands, so they are counted in ten-thousandths at once.
    usual = (totals[-1] >= 0.01) & (totals[-1] < 1e6)
    steps = np.rint(np.where(usual, totals, 0) * 1e4)
    steps += ~measured & (steps / 1e4 < totals)
    parts = np.diff(steps, axis=0, prepend=0) / 1e4
    texts = [[f"{each:.4f}" for each in part] for part in parts.tolist()]
    for at in np.flatnonzero(~usual).tolist():
        total, before = Decimal(round_up(totals[-1, at])), Decimal(0)
        for part, value in enumerate(totals[:, at].tolist()):
            so_far = Decimal(repr(value)).quantize(
                total, ROUND_HALF_EVEN if measured[part, at] else ROUND_CEILING
            )
            texts[part][at], before = _plain(so_far - before), so_far
    return texts


def _plain(number: Decimal) -> str:
    return (
        f"{number:f}"
        if -10 <= int(number.as_tuple().exponent) <= 0 or not number
        else f"{number:e}"
    )


def change(before: str, after: str) -> str:
    """The signed difference of two printed numbers, or "" if one of them is undefined.

    >>> change("0.1532", "0.1381")
    '−0.0151'
    """
    if "undefined" in (before, after):
        return ""
    difference = Decimal(after) - Decimal(before)
    return ("−" if difference < 0 else "+") + _plain(abs(difference))


def is_vacuous(value: Value) -> Truth:
    """Whether a bound, or each in an array, is printed as 1 or more and so rules nothing out."""
    return value > LARGEST_USEFUL


def round_down(value: float) -> str:
    """Like `round_up`, but never above `value`."""
    return _round(value, ROUND_FLOOR)


def exact(value: float) -> str:
    """The shortest text that reads back as the same number.

    >>> exact(1000.0), exact(1e-6), exact(0.0004), exact(1e300)
    ('1000', '1e-6', '0.0004', '1e300')
    """
    if isinstance(value, int):
        return str(value)
    return repr(float(value)).removesuffix(".0").replace("e-0", "e-").replace("e+", "e")


def readable(value: float) -> str:
    """An input for a sentence: a count in full, and anything else to six digits.

    >>> readable(1234567), readable(303.60515657826323), readable(1e-6)
    ('1,234,567', '303.605', '1e-6')
    """
    if value == int(value) and value < 1e16:
        return f"{int(value):,}"
    return exact(float(f"{value:.6g}"))


@lru_cache(maxsize=512)
def confidence(delta: float) -> str:
    """1 − δ as a percentage, never overstated.

    >>> confidence(0.05), confidence(1e-6), confidence(1e-30)
    ('95%', '99.9999%', '1 − 1e-30')
    """
    if delta < 1e-9:
        return f"1 − {exact(delta)}"
    percent = (100 - 100 * Decimal(repr(float(delta)))).quantize(Decimal("1e-9"), ROUND_FLOOR)
    return f"{percent.normalize():f}%"
