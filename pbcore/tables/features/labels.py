"""The classes in a label column, and how many rows it takes to meet them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pbcore.tables.features.columns import MISSING, category, number_in
from pbcore.tables.numbers import is_number, quote
from pbcore.tables.table import TableError

MAX_CLASSES = 100

ClassKey = tuple[float, str]


def class_key(cell: str) -> ClassKey | None:
    """Equal for 1 and 1.0, and for Yes and yes. Numbers sort first, by value."""
    if (key := category(cell)) in MISSING:
        return None
    value = number_in(cell, ".") if is_number(cell) else math.nan
    return (math.inf, key) if math.isnan(value) else (value, "")


def rows_to_reserve(keys: Sequence[ClassKey | None]) -> int:
    """How many rows to reserve: a tenth, and more while new classes still turn up.

    The decision to stop looks only at the rows taken so far, which leaves the rest independent.
    """
    most = len(keys) // 2
    size = min(max(20, len(keys) // 10), 2000, len(keys) // 3)
    while size < most:
        counts = Counter(key for key in keys[:size] if key is not None)
        # The share of classes seen once estimates the chance of one not yet seen (Good 1953).
        seen_once = sum(count == 1 for count in counts.values())
        if len(counts) > MAX_CLASSES or (len(counts) > 1 and seen_once <= size / 50):
            break
        size = min(size + size // 4, most)
    return size


def reserved_classes(
    label: str, keys: Sequence[ClassKey | None], spellings: Sequence[str], reserved: int
) -> dict[ClassKey, str]:
    """The reserved rows' classes in order, each under its commonest spelling."""
    names: dict[ClassKey, str] = {}
    pairs = Counter(zip(keys[:reserved], spellings[:reserved], strict=True))
    for (key, spelling), _ in pairs.most_common():
        if key is not None:
            names.setdefault(key, spelling[:200])
    column = f"The label column {quote(label)}"
    labelled = reserved - keys[:reserved].count(None)
    if len(names) > min(MAX_CLASSES, max(10, 0.8 * labelled)):
        raise TableError(
            f"{column} has {len(names):,} different values in {labelled:,} rows sampled, like a "
            f"measurement or an identifier. Choose a column of at most {MAX_CLASSES} classes."
        )
    if len(names) > 1:
        return dict(sorted(names.items()))
    # The table is refused either way. The other rows are read only to choose the message.
    everywhere = {key: spelling for key, spelling in zip(keys, spellings, strict=True) if key}
    if not everywhere:
        raise TableError(f"{column} is empty. Choose the column that holds the classes.")
    if len(everywhere) == 1:
        raise TableError(
            f"{column} has one class only, {quote(next(iter(everywhere.values())))}. Choose "
            "another column, or add rows of a second class."
        )
    raise TableError(
        f"{column} has a second class, but so rarely that half of the rows did not show it. Add "
        "rows of the rare classes."
    )


def merging_notes(label: str, spellings: Iterable[str]) -> Iterator[str]:
    """A sentence for each class that is spelled in several ways, unless it is a number."""
    by_class: dict[ClassKey, list[str]] = {}
    for spelling in sorted(set(spellings)):
        key = class_key(spelling)
        if key is not None and key[0] == math.inf:
            by_class.setdefault(key, []).append(spelling)
    for alike in by_class.values():
        if len(alike) > 1:
            yield (
                f"In column {quote(label)}, {' and '.join(map(quote, alike[:5]))} are read as "
                "one class. To keep them apart, rename them so that they differ in more than "
                "letter case, spaces or a full stop."
            )
