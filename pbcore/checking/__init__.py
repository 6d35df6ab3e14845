"""Whether published bounds follow from the inputs printed beside them."""

from pbcore.checking.checks import check_row, check_table
from pbcore.checking.reports import csv_report, latex_report

__all__ = ["check_row", "check_table", "csv_report", "latex_report"]
