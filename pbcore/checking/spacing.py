"""Where one space may part two cells or stand inside one, as in 55 000 and ResNet 18.

The extra word of such a cell can make up for a name of two words in the header. The counts then
agree, and every column between the two is read from its neighbour. So this asks.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from pbcore.checking.fields import TEXT_FIELDS, candidates, is_known
from pbcore.tables.numbers import quote
from pbcore.tables.papers.aligned import GROUPED, ONE_CELL_OR_TWO
from pbcore.tables.papers.printed import WRAPPED
from pbcore.tables.table import Table, TableError, distinct_names


def require_clear_columns(table: Table, columns: Mapping[str, str]) -> None:
    """Ask if joining two cells, and two names of the header, would change a field's numbers."""
    header = table.header
    if not table.spaced or (header == distinct_names([""] * len(header), []) and not table.heading):
        return
    # A gap is known by the column on its left.
    pairs = dict(enumerate(pairwise(header)))
    loose = [gap for gap, names in pairs.items() if not all(map(is_known, names))]
    is_cut = bool(table.heading) or any(is_known(" ".join(names)) for names in pairs.values())
    read = {header.index(name) for field, name in columns.items() if field not in TEXT_FIELDS}
    texts = {*candidates(header)["name"], columns.get("bound")}

    def matters(gap: int) -> bool:
        moved = (range(gap + 1, at + 1) if gap < at else range(at, gap + 2) for at in loose)
        return is_cut or any(read.intersection((gap, *each)) for each in moved)

    gaps = [gap for gap, (_, right) in pairs.items() if right not in texts and matters(gap)]
    # Groups of digits come first, since "net 55 000" is more likely two cells than "net 55" is one.
    for pattern in (GROUPED, ONE_CELL_OR_TWO):
        _require_none(table, pattern, gaps)


def require_clear_numbers(table: Table) -> None:
    """The same for quantities down the side, where one number may stand under two columns."""
    _require_none(table, GROUPED, range(len(table.header) - 1))


def _require_none(table: Table, pattern: re.Pattern[str], gaps: Sequence[int]) -> None:
    for number, cells, line in zip(table.lines, table.rows, table.spaced, strict=False):
        for gap in gaps:
            pair = f"{cells[gap].rpartition(' ')[2]} {cells[gap + 1]}"
            if pattern.match(pair) and pair in line and not WRAPPED.search(pair):
                raise TableError(
                    f"On line {number}, {quote(pair)} may be one cell or two, which would move "
                    "the other columns. Throughout the table, remove such a space if it is inside "
                    "a cell, and double it if it parts two."
                )
