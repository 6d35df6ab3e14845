"""A scale such as (×10³), (%) or (bits): applied if it has one meaning, or else asked about."""

import math
import re
from typing import NamedTuple

from pbcore.rounding import exact
from pbcore.tables.numbers import is_number, parse_number, quote
from pbcore.tables.papers.printed import is_printed_number, plain_text
from pbcore.tables.table import Table, TableError

#: Fields whose values are large. A table prints these scaled down, and the others scaled up.
_LARGE = {"kl", "n", "draws", "lam"}
_DIVERGENCES = {"kl", "kl_over_n"}
_BIT, _BYTE = math.log(2), 8 * math.log(2)
#: The units in which papers give KL, and how many nats each holds.
_NATS = {"nat": 1.0, "bit": _BIT, "shannon": _BIT, "byte": _BYTE}
_NATS |= dict.fromkeys(("hartley", "dit"), math.log(10))
_PREFIXES = "kilo|mega|giga|kibi|mebi|gibi|[kmg]i?"
#: A lone B is a unit only in brackets, since it also names a model or a bound.
_UNIT_NAME = (
    rf"(?i:(?<![a-z])(?<!\d-)(?:(?P<prefix>{_PREFIXES})?(?P<unit>{'|'.join(_NATS)})s?"
    r"|(?P<short>[kmg]i?b)s?|(?<=[(\[])(?-i:B)(?=[)\]]))(?![a-z]))"
)
#: A unit that is divided, as in bits/weight, is not that of the whole KL.
_UNIT = re.compile(rf"(?:\bin )?{_UNIT_NAME}(?P<divided> ?/|[ _]per)?")
_WORDS = {"%": -2, "percent": -2, "pct": -2, "‰": -3, "thousand": 3, "million": 6, "k": 3, "M": 6}
_POWER = r"10(?:\^|\*\*)\{?[-−+]?\d+\}?|10⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+|1[eE][-−+]?\d+"
_FACTOR = rf"{_POWER}|1(?:[, ]?0)+|0\.0*1"
#: A plain number needs its sign or word, since (10) may be an equation and (0.01) a δ.
_CLEAR = re.compile(
    rf"[(\[] ?(?:in (?:units of )?|[×x*·] ?|(?={_POWER}))(?P<factor>{_FACTOR})s? *[)\]]"
    r"|(?:\bin |/ ?(?=%))?(?P<word>(?<!\d)(?<!\d )%|‰"
    r"|(?i:(?<![a-z])(?:percent|pct|thousand|million))|(?<=[(\[])[kM](?=[)\]]))(?:s|age)?"
)
#: After an equals sign, a number is a setting, as in "Bound (δ = 1e-3)".
_UNCLEAR = re.compile(
    rf"(?:[×*·/÷]|(?<![A-Za-z\d])x) ?(?:{_FACTOR})(?![\d.])|(?:{_FACTOR}) ?[×*·]"
    r"|(?<!=)(?<!= )(?<![\d.])(?:10(?:\^|\*\*|[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])|1[eE][-−+]?\d)\S*"
    r"|%|(?i:(?<![a-z])(?:billions?|log\d*(?!.loss)|base.?(?:2|10))\b)|(?<=[(\[])K(?=[)\]])|[(\[']1?,?000"
    # Text from a PDF has 103 for 10³, and 10−3 for 10⁻³.
    r"|[×·] ?10\d|(?<=[(\[])10[-−]?[1-9](?= ?[)\]])|(?<!= )(?<= )10(?:[-−–][1-9]|[2-9])(?![\w.])"
)
#: In running text, "95% confidence", "2 million weights" and "δ = 5×10⁻²" scale nothing.
_IN_TEXT = re.compile(
    r"(?<!\d)(?<!\d )(?:(?P<percent>%|\bper ?cent)|(?:[×·]|\bx) ?1[0e]|/ ?1,?000)"
    rf"|(?:\bin |[(\[])(?:thousands|millions|billions|units of|1,?000s|{_POWER})"
    rf"|(?:\bin |[(\[])(?!nats?\b|b\W){_UNIT_NAME}"
    r"|\b(?:multiplied|divided|scaled) by\b|[(\[][kM][)\]]",
    re.I,
)


class Scale(NamedTuple):
    """What a column's numbers are multiplied by: a power of ten, which is exact, and any rest."""

    power: int = 0
    unit: float = 1.0

    def __str__(self) -> str:
        return exact(float(f"{self.unit * 10.0**self.power:.6g}"))


def without_scale(name: str) -> str:
    """A column's name, less whatever looks like a scale."""
    return _UNCLEAR.sub(" ", _CLEAR.sub(" ", _UNIT.sub(r" \g<divided>", name)))


def typed_scale(field: str, label: str, text: str) -> Scale:
    """A scale such as 1000 or 0.693. That of KL may name a unit, as in 8192 bits."""
    number, nats = text, [1.0]
    if field in _DIVERGENCES and (unit := re.search(f"{_UNIT_NAME}$", text)):
        number, nats = text[: unit.start()].strip() or "1", _nats_in(unit)
    factor = parse_number(number) if is_number(number) else 0
    if not 1e-100 < factor < 1e100 or len(nats) > 1:
        examples = "1000, 1 or 8192 bits" if field in _DIVERGENCES else "1000, 0.01 or 1"
        raise TableError(
            f"The scale of {label} must be a number above 0, such as {examples}, got {quote(text)}."
        )
    power = _exponent(factor)
    return Scale(0, factor * nats[0]) if power is None else Scale(power, nats[0])


def header_scale(table: Table, field: str, column: str) -> Scale | None:
    """The scale that the header gives a column, or None if that is unclear."""
    header = _header(table, column)
    nats = _readings(header, field)
    header = _UNIT.sub("", header)
    powers = {_power(found) for found in _CLEAR.finditer(header)} or {0}
    rest = _CLEAR.sub(" ", header)
    if _UNCLEAR.search(rest) or len(powers) > 1 or len(nats) != 1:
        return None
    # With a number, as in (8 bit), the unit may be that of the weights.
    if nats != [1] and re.search(r"\d", rest):
        return None
    # A risk headed (×100) has probably been multiplied already, so only the usual way is applied.
    power = powers.pop()
    if power is None or (power and (power > 0) != (field in _LARGE)):
        return None
    return Scale(power, nats[0])


def question(table: Table, field: str, label: str, column: str) -> str:
    """What to ask about a column whose `header_scale` is unclear."""
    header = _header(table, column)
    if len(nats := _readings(header, field)) > 1:
        scales = [f"{each / _BIT:.0f} bits" for each in nats]
        return (
            f"The unit in the header {quote(header)} may hold {' or '.join(scales)}. Give the "
            f"scale of {label}: one of those, written like “{scales[-1]}”."
        )
    return (
        f"The header {quote(header)} may scale its numbers, and could be read in two ways. Give "
        f"the scale of {label}: the factor that turns the printed numbers into the real ones, or 1 "
        f"for none.{_about_units(header)}"
    )


def about_missing_unit(table: Table, field: str, column: str, typed: str) -> str:
    """A question if a plain scale, such as 8192 under (KB), may not have been meant in nats."""
    nats = _readings(_header(table, column), field)
    if nats in ([], [1]) or not is_number(typed):
        return ""
    if any(math.isclose(parse_number(typed), each, rel_tol=0.01) for each in nats):
        return ""
    return (
        f"The header {quote(column)} names a unit, so the scale {typed} could mean “{typed} bits” "
        f"or “{typed} nats”. Write it with its unit."
    )


def _header(table: Table, column: str) -> str:
    return f"{plain_text(column[:200])} {plain_text(table.units.get(column, '')[:200])}".strip()


def _readings(header: str, field: str) -> list[float]:
    """The nats that the header's unit may hold. There are none if it does not suit the field."""
    found = [unit for unit in _UNIT.finditer(header) if _nats_in(unit) != [1]]
    if not found:
        return [1.0]
    if len(found) > 1 or field not in _DIVERGENCES or (found[0]["divided"] and field == "kl"):
        return []
    return _nats_in(found[0])


def _nats_in(unit: re.Match[str]) -> list[float]:
    """The nats that a match of `_UNIT_NAME` may stand for.

    A KB may have 1,000 bytes or 1,024, and a kb may count bits or bytes.

    >>> [[round(nats) for nats in _nats_in(_UNIT.match(each))] for each in ("KiB", "KB")]
    [[5678], [5545, 5678]]
    """
    if short := unit["short"]:
        prefix, sizes = short[:-1].lower(), [_BYTE] if short.endswith("B") else [_BIT, _BYTE]
    else:
        prefix, sizes = (unit["prefix"] or "").lower(), [_NATS[(unit["unit"] or "byte").lower()]]
    if not prefix:
        return sizes
    if prefix.endswith("i"):
        bases = [1024]
    elif sizes[0] in (_BIT, _BYTE):
        bases = [1000, 1024]
    else:
        bases = [1000]
    power = "kmg".index(prefix[0]) + 1
    return [size * base**power for size in sizes for base in bases]


def caption_scale_note(table: Table, *, skip_percent: bool) -> str:
    """A sentence on a scale in a title, caption or footnote, or "" if they state none."""
    ends = (*table.rows[:100], *table.rows[-10:])
    remarks = (" ".join(row) for row in ends if not any(map(is_printed_number, row[:100])))
    for text in (*table.captions, " ".join(table.heading), *remarks):
        for found in _IN_TEXT.finditer(text := " ".join(text[:5000].split())):
            if not (skip_percent and found["percent"]):
                before, after = text[: found.start()].split(" "), text[found.start() :].split(" ")
                words = (" ".join(before[-5:]) + " ".join(after[:4]))[:120]
                return f"Text by the table may state a scale: {words!r}.{_about_units(words)}"
    return ""


def _about_units(text: str) -> str:
    return " A scale of KL may name its unit, as in “8 bits”." if _UNIT.search(text) else ""


def _exponent(factor: float) -> int | None:
    """The power of ten that `factor` is, if it is one."""
    power = round(math.log10(factor))
    return power if factor == float(f"1e{power}") else None


def _power(found: re.Match[str]) -> int | None:
    if word := found["word"]:
        return _WORDS[word if len(word) == 1 else word.casefold()]
    try:
        return _exponent(parse_number(found["factor"]))
    except ValueError:
        return None
