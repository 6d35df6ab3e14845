"""What Check's settings say about a table, as the arguments of `check_table`."""

from typing import Any

from pbcore.checking import check_table
from pbcore.checking.arranging import arrange
from pbcore.checking.columns import complete_columns
from pbcore.checking.fields import FIELDS
from pbcore.checking.results import Checked
from pbcore.tables.table import Table
from pbcore.theory.formulas.formula import OWN_KEYS
from pbcore.ui.server.uploads import Upload
from pbcore.ui.settings.formula import own_bound
from pbcore.ui.settings.kinds import Values, loss_of
from pbcore.ui.settings.table import ANSWERS, NO_COLUMN
from pbcore.ui.views.check.content import typed_inputs
from pbcore.ui.views.table_choices import TableChoices

#: A longer pasted table is not repeated in its Python.
_LONGEST_QUOTED = 20_000


class CheckChoices(TableChoices):
    """They last through an edit of their table, and no longer."""

    _table: Table

    def apply(self, values: dict[str, Any], upload: Upload) -> Table:
        self._table = super().apply(values, upload)
        return self._table

    def _read(self, upload: Upload, values: Values) -> Table:
        return arrange(super()._read(upload, values), transposed=ANSWERS[values["transposed"]])

    def _carries_to(self, upload: Upload, table: Table) -> bool:
        return upload.name == self._file_name and _is_edit(self._table, table)


def _is_edit(old: Table, new: Table) -> bool:
    """Whether at most one cell differs, or the header and half of the rows are the same."""
    if (len(old), len(old.header)) == (len(new), len(new.header)):
        pairs = zip((old.header, *old.rows[:1000]), (new.header, *new.rows[:1000]), strict=True)
        if sum(a != b for pair in pairs for a, b in zip(*pair, strict=True)) <= 1:
            return True
    before, after = set(old.rows.joined), set(new.rows.joined)
    return old.header == new.header and 2 * len(before & after) >= max(len(before), len(after))


def _by_field(values: Values, prefix: str) -> dict[str, str]:
    return {field: text for field in FIELDS if (text := values.get(f"{prefix}_{field}"))}


def check_arguments(values: Values, table: Table) -> dict[str, Any]:
    """The keywords of `check_table` for a table from `CheckChoices.apply`."""
    chosen = {
        field: "" if text == NO_COLUMN else table.header[int(text)]
        for field, text in _by_field(values, "column").items()
    }
    columns = complete_columns(table, chosen)
    own = (each for bound in own_bound(values) for each in bound.inputs if each.key in OWN_KEYS)
    constants = _by_field(values, "all") | typed_inputs(values, own)
    return {
        "columns": columns,
        "constants": {field: text for field, text in constants.items() if text},
        "scales": {f: text for f, text in _by_field(values, "scale").items() if f in columns},
        "exact": not values["rounded"],
        "formula": values["formula"],
        "logged_error": values["logged_error"] or None,
        **loss_of(values).keywords,
    }


def check(upload: Upload, values: Values, table: Table, arguments: Values) -> Checked:
    return upload.result(
        (upload.reading(values), values["transposed"], arguments),
        lambda: check_table(table, transposed=False, **arguments),
    )


def python(upload: Upload, values: Values, arguments: Values) -> str:
    """A program that prints what the CSV download holds."""
    function, source = "read_file", upload.name
    if isinstance(upload.data, str):
        is_short = len(upload.data) <= _LONGEST_QUOTED
        function, source = ("read_table", upload.data) if is_short else (function, "pasted.txt")
    reading = "".join(f", {name}={value!r}" for name, value in upload.reading(values).items())
    given = {name: value for name, value in arguments.items() if value}
    if values["transposed"]:
        given["transposed"] = ANSWERS[values["transposed"]]
    listed = "".join(f"    {name}={value!r},\n" for name, value in given.items())
    imports = "from pbcore import Formula\n" if values["formula"] else ""
    return (
        f"{imports}from pbcore.checking import check_table, csv_report\n"
        f"from pbcore.tables.reader import {function}\n\n"
        f"table = {function}({source!r}{reading})\n"
        f"checked = check_table(\n    table,\n{listed})\n"
        'print(csv_report(checked), end="")\n'
    )
