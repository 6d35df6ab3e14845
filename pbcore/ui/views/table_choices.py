"""Keeps the settings about a table true of the table at hand, as one upload follows another."""

from collections.abc import Mapping, Sequence
from typing import Any

from pbcore.tables.numbers import quote_some
from pbcore.tables.table import Table
from pbcore.ui.server.uploads import Upload
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.page import PageSettings
from pbcore.ui.settings.table import Columns, positions

#: The settings that must be known before a table can be read.
_READING = {"sheet", "header", "transposed"}
_KEPT = "Your choices for the last table were kept for this one."
_RESET = "Your choices for the last table, such as its columns, were reset. Make them again."


class TableChoices:
    """The settings as they last stood, with the names of the columns that they refer to.

    A page's settings count only for the table that their `table` names. For any other, these take
    their place, since Streamlit reruns a page with the settings from before an upload.
    """

    def __init__(self, page: PageSettings) -> None:
        self._blank = dict.fromkeys(page.about_table, "")
        self._columns = [name for name in self._blank if isinstance(page.settings[name], Columns)]
        self._last, self._file_name = self._blank, ""
        self._header: Sequence[str] = ()
        #: What became of the choices for the table before.
        self.notes: list[str] = []

    def apply(self, values: dict[str, Any], upload: Upload) -> Table:
        """Change `values` to be about `upload`, and return its table or raise a TableError."""
        asked = {name: values[name] for name in self._blank}
        reading = self._reading(asked, upload)
        # These stand if the table cannot be read, so that another way to read it can be chosen.
        values |= self._last | reading | {"table": upload.checksum}
        table = self._read(upload, values)
        if asked["table"] == upload.source(values):
            self.notes = self.notes if asked == self._last else []
            values |= asked | reading
            self._follow_names(values, table.header, table.header)
        elif self._last["table"] == upload.source(values):
            self._follow_names(values, table.header, table.header)
        elif self._last["table"] and self._carries_to(upload, table):
            self.notes = [_KEPT] if _any_made(self._last) else []
            self._follow_names(values, self._header, table.header)
        else:
            self.notes = [_RESET] if _any_made(self._last if self._header else asked) else []
            values |= self._blank | (reading if upload.is_file_of(asked) else {})
            table = self._read(upload, values)
        values["table"] = upload.source(values)
        self._last = {name: values[name] for name in self._blank}
        self._file_name, self._header = upload.name, table.header
        return table

    def _read(self, upload: Upload, values: Values) -> Table:
        return upload.table(**upload.reading(values))

    def _carries_to(self, upload: Upload, table: Table) -> bool:
        """Whether the last choices go on into this table, which is another than theirs."""
        return True

    def _reading(self, asked: Values, upload: Upload) -> dict[str, str]:
        """A file is read as the link says if that is about it, or else as its namesake was."""
        earlier = self._last if upload.name == self._file_name else self._blank
        given = asked if upload.is_file_of(asked) else earlier
        reading = {name: given[name] for name in _READING & given.keys()}
        if int(reading["sheet"] or 0) >= upload.sheet_count:
            reading["sheet"] = ""
        return reading

    def _follow_names(self, values: dict[str, Any], old: Sequence[str], new: Sequence[str]) -> None:
        """Move each chosen column to where its name now stands, and drop any that is gone."""
        places, lost = {name: at for at, name in enumerate(new)}, []
        for setting in self._columns:
            if chosen := positions(values[setting]):
                names = [name for at, name in enumerate(old) if at in chosen]
                lost += [name for name in names if name not in places]
                moved = sorted(places[name] for name in names if name in places)
                values[setting] = " ".join(map(str, moved))
        if lost:
            self.notes = [
                f"This table has no column {quote_some(lost)}, so your earlier choice about it "
                "was dropped."
            ]


def _any_made(choices: Mapping[str, str]) -> bool:
    return any(text for name, text in choices.items() if name not in ("table", "sheet"))
