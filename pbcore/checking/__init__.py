"""Whether published bounds follow from the inputs printed beside them."""

from pbcore.checking.checks import check_row, check_table
from pbcore.checking.fields import FIELDS, guess_columns, missing_fields
from pbcore.checking.reports import csv_report, latex_report
from pbcore.checking.results import Checked
from pbcore.checking.row_result import RowInputs, RowResult
from pbcore.checking.verdicts import VERDICTS
from pbcore.checking.zones import ZONES

__all__ = [
    "FIELDS",
    "VERDICTS",
    "ZONES",
    "Checked",
    "RowInputs",
    "RowResult",
    "check_row",
    "check_table",
    "csv_report",
    "guess_columns",
    "latex_report",
    "missing_fields",
]
