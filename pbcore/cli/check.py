"""`pbcore check`."""

import sys
from collections.abc import Sequence

import click

from pbcore.checking import check_table, csv_report, latex_report
from pbcore.checking.arranging import arrange
from pbcore.checking.columns import complete_columns
from pbcore.checking.fields import FIELDS, filled_fields, own_names
from pbcore.checking.logs import LOGGED_ERRORS, QUESTION
from pbcore.checking.sources import Unanswered
from pbcore.cli.inputs import (
    assignments_option,
    formula_option,
    graded_option,
    loss_range_option,
    read_loss,
)
from pbcore.tables.limits import MAX_BYTES
from pbcore.tables.numbers import refuse_round_thousands
from pbcore.tables.reader import read_file, read_table
from pbcore.tables.writer import to_csv
from pbcore.theory.formulas.formula import Formula

_FIELDS = "\n".join(f"  {field:<15} {meaning}" for field, meaning in FIELDS.items())
_EXAMPLE = 'pbcore check table.csv --column claimed="Our bound" --set delta=0.05'


@click.command(epilog=f"\b\nFields:\n{_FIELDS}\n\n\b\nExample:\n  {_EXAMPLE}")
@click.argument("file")
@assignments_option("--column", "columns", metavar="FIELD=NAME", help="Read a field from here.")
@assignments_option("--set", "constants", metavar="FIELD=VALUE", help="For rows that have none.")
@assignments_option("--scale", "scales", metavar="FIELD=FACTOR", help="Multiply a field's column.")
@formula_option("Recompute with this. Its inputs are columns or --set.")
@loss_range_option
@graded_option
@click.option("--exact", is_flag=True, help="Take the risk and KL as exact, not as rounded.")
@click.option(
    "--logged-error",
    type=click.Choice(list(LOGGED_ERRORS)),
    help="Whether a log's error is the posterior's exact one, a mean over draws, or neither.",
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook (default: the first).")
@click.option("--header/--no-header", default=None, help="Whether the table names its columns.")
@click.option(
    "--transposed/--no-transposed", default=None, help="Whether fields run down the side."
)
@click.option("--full", is_flag=True, help="Add every value used, and Python for each row.")
@click.option("--latex", is_flag=True, help="Print a LaTeX table in place of CSV.")
def check(
    file: str,
    columns: dict[str, str],
    constants: dict[str, str],
    scales: dict[str, str],
    formula: Formula | None,
    loss_range: Sequence[str],
    graded: bool,
    exact: bool,
    logged_error: str | None,
    sheet: str | None,
    header: bool | None,
    transposed: bool | None,
    full: bool,
    latex: bool,
) -> int:
    """Check a table of published bounds, or a training log.

    FILE is text or .xlsx, or - for standard input. Each row is recomputed, and the table is printed
    as CSV. Exits 0 when all is well, 1 when a row is unsupported, is an error or waits for the
    answer to a question, and 2 when the file cannot be read.
    """
    if full and latex:
        raise ValueError("Give --full or --latex, not both.")
    own = own_names(formula)
    filled_fields(columns | constants | scales, own)
    for text in (*(constants[name] for name in own if name in constants), *scales.values()):
        refuse_round_thousands(text)
    if file == "-":
        table = read_table(sys.stdin.buffer.read(MAX_BYTES + 1), header=header, sheet=sheet)
    else:
        table = read_file(file, header=header, sheet=sheet)
    table = arrange(table, transposed=transposed)
    of_fields = {field: name for field, name in columns.items() if field not in own}
    of_formula = {field: name for field, name in columns.items() if field in own}
    try:
        checked = check_table(
            table,
            columns=complete_columns(table, of_fields) | of_formula,
            constants=constants,
            scales=scales,
            transposed=False,
            exact=exact,
            formula=formula,
            loss_range=read_loss(loss_range, graded=graded).limits,
            graded=graded,
            logged_error=logged_error,
        )
    except Unanswered as error:
        hint = "--scale {0}=FACTOR" if error.of_scale else "--column {0}=NAME or --set {0}=VALUE"
        hints = "; and ".join(map(hint.format, [error.field or "FIELD", *error.also]))
        raise ValueError(f"{error.question} Use {hints}.") from None
    if latex or full:
        click.echo((latex_report if latex else csv_report)(checked), nl=False)
    else:
        click.echo(to_csv(checked.header, checked.rows), nl=False)
    tally = ", ".join(f"{verdict or 'no claim'}: {n:,}" for verdict, n in checked.counts.items())
    if checked.too_low:
        tally += f". Too low for any bound of r, KL, n and δ: {checked.too_low:,}"
    way_out = f"{QUESTION} Answer with --logged-error {'|'.join(LOGGED_ERRORS)}."
    notes = [way_out if note == QUESTION else note for note in checked.notes]
    click.echo("\n".join([*notes, tally]), err=True)
    # A formula with inputs of its own may rightly go lower.
    is_impossible = checked.too_low and not own
    is_wrong = checked.counts.keys() & {"unsupported", "error"}
    return 1 if checked.unsettled or is_impossible or is_wrong else 0
