import pickle

import numpy as np
import pandas as pd
import pytest

from pbcore.tables.encoding import read_dataset
from pbcore.tables.features.encoder import fit_encoder
from pbcore.tables.features.frames import table_of_frame
from pbcore.tables.table import TableError, TableWarning


def transform(encoder, table):
    return encoder.transform_rows(table, range(len(table)))[0]


def people(size=200):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "weight": rng.normal(70, 9, size),
            "visits": rng.integers(5, size=size),
            "town": pd.Categorical(rng.choice(["Ely", "Ayr", "Rye"], size)),
            "smokes": rng.random(size) < 0.5,
            "ill": rng.choice(["no", "yes"], size),
        }
    )


def test_a_frame_gives_the_data_set_that_its_csv_file_gives(tmp_path):
    frame = people()
    frame.to_csv(tmp_path / "people.csv", index=False)
    direct, saved = (read_dataset(each, label="ill") for each in (frame, tmp_path / "people.csv"))
    assert direct.features == saved.features
    assert np.array_equal(direct.x_train, saved.x_train)
    assert np.array_equal(direct.y_test, saved.y_test)


@pytest.mark.parametrize("dtype", [None, object, "nullable"])
def test_a_gap_in_one_row_changes_no_cell_of_another(dtype):
    rows = [[3, True, "a", 0.1], [10**15, False, "b", 1 / 3]]
    frames = [pd.DataFrame(each) for each in (rows, [*rows, [None] * 4])]
    frames = [
        f.convert_dtypes() if dtype == "nullable" else f.astype(dtype or f.dtypes) for f in frames
    ]
    whole, gapped = map(table_of_frame, frames)
    assert whole.header == ("0", "1", "2", "3")
    assert list(gapped.rows) == [*whole.rows, ("",) * 4]
    assert whole.rows[1] == ("1000000000000000", "False", "b", repr(1 / 3))


def test_a_float_keeps_its_value_beside_text_with_decimal_commas():
    table = table_of_frame(pd.DataFrame({"x": [1.234, 2.0, 3.456], "text": ["0,5", "1,5", "2,5"]}))
    x = np.array([1.234, 2.0, 3.456])
    found = transform(fit_encoder(table, [0, 1, 2]), table)[:, 0]
    np.testing.assert_allclose(found, (x - x.mean()) / x.std(), atol=1e-6)


def test_a_pickled_encoder_matches_columns_by_name_and_keeps_every_row():
    frame = people().drop(columns="ill")
    encoder = pickle.loads(pickle.dumps(fit_encoder(table_of_frame(frame), range(20))))
    x = transform(encoder, table_of_frame(frame))
    other = frame[frame.columns[::-1]].astype(object).assign(extra=1)
    other.loc[0, "weight"], other.loc[1, "weight"] = None, "heavy"
    again = transform(encoder, table_of_frame(other))
    assert (x.shape, x.dtype) == ((200, len(encoder.features)), np.float32)
    assert np.array_equal(again[2:], x[2:])
    assert again[:2, 0].tolist() == [0, 0]
    with pytest.raises(TableError, match="no column 'town'"):
        transform(encoder, table_of_frame(frame.drop(columns="town")))


def test_a_label_may_have_a_number_for_its_name_and_gaps_are_warned_of():
    frame = people().set_axis(range(5), axis=1)
    frame.loc[::7, 4] = None
    with pytest.warns(TableWarning, match="Dropped .* rows .* the label '4' is missing"):
        assert read_dataset(frame, label=4).classes == ("no", "yes")


@pytest.mark.parametrize(
    ("source", "keywords", "message"),
    [
        (people().iloc[:0], {}, "is empty"),
        (people()["ill"], {}, "a DataFrame, got Series"),
        (np.zeros((50, 2)), {}, "a DataFrame, got ndarray"),
        (people(), {"header": False}, "has its own column names"),
    ],
)
def test_what_is_no_usable_frame_is_named(source, keywords, message):
    with pytest.raises(TableError, match=message):
        read_dataset(source, label="ill", **keywords)
