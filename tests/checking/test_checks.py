import pytest

from pbcore.checking import check_row, check_table
from pbcore.checking.fields import FIELDS, LABELS, candidates, filled_fields, missing_fields
from pbcore.tables.reader import TableError, read_table
from pbcore.theory.catalogue import BOUNDS
from tests.checking.headers import guess_columns

MIXED = """name,empirical_risk,kl,n,delta,claimed,note
fine,0.100,5.00,1000,0.05,0.1531,mine
broken,0.100,lots,1000,0.05,0.1531,
bold,0.100,5.00,1000,0.05,0.1000,
shifted,0.100,5.00,55,000,0.05,0.1531,
silent,0.100,5.00,1000,0.05
"""


def inputs_of(text, row=0):
    result = check_table(read_table(text)).result(row)
    assert result.inputs, result.note
    return result.inputs.empirical_risk, result.inputs.kl, result.inputs.n


def test_bad_rows_leave_the_others_checked():
    checked = check_table(read_table(MIXED))
    assert [row[-3] for row in checked.rows] == ["matches", "error", "unsupported", "error", ""]
    assert [row[-4] for row in checked.rows] == ["0.1532", "", "0.1532", "", "0.1532"]
    assert checked.counts == {"matches": 1, "unsupported": 1, "error": 2, "": 1}
    assert checked.result(1).note.startswith("Line 3. Column 'kl': 'lots' is not a number")
    assert [checked.result(row).note for row in range(5)] == [row[-1] for row in checked.rows]
    assert checked.result(-1) == checked.result(4)


def test_other_columns_are_carried_through_under_distinct_names():
    checked = check_table(read_table(MIXED))
    assert checked.header[-5:] == ("note (given)", "recomputed", "verdict", "range", "note")
    assert checked.rows[0][6] == "mine"
    assert checked.rows[0][-2] == "0.1525 to 0.1538"


def test_a_table_of_errors_alone_is_still_a_result():
    assert check_table(read_table("risk,kl,n,delta\n7,5,100,0.05")).counts == {"error": 1}


def test_a_table_of_mixed_bounds_agrees_with_its_rows_checked_alone():
    header = ["bound", "empirical_risk", "kl", "n", "delta", "lam", "claimed", "draws", "delta_mc"]
    rows = [
        [bound, "0.100", f"{kl}", "1000", "0.05", "300", "0.1779", *sampling]
        for bound in BOUNDS
        for kl, sampling in [(5, ["", ""]), (50, ["5000", "0.01"]), (-1, ["", ""])]
    ]
    checked = check_table(read_table("\n".join(map(",".join, [header, *rows]))))
    for at, row in enumerate(rows):
        alone, among = check_row(dict(zip(header, row, strict=True))), checked.result(at)
        assert (among.verdict, among.causes) == (alone.verdict, alone.causes)
        assert among.inputs == alone.inputs
        assert (among.recomputed or 0) == pytest.approx(alone.recomputed or 0, rel=1e-12)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ('16.1%,"5,144","55,000",0.05', (0.161, 5144, 55_000)),
        ("0.161,5.144,5.5e4,5%", (0.161, 5.144, 55_000)),
        ('16%,"5,144","55,000",5%', (0.16, 5144, 55_000)),
        ("0,161;5,144;55.000;0,05", (0.161, 5.144, 55_000)),
        ("16,125%;5.144;55 000;0,05", (0.16125, 5144, 55_000)),
        ('"0,161",5144,"55,000",0.05', (0.161, 5144, 55_000)),
    ],
)
def test_the_rest_of_the_table_settles_what_a_comma_means(row, expected):
    separator = ";" if ";" in row else ","
    assert inputs_of(separator.join(["risk", "kl", "n", "delta"]) + "\n" + row) == expected


@pytest.mark.parametrize(
    "row", ["16%;5,144;1000;5%", "0.1;5,144;1000;0,05", "0,1;5;140,000;0,05", "0.1;5;55.000;0.05"]
)
def test_what_stays_ambiguous_names_its_line_and_column(row):
    result = check_table(read_table("risk;kl;n;delta\n" + row)).result(0)
    assert result.note.startswith("Line 2. Column")
    assert "could mean" in result.note


def test_rows_from_different_countries_keep_their_own_marks():
    text = "risk;kl;n;delta\n0.1;5,144;1000;0.05\n0,1;5,144;1000;0,05"
    assert [inputs_of(text, row)[1] for row in (0, 1)] == [5144, 5.144]


def test_a_paper_table_with_percent_headers_and_values_under_bound():
    table = read_table(
        "Model\tTrain error (%)\tKL/n\tm\tδ\tBound (%)\nA\t10.0\t0.005\t1000\t5%\t15.3"
    )
    checked = check_table(table)
    assert checked.counts == {"matches": 1}
    assert "read as the claim" in checked.notes[0]


def test_every_field_is_known_by_its_own_name_and_no_column_serves_two():
    assert guess_columns([field.upper() for field in FIELDS]) == {f: f.upper() for f in FIELDS}
    assert guess_columns(LABELS.values()) == LABELS
    header = ["Emp. Risk", "KL (nats)", "KL / n", "Sample size", "δ", "δ′", "λ", "Reported"]
    found = [column for columns in candidates(header).values() for column in columns]
    assert sorted(found) == sorted(header)
    assert guess_columns(["confidence", "test error"]) == {}


def test_columns_can_be_mapped_and_missing_ones_given_once():
    table = read_table("a;b;delta\n0,1;5;0,01\n0,1;5;")
    columns = {"empirical_risk": "a", "kl": "b", "delta": "delta", "claimed": None}
    assert missing_fields(filled_fields(columns | {"n": " "})) == ["n"]
    checked = check_table(table, columns=columns, constants={"n": "55,000", "delta": "0.05"})
    inputs = [checked.result(row).inputs for row in (0, 1)]
    assert [(row.n, row.delta) for row in inputs] == [(55_000, 0.01), (55_000, 0.05)]


def test_missing_fields_are_named():
    with pytest.raises(TableError, match=r"No column holds KL or Failure chance δ.*key is 'kl'"):
        check_table(read_table("risk,n\n0.1,100"))
