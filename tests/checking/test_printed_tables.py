"""Tables as papers print them. Maurer gives 0.1531 for the row that they all hold."""

import csv
import io

import pytest

from pbcore.checking import check_row, check_table, csv_report
from pbcore.checking.columns import complete_columns
from pbcore.tables.reader import TableError, read_table
from tests.checking.headers import guess_columns

INPUTS = (0.1, 5, 1000, 0.05, 0.153)
FORMS = {
    "booktabs": r"""
\begin{table}[t] % from a draft, \begin{tabular}{ll}
  \caption{Bounds at 95\% confidence, for $n = 10^3$ \& more.}\label{tab:main}
  \centering\small
  \resizebox{\linewidth}{!}{\begin{tabular}{@{}lS[table-format=1.3]*{4}{r}@{}}
    \toprule[1pt]
    \textbf{Model} & $\hat{r}$ & $\mathrm{KL}(Q\|P)$ & $n$ & $\delta$ & Bound \\
    \midrule
    % old & 0.9 & 1 & 1 & 0.5 & 0.2 \\
    Wide net~\cite{a} & 10.0\% & $5.0$ & 1\,000 & 0.05 & \textbf{15.3}\,\% \\[2pt]
    \rowcolor{gray!20} \ours & $0.100_{\pm 0.002}$ & \phantom{0}5.0 &
       1{,}000 & $5\times10^{-2}$ & \best{0.153}$^\dagger$\tnote{1}
    \\ \bottomrule
  \end{tabular}}
\end{table}""",
    "groups and spans": r"""
\begin{tabular}{|l|c|c|c|c|c|}\hline
\multirow{2}{*}{Method} & \multicolumn{2}{c}{Error (\%)} & KL & & \\ \cmidrule(lr){2-3}
 & \makecell{Train\\error} & Certificate & divergence & $m$ & $\delta$ \\ \hline
\multicolumn{6}{l}{\emph{Digits}} \\
a & 10.0 & 15.3 & 5.0 & \multirow{2}{*}{1k} & 0.05 \\
b & 10.0 & {\bf 15.3} & 5.0 & & 0.05 \\ \hline
\end{tabular}""",
    "rows of LaTeX alone": "risk & KL & n & $\\delta$ & claimed \\\\ \\hline\n"
    + "0.100 & 5.0 & 1000 & 0.05 & 0.153 \\\\\n" * 2,
    "LaTeX with a row of units": r"""\begin{tabular}{lllll}
risk & KL/$n$ & $n$ & $\delta$ & claimed \\ & ($\times 10^{-3}$) & (k) & & (\%) \\ \midrule
0.100 & 5.0 & 1 & 0.05 & 15.3 \\ 0.100 & 5.0 & 1 & 0.05 & 15.3 \end{tabular}""",
    "a README": """# Results

We trained two nets, twice, and saw this.
It took a day.

| **Model** | *Train error* | $KL(Q\\|P)$ | `n` | δ | Risk<br>bound |
|:--|--:|--:|--:|--:|--:|
| **ours** | _0.100_ | 5.0 | 1,000 | 0.05 | ***0.153***<sup>†</sup> |
| plain | 0.100 (0.001) | 5.0 | 1K | 5% | **0.153** ± 0.001 |

Timings follow, in seconds.

| Model | Time |
|---|---|
| ours | 3 |
""",
    "aligned": """Table 2: Bounds on digits, by model

Model        Train error      KL divergence   Sample size   δ      Risk bound (%)
-----------  -------------    -------------   -----------   ----   --------------
wide net     0.100 ± 0.002    5.0             1,000         0.05   15.3
ResNet 18    0.100            5.0             1 000         0.05   15.3*""",
    "aligned and wrapped": """          Train    KL                              Risk
Model     error    divergence    n       delta     bound
a         0.100    5.0           1000    0.05      0.153
b         0.100    5.0           1000    0.05      0.153""",
    "aligned, with as many words in each line": """
Model     Train error   KL    n      delta   Bound
wide net  0.100         5.0   1000   0.05    0.153
deep net  0.100         5.0   1000   0.05    0.153""",
    "single spaces": """Table 3. What we found
Model Test risk Train error KL n δ Risk bound
wide net 0.2 0.100 ± 0.002 5.0 1,000 0.05 0.153†
small 0.3 10.0 % 5.0 1,000 5 × 10⁻² 0.153 (0.001)""",
    "single spaces and no heading over the names": """Train error KL divergence n δ Risk bound
a 0.100 5.0 1000 0.05 0.153
b 0.100 5.0 1000 0.05 0.153""",
    "down the side, with single spaces": """Width 600 1200
Train error 0.100 0.100
KL divergence 5.0 5.0
m 1,000 1,000
δ 0.05 0.05
PAC-Bayes bound 0.153 0.153""",
    "single spaces, and a row with as many words as the header": """Model Train error KL n δ Bound
wide net 0.100 5.0 1000 0.05 0.153
small 0.100 5.0 1000 0.05 0.153""",
    "thin spaces in numbers": "risk KL n δ Bound\n" + "0.100 5.0 1\u2009000 0.05 0.153\n" * 2,
    "down the side, with units": "net,unit,a,b\nrisk,%,10.0,10.0\nKL/n,(×10⁻³),5.0,5.0\n"
    "n,,1000,1000\nδ,,0.05,0.05\nBound,,0.153,0.153",
    "single spaces and a scale": """Train error (%) KL / n (×10⁻³) n δ Bound
10.0 5.0 1000 0.05 0.153
10.0 5.0 1000 0.05 0.153""",
    "single spaces and one-word names": """name risk kl n delta claimed
wide net 0.100 ± 0.002 5.0 1000 0.05 0.153
net 0.100 ± 0.002 5.0 1000 0.05 0.153""",
    "down the side": ",A,B\nTrain error (%),10.0,10.0\nKL,5.0,5.0\nm,1k,1k\n"
    "δ,.05,.05\nBound,.153,.153",
    "down the side, with no header": "risk;0,100;0,100\nkl;5,0;5,0\nn;1000;1000\n"
    "δ;5%;5%\nclaim;0,153;0,153",
    "down the side in LaTeX": r"""\begin{tabular}{lrr} Width & 600 & 1200 \\ \midrule
Train error & 0.100 & 0.100 \\ KL & 5.0 & 5.0 \\ $m$ & \multicolumn{2}{c}{1000} \\
$\delta$ & 0.05 & 0.05 \\ PAC-Bayes bound & 0.153 & 0.153 \end{tabular}""",
    "down the side and aligned": """Experiment         T-600    T-1200
Train error        0.100    0.100
KL divergence      5.0      5.0
Sample size        1000     1000
delta              0.05     0.05
PAC-Bayes bound    0.153    0.153""",
    "a row of units": "risk,KL/n,n,delta,claimed\n(%),(×10⁻³),,,\n"
    + "10.0,5.0,1000,0.05,0.153\n" * 2,
}


IN_THOUSANDS = "name,risk,kl,n,delta,claimed\na,0.100,0.0050,1000,0.05,0.153\n"
TABULAR = r"""\begin{tabular}{llllll} name & risk & kl & n & delta & claimed \\ \hline %s
a & 0.100 & 0.0050 & 1000 & 0.05 & 0.153 \end{tabular}"""
MARKDOWN = IN_THOUSANDS.replace(",", "|").replace("\n", "\n-|-|-|-|-|-\n", 1)


def values(result):
    assert result.inputs, result.note
    row = result.inputs
    return row.empirical_risk, row.kl, row.n, row.delta, result.claimed


@pytest.mark.parametrize("form", FORMS)
def test_a_table_is_checked_as_it_is_printed(form):
    checked = check_table(read_table(FORMS[form]))
    assert [values(checked.result(row)) for row in range(len(checked))] == [INPUTS] * 2
    assert checked.counts == {"matches": 2}


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("booktabs", "Means over seeds need not agree"),
        ("booktabs", r"Unknown commands, such as \best"),
        ("groups and spans", "Headings inside the table, as on line 5"),
        ("a README", "Another table begins on line 13"),
        ("single spaces", "grouped as 'Model', 'Test risk', 'Train error'"),
        ("down the side", "run down the side"),
        ("a row of units", "'KL/n' was multiplied by 0.001"),
    ],
)
def test_what_was_assumed_is_said(form, note):
    assert note in " ".join(check_table(read_table(FORMS[form])).notes)


def test_latex_rows_keep_their_names_and_lines():
    table = read_table(FORMS["booktabs"])
    assert (table.column("Model"), table.lines) == (["Wide net", "ours"], (10, 11))


def test_broken_latex_names_its_line():
    with pytest.raises(TableError, match=r"LaTeX cannot be read from line \d"):
        read_table("\\begin{tabular}{ll}\na & b \\\\\n1 & \\textbf{2 \\\\\n\\end{tabular}")


def test_words_that_fit_the_columns_in_two_ways_get_a_question():
    table = read_table("aa bb cc risk dd ee ff KL n\n1 2 0.1 0.2 3 5.0 1000")
    with pytest.raises(TableError, match=r"each of the 7 columns.*in no one way"):
        check_table(table, constants={"delta": "0.05"})


@pytest.mark.parametrize(
    ("text", "pair", "mended"),
    [
        ("net risk δ KL divergence n Bound\na 0.100 0.05 0 005 1000 0.153", "0 005", "5"),
        ("net risk δ Bound KL n Test error\na 0.100 0.05 0.153 5.0 1 000 0.2", "1 000", "1000"),
        ("net KL n Train error δ Bound\nResNet 18 5.0 1000 0.100 0.05 0.153", "ResNet 18", "R-18"),
        (
            "net size KL n Train error δ Bound\nwide net 0.9 5 1000 0.100 0.05 0.153",
            "wide net",
            "w",
        ),
        ("net risk δ Bound KL n year\na 0.100 0.05 0.153 5 100 7", "5 100", "5  1000"),
        (
            "net a b\nrisk 0.100 0.100\nKL 5 5\nn 1 000\nδ 0.05 0.05\nBound 0.153 0.153",
            "1 000",
            "1k 1k",
        ),
    ],
)
def test_a_space_that_may_be_inside_a_cell_gets_a_question(text, pair, mended):
    with pytest.raises(TableError, match=f"'{pair}' may be one cell or two"):
        check_table(read_table(text))
    assert values(check_table(read_table(text.replace(pair, mended))).result(0)) == INPUTS


@pytest.mark.parametrize(
    "text",
    [
        "name kl n risk delta claimed\na 5 100 0.1 0.05 0.3",
        "name width risk kl n delta claimed\na 600 0.1 5.0 100 0.05 0.3",
        "name  kl  n  risk  delta  claimed  year\na  5  100  0.1  0.05  0.3  2024",
    ],
)
def test_a_space_that_can_move_no_column_gets_none(text):
    assert values(check_table(read_table(text)).result(0)) == (0.1, 5, 100, 0.05, 0.3)


def test_quantities_down_the_side_may_all_have_names_of_several_words():
    lines = ["Experiment A-1 B-2", "Train error 0.0 0.0", "SNN train error 0.100 0.100"]
    lines += ["KL divergence 5.0 5.0", "Sample size 1000 1000", "PAC-Bayes bound 0.153 0.153"]
    checked = check_table(read_table("\n".join(lines)), constants={"delta": "0.05"})
    assert [values(checked.result(row)) for row in range(len(checked))] == [INPUTS] * 2


def test_a_number_in_a_name_does_not_fill_an_empty_cell():
    rows = [
        "Model  KL  n  risk  δ",
        *["wide net  5  1000  0.1  0.05"] * 2,
        "ResNet 18     1000  0.1  0.05",
    ]
    assert check_table(read_table("\n".join(rows))).result(2).verdict == "error"


def test_a_power_of_ten_that_a_pdf_may_have_flattened_is_pointed_out():
    table = read_table("risk  kl  n  delta\n0.1  5  104  0.05")
    with pytest.raises(TableError, match=r"104 may have been 10\^4"):
        check_table(table)
    assert check_table(table, scales={"n": "1"}).result(0).inputs.n == 104


@pytest.mark.parametrize("kl", [r"\result{512}{120}", r"512{\tiny 120}", r"512\std{120}"])
def test_two_numbers_in_a_latex_cell_never_become_one(kl):
    assert check_table(read_table((TABULAR % "").replace("0.0050", kl))).counts == {"error": 1}


def test_a_cell_may_span_the_rows_above_it():
    above = r"b & 0.100 & 5.0 & & 0.05 & 0.153 \\"
    text = (TABULAR % above).replace("1000", r"\multirow{-2}{*}{1000}")
    assert values(check_table(read_table(text)).result(0)) == INPUTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ((TABULAR % "").replace("llllll", "lr@{.}llll"), "at the decimal point"),
        (MARKDOWN.replace("kl", "KL(Q||P)"), "more cells than the rule"),
        (IN_THOUSANDS.replace("kl", "√KL"), "No column holds KL"),
        (IN_THOUSANDS.replace("kl", "KL·n"), "No column holds KL"),
        (IN_THOUSANDS.replace("delta", "Δ"), "No column holds Failure chance"),
        ("Model\nrisk\nKL\nn\n0.1\n5\n1000", "pdftotext -layout"),
    ],
)
def test_what_only_resembles_a_field_s_column_is_not_read_as_one(text, message):
    with pytest.raises(TableError, match=message):
        check_table(read_table(text))


@pytest.mark.parametrize(
    "cell", ["0.153 ± 0.2 × 10^3", "0.153 (×10³)", "0.153 0.2", r"0.153\mark{1}", "0.153/0.2"]
)
def test_a_cell_that_may_mean_something_else_is_an_error(cell):
    row = {"empirical_risk": "0.1", "kl": "5", "n": "1000", "delta": "0.05"}
    assert check_row(row | {"claimed": cell}).verdict == "error"


@pytest.mark.parametrize(
    "cell", ["15.3 ± 0.1%", "(15.3 ± 0.1)%", "(1.53 ± 0.01) × 10⁻¹", "0.153(2)"]
)
def test_a_unit_after_the_spread_belongs_to_the_number(cell):
    row = {"empirical_risk": "0.1", "kl": "5", "n": "1000", "delta": "0.05"}
    assert check_row(row | {"claimed": cell}).claimed == 0.153


def test_columns_that_were_passed_over_are_named():
    table = read_table("Risk,On train,kl,n,delta,Cert.\n0.15,0.1,5,1000,0.05,0.2")
    with pytest.raises(TableError, match="may be 'Risk' or 'On train'"):
        check_table(table)
    assert check_table(table, columns=guess_columns(table.header)).notes == (
        "Training error r was read from 'Risk', not 'On train'.",
        "No column was read as the claim. It may be 'Cert.'.",
    )


def test_a_missing_column_gets_the_likely_ones():
    table = read_table("who,Stoch. train 01,year,KL term,n,delta\na,0.1,2020,5,1000,0.05")
    likely = "Training error r may be 'Stoch. train 01'; KL may be 'KL term'"
    with pytest.raises(TableError, match=likely):
        check_table(table)


def test_one_column_may_give_both_deltas_but_not_two_other_fields():
    table = read_table("r,risk,delta,delta_test\n0.1,0.2,0.025,0.01")
    columns = complete_columns(table, {"delta": "delta_test", "claimed": "risk"})
    assert (columns["delta_mc"], columns["empirical_risk"]) == ("delta_test", "r")


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_a_report_s_python_gives_each_row_s_result(form, exact, capsys):
    constants = {"draws": "10k", "delta_mc": "1%", "bound": "Catoni", "lam": "300"}
    checked = check_table(read_table(FORMS[form]), constants=constants, exact=exact)
    for at, row in enumerate(csv.DictReader(io.StringIO(csv_report(checked)))):
        assert (row["used_delta_mc"], row["used_lam"], row["used_n"]) == ("0.01", "300", "1000")
        exec(row["python"], {})
        printed, result = capsys.readouterr().out, checked.result(at)
        assert f"verdict={row['verdict']!r}" in printed
        assert f"low={result.low!r}, high={result.high!r}" in printed
