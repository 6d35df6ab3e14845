"""The rows of a text whose cells one character separates, as in CSV."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from pbcore.tables import limits
from pbcore.tables.files import layout
from pbcore.tables.files.layout import Record
from pbcore.tables.table import TableError

_DECLARED = re.compile(r'"?sep=([,;|\t ])"?[,;\t ]*', re.I)


def find_delimiter(lines: list[str]) -> str:
    """The separator. Lines are changed in place, never removed, so that they keep their numbers."""
    if declared := _DECLARED.fullmatch(lines[0]):
        lines[0] = ""
        return declared[1]
    sample = islice((line[:20_000].strip(" ") for line in lines if line.strip()), layout.SAMPLE)
    delimiter = layout.find_delimiter(list(sample))
    if delimiter == "|":
        lines[:] = (line.strip().removeprefix("|").removesuffix("|") for line in lines)
    return delimiter


def read_records(lines: list[str], delimiter: str) -> Iterator[Record]:
    """The records that hold anything, with stripped cells."""
    if delimiter == " ":
        lines = [line.strip() for line in lines]
    start = 0

    def feed() -> Iterator[str]:
        length = 0
        for at, line in enumerate(lines):
            length = len(line) + (length + 1 if at > start else 0)
            if length > limits.MAX_ROW_LENGTH:
                raise TableError(
                    f"The row that begins on line {start + 1} has over {limits.MAX_ROW_LENGTH:,} "
                    "characters, the limit. Close any quote that it leaves open."
                )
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
                yield Record(start + 1, cells if lines[start].isascii() else _normalise(cells))
            start = end
    except csv.Error as error:
        if "field limit" not in str(error):
            raise _open_quote(start + 1) from None
        or_close = ", or close the quote that opens there" if reader.line_num > start + 1 else ""
        raise TableError(
            f"A cell on line {start + 1} is longer than {csv.field_size_limit():,} characters, the "
            f"limit. Shorten it{or_close}."
        ) from None


def _normalise(cells: list[str]) -> list[str]:
    # Composing accents takes quadratic time, and long text is never compared anyway.
    return [unicodedata.normalize("NFC", cell) if len(cell) < 200 else cell for cell in cells]


def _open_quote(line: int) -> TableError:
    return TableError(
        f'A quote (") that opens on line {line} does not close where a cell ends. Close it, or '
        "remove it."
    )
