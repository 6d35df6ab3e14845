import os
import shutil
import subprocess

import pytest

from pbcore.checking import check_table, latex_report
from pbcore.tables import writer
from pbcore.tables.reader import read_table
from pbcore.tables.writer import to_csv

HEADER = ["name", "empirical_risk", "kl", "n", "delta", "claimed"]
ROW = ["0.100", "5.00", "1000", "0.05"]
NAMES = [
    "r̂, ℓ and σ₀ ≤ 10⁻³ ± ε",
    "Müller Łódź Ærø «ą» 中文 Привет 🙂",
    r"\input{secret} $x_1^2$ & 100% #1 ~ ^^M",
    "[first] *second",
    "W" * 500,
    "many words " * 60,
    "中" * 300,
    writer._STANDARD + "|" + "".join(f"z{mark}" for mark in writer._MARKS),
]
TABLES = {
    "usual": (HEADER, [["wide net", *ROW, claim] for claim in ("0.153", "0.1526", "0.1422", "x")]),
    "odd names": (HEADER, [[name, *ROW, name] for name in NAMES]),
    "wide": (
        [*HEADER, *(f"{NAMES[at % 7]} {at}" for at in range(30))],
        [["WWW MMM", *ROW, "0.2", *["123456.789"] * 30]] * 3,
    ),
    "long": (HEADER, [[f"a rather long name of run {at}", *ROW, "0.153"] for at in range(150)]),
}


def report(name, **keywords):
    return latex_report(check_table(read_table(to_csv(*TABLES[name])), **keywords))


@pytest.mark.parametrize("size", ["10pt", "12pt"])
@pytest.mark.parametrize("name", TABLES)
def test_the_report_compiles_in_a_plain_article_and_loses_no_row_or_letter(name, size, tmp_path):
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No pdflatex: install TeX Live.")
    document = (
        rf"\documentclass[{size}]{{article}}\begin{{document}}\input{{table}}\end{{document}}"
    )
    (tmp_path / "paper.tex").write_text(document)
    (tmp_path / "table.tex").write_text(report(name), encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    log = (tmp_path / "paper.log").read_text(errors="replace")
    faults = (r"Overfull \vbox", "Missing")
    assert [line for line in log.splitlines() if line.startswith(faults)] == []


def test_the_range_has_a_column_of_its_own():
    text = report("usual")
    assert "& recomputed & verdict & range & note" in text
    assert text.count("0.1525 to 0.1538") == 3


def test_a_usual_table_stays_in_one_piece_and_records_what_was_used():
    text = report("usual", constants={"draws": "9000", "delta_mc": "0.0123"})
    assert text.count(r"\begin{tabular}") == 1
    assert r"Monte Carlo \ensuremath{\delta}': 0.0123 for all rows" in text
    assert text.count("% from pbcore.checking import check_row") == 3
