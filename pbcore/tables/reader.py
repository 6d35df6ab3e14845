"""The one reader of tables, for uploads, pasted text and the command line."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from pbcore.tables import layout
from pbcore.tables.decoding import decode
from pbcore.tables.table import JOINER, Rows, Table, TableError, distinct_names

__all__ = ["MAX_BYTES", "MAX_COLUMNS", "MAX_ROWS", "Table", "TableError", "read_file", "read_table"]

MAX_BYTES = 50 * 2**20
MAX_ROWS = 200_000
MAX_COLUMNS = 5_000
#: Blank lines and line breaks inside cells do not count as rows, but they take time to read.
_MAX_LINES = 10 * MAX_ROWS
_MAX_ROW_LENGTH = 250_000
#: How many records at the top of the file decide its layout.
_SAMPLE = 60

_DECLARED = re.compile(r'"?sep=([,;|\t ])"?[,;\t ]*', re.I)
_FENCE = re.compile(r"```[\w-]*\s*")
_FEWER_ROWS = f"The limit is {MAX_ROWS:,} rows: keep a random sample, or split the file."


class _Record(NamedTuple):
    line: int
    cells: list[str]


def read_file(path: str | PathLike[str], *, header: bool | None = None) -> Table:
    r"""Read a table from a file, as `read_table` does. At most 50 MB is ever loaded.

    Parameters
    ----------
    path
        A CSV or TSV file.

    Returns
    -------
    Table
        Its `header`, its `rows` of text, the `lines` on which they begin, and `notes` on what was
        skipped or assumed.

    Raises
    ------
    TableError
        If the file cannot be opened, or `read_table` refuses it.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = pathlib.Path(folder.name, "table.csv")
    >>> _ = path.write_text("risk,n\n0.1,1000\n")
    >>> read_file(path).header
    ('risk', 'n')
    >>> folder.cleanup()
    """
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TableError(
            f"Cannot read {str(path)!r}: {error.strerror}. Give the path of a CSV or TSV file."
        ) from error
    return read_table(data, header=header)


def read_table(data: bytes | str, *, header: bool | None = None) -> Table:
    r"""Read a table from the bytes of a file or from pasted text.

    The encoding, the separator and the header row are detected. Titles, units and a last row of
    totals are skipped.

    Parameters
    ----------
    data
        Bytes or text, with cells separated by commas, tabs, semicolons, bars or spaces.

    Returns
    -------
    Table
        Its `header`, its `rows` of text, the `lines` on which they begin, and `notes` on what was
        skipped or assumed.

    Raises
    ------
    TableError
        If there is no table, or it has over 50 MB, 200,000 rows or 5,000 columns.

    Examples
    --------
    >>> table = read_table("My results\n\nrisk; n\n0,1; 1000\n")
    >>> table.header, table.rows[0], table.lines
    (('risk', 'n'), ('0,1', '1000'), (4,))
    """
    if len(data) > MAX_BYTES:
        raise TableError(
            f"The file is larger than {MAX_BYTES // 2**20} MB, the limit. Remove columns that "
            "you do not need, or keep a random sample of the rows."
        )
    lines, notes = _lines(data)
    delimiter = _find_delimiter(lines)
    records = _records(lines, delimiter)
    head = list(islice(records, _SAMPLE))
    if not head:
        raise TableError("The file is empty. It needs a row of column names, then the data.")

    sample = [record.cells for record in head]
    at = layout.find_first_row(sample) if header is False else layout.find_header(sample)
    if at:
        notes.append(f"The table begins on line {head[at].line}; the text above it was skipped.")
    first, body = head[at], head[at + 1 :]
    given = first.cells
    if header is None and layout.is_data(given, sample[at + 1 :]):
        notes.append(f"Line {first.line} looks like data, so the columns were given numbers.")
        header = False
    if header is False:
        given, body = [""] * len(given), head[at:]
    elif body and layout.is_units(body[0].cells):
        notes.append(f"Line {body.pop(0).line} holds units or a rule, and was skipped.")
    # numpy.savetxt writes its header as a comment.
    names = distinct_names([given[0].removeprefix("# "), *given[1 : _width(given, body)]], notes)
    # Some programs end every row but the header with a separator.
    usual = max(len(given), min((len(record.cells) for record in body), default=0))
    return _build_table(names, given, chain(body, records), delimiter, usual, notes)


def _lines(data: bytes | str) -> tuple[list[str], list[str]]:
    text, notes = decode(data)
    if text.count("\n") > _MAX_LINES:
        raise TableError(f"The file has more than {_MAX_LINES:,} lines. {_FEWER_ROWS}")
    lines = text.split("\n")
    for at, line in enumerate(lines):
        if len(line) > _MAX_ROW_LENGTH:
            raise _too_long(at + 1)
        if line.startswith("```") and _FENCE.fullmatch(line):
            lines[at] = ""
    return lines, notes


def _find_delimiter(lines: list[str]) -> str:
    """The separator. Lines are changed in place, never removed, so that they keep their numbers."""
    if declared := _DECLARED.fullmatch(lines[0]):
        lines[0] = ""
        return declared[1]
    sample = islice((line[:20_000].strip(" ") for line in lines if line.strip()), _SAMPLE)
    delimiter = layout.find_delimiter(list(sample))
    if delimiter in "| ":
        lines[:] = (line.strip().removeprefix("|").removesuffix("|") for line in lines)
    return delimiter


def _records(lines: list[str], delimiter: str) -> Iterator[_Record]:
    """The records that hold anything, with stripped cells."""
    start = 0

    def feed() -> Iterator[str]:
        length = 0
        for at, line in enumerate(lines):
            length = len(line) + (length + 1 if at > start else 0)
            if length > _MAX_ROW_LENGTH:
                raise _open_quote(start + 1)
            yield line + "\n" if line.strip(delimiter + " ") or at > start else ""
        if start < len(lines):
            raise _open_quote(start + 1)

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            end = reader.line_num
            if end > start + 1:
                # Two stray quotes would merge the rows between them. Strict mode raises on that.
                next(csv.reader(lines[start:end], reader.dialect, strict=True))
            if any(cells := list(map(str.strip, cells))):
                yield _Record(start + 1, cells if lines[start].isascii() else _composed(cells))
            start = end
    except csv.Error:
        raise (_open_quote if '"' in lines[start] else _too_long)(start + 1) from None


def _composed(cells: list[str]) -> list[str]:
    # Composing accents takes quadratic time, and long text is never compared anyway.
    return [unicodedata.normalize("NFC", cell) if len(cell) < 200 else cell for cell in cells]


def _width(given: list[str], body: list[_Record]) -> int:
    """The number of columns, less those at the end that only a trailing separator made."""

    def used(cells: list[str]) -> int:
        return max((at + 1 for at, cell in enumerate(cells) if cell), default=0)

    reach = sorted(used(record.cells) for record in body) or [0]
    width = max(used(given), min(len(given), reach[len(reach) // 2]))
    if width > MAX_COLUMNS:
        raise TableError(
            f"The table has {width:,} columns, and the limit is {MAX_COLUMNS:,}. Remove those "
            "that you do not need."
        )
    return width


def _build_table(
    header: tuple[str, ...],
    given: list[str],
    records: Iterable[_Record],
    delimiter: str,
    usual: int,
    notes: list[str],
) -> Table:
    width = len(header)
    rows: list[str] = []
    lines: list[int] = []
    problems: dict[int, str] = {}
    repeats = 0
    for line, cells in records:
        if cells == given:
            repeats += 1
            continue
        # Short rows are padded, so a small file could otherwise grow without limit.
        if len(rows) > MAX_ROWS or len(rows) * width > MAX_BYTES:
            break
        if len(cells) != width:
            if problem := _width_problem(cells, width, usual, delimiter):
                problems[len(rows)] = problem
            cells = cells[:width] + [""] * (width - len(cells))
        rows.append(JOINER.join(cells))
        lines.append(line)
    else:
        if repeats:
            notes.append(f"The header comes again on {repeats:,} more line(s), which were skipped.")
        if len(rows) > 2 and _ends_in_totals(rows):
            rows.pop()
            problems.pop(len(rows), None)
            notes.append(f"Line {lines.pop()} is a row of totals, and was skipped.")
    if len(rows) > MAX_ROWS:
        raise TableError(f"The table has too many rows. {_FEWER_ROWS}")
    if len(rows) * width > MAX_BYTES:
        raise TableError(
            f"The table has more than {MAX_BYTES:,} cells, the limit. Remove columns that you do "
            "not need."
        )
    if not rows:
        raise TableError("The table has column names but no rows. Add the data below the names.")
    return Table(header, Rows(rows), tuple(lines), delimiter, problems, tuple(notes))


def _width_problem(cells: list[str], width: int, usual: int, delimiter: str) -> str | None:
    """Why a row of another width cannot be trusted, if it cannot."""
    # An unquoted 55,000 shifts the later cells even where the last of them is blank.
    split_number = (
        delimiter == ","
        and len(cells) > usual
        and any(left.isdigit() and right[:1].isdigit() for left, right in pairwise(cells))
    )
    if any(cells[width:]) or split_number:
        return (
            f"it has more cells than the {width} columns. Put quotes round any value that "
            f"holds {delimiter!r}"
        )
    if delimiter == " " and len(cells) < width:
        return f"it has fewer cells than the {width} columns. Separate them by commas or tabs"
    return None


def _ends_in_totals(rows: list[str]) -> bool:
    # Where other rows begin with the same word, it is a category.
    start = rows[-1].partition(JOINER)[0]
    is_total = start.casefold().rstrip(":") in ("total", "totals", "grand total", "sum")
    return is_total and sum(row.startswith(start + JOINER) for row in rows) == 1


def _open_quote(line: int) -> TableError:
    return TableError(
        f'A quote (") that opens on line {line} does not close where a cell ends. Close it, or '
        "remove it."
    )


def _too_long(line: int) -> TableError:
    return TableError(
        f"Line {line} is too long for a row of a table. Give each row a line of its own, with at "
        f"most {MAX_COLUMNS:,} columns and {_MAX_ROW_LENGTH:,} characters."
    )
