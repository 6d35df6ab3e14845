"""A checked table as a file that stands alone: every value used, and the Python that repeats it."""

from collections.abc import Iterator, Mapping

from pbcore.checking.fields import LABELS
from pbcore.checking.results import Checked
from pbcore.tables.table import distinct_names
from pbcore.tables.writer import to_csv, to_latex


def csv_report(checked: Checked) -> str:
    """The checked table, a `used_` column for each field, its Python, and the table's notes.

    Parameters
    ----------
    checked
        The result of `check_table`.

    Examples
    --------
    >>> from pbcore.checking import check_table
    >>> from pbcore.tables.reader import read_table
    >>> checked = check_table(read_table("risk,kl,n,delta,claimed\\n0.1,5,1000,0.05,0.154"))
    >>> "matches" in csv_report(checked)
    True
    """
    fields = [field for field in checked.sources if field != "name"]
    added = [*(f"used_{field}" for field in fields), "python", "table_notes"]
    # The added columns keep their names, even in a report that is checked again.
    given = distinct_names([*added, *checked.header], [])[len(added) :]

    def rows() -> Iterator[tuple[str, ...]]:
        for at, row in enumerate(checked.rows):
            used = checked.values_used(at)
            notes = "" if at else " ".join(_about(checked))
            yield (*row, *(used.get(f, "") for f in fields), _python(used, checked), notes)

    return to_csv([*given, *added], rows())


def latex_report(checked: Checked) -> str:
    """The checked table with its notes under it, and the Python in comments.

    Parameters
    ----------
    checked
        The result of `check_table`.

    Examples
    --------
    >>> from pbcore.checking import check_table
    >>> from pbcore.tables.reader import read_table
    >>> checked = check_table(read_table("risk,kl,n,delta,claimed\\n0.1,5,1000,0.05,0.154"))
    >>> "matches" in latex_report(checked)
    True
    """
    numbers: dict[str, int] = {}
    rows = [
        (*cells, str(numbers.setdefault(note, len(numbers) + 1))) for *cells, note in checked.rows
    ]
    notes = [*_about(checked), *(f"Note {number}: {note}" for note, number in numbers.items())]
    calls = filter(None, (_python(checked.values_used(at), checked) for at in range(len(checked))))
    comments = "".join(f"% {line}\n" for line in ("Python that repeats each row:", *calls))
    return to_latex(checked.header, rows, notes) + comments


def _about(checked: Checked) -> list[str]:
    sources = "; ".join(
        f"{LABELS.get(field, field)}: {source}" for field, source in checked.sources.items()
    )
    precision = "exact" if checked.exact else "rounded as printed"
    return [f"Read as {sources}. The risk and KL are taken as {precision}.", *checked.notes]


def _python(used: Mapping[str, str], checked: Checked) -> str:
    if not used:
        return ""
    options = ", exact=True" if checked.exact else ""
    options += "".join(f", {name}={value}" for name, value in checked.loss_range.keywords.items())
    imports = "from pbcore.checking import check_row"
    if checked.formula:
        imports = f"import pbcore; {imports}"
        options += f", formula=pbcore.{checked.formula!r}"
    return f"{imports}; print(check_row({dict(used)!r}{options}))"
