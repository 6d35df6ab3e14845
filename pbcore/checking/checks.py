"""Checking a table, or one typed row, by the same code."""

from collections.abc import Mapping

import numpy as np

from pbcore.checking.cells import Cells, is_blank
from pbcore.checking.claims import read_claims
from pbcore.checking.fields import candidates, given, guess_columns, missing_fields
from pbcore.checking.results import Checked, Findings, RowResult
from pbcore.tables.numbers import is_number, quoted
from pbcore.tables.table import Table, TableError


@np.errstate(over="ignore", invalid="ignore")
def check_row(cells: Mapping[str, str], *, exact: bool = False) -> RowResult:
    """Recompute one published bound from its inputs, and compare it with the claim.

    Parameters
    ----------
    cells
        The text of each value, by its key in `FIELDS`. Required are empirical_risk, n, delta, and
        kl or kl_over_n. The bound is Maurer's unless another is named.
    exact
        Take the risk and KL as exact, not as rounded to their printed digits.

    Returns
    -------
    RowResult
        The verdict and the recomputed value. A bad or missing value gives the verdict "error".

    Examples
    --------
    >>> row = {"empirical_risk": "10.0%", "kl": "5.0", "n": "1,000", "delta": "0.05"}
    >>> result = check_row(row | {"claimed": "0.1421"})
    >>> result.verdict, round(result.recomputed, 4), result.causes
    ('unsupported', 0.1531, ('λ tuned in hindsight (not a proven bound)',))
    """
    typed = Cells(size=1, columns={}, names={}, constants=given(cells), fallback=".")
    return Findings(read_claims(typed, exact=exact), typed.errors).result(0)


@np.errstate(over="ignore", invalid="ignore")
def check_table(
    table: Table,
    *,
    columns: Mapping[str, str] | None = None,
    constants: Mapping[str, str] | None = None,
    exact: bool = False,
) -> Checked:
    r"""Recompute the bound of every row of a table, and compare each with its claim.

    Parameters
    ----------
    table
        A table from `read_table` or `read_file`.
    columns
        The column name for each key of `FIELDS`. The default is `guess_columns` of the header.
    constants
        One value as text for a field, used in the rows that have none of their own.
    exact
        Take the risk and KL as exact, not as rounded to their printed digits.

    Returns
    -------
    Checked
        The table with its verdicts. A bad row gets the verdict "error".

    Raises
    ------
    TableError
        If a required field has neither a column nor a constant.

    Examples
    --------
    >>> from pbcore.tables.reader import read_table
    >>> table = read_table("risk,kl,n,claimed\n0.1,5,1000,0.153")
    >>> check_table(table, constants={"delta": "0.05"}).rows[0][4:6]
    ('0.1532', 'matches')
    """
    constants = given(constants)
    chosen = guess_columns(table.header) if columns is None else given(columns)
    names = {field: table.header[table.position(name)] for field, name in chosen.items()}
    if missing := missing_fields(names, constants):
        shown = ", ".join(map(quoted, table.header[:12])) + (", …" * (len(table.header) > 12))
        raise TableError(
            f"No column holds {' or '.join(missing)}; the columns are {shown}. Say which one "
            "does, or give one value for all rows."
        )
    notes = [*table.notes, *_notes_on_sources(table, names, constants)]
    if _bound_holds_claims(table, names):
        names["claimed"] = names.pop("bound")
        notes.append(f"Column {quoted(names['claimed'])} holds numbers, so it was read as claimed.")
    cells = Cells(
        size=len(table),
        columns={field: table.column(name) for field, name in names.items()},
        names=names,
        constants=constants,
        fallback="." if table.delimiter == "," else None,
        errors={row: f"The row cannot be read: {why}." for row, why in table.problems.items()},
    )
    claims = read_claims(cells, exact=exact)
    errors = {row: f"Line {table.lines[row]}. {why}" for row, why in cells.errors.items()}
    return Checked(table, Findings(claims, errors), tuple(notes))


def _bound_holds_claims(table: Table, names: Mapping[str, str]) -> bool:
    """Whether a column named "Bound" holds published values, as in papers, and not names."""
    if "bound" not in names or names.get("claimed", names["bound"]) != names["bound"]:
        return False
    cells = [cell for cell in table.column(names["bound"])[:100] if not is_blank(cell)]
    return 2 * sum(map(is_number, cells)) > len(cells)


def _notes_on_sources(
    table: Table, names: Mapping[str, str], constants: Mapping[str, str]
) -> list[str]:
    """Sentences on the fields that had more than one source."""
    notes = []
    for field, columns in candidates(table.header).items():
        others = [column for column in columns if column not in names.values()]
        if field in names and others and field != "name":
            notes.append(f"{field} was read from {quoted(names[field])}, not {quoted(others[0])}.")
        if field in names and field in constants:
            notes.append(f"{field} has a column, so the value for all rows fills only its blanks.")
    return notes
