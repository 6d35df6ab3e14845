import csv
import io

import pytest

import pbcore
from pbcore.checking import check_row, check_table, csv_report
from pbcore.checking.zones import ZONES
from pbcore.cli.main import main
from pbcore.rounding import round_up
from pbcore.tables.reader import read_table

ROW = {"empirical_risk": "0.1000", "kl": "5.000", "n": "1000", "delta": "0.05"}
PRIORS = pbcore.Formula("kl⁻¹(r, (KL + log(2K√n/δ))/n)")
TABLE = """bound,risk,kl,n,delta,$K$,claimed
Thm. 3,0.100,5.0,1000,0.05,10,0.159
,0.100,5,1000,0.05,-1,0.250"""


@pytest.mark.parametrize(
    ("changes", "verdict", "zone"),
    [
        ({"claimed": "0.1300"}, "unsupported", "too low"),
        ({"claimed": "0.1422"}, "unsupported", "needs a theorem"),
        ({"claimed": "0.1525"}, "unsupported", "safe"),
        ({"claimed": "0.1532"}, "matches", "safe"),
        ({"claimed": "0.1330", "empirical_risk": "0.10"}, "unsupported", "needs a theorem"),
        ({"claimed": "0.1525", "empirical_risk": "0.10"}, "inconclusive", "on an edge"),
        (
            {"claimed": "0.1532", "draws": "1000", "delta_mc": "0.01"},
            "unsupported",
            "needs a theorem",
        ),
        ({"claimed": "0.2", "delta": "0.95"}, "inconclusive", ""),
        ({"claimed": "0.1300", "kl": "5.0 ± 4.0"}, "unsupported", ""),
        ({}, "", ""),
    ],
)
def test_a_claim_lies_in_one_zone_whatever_its_verdict(changes, verdict, zone):
    result = check_row(ROW | changes)
    assert (result.verdict, result.zone) == (verdict, zone)
    row = ROW | changes
    (cells,) = check_table(read_table("\t".join(row) + "\n" + "\t".join(row.values()))).rows
    assert cells[-1] == result.note
    assert [name for name, words in ZONES.items() if words in result.note] == (
        [zone] if zone else []
    )


def test_a_formula_reads_its_inputs_from_columns_and_its_report_repeats_it(capsys):
    checked = check_table(read_table(TABLE), formula=PRIORS)
    first, second = checked.result(0), checked.result(1)
    assert first.recomputed == pytest.approx(
        pbcore.maurer(empirical_risk=0.1, kl=5, n=1000, delta=0.005)
    )
    assert first.verdict == "matches" and "not proven here" in first.note
    assert (second.verdict, second.note) == ("error", "Line 3. Your formula is undefined here.")
    report = next(csv.DictReader(io.StringIO(csv_report(checked).lstrip("\ufeff"))))
    exec(report["python"], {})
    assert capsys.readouterr().out == f"{first}\n"


def test_a_claim_under_its_own_formula_is_not_called_safe():
    result = check_row(ROW | {"claimed": "0.155", "K": "1000"}, formula=PRIORS)
    assert (result.verdict, result.zone) == ("unsupported", "")


def test_an_input_that_the_formula_does_not_use_decides_nothing():
    tandem = pbcore.Formula("4*kl_inverse(t,(2*KL+log(2*sqrt(n)/delta))/n)")
    row = {"t": "0.002", "kl": "5", "n": "20000", "delta": "0.05", "claimed": "0.0184"}
    table = check_table(read_table(",".join(row) + "\n" + ",".join(row.values())), formula=tandem)
    assert (table.result(0).verdict, table.result(0).zone) == ("matches", "")
    for risk in ("0", "0.028", "0.9"):
        assert check_row(row | {"empirical_risk": risk}, formula=tandem).note == table.rows[0][-1]
    no_delta = pbcore.Formula("r + sqrt(KL/2n)")
    result = check_row(ROW | {"delta": "0.95", "claimed": "0.1500"}, formula=no_delta)
    assert (result.verdict, result.zone, result.questions) == ("matches", "", ())


def test_a_formula_about_a_vote_may_match_below_the_training_error():
    vote = pbcore.Formula("r/2 + (KL + log(1/δ))/n")
    assert check_row(ROW | {"claimed": "0.0580"}, formula=vote).verdict == "matches"


def test_a_claim_that_matches_an_impossible_formula_is_a_finding(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("r,kl,n,delta,claimed\n0.1000,5.00,1000,0.05,0.108")
    assert main(["check", str(tmp_path / "t.csv"), "--formula", "r + (KL + log(1/δ))/n"]) == 1
    assert "matches: 1. Too low" in capsys.readouterr().err


def test_an_input_without_a_column_is_asked_for_and_may_be_given():
    table = read_table(TABLE.replace("$K$", "priors"))
    with pytest.raises(pbcore.TableError, match="Your formula needs K"):
        check_table(table, formula=PRIORS)
    assert check_table(table, formula=PRIORS, constants={"K": "10"}).result(0).verdict == "matches"
    with pytest.raises(pbcore.TableError, match="field called draws"):
        check_table(table, formula=pbcore.Formula("r + n/draws"))


def test_the_commands_take_a_formula(tmp_path, capsys):
    def run(*words):
        return main(list(words)), "".join(capsys.readouterr())

    mine = ["--formula", PRIORS.text, "--set", "K=10"]
    status, said = run("bounds", "--risk=0.1", "--kl=5", "--n=1000", *mine)
    value = round_up(pbcore.maurer(empirical_risk=0.1, kl=5, n=1000, delta=0.005))
    assert status == 0 and f"Your formula gives {value}" in said and "not proven here" in said
    needed = pbcore.samples_needed("maurer", empirical_risk=0.1, kl=5, delta=0.005, target=0.15)
    status, said = run("plan", "--risk=0.1", "--kl=5", "--target=0.15", *mine)
    assert status == 0 and f"{needed:,}  not proven here" in said
    (tmp_path / "t.csv").write_text(TABLE.replace("$K$", "priors").replace("-1", "1"))
    status, said = run("check", str(tmp_path / "t.csv"), *mine[:2], "--column", "K=priors")
    assert status == 0 and "matches: 1, looser: 1" in said
    assert run("bounds", "--risk=0.1", "--kl=5", "--n=1000", *mine[:2]) == (
        2,
        "pbcore: The formula needs K. Give it with --set K=VALUE.\n",
    )


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["r + (KL + log(1/delta))/n"], 1, "Take one rule"),
        ([PRIORS.text, "--set", "K=1"], 0, "no proof"),
        (["r + λ/8n + (KL + log(1/δ))/λ", "--lam", "40"], 0, "held lam = 40"),
        (["r + sqrt(log(δ/n)/2n)"], 0, "by promising nothing"),
        (["r +"], 2, "“r +▸”"),
    ],
)
def test_refute_exits_with_1_when_it_finds_a_counterexample(words, status, said, capsys):
    assert main(["refute", *words]) == status
    assert said in "".join(capsys.readouterr())


def test_an_input_that_was_left_out_is_not_listed_as_used():
    checked = check_table(read_table("risk,n\n0.1,1000"), formula=pbcore.Formula("r + 1/n"))
    assert checked.values_used(0) == {"empirical_risk": "0.1", "n": "1000"}
