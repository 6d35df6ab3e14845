"""Tables copied from a PDF, where spaces both separate the cells and stand inside them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import TypeAlias

from pbcore.tables.layout import MOST_HEADER_LINES, SAMPLE, Record, Source
from pbcore.tables.printed import DECORATION, is_printed_number

Piece: TypeAlias = re.Match[str]

#: A word, or a number together with its spread, percent sign or power of ten.
_WORD = re.compile(
    rf"(?:[≤<] )?\S+(?:(?<=[\d%])(?:{DECORATION}| %| [×·] 10\S*))*(?:(?<=±) \S+)?\S*"
)
_PHRASE = re.compile(r"\S+(?: \S+)*")
#: A word of a header, with any unit after it.
_NAME = re.compile(r"\S+(?: / \S+)?(?: [(\[][^)\]]{1,20}[)\]]| [×·] ?10\S*| %)*")
#: No printed page is wider, and so no longer line is searched for its columns.
_WIDEST = 400


def find_aligned(lines: Sequence[str], notes: list[str]) -> Source | None:
    """The table in these lines, or None if splitting at every space already reads it."""
    top = lines[: 2 * SAMPLE]
    if any(len(line) > _WIDEST or '"' in line for line in top):
        return None
    numbers = [_numbers(line) for line in top]
    usual = sorted(filter(None, numbers)) or [1]
    rows = [at for at, count in enumerate(numbers) if 2 * count > usual[3 * len(usual) // 4]]
    above = [at for at in range(rows[0] if rows else 0) if not _is_rule(top[at])]
    if not above:
        return None
    sample, header = [top[at] for at in rows], top[above[-1]].removeprefix("# ")
    phrases = [_PHRASE.findall(line) for line in sample]
    width = _commonest(phrases)
    has_gaps = width > 1 and all(
        _numbers(each) < 2 or is_printed_number(each) for each in _flat(phrases)
    )
    joins_numbers = any(" " in each and _numbers(each) for each in _flat(phrases))
    words = [_WORD.findall(line) for line in sample]
    is_plain = all(len(line.split()) == len(header.split()) for line in sample)
    if is_plain and not any(" " in word for word in _flat(words)):
        wrapped = len(above) > 1 and top[above[-2]].startswith(" " * 4)
        if not has_gaps or joins_numbers or (phrases == words and not wrapped):
            return None
    if has_gaps:
        split = _at_gaps(width)
        line = next(line for line, own in zip(sample, phrases, strict=True) if len(own) == width)
        first, names, units = _stacked(top, above, list(_PHRASE.finditer(line)))
    else:
        split = _at_spaces(min(_leading_words(each) for each in words))
        width = _commonest([split(line) for line in sample])
        first, names, units = above[-1], [], []
    heading = _NAME.findall(header)
    if len(names) < width or not all(names[1:]):
        first, names, units = above[-1], heading, []
        if len(names) + 1 == width:
            names.insert(0, "")
    if any(not _is_rule(line) for line in top[:first]):
        notes.append(f"The table begins on line {first + 1}; the text above it was skipped.")
    records = (
        Record(at + 1, split(lines[at]))
        for at in range(rows[0], len(lines))
        if not _is_rule(lines[at])
    )
    if len(names) == width:
        return Source(records, " ", Record(first + 1, names), units)
    notes.append(
        f"The header on line {first + 1} has {len(heading)} words for {width} columns, so the "
        "columns were given numbers."
    )
    return Source(records, " ", Record(first + 1, [""] * width), heading=heading)


def _is_rule(line: str) -> bool:
    return not line.strip(" -–—=_─+")


def _numbers(text: str) -> int:
    return sum(map(is_printed_number, _WORD.findall(text)))


def _flat(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    return (cell for cells in rows for cell in cells)


def _commonest(rows: Sequence[Sequence[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _leading_words(words: Sequence[str]) -> int:
    return len(list(takewhile(lambda word: not is_printed_number(word), words)))


def _at_gaps(width: int) -> Callable[[str], list[str]]:
    def split(line: str) -> list[str]:
        cells = _PHRASE.findall(line)
        return cells if len(cells) >= width else _WORD.findall(line)

    return split


def _at_spaces(text_columns: int) -> Callable[[str], list[str]]:
    """Splits at every space, but for further words at the start, which belong to the row's name."""

    def split(line: str) -> list[str]:
        words = _WORD.findall(line)
        extra = _leading_words(words) - text_columns
        if not text_columns or extra <= 0 or extra + text_columns == len(words):
            return words
        return [" ".join(words[: extra + 1]), *words[extra + 1 :]]

    return split


def _stacked(
    lines: Sequence[str], above: Sequence[int], columns: Sequence[Piece]
) -> tuple[int, list[str], list[str]]:
    """The header's first line, and the name and unit that its lines put over each column."""
    names, units = [""] * len(columns), [""] * len(columns)
    first = above[-1]
    for at in reversed(above[-MOST_HEADER_LINES:]):
        pieces = list(_PHRASE.finditer(lines[at]))
        places = [_under(piece, columns) for piece in pieces]
        if len(pieces) == len(columns):
            places = [[place] for place in range(len(columns))]
        is_title = len(pieces) == 1 and (places[0][0] == 0 or len(places[0]) > 2)
        if at < first and (is_title or not all(map(str.strip, lines[at:first]))):
            break
        first = at
        for piece, under in zip(pieces, places, strict=True):
            for place in under:
                texts = names if len(under) == 1 else units
                texts[place] = f"{piece[0]} {texts[place]}".strip()
    return first, names, units


def _under(piece: Piece, columns: Sequence[Piece]) -> list[int]:
    """The columns that a piece of a header overlaps, or else the nearest."""
    overlap = [min(piece.end(), c.end()) - max(piece.start(), c.start()) for c in columns]
    return [at for at, size in enumerate(overlap) if size > 0] or [overlap.index(max(overlap))]
