import csv
import io

import pytest

from pbcore.tables.writer import to_csv, to_latex


def read_back(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "-inf"])
def test_a_formula_stays_text_in_cells_and_header(cell):
    assert [row[0][0] for row in read_back(to_csv([cell], [[cell]]))] == ["'", "'"]


@pytest.mark.parametrize("cell", ["-0.5", "+1e-6", "-0,5", "-3%", 'a "b", c\nd', "a; -1", "x=1"])
def test_numbers_and_plain_text_come_back_unchanged(cell):
    assert read_back(to_csv(["a"], [[cell]])) == [["a"], [cell]]


def test_no_formula_appears_where_a_spreadsheet_splits_differently():
    text = to_csv(["a"], [["x;=1+1"], ["y\r=2"]])
    assert read_back(text, ";") == [["a"], ["x", "'=1+1"], ["y\n=2"]]


def test_latex_commands_stay_text():
    lines = to_latex(["δ", "a&b"], [["[x]", "\\input{f}\n\n100% $_#^~"]]).splitlines()
    assert lines[2] == r"\ensuremath{\delta} & a\&b \\"
    assert lines[4] == (
        r"{[}x] & {\textbackslash}input\{f\} 100\% \$\_\#{\textasciicircum}{\textasciitilde} \\"
    )


def test_latex_keeps_accents_and_powers_and_names_what_the_fonts_lack():
    row = to_latex(["a", "b", "c"], [["r̂ é", "10⁴", "中"]]).splitlines()[4]
    assert row == r"\^{r} \'{e} & 10\ensuremath{^4} & {[}U+4E2D] \\"
