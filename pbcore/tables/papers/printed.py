"""A cell as papers print it: in Markdown or LaTeX, with a spread or a footnote's mark, as 55k."""

import re
from functools import lru_cache
from typing import NamedTuple

from pbcore.tables.numbers import is_number

_EMPHASIS = re.compile(
    "|".join(
        rf"(?<![\w*])({mark}{{1,3}})([^\s{mark}][^{mark}]*)(?<=\S)\{2 * at + 1}(?!\w)"
        for at, mark in enumerate((r"\*", "_", "`"))
    )
)
_TAG = re.compile(r"</?(?:b|i|u|em|strong|sub|sup)>|<br ?/?>")
_TAG_TEXT = {"<sub>": "_", "<sup>": "^"}
_LATEX = re.compile(r"\$.+\$|\\[A-Za-z,;!( ]|\{,\}")
_BARE_PERCENT = re.compile(r"(?<!\\)%")

#: What follows a number and is no part of its value.
_SPREAD = r" ?[_^]?(?:±|\+/?[-−]) ?[\d.,]+(?:[eE][-−+]?\d+)?"
_BRACKETS = r" ?[(\[](?:±|\+/?-)? ?[\d.][\d.,;%eE –−-]*[)\]]"
_MARKS = r" ?\^?[*∗⋆†‡§¶ᵃᵇᶜᵈ]+|\^[a-z]"
#: The same, for finding where such a number ends in a line of words.
DECORATION = f"{_SPREAD}|{_BRACKETS}|{_MARKS}"

_PLAIN = re.compile(r"[\d.,eE%+-]*")
_ENCLOSED = re.compile(rf"\(([\d.,]+)({_SPREAD})\)(.*)")
_DECORATED = re.compile(
    rf"[≈~∼]? ?(?P<number>.*?[\d%kKM⁰¹²³⁴⁵⁶⁷⁸⁹])(?:{_MARKS})?"
    rf"(?:(?P<spread>{_SPREAD})(?P<percent> ?%)?|(?P<brackets>{_BRACKETS}))?(?:{_MARKS})?"
)
_SPREAD_SIZE = re.compile(r"[ _^(±+/−-]*(\d*[.,]?\d+(?:[eE][-+]?\d+)?) ?%?\)?")
_MULTIPLE = re.compile(r"(.*\d) ?([kKM])")
#: A number as torch and NumPy print it.
WRAPPED = re.compile(r"(?:tensor|[Aa]rray|(?:np|numpy)\.\w+)\(\[*([^,()\[\]]+)\]*(?:, \w+=.*)?\)")
_LONGEST = 200


def has_latex(cell: str) -> bool:
    return len(cell) <= _LONGEST and bool(_LATEX.search(cell))


def without_emphasis(cell: str) -> str:
    """A cell of a Markdown table as it is shown.

    >>> [without_emphasis(cell) for cell in ("**0.16** ± 0.1", "0.16*", "kl_over_n")]
    ['0.16 ± 0.1', '0.16*', 'kl_over_n']
    """
    if len(cell) > _LONGEST:
        return cell
    cell = _TAG.sub(lambda tag: " " if "br" in tag[0] else _TAG_TEXT.get(tag[0], ""), cell)
    # Twice, for emphasis inside emphasis.
    for _ in range(2):
        cell = _EMPHASIS.sub(r"\2\4\6", cell)
    return cell.replace("\\*", "*").strip()


@lru_cache(maxsize=8192)
def plain_text(cell: str) -> str:
    r"""A cell as it would be printed, in whichever of the two it is written.

    >>> plain_text(r"**$\delta$**"), plain_text(r"\textbf{55\,000}")
    ('δ', '55 000')
    """
    cell = without_emphasis(cell)
    if not has_latex(cell):
        return cell.replace("\\%", "%")
    # Deferred: most tables hold no LaTeX, and its parser would slow every start.
    from pbcore.tables.papers.latex_text import text_of_source

    # Outside a LaTeX file, a percent sign starts no comment.
    return text_of_source(_BARE_PERCENT.sub(r"\\%", cell)) or cell


class Bare(NamedTuple):
    text: str
    #: Whether a spread was printed with it, as for a mean over seeds.
    spread: bool = False
    #: The spread as a share of the number, which no scale changes. 0 if it is not known.
    spread_share: float = 0.0


def bare(cell: str) -> Bare:
    """A cell without its markup, its spread and its marks.

    >>> [bare(cell).text for cell in ("**0.161**†", "16.1 ± 0.1%", "0.161 (0.001)", "none")]
    ['0.161', '16.1%', '0.161', 'none']
    """
    if len(cell) > _LONGEST or _PLAIN.fullmatch(cell):
        return Bare(cell)
    if wrapped := WRAPPED.fullmatch(cell):
        return Bare(wrapped[1])
    text = plain_text(cell)
    if enclosed := _ENCLOSED.fullmatch(text):
        return Bare(bare(enclosed[1] + enclosed[3]).text, True, _share(enclosed[2], enclosed[1]))
    if not (parts := _DECORATED.fullmatch(text)):
        return Bare(text)
    percent = "%" if parts["percent"] and not parts["number"].endswith("%") else ""
    spread = parts["spread"] or parts["brackets"]
    if not spread:
        return Bare(parts["number"])
    return Bare(parts["number"] + percent, True, _share(spread, parts["number"]))


def _share(spread: str, number: str) -> float:
    size = _SPREAD_SIZE.fullmatch(spread)
    # A whole number in brackets, as in 16.1 (3), may be a footnote or count the last digits.
    if not size or re.fullmatch(r" ?\(\d+\)", spread):
        return 0.0
    try:
        share = float(size[1].replace(",", ".")) / float(number.strip("≤<= %").replace(",", "."))
    except (ValueError, ZeroDivisionError):
        return 0.0
    # A spread as large as its number is in other units, or is no spread at all.
    return share if 0 < share < 1 else 0.0


def without_multiple(text: str) -> tuple[str, int]:
    """The number before any k or M, and the power of ten that the letter stands for.

    >>> without_multiple("55k"), without_multiple("55")
    (('55', 3), ('55', 0))
    """
    parts = _MULTIPLE.fullmatch(text) if text.endswith(("k", "K", "M")) else None
    return (parts[1], 6 if parts[2] == "M" else 3) if parts else (text, 0)


def is_printed_number(cell: str) -> bool:
    """Whether a cell holds a number in any of these forms."""
    return is_number(without_multiple(bare(cell).text.lstrip("≤<= "))[0])
