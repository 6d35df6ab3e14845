"""The rows of a sheet in an Excel workbook (.xlsx)."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

from pbcore.tables import limits
from pbcore.tables.files.layout import Record, Source, is_units
from pbcore.tables.numbers import quote, quote_some
from pbcore.tables.table import JOINER, TableError

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell import Cell
    from openpyxl.worksheet.worksheet import Worksheet

#: The parts of a number format that only pad, colour or label the digits.
_ORNAMENT = re.compile(r'"[^"]*"|[_*\\].|\[[^<>=\]]*\]|[ $€£¥]')
_DIGITS = re.compile(r"[#,]*0(?:\.(?P<zeros>0{1,15})#*)?(?:(?P<power>E[+-]0+)|(?P<percent>%))?")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
#: The library holds a whole row, or a whole list of styles, at many times the size of its XML.
_MOST_AT_ONCE = 2 * 2**20
#: With more kinds of blank text than this, the rows are counted as they are read.
_MOST_BLANK_TEXTS = 20
_STREAMED = re.compile(rb"[</:](?:row|si)\b")
_VALUE = re.compile(rb"<(?:\w{1,20}:)?[vt](?: [^<>]{0,40})?(?<!/)>\s{0,99}[^<\s]")
_PARSED = re.compile(r"xl/(worksheets/[^/]*|styles|workbook|sharedStrings)\.xml|.*\.rels|\[.*")


def is_workbook(data: bytes | str) -> bool:
    """Whether this is a zip archive, as a workbook is."""
    return isinstance(data, bytes) and data.startswith(b"PK\x03\x04")


def sheet_names(data: bytes) -> list[str]:
    """The sheets of a workbook that can hold a table, the hidden ones last."""
    with _open(data) as book:
        return _names(book)


@contextmanager
def read_sheet(data: bytes, sheet: str | None, notes: list[str]) -> Iterator[Source]:
    """The rows of this sheet, or of the first. A formula gives its last saved value."""
    with _open(data) as book:
        names = _names(book)
        listed = quote_some(names)
        if sheet is None and len(names) > 1:
            notes.append(f"Of the sheets {listed}, the first was read.")
        elif sheet is not None and sheet not in names:
            raise TableError(f"The workbook has no sheet {quote(str(sheet))}. It has {listed}.")
        chosen = book[sheet or names[0]]
        try:
            yield _source(chosen)
        except TableError as error:
            if len(names) == 1:
                raise
            where = f"That is the sheet {quote(chosen.title)}, one of {listed}."
            raise TableError(f"{error} {where}") from None


@contextmanager
def _open(data: bytes) -> Iterator["Workbook"]:
    # Deferred: it would add a tenth of a second to every start.
    import openpyxl
    from defusedxml import DefusedXmlException

    # These tell of styles and extensions that would be lost if the workbook were saved again.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")
    try:
        _require_small(data)
        yield openpyxl.load_workbook(
            io.BytesIO(data), read_only=True, data_only=True, keep_links=False
        )
    except TableError:
        raise
    # A damaged archive can raise nearly anything, from zipfile, zlib, XML or the library itself.
    except Exception as error:
        unsafe = isinstance(error.__cause__ or error, DefusedXmlException)
        kind = "its XML defines entities" if unsafe else "it is damaged, or another kind of archive"
        raise TableError(
            f"This cannot be read as a workbook (.xlsx): {kind}. Save it again, or save the "
            "sheet as CSV."
        ) from error


def _require_small(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # zipfile never unpacks more than the size that an entry declares.
        if sum(part.file_size for part in archive.infolist()) > limits.MAX_BYTES:
            raise limits.too_large("Unpacked, the workbook")
        for name in filter(_PARSED.fullmatch, archive.namelist()):
            with archive.open(name) as part:
                while len(piece := part.read(_MOST_AT_ONCE)) == _MOST_AT_ONCE:
                    if not _STREAMED.search(piece):
                        raise TableError(
                            f"The workbook has a row or a list of styles of over "
                            f"{_MOST_AT_ONCE // 2**20} MB, the limit. Save the sheet as CSV."
                        )


def _names(book: "Workbook") -> list[str]:
    return [
        each.title for each in sorted(book.worksheets, key=lambda s: s.sheet_state != "visible")
    ]


def _source(sheet: "Worksheet") -> Source:
    # The library has no public way to a sheet's XML, or to the texts that its cells refer to.
    with sheet._get_source() as part:
        xml = part.read()
    return Source(_records(sheet, _vertical_merges(xml)), ",", size=_filled_rows(sheet, xml))


def _vertical_merges(xml: bytes) -> dict[int, dict[int, int]]:
    """For each line on which merged cells begin, their columns and their last lines."""
    # The library tells of merged cells only if it holds the whole sheet in memory.
    from openpyxl.utils import column_index_from_string

    merged: dict[int, dict[int, int]] = {}
    for found in _MERGED.finditer(xml):
        column = column_index_from_string(found[1].decode()) - 1
        merged.setdefault(int(found[2]), {})[column] = int(found[3])
    return merged


def _filled_rows(sheet: "Worksheet", xml: bytes) -> int:
    """The rows that hold a value, counted in the XML: far quicker than reading them."""
    blanks = [b"%d" % at for at, text in enumerate(sheet._shared_strings) if not text.strip()]
    if len(blanks) > _MOST_BLANK_TEXTS:
        return 0
    if blanks:
        xml = re.sub(rb't="s"[^<>]{0,40}>\s*<[\w:]+>(?:%b)<' % b"|".join(blanks), b"", xml)
    return sum(map(bool, map(_VALUE.search, xml.split(b"row>"))))


def _records(sheet: "Worksheet", merged: dict[int, dict[int, int]]) -> Iterator[Record]:
    # The size that a sheet declares is often wrong.
    sheet.reset_dimensions()
    size = 0
    # By column, the text of the last merged cell and the last line that it covers.
    above: dict[int, tuple[str, int]] = {}
    for line, row in enumerate(sheet.iter_rows(), 1):
        if line > limits.MAX_LINES:
            raise TableError(limits.TOO_MANY_LINES)
        cells = ["" if cell.value is None else _text(cell) for cell in row]
        for column, last in merged.get(line, {}).items():
            if last > line and column < len(cells):
                above[column] = cells[column], last
        # A header that is merged over the row of units must leave that row as it is.
        if above and not is_units(cells):
            above = {column: cell for column, cell in above.items() if cell[1] >= line}
            for column, (text, _) in above.items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = cells[column] or text
        # A sheet stores a repeated text once and a blank not at all, so both are counted here.
        length = sum(map(len, cells)) + len(cells)
        if length > limits.MAX_ROW_LENGTH:
            raise limits.row_too_long(line)
        if (size := size + length) > limits.MAX_BYTES:
            raise limits.too_large("As text, the sheet")
        if any(cells):
            yield Record(line, cells)


def _text(cell: "Cell") -> str:
    """A cell's value, with the zeros and the percent sign that its format shows."""
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).replace(JOINER, "").strip()
    if shown := _format_digits(cell.number_format):
        percent = shown["percent"] or ""
        number = value * 100 if percent else value
        notation = "e" if shown["power"] else "f"
        text = f"{number:.{len(shown['zeros'] or '')}{notation}}"
        # Where the format hides digits, they are kept.
        hidden = f"{float(text):.15g}" != f"{number:.15g}"
        return (f"{number:.15g}" if hidden else text) + percent
    return str(value) if isinstance(value, int) else f"{value:.15g}"


@lru_cache(maxsize=256)
def _format_digits(number_format: str) -> re.Match[str] | None:
    """The digits of a format that fixes them. Its first section is the one for positive numbers."""
    return _DIGITS.fullmatch(_ORNAMENT.sub("", number_format[:255]).partition(";")[0])
