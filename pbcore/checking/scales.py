"""A scale in a header, such as (×10³) or (%): applied if it can mean one thing, or asked about."""

import math
import re

from pbcore.tables.markup import plain_text
from pbcore.tables.numbers import is_number, parse_number, quoted
from pbcore.tables.table import Table, TableError

#: Fields whose values are large. A table prints these scaled down, and the others scaled up.
_LARGE = {"kl", "n", "draws", "lam"}
_WORDS = {"%": -2, "percent": -2, "pct": -2, "‰": -3, "thousand": 3, "million": 6, "k": 3, "M": 6}
_POWER = r"10(?:\^|\*\*)\{?[-−+]?\d+\}?|10⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+|1[eE][-−+]?\d+"
_FACTOR = rf"{_POWER}|1(?:[, ]?0)+|0\.0*1"
#: A plain number needs its sign or word, since (10) may be an equation and (0.01) a δ.
_CLEAR = re.compile(
    rf"[(\[] ?(?:in (?:units of )?|[×x*·] ?|(?={_POWER}))(?P<factor>{_FACTOR})s?(?: nats)? ?[)\]]"
    r"|(?:\bin )?(?P<word>(?<!\d)(?<!\d )%|‰|(?i:(?<![a-z])(?:percent|pct|thousand|million))"
    r"|(?<=[(\[])[kM](?=[)\]]))(?:s|age)?"
)
#: After an equals sign, a number is a setting, as in "Bound (δ = 1e-3)".
_UNCLEAR = re.compile(
    rf"(?:[×*·/÷]|(?<![A-Za-z])x) ?(?:{_FACTOR})(?![\d.])|(?:{_FACTOR}) ?[×*·]"
    r"|(?<!=)(?<!= )(?<![\d.])(?:10(?:\^|\*\*|[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])|1[eE][-−+]?\d)\S*"
    r"|%|(?i:(?<![a-z])(?:bits|billions?|log\d*|[km]nats)\b)|(?<=[(\[])K(?=[)\]])|[(\[']1?,?000"
)


def without_scale(name: str) -> str:
    """A column's name, less whatever looks like a scale."""
    return _UNCLEAR.sub(" ", _CLEAR.sub(" ", name))


def power_of_ten(field: str, text: str) -> int:
    """The exponent of a typed scale, such as 3 for 1000."""
    factor = parse_number(text) if is_number(text) else 0
    if factor <= 0 or factor != float(f"1e{round(math.log10(factor))}"):
        raise TableError(
            f"The scale of {field} must be a power of ten, such as 1000, 0.01 or 1, got "
            f"{quoted(text)}."
        )
    return round(math.log10(factor))


def header_power(table: Table, field: str, column: str) -> int | None:
    """The power of ten by which the header scales a column: 0 for none, and None if unclear."""
    own = plain_text(column[:200]) + " " + plain_text(table.units.get(column, "")[:200])
    above = plain_text(table.groups.get(column, "")[:200])
    powers = {_power(found) for found in _CLEAR.finditer(own)}
    if _UNCLEAR.search(_CLEAR.sub(" ", own)) or len(powers) > 1:
        return None
    if not powers:
        # Cells that carry their own percent sign need no answer.
        has_sign = table.rows[0][table.position(column)].endswith("%")
        return None if without_scale(above) != above and not has_sign else 0
    # A risk headed (×100) has probably been multiplied already, so only the usual way is applied.
    power = powers.pop()
    return power if power is not None and (power > 0) == (field in _LARGE) else None


def question(table: Table, field: str, column: str) -> str:
    """What to ask about a column whose `header_power` is unclear."""
    header = " ".join(filter(None, [table.groups.get(column), column, table.units.get(column)]))
    bits = " KL must be in nats, which are 0.693 times the bits." * ("bits" in header.casefold())
    return (
        f"The header {quoted(header)} may scale its numbers, and could be read in two ways.{bits} "
        f"Give the scale of {field}: the factor that turns the printed numbers into the real "
        "ones, or 1 for none."
    )


def _power(found: re.Match[str]) -> int | None:
    if word := found["word"]:
        return _WORDS[word if len(word) == 1 else word.casefold()]
    try:
        return power_of_ten("", found["factor"])
    except ValueError:
        return None
