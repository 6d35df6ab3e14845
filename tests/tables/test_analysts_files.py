"""Files as analysts have them: with row numbers, gaps, rare categories and leaks."""

import numpy as np
import pytest

from pbcore.tables.encoding import encode, read_dataset
from pbcore.tables.features.encoder import fit_encoder
from pbcore.tables.reader import TableError, read_table
from pbcore.tables.table import TableWarning

SIZE = 400
RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=SIZE).round(3)
LABELS = np.repeat(["a", "b"], SIZE // 2)
POSITIONS = np.arange(SIZE)


def transform(encoder, table):
    return encoder.transform_rows(table, range(len(table)))[0]


def text_of(**columns):
    columns = {"noise": NOISE, **columns, "y": LABELS}
    rows = zip(*columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [columns, *rows])


def encoded(column, seed=0, **choices):
    return encode(read_table(text_of(odd=column)), label="y", seed=seed, **choices)


@pytest.mark.parametrize(
    "column",
    [
        POSITIONS,
        SIZE - POSITIONS,
        POSITIONS + 70_001,
        POSITIONS * 100,
        np.cumsum(RNG.integers(1, 5, SIZE)),
        RNG.permutation(SIZE) + 1,
        [f"P-{at:04}" for at in POSITIONS],
    ],
    ids=["from 0", "falling", "offset", "in steps", "with holes", "shuffled", "as text"],
)
def test_a_column_that_numbers_or_names_the_rows_is_left_out_on_every_seed(column):
    for seed in range(10):
        result = encoded(column, seed)
        assert result.dataset.features == ("noise",)
        assert "Column 'odd' is left out" in result.notes[0]


@pytest.mark.parametrize(
    "column", [np.sort(RNG.integers(18, 90, SIZE)), RNG.integers(120, 500, SIZE), POSITIONS + 0.5]
)
def test_a_measurement_stays_even_if_it_is_whole_or_sorted(column):
    assert all("odd" in encoded(column, seed).dataset.features for seed in range(10))


def test_a_sorted_column_that_could_be_either_gets_a_question():
    result = encoded(np.sort(RNG.choice(10**6, SIZE, replace=False)))
    assert "odd" in result.dataset.features
    assert any("If it only numbers them, leave it out" in note for note in result.notes)


def test_a_table_s_only_feature_is_left_out_only_if_it_counts_the_rows():
    def features(start):
        rows = "".join(f"{start + at},{label}\n" for at, label in enumerate(LABELS))
        return encode(read_table("height,y\n" + rows), label="y", seed=0).dataset.features

    assert features(1000) == ("height",)
    with pytest.raises(TableError, match=r"no usable feature.*numbers the rows"):
        features(1)


def test_rare_categories_share_one_feature_with_unseen_ones():
    column = [("north", "south", f"farm {at}")[at % 3] for at in POSITIONS]
    encoder = fit_encoder(read_table(text_of(odd=column)), range(60), label="y")
    assert encoder.features[1:] == ("odd = north", "odd = south", "odd is rare")
    assert "20 rare categories share one feature" in encoder.notes[0]
    x = transform(encoder, read_table("noise,odd\n0,farm 2\n0,atlantis\n0,\n0,North"))
    assert x[:, 1:].tolist() == [[0, 0, 1], [0, 0, 1], [0, 0, 0], [1, 0, 0]]


@pytest.mark.parametrize("stray", ["", "NA", "ZX 1234"])
def test_gaps_and_stray_text_cost_no_row_on_any_seed(stray):
    column = [stray if at % 25 == 0 else value for at, value in enumerate(NOISE[::-1])]
    for seed in range(20):
        result = encoded(column, seed)
        data = result.dataset
        assert data.reserved + len(data.y_train) + len(data.y_test) == SIZE
        assert "the mean of the reserved rows stands in" in result.notes[-1]


def test_a_gap_takes_the_mean_of_the_reserved_rows():
    table = read_table("x,c\n1,a\n3,a\n100,a\n,a\n2,a")
    assert transform(fit_encoder(table, [0, 1]), table)[3:, 0] == pytest.approx([0, 0], abs=1e-6)


@pytest.mark.parametrize(
    "column",
    [
        np.where(LABELS == "a", "paid", "owed"),
        (LABELS == "a") * 10 + NOISE[::-1],
        np.where(LABELS == "a", "", NOISE[::-1].astype(str)),
    ],
    ids=["category", "number", "gap"],
)
def test_one_column_that_gives_the_label_away_is_pointed_out_and_kept(column):
    result = encoded(column)
    assert [note[:40] for note in result.notes if "away" in note] == [
        "Column 'odd' alone predicts the label in"
    ]
    assert "odd" in result.types


def test_a_column_that_only_helps_is_not_pointed_out():
    assert all(not encoded((LABELS == "a") + NOISE[::-1], seed).notes for seed in range(20))


def test_a_column_can_be_left_out_or_given_a_type(tmp_path):
    (path := tmp_path / "t.csv").write_text(text_of(zip=POSITIONS % 3, rank=POSITIONS))
    data = read_dataset(path, label="y", ignore=["rank", "NOISE"], types={"zip": "category"})
    assert data.features == ("zip = 0", "zip = 1", "zip = 2")
    with pytest.warns(TableWarning, match="'rank' alone predicts the label"):
        assert read_dataset(path, label="y", types={"rank": "number"}).features[-1] == "rank"
    with pytest.warns(TableWarning, match="'rank' is left out: it numbers the rows"):
        read_dataset(path, label="y")


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"ignore": ["od"]}, "no column 'od'"),
        ({"ignore": "y"}, "'y' is the label"),
        ({"types": {"odd": "float"}}, r"types\['odd'\] must be .* got 'float'"),
    ],
)
def test_a_bad_choice_is_named(choices, message):
    with pytest.raises(TableError, match=message):
        encoded(NOISE, **choices)


def test_a_file_of_text_with_no_header_loses_no_row():
    rows = [
        (["old", "young"][at % 2], ["red", "blue", "tan"][at % 3], "ab"[at % 5 < 2])
        for at in range(60)
    ]
    table = read_table("\n".join(map(",".join, rows)))
    assert (table.header[0], table.rows[:]) == ("column 1", rows)
    assert "Line 1 looks like data" in table.notes[0]


def test_the_caller_can_say_whether_there_is_a_header():
    assert read_table("ann,red\nbob,tan\ncy,blue", header=False).lines == (1, 2, 3)
    assert read_table("My list\n1,,\n2,3,4\n5,6,7", header=False).lines == (2, 3, 4)
    assert read_table("2019,2020\n5,7\n6,8", header=True).header == ("2019", "2020")
    with pytest.raises(TableError, match="header must be True, False or None"):
        read_table("a,b\n1,2", header=0)


@pytest.mark.parametrize("name", ["id", "case"])
def test_row_numbers_with_gaps_are_left_out_on_every_seed(name):
    column = ["" if at % 12 == 0 else at for at in POSITIONS]
    table = read_table(text_of(**{name: column}))
    for seed in range(20):
        assert encode(table, label="y", seed=seed).ignored == {name: "it numbers the rows"}


@pytest.mark.parametrize("arranged", [np.asarray, np.sort])
def test_days_of_the_year_stay_though_the_reserved_rows_show_no_repeat(arranged):
    for seed in range(40):
        days = arranged(np.random.default_rng(seed).integers(366, size=SIZE))
        assert encoded(days, seed).dataset.features == ("noise", "odd")


def test_labels_that_differ_only_by_case_are_named_when_they_are_merged():
    def notes(*labels):
        rows = "".join(f"{value},{labels[at % 4]}\n" for at, value in enumerate(NOISE))
        return encode(read_table("x,sound\n" + rows), label="sound", seed=0).notes

    first, second = notes("bat", "bAt", "bit", "bIt")
    assert "'bAt' and 'bat' are read as one class. To keep them apart, rename" in first
    assert "'bIt' and 'bit'" in second
    assert notes("1", "1.0", "A", "a") == ()
