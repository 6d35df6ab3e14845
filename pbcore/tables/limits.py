"""How large a table may be, and the refusals that name each limit."""

from pbcore.tables.table import TableError

#: In millions of bytes, as the browser's uploader counts them. Its limit in .streamlit/config.toml
#: is the same number, the least that still takes a file of 50 × 2**20 bytes.
MAX_MEGABYTES = 53
MAX_BYTES = MAX_MEGABYTES * 10**6
MAX_ROWS = 200_000
MAX_COLUMNS = 5_000
#: Blank lines and line breaks inside cells do not count as rows, but they take time to read.
MAX_LINES = 10 * MAX_ROWS
MAX_ROW_LENGTH = 250_000
#: Parsing LaTeX is a thousand times slower than splitting a line.
MAX_LATEX = 200_000

_FEWER_ROWS = f"The limit is {MAX_ROWS:,} rows: keep a random sample, or split the file."
TOO_MANY_ROWS = f"The table has too many rows. {_FEWER_ROWS}"
TOO_MANY_LINES = f"The file has more than {MAX_LINES:,} lines. {_FEWER_ROWS}"
TOO_MUCH_LATEX = (
    f"The table has more than {MAX_LATEX:,} characters of LaTeX, the limit. Keep one table, or "
    "save it as CSV with plain numbers."
)


def too_large(what: str) -> TableError:
    return TableError(
        f"{what} is larger than {MAX_MEGABYTES} MB, the limit. Remove columns that you do "
        "not need, or keep a random sample of the rows."
    )


def row_too_long(line: int) -> TableError:
    return TableError(
        f"Line {line} is too long for a row of a table. Give each row a line of its own, with at "
        f"most {MAX_COLUMNS:,} columns and {MAX_ROW_LENGTH:,} characters."
    )
