"""Tables whose shape shows only to one who knows the names of the fields."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile

from pbcore.checking.fields import is_known, named_fields
from pbcore.checking.spacing import require_clear_numbers
from pbcore.tables.files.layout import is_units
from pbcore.tables.limits import MAX_COLUMNS
from pbcore.tables.numbers import quote
from pbcore.tables.papers.printed import is_printed_number
from pbcore.tables.table import JOINER, JoinedRows, Table, TableError, distinct_names

_MOST_WORDS, _MOST_WORDS_A_NAME = 60, 4
#: The names of a header's columns, and how well they fit: a higher score is better.
_Split = tuple[tuple[int, int], tuple[str, ...]]


def arrange(table: Table, *, transposed: bool | None = None) -> Table:
    r"""The table with a named column for each quantity, and a note on any change.

    Parameters
    ----------
    table
        A table from `read_table` or `read_file`.
    transposed
        Whether the quantities run down the side. By default they do if the first column names
        more of them than the header does.

    Examples
    --------
    >>> from pbcore.tables.reader import read_table
    >>> arrange(read_table("model,a,b\nrisk,0.1,0.2\nKL,5,9")).header
    ('model', 'risk', 'KL')
    """
    if table.heading:
        table = _name_columns(table)
    if len(table.header) == 1:
        hint = "Each line holds one cell. If this is from a PDF, copy it with pdftotext -layout."
        return _with_note(table, hint)
    turnable = _with_whole_row_names(table)
    if transposed is None:
        side = _quantities([row[0] for row in turnable.rows[:100]])
        transposed = side > max(1, _quantities(table.header))
    return _transpose(turnable) if transposed else table


def _with_note(table: Table, note: str) -> Table:
    """A table may be arranged twice, and must not get the note twice."""
    return table if note in table.notes else replace(table, notes=(*table.notes, note))


def _with_whole_row_names(table: Table) -> Table:
    """Where every row's name has several words, single spaces have cut it into columns."""
    if not table.spaced or len(table) >= MAX_COLUMNS:
        return table
    columns = zip(*table.rows, strict=True)
    cut = len(list(takewhile(lambda cells: not any(map(is_printed_number, cells)), columns)))
    if not 1 < cut < len(table.header):
        return table
    rows = JoinedRows(JOINER.join((" ".join(row[:cut]), *row[cut:])) for row in table.rows)
    return replace(table, header=table.header[cut - 1 :], rows=rows)


def _quantities(names: Sequence[str]) -> int:
    return len(named_fields(names) - {"name", "bound"})


def _transpose(table: Table) -> Table:
    if len(table) >= MAX_COLUMNS:
        raise TableError(
            f"With its quantities down the side, a table needs fewer than {MAX_COLUMNS:,} rows. "
            f"This one has {len(table):,}."
        )
    require_clear_numbers(table)
    for row, why in table.problems.items():
        raise TableError(f"Line {table.lines[row]} cannot be read: {why}.")
    side, *columns = zip(table.header, *table.rows, strict=True)
    notes = [*table.notes, "The quantities run down the side, so each column was read as a row."]
    header = distinct_names(side, notes)
    has_units = len(columns) > 1 and is_units(columns[0][1:])
    units = dict(zip(header, columns.pop(0), strict=True)) if has_units else {}
    rows = JoinedRows(map(JOINER.join, columns))
    captions = (*table.captions, *table.header, " ".join(table.heading))
    # Such a row has no line of its own.
    lines = (0,) * len(rows)
    return Table(header, rows, lines, table.delimiter, {}, tuple(notes), units, captions)


def _name_columns(table: Table) -> Table:
    """Shares the words of the header among the columns, if one way names the most fields."""
    words = table.heading
    is_text = not is_printed_number(table.rows[0][0])
    splits = _best_splits(words, len(table.header), is_text) if len(words) <= _MOST_WORDS else []
    if len(splits) != 1 or not _quantities(splits[0]):
        note = f"Its words, from {quote(' '.join(words))} on, fit the columns in no one way."
        return _with_note(table, note)
    notes = [note for note in table.notes if not note.endswith("were given numbers.")]
    header = distinct_names(splits[0], notes)
    notes.append(f"The header's words were grouped as {', '.join(map(quote, header))}.")
    return replace(table, header=header, notes=tuple(notes), heading=())


def _best_splits(words: Sequence[str], width: int, first_is_text: bool) -> list[tuple[str, ...]]:
    """Up to two best ways to cut `words` into `width` names, if they differ in the known names."""

    is_field = cache(is_known)

    @cache
    def best(start: int, count: int) -> list[_Split]:
        if not count or start == len(words):
            return [((0, 0), ())] if (start, count) == (len(words), 0) else []
        found: list[_Split] = []
        for end in range(start + 1, min(start + _MOST_WORDS_A_NAME, len(words)) + 1):
            name = " ".join(words[start:end])
            misplaced = first_is_text and count == width and _quantities([name])
            known = end - start if is_field(name) and not misplaced else 0
            # A capital more likely begins a name than continues one.
            capitals = sum(word[0].isupper() for word in words[start + 1 : end])
            found += [
                ((score[0] + known, score[1] - capitals), (name, *rest))
                for score, rest in best(end, count - 1)
            ]
        return highest(found)

    def highest(found: list[_Split]) -> list[_Split]:
        top = max((score for score, _ in found), default=None)
        distinct = {
            tuple(name if is_field(name) else "" for name in names): (score, names)
            for score, names in found
            if score == top
        }
        return list(distinct.values())[:2]

    splits = list(best(0, width))
    if first_is_text:
        # The names of the rows often have no heading.
        splits += [(score, ("", *names)) for score, names in best(0, width - 1)]
    return [names for _, names in highest(splits)]
