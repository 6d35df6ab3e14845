"""All that a visitor has said about the table in Check. It lasts through an edit, and no longer."""

import secrets
from dataclasses import dataclass, field
from typing import Any

from pbcore.checking import check_table
from pbcore.checking.arranging import arrange
from pbcore.checking.columns import complete_columns
from pbcore.checking.results import Checked
from pbcore.tables.reader import Table, TableError
from pbcore.theory.formulas.formula import Formula
from pbcore.theory.loss_range import UNIT, LossRange
from pbcore.ui.server.uploads import Upload

#: A longer pasted table is not repeated in its Python.
_LONGEST_QUOTED = 20_000


@dataclass
class Choices:
    """The arguments of reading and checking one table. None, or no entry, stands for the guess."""

    name: str
    #: The table that they were last used on.
    table: Table | None = None
    header: bool | None = None
    sheet: str | None = None
    transposed: bool | None = None
    exact: bool = False
    #: By field. The column "" turns a guess off.
    columns: dict[str, str] = field(default_factory=dict)
    constants: dict[str, str] = field(default_factory=dict)
    scales: dict[str, str] = field(default_factory=dict)
    #: The page's formula, and the values that it has for that formula's own inputs.
    formula: Formula | None = None
    own_constants: dict[str, str] = field(default_factory=dict)
    #: The page's range of the loss.
    loss: LossRange = UNIT
    #: Whether they come from before an edit, and whether the table has raised a question.
    kept: bool = False
    asked: bool = False
    #: Whether they replace choices that were made for an earlier table.
    reset: bool = False
    #: Part of each widget's key, so that no widget shows a value from another table.
    key: str = field(default_factory=secrets.token_hex)

    @property
    def any_made(self) -> bool:
        texts = [*self.constants.values(), *self.scales.values()]
        answered = (self.header, self.transposed) != (None, None)
        return answered or self.exact or bool(self.columns) or any(texts)

    def forgotten(self, name: str = "") -> "Choices":
        """No choices, for another table. They remember whether any were lost, to say so."""
        lost_unseen = self.reset and self.table is None
        return Choices(name, reset=self.any_made or lost_unseen)

    def for_upload(self, upload: Upload) -> "Choices":
        """These choices if `upload` is their table, edited or not, and otherwise none."""
        if upload.name != self.name or self.sheet not in (None, *upload.sheets):
            return self.forgotten(upload.name)
        try:
            table = upload.table(header=self.header, sheet=self.sheet)
        except TableError:
            # An edit may break the table. The next one is then compared with the last good one.
            return self
        if self.table is not None and table is not self.table:
            if not _is_edit(self.table, table):
                return self.forgotten(upload.name)
            self.kept = self.any_made
        return self

    def read(self, upload: Upload) -> Table:
        self.table = upload.table(header=self.header, sheet=self.sheet)
        return arrange(self.table, transposed=self.transposed)

    def arguments(self, table: Table) -> dict[str, Any]:
        """The keywords of `check_table` for a table from `read`."""
        chosen = {f: name for f, name in self.columns.items() if name in ("", *table.header)}
        columns = complete_columns(table, chosen)
        return {
            "columns": columns,
            "constants": {
                f: text for f, text in (self.constants | self.own_constants).items() if text
            },
            "scales": {f: text for f, text in self.scales.items() if text and f in columns},
            "exact": self.exact,
            "formula": self.formula,
            **self.loss.keywords,
        }

    def check(self, upload: Upload, table: Table) -> Checked:
        arguments = self.arguments(table)
        return upload.derived(
            (self.header, self.sheet, self.transposed, arguments),
            lambda: check_table(table, transposed=False, **arguments),
        )

    def python(self, upload: Upload, table: Table) -> str:
        """A program that prints what the CSV download holds."""
        function, source = "read_file", upload.name
        if isinstance(upload.data, str):
            is_short = len(upload.data) <= _LONGEST_QUOTED
            function, source = ("read_table", upload.data) if is_short else (function, "pasted.txt")
        given = {"header": self.header, "sheet": self.sheet}
        reading = "".join(f", {k}={v!r}" for k, v in given.items() if v is not None)
        arguments = {name: value for name, value in self.arguments(table).items() if value}
        if self.transposed is not None:
            arguments["transposed"] = self.transposed
        listed = "".join(f"    {name}={value!r},\n" for name, value in arguments.items())
        imports = "from pbcore import Formula\n" if self.formula else ""
        return (
            f"{imports}from pbcore.checking import check_table, csv_report\n"
            f"from pbcore.tables.reader import {function}\n\n"
            f"table = {function}({source!r}{reading})\n"
            f"checked = check_table(\n    table,\n{listed})\n"
            'print(csv_report(checked), end="")\n'
        )


def _is_edit(old: Table, new: Table) -> bool:
    """Whether at most one cell differs, or the header and half of the rows are the same."""
    if (len(old), len(old.header)) == (len(new), len(new.header)):
        pairs = zip((old.header, *old.rows[:1000]), (new.header, *new.rows[:1000]), strict=True)
        if sum(a != b for pair in pairs for a, b in zip(*pair, strict=True)) <= 1:
            return True
    before, after = set(old.rows.joined), set(new.rows.joined)
    return old.header == new.header and 2 * len(before & after) >= max(len(before), len(after))
