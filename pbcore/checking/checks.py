"""Checking a table, or one typed row, by the same code."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from pbcore.checking import log_rows
from pbcore.checking.arranging import arrange
from pbcore.checking.cells import Cells
from pbcore.checking.fields import LABELS, filled_fields, own_names
from pbcore.checking.findings import MEANS, Findings, RowResult
from pbcore.checking.logs import LOGGED_ERRORS, CheckedLog
from pbcore.checking.results import Checked
from pbcore.checking.sources import find_sources
from pbcore.tables import limits
from pbcore.tables.papers.printed import Bare, bare, has_latex
from pbcore.tables.table import Table, TableError
from pbcore.theory.formulas.formula import NOT_PROVEN, Formula
from pbcore.theory.loss_range import LossRange, checked_range

#: The rows in which any number has a spread (±), each with that of its claim as a share, or 0.
_Spreads = dict[int, float]


def check_row(
    cells: Mapping[str, str],
    *,
    exact: bool = False,
    formula: Formula | None = None,
    loss_range: Sequence[float] = (0, 1),
    graded: bool = False,
) -> RowResult:
    """Recompute one published bound from its inputs, and compare it with the claim.

    Parameters
    ----------
    cells
        The text of each value, by its field, as `pbcore check --help` lists them. Required are
        empirical_risk, n, delta, and kl or kl_over_n. The bound is Maurer's by default.
    exact
        Take the risk and KL as exact, not as rounded to their printed digits.
    formula
        Recompute with this in place of a bound of the table. `cells` holds its further inputs.
    loss_range
        The least and the most that the loss can be. Risks, claims and results are in its units.
    graded
        Whether a loss from 0 to 1 takes values in between. If not, its variance is r(1 − r).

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
    loss = checked_range(loss_range, graded=graded)
    return check_variants(cells, {}, exact=exact, formula=formula, loss=loss)[0]


def check_variants(
    cells: Mapping[str, str],
    varied: Mapping[str, Sequence[str]],
    *,
    exact: bool,
    formula: Formula | None,
    loss: LossRange,
) -> list[RowResult]:
    """`check_row` for each of the plain numbers that `varied` has for a field, all at once."""
    size = max(map(len, varied.values()), default=1)
    constants, spreads = _bare_constants(filled_fields(cells, own_names(formula)), rows=size)
    typed = Cells(
        size=size,
        columns=varied,
        names={field: LABELS.get(field, field) for field in varied},
        constants=constants,
        fallback=".",
        claim_spreads=spreads,
        loss=loss,
    )
    findings = Findings(typed, exact=exact, formula=formula)
    return [findings.result(row) for row in range(size)]


def check_table(
    table: Table,
    *,
    columns: Mapping[str, str] | None = None,
    constants: Mapping[str, str] | None = None,
    scales: Mapping[str, str] | None = None,
    transposed: bool | None = None,
    exact: bool = False,
    formula: Formula | None = None,
    loss_range: Sequence[float] = (0, 1),
    graded: bool = False,
    logged_error: str | None = None,
) -> Checked:
    r"""Recompute the bound of every row of a table, and compare each with its claim.

    A table with epochs or steps and no claims is a training log. Its rows share the Monte Carlo δ′,
    and the notes name the best of them.

    Parameters
    ----------
    table
        A table from `read_table` or `read_file`.
    columns
        The column name for each field. The default is a guess from the header.
    constants
        One value as text for a field, used in the rows that have none of their own.
    scales
        What a field's column is multiplied by, as text such as "1000", or "8192 bits" for KL. The
        default is what its header says, as in "KL (×10³)" or "KL (bits)". If a caption states a
        scale, at least one must be given.
    transposed
        Whether the quantities run down the side. The default is to guess.
    exact
        Take the risk and KL as exact, not as rounded to their printed digits.
    formula
        Recompute every row with this in place of a bound of the table. Each of its further inputs
        comes from the column of that name, or from `columns` or `constants`.
    loss_range
        The least and the most that the loss can be. Risks, claims and results are in its units.
    graded
        Whether a loss from 0 to 1 takes values in between. If not, its variance is r(1 − r).
    logged_error
        What the error column of a log holds: "exact" for the posterior's error on all n examples,
        "draws" for its mean over drawn models, or "other". Only the first two give a bound.

    Returns
    -------
    Checked
        The table with its verdicts. A bad row gets the verdict "error". For a log it is a
        `CheckedLog`, whose `best` is the position of the best row.

    Raises
    ------
    TableError
        If a required field has neither a column nor a constant, if two columns could hold it, or
        if a scale or a split into columns is unclear.

    Examples
    --------
    >>> from pbcore.tables.reader import read_table
    >>> table = read_table("risk,kl,n,claimed\n0.1,5,1000,0.153")
    >>> check_table(table, constants={"delta": "0.05"}).rows[0][4:6]
    ('0.1532', 'matches')
    """
    own, loss = own_names(formula), checked_range(loss_range, graded=graded)
    if logged_error not in (None, *LOGGED_ERRORS):
        raise ValueError(
            f"logged_error must be one of {list(LOGGED_ERRORS)}, got {logged_error!r}."
        )
    if (
        transposed is None
        and columns
        and set(filled_fields(columns, own).values()) <= set(table.header)
    ):
        transposed = False
    table = arrange(table, transposed=transposed)
    notes = list(table.notes)
    sources = find_sources(table, columns, constants, scales, notes, formula)
    if not loss.counts_mistakes:
        notes.append(loss.remark)
    if formula:
        notes.append(f"Every row is recomputed with your formula, which is {NOT_PROVEN}.")
    make: Callable[..., Checked] = Checked
    if is_log := log_rows.is_log(table, sources.columns, sources.constants):
        read = {f: name for f, name in sources.columns.items() if f not in sources.constants}
        measured = [read[field] for field in ("empirical_risk", "kl", "kl_over_n") if field in read]
        joined, tested = log_rows.join_rows(table, measured), log_rows.test_column(table, read)
        table = log_rows.complete_rows(joined, measured, notes)
        make = partial(CheckedLog, logged_error=logged_error, joined=joined, test_column=tested)
    elif logged_error or log_rows.counters(table):
        notes.append(
            "This was not read as a training log, which has a column of epochs or steps, and none "
            "that is read as the claim or as a name for each row."
        )
    typed, spreads = _bare_constants(sources.constants, rows=len(table))
    texts = _bare_columns(table, sources.columns, spreads)
    cells = Cells(
        size=len(table),
        columns=texts,
        names=sources.columns,
        constants=typed,
        fallback=table.usual_mark,
        errors={row: f"The row cannot be read: {why}." for row, why in table.problems.items()},
        scales=sources.scales,
        claim_spreads=spreads,
        loss=loss,
        sharing=len(table) if is_log else 1,
    )
    if spreads:
        notes.append(MEANS)
    checked = make(table, cells, sources.phrases(), notes, exact=exact, formula=formula)
    if sources.doubts and checked.counts.keys() - {"error"} != {"matches"}:
        raise sources.doubts[0]
    return checked


def _bare_constants(constants: Mapping[str, str], rows: int) -> tuple[dict[str, str], _Spreads]:
    """Typed values without their decorations, and the spreads that they give to all rows."""
    found = {field: bare(text) for field, text in constants.items() if field != "name"}
    spreads: _Spreads = {}
    if any(each.spread for each in found.values()):
        spreads = dict.fromkeys(range(rows), found.get("claimed", Bare("")).spread_share)
    return {field: each.text for field, each in found.items()}, spreads


def _bare_columns(
    table: Table, names: Mapping[str, str], spreads: _Spreads
) -> dict[str, list[str]]:
    """Each field's cells without their decorations. Their spreads are added to `spreads`."""
    columns, latex = {}, 0
    for field, name in names.items():
        if field == "name":
            continue
        cells = table.column(name)
        distinct = set(cells)
        latex += sum(len(cell) for cell in distinct if has_latex(cell))
        if latex > limits.MAX_LATEX:
            raise TableError(limits.TOO_MUCH_LATEX)
        found = {cell: bare(cell) for cell in distinct}
        columns[field] = [found[cell].text for cell in cells]
        for row, cell in enumerate(cells):
            if found[cell].spread:
                spreads.setdefault(row, 0.0)
                if field == "claimed":
                    spreads[row] = found[cell].spread_share
    return columns
