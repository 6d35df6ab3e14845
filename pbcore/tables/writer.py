"""A table as CSV, escaped so that no cell can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain

from pbcore.tables.numbers import is_number

# A spreadsheet skips leading white space before it looks for a formula.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# A spreadsheet that splits at semicolons or tabs would find further cells inside one cell.
_INNER_FORMULA = re.compile(r'(?<=[;\t])(?=[ "]{0,9}(?:[=@]|[+-][A-Za-z(]))')


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV text. A cell that a spreadsheet would run as a formula gets a leading apostrophe.

    >>> print(to_csv(["name", "shift"], [["=1+1", "-0.5"]]), end="")
    name,shift
    '=1+1,-0.5
    """
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        map(_escape_formula, r) for r in chain([header], rows)
    )
    return text.getvalue()


def _escape_formula(cell: object) -> str:
    text = str(cell)
    if _FORMULA.match(text) and not is_number(text):
        text = "'" + text
    if ";" in text or "\t" in text:
        text = _INNER_FORMULA.sub("'", text)
    # The csv module may leave a lone carriage return unquoted, where it would start a new row.
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
