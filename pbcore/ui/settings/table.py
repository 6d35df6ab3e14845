"""The settings about a visitor's table. Their options come from the table at hand.

Sheets and columns go by position, so that a link gives none of a file's words away. Each value is
a text, which is empty until the visitor chooses, and a link leaves the empty ones out.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pbcore.tables.numbers import quote
from pbcore.ui.settings.kinds import Setting, Values

#: What each value of a `Question` means. None leaves the answer to the reader of tables.
ANSWERS = {"": None, "1": True, "0": False}
#: The value of a `Column` that turns its guess off.
NO_COLUMN = "none"
_LONGEST_OPTION = 60


@dataclass(frozen=True)
class TableAtHand:
    """What the controls need to know of a table. A page's values hold it as "at_hand"."""

    sheets: Sequence[str] = ()
    #: It is empty if the table could not be read.
    header: Sequence[str] = ()
    #: By setting, the column that is used because none was chosen.
    guesses: Mapping[str, str] = field(default_factory=dict)
    #: The value of the tick for copied rows, if the table needs that.
    tick: str = ""
    #: The field that Check has asked about, if any.
    asked: str = ""
    #: Whether Check reads it as a training log.
    is_log: bool = False


@dataclass(frozen=True, kw_only=True)
class TableSetting(Setting):
    """A short text in a small box. The other kinds derive from it."""

    default: str = ""
    pattern: str = ".{0,100}"
    expected: str = "a line of up to 100 characters"
    at_hand: TableAtHand = TableAtHand()

    def on_screen(self, values: Values) -> Self:
        return replace(self, at_hand=values.get("at_hand", self.at_hand))

    def parse(self, text: str) -> str:
        if not re.fullmatch(self.pattern, text.strip()):
            raise ValueError(f"{quote(text)} is not {self.expected}.")
        return text.strip()

    def _look(self) -> dict[str, Any]:
        return {"kind": "number"}


@dataclass(frozen=True, kw_only=True)
class Question(TableSetting):
    pattern: str = "[01]?"
    expected: str = "1 (yes) or 0 (no)"
    options: Sequence[tuple[str, str]] = (("", "Work it out"), ("1", "Yes"), ("0", "No"))

    def _look(self) -> dict[str, Any]:
        return {"kind": "segments", "options": self.options}


@dataclass(frozen=True, kw_only=True)
class _Sheet(TableSetting):
    pattern: str = r"([1-9]\d{0,3})?"
    expected: str = "the position of a sheet after the first"

    def _look(self) -> dict[str, Any]:
        (_, first), *others = _options(self.at_hand.sheets)
        return {"kind": "list", "options": [("", first), *others]}


@dataclass(frozen=True, kw_only=True)
class Columns(TableSetting):
    pattern: str = r"(\d{1,4}( |$))*"
    expected: str = "a list of columns' positions"

    def _look(self) -> dict[str, Any]:
        return {"kind": "picks", "options": _options(self.at_hand.header)}


@dataclass(frozen=True, kw_only=True)
class Column(Columns):
    pattern: str = r"\d{0,4}"
    expected: str = "a column's position"

    def _look(self) -> dict[str, Any]:
        guess = self.at_hand.guesses.get(self.name)
        options = [("", f"{guess[:_LONGEST_OPTION]} (guessed)" if guess else "Choose a column")]
        if re.fullmatch(self.pattern, NO_COLUMN):
            options.append((NO_COLUMN, "No column"))
        return {"kind": "list", "options": options + _options(self.at_hand.header)}


def _options(names: Sequence[str]) -> list[tuple[str, str]]:
    return [(str(at), name[:_LONGEST_OPTION]) for at, name in enumerate(names)]


def positions(text: str) -> set[int]:
    """The columns in the value of a `Column` or of `Columns`."""
    return {int(word) for word in text.split() if word != NO_COLUMN}


#: Which table the others are about: its file's checksum, and its sheet. It has no control.
TABLE = TableSetting(
    name="table", label="Your table", pattern=r"[\w-]{0,32}", expected="a checksum"
)
SHEET = _Sheet(name="sheet", label="Sheet")
HEADER = Question(name="header", label="Does the first row name the columns?")
