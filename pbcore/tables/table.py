"""A table of text cells, stored compactly."""

import inspect
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import overload

from pbcore.tables.numbers import Mark, quote

#: Joins the cells of a stored row. The reader removes it from the text.
JOINER = "\x1f"
#: Packages whose frames can stand between the caller and a warning.
_LIBRARIES = ("pbcore.", "sklearn.", "torch.")


class TableError(ValueError):
    """A table cannot be read, or cannot be used as asked.

    The functions that read, encode and check tables raise this ValueError. Its message gives the
    reason and what to change.

    Examples
    --------
    >>> from pbcore.tables.reader import read_table
    >>> read_table("")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
        ...
    pbcore.tables.table.TableError: The file is empty. ...
    """


class TableWarning(UserWarning):
    """Part of a table was dropped, filled in or guessed. The message says which, and why.

    Examples
    --------
    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("ignore", TableWarning)
    """


def warn(message: str) -> None:
    """Give a `TableWarning` from the first line outside pbcore, however deep the call is."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith(_LIBRARIES):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, TableWarning, stacklevel=level)


class JoinedRows(Sequence[tuple[str, ...]]):
    """Rows stored as one string each. A string for every cell can take 20 times the file's size."""

    def __init__(self, joined: Iterable[str]) -> None:
        self.joined = tuple(joined)

    def __len__(self) -> int:
        return len(self.joined)

    @overload
    def __getitem__(self, index: int) -> tuple[str, ...]: ...
    @overload
    def __getitem__(self, index: slice) -> list[tuple[str, ...]]: ...
    def __getitem__(self, index: int | slice) -> tuple[str, ...] | list[tuple[str, ...]]:
        if isinstance(index, slice):
            return [tuple(row.split(JOINER)) for row in self.joined[index]]
        return tuple(self.joined[index].split(JOINER))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, JoinedRows) and self.joined == other.joined

    def __repr__(self) -> str:
        return f"<{len(self):,} rows>"


@dataclass(frozen=True)
class Table:
    """Distinct column names over rows of stripped text, every row as wide as the header."""

    header: tuple[str, ...]
    rows: JoinedRows
    #: The line of the file on which each row begins, counted from 1.
    lines: tuple[int, ...] = field(repr=False)
    delimiter: str = ","
    #: Why the cells of a row cannot be matched to the columns, by position in `rows`.
    problems: Mapping[int, str] = field(default_factory=dict, repr=False)
    #: Sentences on what the reader skipped or assumed.
    notes: tuple[str, ...] = ()
    #: Text that qualifies a column's name, such as (×10³).
    units: Mapping[str, str] = field(default_factory=dict, repr=False)
    #: Text that was skipped and may speak of any column: a title, a caption, a footnote.
    captions: tuple[str, ...] = field(default=(), repr=False)
    #: Each row as it was written, if spaces separate the cells and may also stand inside them.
    spaced: tuple[str, ...] = field(default=(), repr=False)
    #: The words of a header that could not be shared out among the columns.
    heading: tuple[str, ...] = field(default=(), repr=False)
    #: The columns that a data frame declares to hold categories, even if they look like numbers.
    categorical: tuple[str, ...] = field(default=(), repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def usual_mark(self) -> Mark:
        """The decimal mark to assume where no cell shows one. Only a point suits CSV and LaTeX."""
        return "." if self.delimiter in ",&" else None

    def position(self, name: str) -> int:
        """Where the column is. Letter case counts only if two names differ by it alone."""
        if (plain := " ".join(str(name).split())) in self.header:
            return self.header.index(plain)
        wanted = plain.casefold()
        alike = [i for i, column in enumerate(self.header) if column.casefold() == wanted]
        if len(alike) == 1:
            return alike[0]
        shown = self.header
        if len(shown) > 12:
            shown = tuple(get_close_matches(wanted[:40], [c[:40] for c in shown], 5, cutoff=0))
        raise TableError(
            f"The table has no column {quote(str(name))}. Choose one such as "
            f"{', '.join(map(quote, shown))}."
        )

    def name(self, name: str) -> str:
        """A column's name as the header spells it."""
        return self.header[self.position(name)]

    def column(self, name: str) -> list[str]:
        """The cells under one name."""
        at = self.position(name)
        return [row.split(JOINER, at + 1)[at] for row in self.rows.joined]


def distinct_names(given: Sequence[str], notes: list[str]) -> tuple[str, ...]:
    """Names for the columns: a blank one is numbered, and so is a repeated one, with a note."""
    names: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for at, cell in enumerate(given):
        name = base = " ".join(cell.split()) or f"column {at + 1}"
        while name in names:
            copies[base] += 1
            name = f"{base} ({copies[base] + 1})"
        names[name] = None
    if copies:
        notes.append(f"Repeated column names, such as {quote(next(iter(copies)))}, were numbered.")
    return tuple(names)
