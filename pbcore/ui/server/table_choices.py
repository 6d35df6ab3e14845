"""All that a visitor has chosen about a file, in a form that fits in a link."""

import re
from collections.abc import Sequence
from typing import NamedTuple

#: The values of `read_table`'s keyword `header`.
HEADER_ANSWERS = (None, True, False)
_LABEL_NAMES = ("label", "class", "target", "outcome")
_POSITIONS = r"((?:\d{1,4}(?:\.\d{1,4})*)?)"
_TEXT = re.compile(rf"(\w+)-(\d{{1,4}})-([012])-(\d{{1,4}})-{_POSITIONS}-{_POSITIONS}-{_POSITIONS}")


class TableChoices(NamedTuple):
    """Sheets and columns go by position, so that a link gives none of the file's words away."""

    #: The checksum of the file.
    file: str
    sheet: int
    #: A position in `HEADER_ANSWERS`.
    header: int
    label: int
    ignore: frozenset[int] = frozenset()
    numbers: frozenset[int] = frozenset()
    categories: frozenset[int] = frozenset()

    @property
    def column_sets(self) -> tuple[frozenset[int], ...]:
        return self.ignore, self.numbers, self.categories

    @property
    def changed_columns(self) -> frozenset[int]:
        return self.ignore | self.numbers | self.categories

    def to_text(self) -> str:
        columns = (".".join(map(str, sorted(each))) for each in self.column_sets)
        return "-".join(map(str, (self.file, self.sheet, self.header, self.label, *columns)))


def parse_choices(text: str) -> TableChoices | None:
    """What `to_text` wrote. Any other text is about no file at all."""
    if not (found := _TEXT.fullmatch(text)):
        return None
    file, sheet, header, label, *columns = found.groups()
    sets = (frozenset(map(int, re.findall(r"\d+", each))) for each in columns)
    return TableChoices(file, int(sheet), int(header), int(label), *sets)


def likely_label(header: Sequence[str]) -> int:
    """The position of the column to predict, until the visitor chooses another."""
    named = (at for at, name in enumerate(header) if name.casefold() in _LABEL_NAMES)
    return next(named, len(header) - 1)
