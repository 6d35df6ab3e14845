"""The one reader of tables, for uploads, pasted text and the command line."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice, pairwise
from os import PathLike
from pathlib import Path

from pbcore.tables import limits
from pbcore.tables.files import delimited, layout, workbook
from pbcore.tables.files.decoding import decode
from pbcore.tables.files.layout import Record, Source
from pbcore.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from pbcore.tables.papers import aligned, markdown
from pbcore.tables.table import JOINER, JoinedRows, Table, TableError, distinct_names

__all__ = ["MAX_BYTES", "MAX_COLUMNS", "MAX_ROWS", "Table", "TableError", "read_file", "read_table"]

_MOST_PRINTED_COLUMNS = 50
#: The commas in tensor(0.1, grad_fn=<MeanBackward0>) part no cells.
_TENSOR_KEYWORDS = re.compile(r"((?:tensor|[Aa]rray)\([^,()\n]{1,40}), \w+=[^()\n]{0,100}\)")
_FENCE = re.compile(r"```[\w-]*\s*")
#: A line that opens a table or ends a row of one, and is no row of CSV that quotes LaTeX.
_LATEX = re.compile(
    r'^[^%,;"\n]{0,200}\\begin\{(tabular|longtable|array|NiceTabular)'
    r'|^[^"&\n]{0,200}&[^"\n]{0,2000}\\\\ *(\\[a-z]+ *)?$',
    re.M,
)


def read_file(
    path: str | PathLike[str], *, header: bool | None = None, sheet: str | None = None
) -> Table:
    r"""Read a table from a file, as `read_table` does. At most 53 MB is ever loaded.

    Parameters
    ----------
    path
        A file of text, such as CSV, or a workbook (.xlsx).
    header
        Whether the table names its columns. The default is to guess. Without names they are
        "column 1", "column 2" and so on.
    sheet
        The name of a workbook's sheet. The default is the first.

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
            f"Cannot read {str(path)!r}: {error.strerror}. Give the path of a table's file."
        ) from error
    return read_table(data, header=header, sheet=sheet)


def read_table(data: bytes | str, *, header: bool | None = None, sheet: str | None = None) -> Table:
    r"""Read a table from the bytes of a file or from pasted text.

    The encoding, the separator and the header row are detected. Titles, units and a last row of
    totals are skipped.

    Parameters
    ----------
    data
        Text with cells separated by commas, tabs, semicolons or spaces, a table in Markdown or
        LaTeX, or the bytes of such a text or of a workbook (.xlsx).
    header
        Whether the table names its columns. The default is to guess. Without names they are
        "column 1", "column 2" and so on.
    sheet
        The name of a workbook's sheet. The default is the first.

    Returns
    -------
    Table
        Its `header`, its `rows` of text, the `lines` on which they begin, and `notes` on what was
        skipped or assumed.

    Raises
    ------
    TableError
        If there is no table, or it has over 53 MB (unpacked), 200,000 rows or 5,000 columns.

    Examples
    --------
    >>> table = read_table("My results\n\nrisk; n\n0,1; 1000\n")
    >>> table.header, table.rows[0], table.lines
    (('risk', 'n'), ('0,1', '1000'), (4,))
    """
    # pandas users write header=0 for a header on the first line, and 0 equals False.
    if not isinstance(header, bool | None):
        raise TableError(f"header must be True, False or None (to guess), got {header!r}.")
    if len(data) > MAX_BYTES:
        raise limits.too_large("The file")
    notes: list[str] = []
    if isinstance(data, bytes) and workbook.is_workbook(data):
        with workbook.read_sheet(data, sheet, notes) as source:
            return _table(source, header, notes)
    if sheet is not None:
        raise TableError(f"sheet is {sheet!r}, but this is no workbook (.xlsx). Leave it out.")
    lines = _lines(data, notes)
    table = _table(_source(lines, header, notes), header, notes)
    if table.delimiter != " " or len(table.header) > _MOST_PRINTED_COLUMNS:
        return table
    return replace(table, spaced=tuple(lines[line - 1] for line in table.lines))


def _lines(data: bytes | str, notes: list[str]) -> list[str]:
    text = _TENSOR_KEYWORDS.sub(r"\1)", decode(data, notes))
    if text.count("\n") > limits.MAX_LINES:
        raise TableError(limits.TOO_MANY_LINES)
    lines = text.split("\n")
    for at, line in enumerate(lines):
        if len(line) > limits.MAX_ROW_LENGTH:
            raise limits.row_too_long(at + 1)
        if line.startswith("```") and _FENCE.fullmatch(line):
            lines[at] = ""
    return lines


def _source(lines: list[str], header: bool | None, notes: list[str]) -> Source:
    if any("\\" in line and _LATEX.match(line) for line in lines[:2000]):
        # Deferred: its parser would slow every start.
        from pbcore.tables.papers.latex import read_latex

        return read_latex("\n".join(lines), notes)
    if found := markdown.find_markdown(lines, notes):
        return found
    delimiter = delimited.find_delimiter(lines)
    if delimiter == " " and header is not False and (found := aligned.find_aligned(lines, notes)):
        return found
    return Source(delimited.read_records(lines, delimiter), delimiter)


def _table(source: Source, header: bool | None, notes: list[str]) -> Table:
    """The table in these records, once it is known which of them is the header."""
    head = [*filter(None, [source.names]), *islice(source.records, layout.SAMPLE)]
    if not head:
        raise TableError("The file is empty. It needs a row of column names, then the data.")
    sample = [record.cells for record in head]
    find = layout.find_first_row if header is False else layout.find_header
    at = 0 if source.names else find(sample)
    if at:
        notes.append(f"The table begins on line {head[at].line}; the text above it was skipped.")
    given, body, units = sample[at], head[at + 1 :], source.units
    if header is None and not source.names and layout.is_data(given, sample[at + 1 :]):
        notes.append(f"Line {head[at].line} looks like data, so the columns were given numbers.")
        header = False
    if header is False:
        given, body = [""] * len(given), head[at:]
    elif body and layout.is_units(body[0].cells):
        line, units = body.pop(0)
        notes.append(f"Line {line} holds units or a rule, so it is no row of data.")
    if source.size - (len(head) - len(body)) > MAX_ROWS:
        raise TableError(limits.TOO_MANY_ROWS)
    width = _width(given, body)
    # numpy.savetxt writes its header as a comment.
    names = distinct_names([given[0].removeprefix("# "), *given[1:width]], notes)
    # Some programs end every row but the header with a separator.
    usual = max(len(given), min((len(record.cells) for record in body), default=0))
    table = _build_table(names, given, chain(body, source.records), source.delimiter, usual, notes)
    return replace(
        table,
        units=dict(zip(names, units, strict=False)),
        captions=(*source.captions, *(" ".join(cells) for cells in sample[:at])),
        heading=tuple(source.heading),
    )


def _width(given: list[str], body: list[Record]) -> int:
    """The number of columns, less those at the end that only a trailing separator made."""

    def used_width(cells: list[str]) -> int:
        return max((at + 1 for at, cell in enumerate(cells) if cell), default=0)

    reach = sorted(used_width(record.cells) for record in body) or [0]
    width = max(used_width(given), min(len(given), reach[len(reach) // 2]))
    if width > MAX_COLUMNS:
        raise TableError(
            f"The table has {width:,} columns, and the limit is {MAX_COLUMNS:,}. Remove those "
            "that you do not need."
        )
    return width


def _build_table(
    header: tuple[str, ...],
    given: list[str],
    records: Iterable[Record],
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
            again = "A repeat of the header was" if repeats == 1 else "Repeats of the header were"
            notes.append(f"{again} skipped.")
        if len(rows) > 2 and _ends_in_totals(rows):
            rows.pop()
            problems.pop(len(rows), None)
            notes.append(f"Line {lines.pop()} is a row of totals, and was skipped.")
    if len(rows) > MAX_ROWS:
        raise TableError(limits.TOO_MANY_ROWS)
    if len(rows) * width > MAX_BYTES:
        raise TableError(
            f"The table has more than {MAX_BYTES:,} cells, the limit. Remove columns that you do "
            "not need."
        )
    if not rows:
        raise TableError("The table has column names but no rows. Add the data below the names.")
    return Table(header, JoinedRows(rows), tuple(lines), delimiter, problems, tuple(notes))


def _width_problem(cells: list[str], width: int, usual: int, delimiter: str) -> str | None:
    """Why a row of another width cannot be trusted, if it cannot."""
    # An unquoted 55,000 shifts the later cells even where the last of them is blank.
    split_number = (
        delimiter == ","
        and len(cells) > usual
        and any(left.isdigit() and right[:1].isdigit() for left, right in pairwise(cells))
    )
    is_long = any(cells[width:]) or split_number
    problem = f"it has {'more' if is_long else 'fewer'} cells than the {width} columns"
    if delimiter == " " and (is_long or len(cells) < width):
        return f"{problem}. Separate them by commas or tabs"
    if is_long and delimiter not in "&|":
        return f"{problem}. Put quotes round any value that holds {delimiter!r}"
    return problem if is_long else None


def _ends_in_totals(rows: list[str]) -> bool:
    # Where other rows begin with the same word, it is a category.
    start = rows[-1].partition(JOINER)[0]
    is_total = start.casefold().rstrip(":") in ("total", "totals", "grand total", "sum")
    return is_total and sum(row.startswith(start + JOINER) for row in rows) == 1
