"""A table as CSV or as LaTeX, escaped so that any text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from pylatexenc import latexencode

from pbcore.tables.numbers import is_number

# A spreadsheet skips leading white space before it looks for a formula.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# A spreadsheet that splits at semicolons or tabs would find further cells inside one cell.
_INNER_FORMULA = re.compile(r'(?<=[;\t])(?=[ "]{0,9}(?:[=@]|[+-][A-Za-z(]))')

#: pylatexenc's commands for most other characters need a package.
_STANDARD = (
    "\\~^<>&%$#_{}–—‘’“”…ßæÆœŒøØłŁαβγδεϵζηθικλμνξπρστυφϕχψωΓΔΘΛΞΠΣΦΨΩ"
    "−≤≥≈∼≠‖√∞±×·÷†‡∗⋆ℓ→←↑↓∈∑′°µ⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻₀₁₂₃₄₅₆₇₈₉"
)
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvdc", strict=True))
_LONGEST_CELL = 200
#: A `tabular` cannot break across pages.
_ROWS_A_PAGE = 40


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


def to_latex(
    header: Sequence[str], rows: Sequence[Sequence[str]], notes: Iterable[str] = ()
) -> str:
    r"""A plain `tabular` for each page of rows, and then the notes. It needs no package.

    >>> to_latex(["name", "risk"], [["net_1", "2%"]]).splitlines()[4]
    'net\\_1 & 2\\% \\\\'
    """
    lines = []
    for start in range(0, len(rows), _ROWS_A_PAGE):
        lines += [
            rf"{{\noindent\footnotesize\begin{{tabular}}{{{'l' * len(header)}}}",
            *(r"\hline", _row(header), r"\hline"),
            *map(_row, rows[start : start + _ROWS_A_PAGE]),
            *(r"\hline", r"\end{tabular}\par}\medskip"),
        ]
    lines += (rf"{{\raggedright\footnotesize {_escape(note)}\par}}" for note in notes)
    return "\n".join([*lines, ""])


def _row(cells: Sequence[str]) -> str:
    short = (cell if len(cell) <= _LONGEST_CELL else cell[:_LONGEST_CELL] + "…" for cell in cells)
    return " & ".join(map(_escape, short)) + r" \\"


def _accent(text: str, at: int) -> tuple[int, str] | None:
    """A rule for a letter with an accent, be they one character, as é is, or two, as r̂ is."""
    for length in (2, 1):
        parts = unicodedata.normalize("NFD", text[at : at + length])
        if re.fullmatch(f"[A-Za-z][{_MARKS}]", parts):
            return length, rf"\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    return None


_COMMANDS = latexencode.get_builtin_uni2latex_dict()
_ENCODER = latexencode.UnicodeToLatexEncoder(
    conversion_rules=[
        latexencode.UnicodeToLatexConversionRule(latexencode.RULE_CALLABLE, _accent),
        latexencode.UnicodeToLatexConversionRule(
            latexencode.RULE_DICT,
            {ord(character): _COMMANDS[ord(character)] for character in _STANDARD}
            # After the \\ that ends a row, the first two would be read as its options.
            | str.maketrans({"[": "{[}", "*": "{*}", "|": r"\textbar"}),
        ),
    ],
    unknown_char_policy=lambda character: f"{{[}}U+{ord(character):04X}]",
    unknown_char_warning=False,
)


@lru_cache(maxsize=4096)
def _escape(text: str) -> str:
    return str(_ENCODER.unicode_to_latex(" ".join(text.split())))
