"""Published rows that use a variance, cover a vote, or have a loss with another range."""

import pytest

import pbcore
from pbcore.checking import check_row, check_table, csv_report
from pbcore.rounding import round_up
from pbcore.tables.reader import read_table

USUAL = {"kl": 5, "n": 1000, "delta": 0.05}
ROW = {"kl": "5.00", "n": "1000", "delta": "0.05"}


def checked(text, **options):
    return check_table(read_table(text), constants=ROW, **options)


def test_each_bound_is_found_by_the_names_that_papers_use():
    table = checked(
        "Bound,Gibbs risk,Loss variance,Tandem loss,Disagreement,Claimed\n"
        "PBUB,0.100,0.090,,,0.1527\n"
        "TND,0.100,,0.040,,0.3483\n"
        "C-bound,0.300,,,0.400,0.8341\n"
        "FO,0.100,,,,0.3063\n"
    )
    assert table.counts == {"matches": 4} and not table.too_low
    assert [table.result(row).zone for row in range(4)] == [""] * 4


def test_the_tandem_bound_needs_no_training_error_and_allows_for_its_own_rounding():
    table = checked(
        "bound,tandem loss,claimed\ntandem,0.04,0.3483\ntandem,0.04,0.33\ntandem,0.04,0.300"
    )
    assert [row[-3] for row in table.rows] == ["matches", "inconclusive", "unsupported"]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"bound": "unexpected_bernstein"}, "needs “Variance v”"),
        ({"bound": "c_bound", "disagreement": "0.190"}, "cannot occur with r = 0.1"),
        ({"bound": "tandem", "tandem_risk": "0.200"}, "between r² and r"),
        ({"bound": "tandem", "tandem_risk": "0.04", "draws": "9", "delta_mc": "0.01"}, "more"),
    ],
)
def test_no_measured_input_is_guessed_or_taken_if_it_cannot_be_right(cells, words):
    result = check_row(ROW | {"empirical_risk": "0.100"} | cells)
    assert result.verdict == "error" and words in result.note


def test_a_pair_that_only_rounding_makes_possible_is_replaced_by_one_that_can_occur():
    cells = {"bound": "c_bound", "empirical_risk": "0.1", "disagreement": "0.3", "n": "100000"}
    result = check_row(ROW | cells | {"claimed": "0.0484"})
    assert result.verdict != "matches"
    used = result.inputs.empirical_risk, result.inputs.further["disagreement"]
    assert used == pytest.approx((0.15, 0.255))


def test_no_cause_uses_a_training_error_that_the_row_does_not_give():
    result = check_row(ROW | {"bound": "TND", "tandem_risk": "0.1000", "claimed": "0.3063"})
    assert (result.verdict, result.causes) == ("unsupported", ())


def test_a_wide_range_neither_widens_a_match_nor_takes_a_percentage():
    row = ROW | {"empirical_risk": "100", "claimed": "153.070"}
    assert check_row(row, exact=True, loss_range=(0, 1000)).verdict == "unsupported"
    text = "risk (%),claimed (%)\n10.0,15.32"
    assert "give it the scale 1" in checked(text, loss_range=(0, 100)).rows[0][-1]
    scales = {"empirical_risk": "1", "claimed": "1"}
    assert checked(text, loss_range=(0, 100), scales=scales).counts == {"matches": 1}


def test_a_column_that_no_row_s_bound_takes_changes_nothing_and_is_mentioned():
    table = checked("risk,Variance (×100),claimed\n0.100,9.0,0.1532")
    assert table.counts == {"matches": 1} and "variance" not in table.sources
    assert any("Unexpected Bernstein" in note for note in table.notes)


def test_a_table_is_read_and_answered_in_the_loss_s_own_units(capsys):
    value = 1 + 4 * pbcore.maurer(empirical_risk=0.25, **USUAL)
    rows = [f"2.000,{claim}" for claim in (round_up(value), "2.100", "2.6", "vacuous")]
    table = checked("\n".join(["risk,claimed", *rows, "0.5,2"]), loss_range=(1, 5))
    assert [row[3] for row in table.rows] == ["matches", "unsupported", "looser", "looser", "error"]
    assert table.rows[0][2] == round_up(value) and "range of the loss, 1 to 5" in table.rows[4][-1]
    exec(read_table(csv_report(table)).column("python")[0], {})
    assert f"recomputed={value!r}" in capsys.readouterr().out


def test_an_unbounded_loss_and_a_vote_with_a_range_are_refused():
    with pytest.raises(ValueError, match="clipped loss"):
        check_row(ROW, loss_range=(0, float("inf")))
    vote = check_row(ROW | {"bound": "twice_maurer", "empirical_risk": "2"}, loss_range=(0, 5))
    assert vote.verdict == "error" and "counts mistakes" in vote.note
