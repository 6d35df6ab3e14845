"""Tables copied from a PDF, where spaces both separate the cells and stand inside them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, takewhile
from typing import TypeAlias

from pbcore.tables.files.layout import MOST_HEADER_LINES, SAMPLE, Record, Source
from pbcore.tables.limits import MAX_LATEX
from pbcore.tables.papers.printed import DECORATION, is_printed_number

Piece: TypeAlias = re.Match[str]
Split: TypeAlias = Callable[[str], list[str]]

#: Only a plain space separates, since a thin one groups the digits of a number.
_TOKEN = re.compile("[^ ]+")
#: A word, or a number together with its spread, percent sign or power of ten.
_WORD = re.compile(
    rf"(?:[≤<] )?[^ ]+(?:(?<=[\d%])(?:{DECORATION}| %| [×·] 10[^ ]*))*(?:(?<=±) [^ ]+)?[^ ]*"
)
_PHRASE = re.compile(r"[^ ]+(?: [^ ]+)*")
#: A word of a header, with any unit after it.
_NAME = re.compile(r"[^ ]+(?: / [^ ]+)?(?: [(\[][^)\]]{1,20}[)\]]| [×·] ?10[^ ]*| %)*")
#: Two groups of digits, as in 55 000, and a word before a word or a short number, as in ResNet 18.
GROUPED = re.compile(r"(?<!\S)\d{1,3} \d{3}(?!\d)")
ONE_CELL_OR_TWO = re.compile(rf"{GROUPED.pattern}|(?<!\S)[^\W\d]\S* (?:\d{{1,4}}(?!\S)|[^\W\d])")
_LATEX_SIGN = re.compile(r"[$\\{]")
#: No printed page is wider, and so no longer line is searched for its columns.
_WIDEST = 400


def find_aligned(lines: Sequence[str], notes: list[str]) -> Source | None:
    """The table in these lines, or None if splitting at every space already reads it."""
    top = lines[: 2 * SAMPLE]
    if any(len(line) > _WIDEST or '"' in line for line in top) or _is_plain(top):
        return None
    if sum(len(line) for line in lines if _LATEX_SIGN.search(line)) > MAX_LATEX:
        return None
    if not (rows := _rows_of_numbers(top)):
        return None
    sample = [top[at] for at in rows]
    split = _at_gaps(sample) or _at_spaces(sample)
    width = _commonest([split(line) for line in sample])
    records = (
        Record(at + 1, split(lines[at]))
        for at in range(rows[0], len(lines))
        if not _is_rule(lines[at])
    )
    above = [at for at in range(rows[0]) if not _is_rule(top[at])]
    # A name in an upper line of the header may reach over more columns than it stands above.
    captions = [line for at, line in enumerate(top) if at not in (*rows, *above[-1:])]
    if not above:
        return Source(records, " ", captions=captions)
    spans = (list(_PHRASE.finditer(line)) for line in sample)
    columns = next((pieces for pieces in spans if len(pieces) == width), None)
    first, names, units = _stacked_header(top, above, columns) if columns else (0, [], [])
    heading = _NAME.findall(top[above[-1]].removeprefix("# "))
    if not names or not all(names[1:]):
        # The names of the rows often have no heading.
        first, names, units = above[-1], heading, []
        if len(heading) + 1 == width > 2 and not is_printed_number(split(sample[0])[0]):
            names = ["", *heading]
    if first > above[0]:
        notes.append(f"The table begins on line {first + 1}; the text above it was skipped.")
    if len(names) == width:
        return Source(records, " ", Record(first + 1, names), units, captions=captions)
    notes.append(
        f"The header on line {first + 1} does not have one word for each of the {width} columns, "
        "so they were given numbers."
    )
    return Source(records, " ", Record(first + 1, [""] * width), heading=heading, captions=captions)


def _is_plain(lines: Sequence[str]) -> bool:
    """Whether the header, if there is one, and the rows have one word for each column."""
    if not (filled := [at for at, line in enumerate(lines) if not _is_rule(line)]):
        return True
    words = [_TOKEN.findall(lines[at].removeprefix("# ")) for at in filled]
    # Of a header and a single row, the row counts.
    width = _commonest(words[::-1])
    first = next(at for at, each in enumerate(words) if len(each) == width)
    table = words[first:]
    if any(len(each) > width or "±" in each for each in table):
        return False
    if min(map(len, table)) < width and len(set(map(_leading_words, table[1:]))) > 1:
        return False
    if first:
        above, top = lines[filled[first - 1]], filled[first]
        is_apart = above.startswith("#") or not lines[top - 1].strip()
        is_title = is_apart and len(words[first - 1]) < width
        if not is_title and (above.startswith(" " * 4) or _numbers(lines[top])):
            return False
    # Names of two words, in the header and in every row, make up the count by chance.
    phrases = [_PHRASE.findall(lines[at]) for at in filled[first:]]
    counts = set(map(len, phrases))
    by_chance = len(counts) == 1 and 1 < counts.pop() < width
    return not by_chance or any(_numbers(p) and not is_printed_number(p) for p in chain(*phrases))


def _rows_of_numbers(lines: Sequence[str]) -> list[int]:
    """The lines that hold about as many numbers as most, and any gappy rows just above them."""
    numbers = [_numbers(line) for line in lines]
    usual = sorted(filter(None, numbers)) or [1]
    rows = [at for at, count in enumerate(numbers) if 2 * count > usual[3 * len(usual) // 4]]
    while rows and rows[0] and any(map(is_printed_number, _PHRASE.findall(lines[rows[0] - 1])[1:])):
        rows.insert(0, rows[0] - 1)
    return rows


def _is_rule(line: str) -> bool:
    return not line.strip(" -–—=_─+")


def _numbers(text: str) -> int:
    return sum(map(is_printed_number, _WORD.findall(text)))


def _commonest(rows: Sequence[Sequence[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _leading_words(words: Sequence[str]) -> int:
    return len(list(takewhile(lambda word: not is_printed_number(word), words)))


def _at_gaps(sample: Sequence[str]) -> Split | None:
    """Splits where two spaces or more stand, if that parts all the numbers in these lines."""
    phrases = [_PHRASE.findall(line) for line in sample]
    width = _commonest(phrases)
    if width < 2 or any(_numbers(p) > 1 and not is_printed_number(p) for p in chain(*phrases)):
        return None

    def split(line: str) -> list[str]:
        cells = _PHRASE.findall(line)
        # In a short row, 18 in "ResNet 18" or 144 in "5 144" could make up for an empty cell.
        is_whole = len(cells) >= width or any(map(ONE_CELL_OR_TWO.search, cells))
        return cells if is_whole else _WORD.findall(line)

    return split


def _at_spaces(sample: Sequence[str]) -> Split:
    """Splits at every space, but for further words at the start, which belong to the row's name."""
    text_columns = min(_leading_words(_WORD.findall(line)) for line in sample)

    def split(line: str) -> list[str]:
        words = _WORD.findall(line)
        extra = _leading_words(words) - text_columns
        if not text_columns or extra <= 0 or extra + text_columns == len(words):
            return words
        return [" ".join(words[: extra + 1]), *words[extra + 1 :]]

    return split


def _stacked_header(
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
