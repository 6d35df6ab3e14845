"""CSV and LaTeX export, escaped so that no cell can run as a formula or a command."""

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

_GREEK = dict(
    zip(
        "αβγδεζηθκλμνξπρστφχψωΓΔΘΛΠΣΦΨΩ",
        "alpha beta gamma delta varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau "  # noqa: SIM905
        "phi chi psi omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega".split(),
        strict=True,
    )
)
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {letter: f"$\\{name}$" for letter, name in _GREEK.items()}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After the \\ that ends a row, these two would be read as its options.
        "[": "{[}",
        "*": "{*}",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "≈": r"$\approx$",
        "−": "$-$",
        "′": "$'$",
        "‖": r"$\|$",
        "√": r"$\surd$",
        "∞": r"$\infty$",
        "⁻": "$^-$",
    }
)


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


def to_latex(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    r"""A `tabular` that needs no package, with every special character escaped.

    >>> print(to_latex(["name", "risk"], [["net_1", "2%"]]), end="")
    \begin{tabular}{ll}
    \hline
    name & risk \\
    \hline
    net\_1 & 2\% \\
    \hline
    \end{tabular}
    """

    def line(cells: Sequence[object]) -> str:
        escaped = (" ".join(_text(cell).split()).translate(_LATEX) for cell in cells)
        return " & ".join(escaped) + r" \\"

    top = [rf"\begin{{tabular}}{{{'l' * len(header)}}}", r"\hline", line(header), r"\hline"]
    return "\n".join([*top, *map(line, rows), r"\hline", r"\end{tabular}", ""])


def _text(cell: object) -> str:
    return "" if cell is None else str(cell)


def _escape_formula(cell: object) -> str:
    text = _text(cell)
    if _FORMULA.match(text) and not is_number(text):
        text = "'" + text
    if ";" in text or "\t" in text:
        text = _INNER_FORMULA.sub("'", text)
    # The csv module may leave a lone carriage return unquoted, where it would start a new row.
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
