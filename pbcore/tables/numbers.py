"""Numbers as people type and print them: 55,000 and 0,05 and 16.1% and 5.5×10^4."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from pbcore.rounding import exact
from pbcore.theory.loss_range import UNIT, LossRange

#: The decimal mark of a column, or None where nothing says which it is.
Mark: TypeAlias = Literal[".", ","] | None

#: No float needs more, and the cap keeps the patterns below quick on any cell.
_LONGEST = 400
_SHAPE = re.compile(
    r"(?P<sign>[+-]?) ?(?P<digits>[0-9.,](?:[0-9.,' _]*[0-9.,])?)"
    r"(?:(?:[eE]| ?[x×*·] ?10 ?(?:\^|\*\*) ?)\{?(?P<power>[+-]?[0-9]{1,4})\}?)?"
    r"(?P<percent> ?\\?%)?"
)
# Groups of three, or the Indian 12,34,567. A first group never begins with 0.
_GROUPED = re.compile(
    r"[1-9][0-9]{0,2}([.,' _])[0-9]{3}(?:\1[0-9]{3})*|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
)
_EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
#: Most cells of a long log, which need none of the slower reading. Three decimals are ambiguous.
_PLAIN_DECIMAL = re.compile(r"[0-9]{1,15}\.([0-9]{1,2}|[0-9]{4,30})")
_SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_LOWERED = str.maketrans("⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+-0123456789")
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\uff0d", "-")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ")
    | dict(zip("０１２３４５６７８９．，％＋’", "0123456789.,%+'", strict=True))
)


class Printed(NamedTuple):
    """A number, and how far the truth may lie from it given the digits shown."""

    value: float
    half_unit: float


def parse_number(text: str) -> float:
    """One typed value. A comma before exactly three digits groups thousands, unless after a 0.

    >>> [parse_number(text) for text in ("1e-6", "55,000", "16.1%", "0,028", "1.234")]
    [1e-06, 55000.0, 0.161, 0.028, 1.234]
    """
    parts = _parts(text)
    if parts and parts["percent"] and "," in parts["digits"] and is_ambiguous(text):
        raise ambiguity(text)
    return read_number(text).value


def parse_input(text: str, *, whole: bool = False, loss: LossRange = UNIT) -> float:
    """The value in a box or an option. `loss` is for one that is in the units of the loss.

    A `whole` number has no decimals, so the point in 50.000 may well group thousands.
    """
    if whole and "." in text and is_ambiguous(text):
        raise ambiguity(text)
    value = parse_number(text)
    if loss.is_rescaled and _normal(text).endswith("%"):
        raise ValueError(
            f"{quote(text)} could mean {exact(value)}, or that share of the range {loss}, which "
            f"is {loss.say(value)}. Write it in the units of the loss, without %."
        )
    if loss.low <= 1000 * value <= loss.high:
        refuse_round_thousands(text)
    return value


def refuse_round_thousands(text: str) -> None:
    """Refuse 50.000 for a quantity that may be a count, or have decimals as 5.144 does."""
    if text.rstrip().endswith(".000") and is_ambiguous(text):
        raise ambiguity(text)


def read_number(text: str, mark: Mark = None) -> Printed:
    """`text` with its precision. `mark` matters only for ambiguous forms, like 1,234 and 1.234.

    >>> read_number("1,234", mark=",")
    Printed(value=1.234, half_unit=0.0005)
    """
    if plain := _PLAIN_DECIMAL.fullmatch(text):
        return Printed(float(text), float(f"5e-{len(plain[1]) + 1}"))
    parts = _parts(text)
    split = parts and _split(parts, mark)
    if not parts or not split:
        raise ValueError(f"{quote(text)} is not a number. Write it like 0.05, 5%, 55000 or 1e-6.")
    whole, fraction = split
    # Shifting the exponent keeps 16.1% equal to 0.161, which dividing by 100 would not.
    power = int(parts["power"] or 0) - (2 if parts["percent"] else 0)
    value = float(f"{parts['sign']}{whole}.{fraction}e{power}")
    if not math.isfinite(value):
        raise ValueError(f"{quote(text)} is too large for a float. Keep it below 1e308.")
    half_unit = float(f"5e{min(power - len(fraction) - 1, 307)}")
    # Adding zero turns -0.0 into 0.0.
    return Printed(value + 0.0, half_unit)


def is_number(text: str) -> bool:
    """Whether `text` is written as a number, with either decimal mark."""
    parts = _parts(text)
    return bool(parts and _split(parts, None))


def is_ambiguous(text: str) -> bool:
    """Whether the value of `text` depends on the decimal mark, as for 1,234 and 1.234."""
    if text.isascii() and not _EITHER.search(text):
        return False
    parts = _parts(text)
    return bool(parts and not parts["power"] and _EITHER.fullmatch(parts["digits"]))


def ambiguity(text: str) -> ValueError:
    """The error for a number that `is_ambiguous`, with both ways to write it plainly."""
    whole, fraction = re.findall("[0-9]+", _normal(text))[:2]
    return ValueError(
        f"{quote(text)} could mean {whole}{fraction} or {whole}.{fraction}. "
        f"Write {whole}{fraction} or {whole}.{fraction}0."
    )


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells show unambiguously.

    >>> decimal_marks(["1,234", "0,5", "text"]), decimal_marks(["1,234", "12"])
    ({','}, set())
    """
    marks: set[str] = set()
    for cell in cells:
        if "," not in cell and ("." not in cell or ("." in marks and cell.count(".") == 1)):
            continue
        parts = _parts(cell)
        if parts and not is_ambiguous(cell) and _split(parts, None):
            marks.add(_own_mark(parts))
    return marks


def quote(text: str) -> str:
    """`text` in quotes, cut short enough for a message."""
    return repr(text if len(text) <= 40 else text[:39] + "…")


def quote_some(names: Sequence[str]) -> str:
    """The first dozen of these names in quotes, for a message."""
    listed = ", ".join(map(quote, names[:12]))
    return f"{listed}, …" if len(names) > 12 else listed


def _normal(text: str) -> str:
    text = text.strip()
    if not text.isascii():
        text = text.translate(_LOOKALIKES)
        text = _SUPERSCRIPT.sub(lambda power: "^" + power[0].translate(_LOWERED), text)
    return re.sub(r"^([+-]?)(?=10(\^|\*\*))", r"\g<1>1x", text) if "10" in text[:3] else text


def _parts(text: str) -> re.Match[str] | None:
    return _SHAPE.fullmatch(_normal(text)) if len(text) <= _LONGEST else None


def _own_mark(parts: re.Match[str]) -> str:
    """The decimal mark of a number that is not ambiguous: the last one, unless it repeats."""
    digits = parts["digits"]
    last = "," if digits.rfind(",") > digits.rfind(".") else "."
    return last if digits.count(last) <= 1 else ",."[last == ","]


def _split(parts: re.Match[str], mark: Mark) -> tuple[str, str] | None:
    """The digits before and after the decimal mark, or None if the grouping makes no sense."""
    digits = parts["digits"]
    either = not parts["power"] and _EITHER.fullmatch(digits)
    whole, _, fraction = digits.partition((mark or ".") if either else _own_mark(parts))
    if _GROUPED.fullmatch(whole):
        whole = re.sub("[^0-9]", "", whole)
    return (whole, fraction) if (whole + fraction).isdigit() else None


def parse_limits(text: str) -> tuple[float, float]:
    """The two ends of a range, as people write it. One without an end is infinite.

    >>> parse_limits("0 to 5"), parse_limits("[-1, 2.5]"), parse_limits("1-5")
    ((0.0, 5.0), (-1.0, 2.5), (1.0, 5.0))
    """
    if re.search(r"inf|∞|unbounded", text, re.I):
        return -math.inf, math.inf
    bare = text.strip("[]() ")
    ends = re.split(r"\s*(?:to|\.\.+|;|,\s|\s[-–]\s)\s*|\s+", bare)
    if len(ends) == 1:
        ends = re.split(r",|(?<=\d)[-–]", bare)
    if len(ends) != 2:
        raise ValueError(f"{quote(text)} is not two limits, such as 0 to 5.")
    for end in ends:
        refuse_round_thousands(end)
    return parse_number(ends[0]), parse_number(ends[1])
