"""The units in which papers give KL, and how many nats each holds."""

import math
import re

_BIT, _BYTE = math.log(2), 8 * math.log(2)
_WORDS = {"nat": 1.0, "bit": _BIT, "shannon": _BIT, "byte": _BYTE}
_WORDS |= dict.fromkeys(("hartley", "dit"), math.log(10))
_PREFIXES = "kilo|mega|giga|kibi|mebi|gibi|[kmg]i?"
#: A lone B is a unit only in brackets, since it also names a model or a bound.
UNIT = (
    rf"(?i:(?<![a-z])(?<!\d-)(?:(?P<prefix>{_PREFIXES})?(?P<unit>{'|'.join(_WORDS)})s?"
    r"|(?P<short>[kmg]i?b)s?|(?<=[(\[])(?-i:B)(?=[)\]]))(?![a-z]))"
)


def readings(unit: re.Match[str]) -> list[float]:
    """The nats that a match of `UNIT` may stand for.

    A KB may have 1,000 bytes or 1,024, and a kb may count bits or bytes.

    >>> [[round(nats) for nats in readings(re.match(UNIT, each))] for each in ("KiB", "KB")]
    [[5678], [5545, 5678]]
    """
    if short := unit["short"]:
        prefix, sizes = short[:-1].lower(), [_BYTE] if short.endswith("B") else [_BIT, _BYTE]
    else:
        prefix, sizes = (unit["prefix"] or "").lower(), [_WORDS[(unit["unit"] or "byte").lower()]]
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


def as_scale(nats: float) -> str:
    """One of those readings as the scale that a user would type."""
    return f"{nats / _BIT:.0f} bits"
