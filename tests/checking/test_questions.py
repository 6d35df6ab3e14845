"""A table that may have been misread gets the question that settles it, and no all-clear."""

import pytest

from pbcore.checking import check_row, check_table
from pbcore.checking.columns import complete_columns
from pbcore.checking.fields import says_kl_over_n
from pbcore.tables.reader import TableError, read_table
from tests.checking.headers import guess_columns

ROW = {"empirical_risk": "0.1000", "kl": "5.000", "n": "1000", "delta": "0.05"}
HEADER = "risk,kl,n,delta,claimed\n"


def checked(text, *, columns=None, **keywords):
    table = read_table(text)
    if columns:
        keywords["columns"] = guess_columns(table.header) | columns
    return check_table(table, **keywords)


def added(table):
    """The recomputed bound and the verdict of each row."""
    return [row[-4:-2] for row in table.rows]


def assert_asks(table, question):
    assert table.counts == {"inconclusive": len(table)}
    assert table.unsettled == len(table)
    assert any(question in note for note in table.notes)
    for at in range(len(table)):
        result = table.result(at)
        assert "support" not in result.note
        assert question in result.note
        assert question in " ".join(result.questions)


def test_a_confidence_is_not_offered_as_delta_and_is_asked_about_if_it_is_chosen():
    text = "Model,Train error,KL,n,Confidence,Bound\nA,0.100,5.0,1000,0.95,0.149"
    with pytest.raises(TableError, match="Does 'Confidence' hold δ itself, or 1 − δ") as asked:
        checked(text)
    assert "may be 'Confidence'" not in str(asked.value)
    assert_asks(checked(text, columns={"delta": "Confidence"}), "which is δ = 0.05?")
    assert added(checked(text, constants={"delta": "0.05"})) == [("0.1532", "unsupported")]


def test_claims_above_one_are_asked_about_until_they_have_a_scale():
    text = "Train error (%),KL,n,delta,Bound\n2.8,5144,55000,0.025,16.1\n2.8,5977,55000,0.025,12.0"
    assert_asks(checked(text), "Is it a percentage?")
    answered = checked(text, scales={"claimed": "0.01"})
    assert added(answered) == [("0.1607", "matches"), ("0.1758", "unsupported")]
    assert answered.unsettled == 0


def test_a_claim_above_one_beside_a_vacuous_bound_is_no_slip():
    result = check_row(
        ROW | {"bound": "mcallester", "kl": "900", "empirical_risk": "0.50"} | {"claimed": "2.0"}
    )
    assert (result.verdict, result.questions) == ("looser", ())


def test_a_column_named_kl_over_n_is_asked_about_if_it_is_read_as_kl():
    text = "risk,KL/n_bound,n,delta,claimed\n0.10,0.25,30000,0.025,0.15"
    with pytest.raises(TableError, match=r"KL/n may be 'KL/n_bound'.*key is 'kl_over_n'"):
        checked(text)
    with pytest.raises(TableError, match="Is it KL divided by n"):
        checked(text, columns={"kl": "KL/n_bound"})
    assert checked(text, columns={"kl": "KL/n_bound"}, scales={"kl": "1"}).counts == {"looser": 1}
    assert checked(text, columns={"kl_over_n": "KL/n_bound"}).counts == {"unsupported": 1}


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("KL / m", True),
        ("kl_per_example", True),
        ("KL(Q||P)/n_train", True),
        ("KL_n", True),
        ("KL / nats", False),
        ("KL per model", False),
        ("KL", False),
    ],
)
def test_which_names_say_kl_over_n(name, says):
    assert says_kl_over_n(name) is says


def test_a_slip_leaves_only_a_verdict_that_holds_either_way_and_touches_no_other_row():
    claims = [("0.95", "0.1456"), ("0.95", "0.12"), ("0.95", "0.200"), ("0.05", "0.200")]
    table = checked(HEADER + "\n".join(f"0.100,5.00,1000,{d},{claim}" for d, claim in claims))
    results = [table.result(at) for at in range(4)]
    assert [r.verdict for r in results] == ["inconclusive", "unsupported", "inconclusive", "looser"]
    assert [len(r.questions) for r in results] == [1, 1, 1, 0]
    assert table.unsettled == 2
    assert check_row(ROW | {"kl": "5000", "n": "50", "claimed": "0.28"}).verdict == "inconclusive"


@pytest.mark.parametrize("claim", ["0.52", "0.2"])
def test_a_plain_claim_beside_a_small_percentage_is_asked_about(claim):
    text = f"Error (%),kl,n,delta,claimed\n0.400,30.0,60000,0.05,{claim}"
    columns = {"empirical_risk": "Error (%)"}
    asked = checked(text, columns=columns)
    assert_asks(asked, f"may mean {100 * float(claim):g}% or {claim}%")
    assert (asked.result(0).zone, asked.values_used(0)) == ("", {})
    assert checked(text, columns=columns, scales={"claimed": "0.01"}).counts == {"unsupported": 1}
    assert checked(text, columns=columns, scales={"claimed": "1"}).counts == {"looser": 1}


def test_a_plain_risk_beside_a_small_percentage_is_asked_about():
    row = ROW | {"empirical_risk": "0.40", "n": "60000", "claimed": "0.55%"}
    assert "may mean 40% or 0.4%" in check_row(row).note
    assert check_row(row).recomputed is None


def test_a_plain_claim_that_matches_beside_a_percentage_is_a_fraction():
    result = check_row(ROW | {"empirical_risk": "0%", "claimed": "0.0121"})
    assert (result.verdict, result.questions) == ("matches", ())


@pytest.mark.parametrize(
    ("header", "rivals"),
    [
        ("risk,train_loss,kl,n,delta", "'risk' or 'train_loss'"),
        ("risk,train error,kl,n,delta", "'train error' or 'risk'"),
        ("train error,train error of Q,kl,n,delta", "'train error' or 'train error of Q'"),
        ("risk,kl,m,n,delta", "'n' or 'm'"),
        ("risk,kl,n,delta,reported,certificate", "'reported' or 'certificate'"),
    ],
)
def test_of_two_columns_that_could_hold_a_field_neither_is_guessed(header, rivals):
    with pytest.raises(TableError, match=f"may be {rivals}. Choose its column"):
        checked(header + "\n" + ",".join(["0.1"] * len(header.split(","))))


def test_a_column_is_taken_once_its_rival_has_another_use_or_a_vaguer_name():
    table = read_table("risk,train_loss,kl\n0.1532,0.1,5")
    assert complete_columns(table, {"claimed": "risk"})["empirical_risk"] == "train_loss"
    table = read_table("train error,SNN train error,kl\n0.05,0.1,5")
    assert complete_columns(table)["empirical_risk"] == "SNN train error"


def test_a_measurement_that_maurer_does_not_use_raises_the_question_of_the_bound():
    text = "risk,variance,kl,n,delta,claimed\n0.100,0.020,5.00,1000,0.05,0.1304"
    with pytest.raises(TableError, match=r"Unexpected Bernstein.*key is 'bound'"):
        checked(text)
    named = checked(text, constants={"bound": "Unexpected Bernstein"}, graded=True)
    assert named.counts == {"matches": 1}
    assert checked(text, constants={"bound": "Maurer"}).counts == {"unsupported": 1}


def test_a_typed_row_is_asked_the_same():
    result = check_row(ROW | {"delta": "0.95", "claimed": "0.149"})
    assert result.verdict == "inconclusive"
    assert "which is δ = 0.05?" in result.note


def test_a_power_that_lost_its_superscript_is_asked_about():
    text = "risk,KL/n 10−3,n,delta,claimed\n0.231,9.496,15000,0.025,0.294"
    columns = {"kl_over_n": "KL/n 10−3"}
    with pytest.raises(TableError, match="Give the scale of KL/n"):
        checked(text, columns=columns)
    answered = checked(text, columns=columns, scales={"kl_over_n": "0.001"})
    assert added(answered) == [("0.2943", "matches")]


def test_a_title_s_percent_over_fractions_gets_a_note_and_no_all_clear():
    title = "Table 2: error (%) and bounds\n" + HEADER
    table = checked(title + "0.1,5,1000,0.05,0.1532\n0.1,5,1000,0.05,0.1532")
    assert table.counts == {"matches": 2}
    assert "'Table 2: error (%) and bounds'" in table.notes[-1]
    with pytest.raises(TableError, match="Are they percentages"):
        checked(title + "0.1,5,1000,0.05,0.9")
    assert checked(title + "0.1,5,1000,0.05,0.9", scales={"claimed": "1"}).counts == {"looser": 1}


def test_a_title_s_percent_hides_no_other_scale():
    with pytest.raises(TableError, match="in thousands"):
        checked(
            "Errors (%) for all of our nets with KL in thousands\n" + HEADER + "0.1,5,1000,0.05,0.2"
        )


@pytest.mark.parametrize(
    ("claimed", "verdict"),
    [
        ("0.1525", "unsupported"),
        ("0.1525 ± 0.0200", "inconclusive"),
        ("15.25 ± 2.00%", "inconclusive"),
        ("0.1525 (0.0200)", "inconclusive"),
        ("(1.525 ± 0.2)×10^-1", "inconclusive"),
        ("0.1525 ± 0.0002", "unsupported"),
        ("0.1200 ± 0.0200", "unsupported"),
        ("15.25% (3)", "unsupported"),
        ("0.1525 [0.1520, 0.1528]", "unsupported"),
        ("0.0990 ± 0.0900", "unsupported"),
    ],
)
def test_a_mean_over_seeds_may_fall_short_by_its_own_spread(claimed, verdict):
    table = checked("\t".join([*ROW, "claimed"]) + "\n" + "\t".join([*ROW.values(), claimed]))
    assert table.counts == {verdict: 1}
    assert check_row(ROW | {"claimed": claimed}).verdict == verdict
    assert check_row(table.values_used(0)).verdict == verdict


@pytest.mark.parametrize("vacuous", [">1", "≥ 1.0", ">100%", "Vacuous", r"$>1$", "**vacuous**"])
def test_a_bound_may_be_claimed_to_be_vacuous(vacuous):
    rows = ["0.028,5144,55000,0.025,0.161", *[f"0.300,900000,55000,0.025,{vacuous}"] * 2]
    table = checked("\n".join(["Train error,KL,n,delta,Bound", *rows]))
    assert table.counts == {"matches": 3}
    assert table.result(1).claimed == 1


@pytest.mark.parametrize("claimed", [">0.1", ">1.0%", ">15"])
def test_any_other_lower_limit_is_no_claim(claimed):
    assert check_row(ROW | {"claimed": claimed}).verdict == "error"


@pytest.mark.parametrize("between", ["\n\n## Ten classes\n\n", "\n## Ten classes\n"])
def test_tables_of_one_header_are_not_merged_across_a_heading(between):
    part = "|risk|KL|n|delta|claimed|\n|-|-|-|-|-|\n|{}|5|1000|0.05|0.1532|"
    table = checked(part.format("0.1") + between + part.format("0.2"))
    assert table.counts == {"matches": 1}
    assert table.notes[0].endswith("Only the first was read.")
    assert len(checked(part.format("0.1") + "\n\n" + part.format("0.2"))) == 2
