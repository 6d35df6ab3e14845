"""The same rows give the same answers in every form, and nothing is filled in silently."""

import copy
import dataclasses

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pbcore
from pbcore import PACBayesClassifier, TableError, TableWarning
from pbcore.tables.encoding import encode
from pbcore.tables.features.frames import table_of_frame
from pbcore.tables.reader import read_file
from pbcore.training.recipes import resolve_recipe

QUICK = resolve_recipe("tuned_prior", epochs=5, width=200)
ZIPS, TOWNS = ["01002", "02134", "10001", "94110"], ["Ayr", "Bath", "Cork"]


def people(rows, seed):
    """The label depends on every column, so that misreading any of them changes answers."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "weight": rng.normal(2, 0.5, rows).round(3),
            "town": rng.choice(TOWNS, rows),
            "member": rng.random(rows) < 0.5,
            "zip": pd.Categorical(rng.choice(ZIPS, rows)),
            "wait": pd.to_timedelta(rng.integers(1, 200_000, rows), "s"),
        }
    )
    score = 2 * (frame["weight"] - 2) + (frame["town"] == "Cork") + frame["member"]
    score += frame["zip"].isin(ZIPS[::2]) + frame["wait"] / pd.Timedelta(days=1)
    frame.loc[rng.random(rows) < 0.02, "weight"] = np.nan
    frame.loc[rng.random(rows) < 0.02, "zip"] = np.nan
    return frame, np.where(score > 2.5, "yes", "no")


def fitted(x, y):
    return PACBayesClassifier(QUICK, random_state=0).fit(x, y)


def downloaded(path, label, header=None, **choices):
    """The net that Train offers for an upload of this file, after saving and loading."""
    encoded = encode(read_file(path, header=header), label=label, seed=0, **choices)
    data = encoded.dataset
    run = pbcore.train(data.x_train, data.y_train, recipe=QUICK, classes=len(data.classes))
    net = dataclasses.replace(run.certify_draw(), classes=data.classes, encoder=encoded.encoder)
    net.save(path.with_suffix(".net"))
    return pbcore.load(path.with_suffix(".net"))


def written(frame, path, **keywords):
    frame.to_csv(path, index=False, **keywords)
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("rows")


@pytest.fixture(scope="module")
def classifier():
    return fitted(*people(800, 0))


@pytest.fixture(scope="module")
def saved_net(classifier, folder):
    classifier.net_.save(folder / "classifier")
    return pbcore.load(folder / "classifier")


@pytest.fixture(scope="module")
def upload_net(folder):
    frame, labels = people(800, 0)
    path = written(frame.assign(label=labels), folder / "upload.csv")
    return downloaded(path, "label", types={"zip": "category"})


@settings(derandomize=True, max_examples=15, deadline=None)
@given(seed=st.integers(1, 10**6), rows=st.integers(1, 60), order=st.permutations(range(5)))
@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_the_same_rows_give_the_same_answers_in_every_form(
    classifier, saved_net, upload_net, folder, seed, rows, order
):
    frame, _ = people(rows, seed)
    shuffled = frame.iloc[:, order]
    path = written(shuffled, folder / "rows.csv")
    named = [shuffled, shuffled.astype(object), pa.table(shuffled), path, str(path)]
    # pandas reads the code 01002 as 1002, or as 1002.0 beside a gap.
    named.append(pd.read_csv(path))
    unnamed = [frame.values.tolist(), frame.to_numpy(), list(frame.itertuples(index=False))]
    unnamed.append(frame.astype({"member": float}).to_numpy())
    for rows_as_given in named + unnamed:
        for net in (classifier, saved_net):
            assert np.array_equal(net.predict(rows_as_given), classifier.predict(frame))
    for rows_as_given in [*named, frame.astype({"member": int})]:
        assert np.array_equal(upload_net.predict(rows_as_given), upload_net.predict(frame))


def test_every_column_is_understood_and_the_nets_err_within_their_certificates(
    classifier, upload_net
):
    new, truth = people(3000, 1)
    for net in (classifier.net_, upload_net):
        assert net.risk(new, truth) < net.certificate.value < 0.2
        assert {"zip = 01002", "wait"} < set(net.encoder.features)


def test_the_same_rows_give_the_same_net_in_every_form():
    frame, labels = people(200, 0)
    frame = frame.drop(columns="zip")
    expected = fitted(frame, labels).certificate_
    for rows in (frame.values.tolist(), frame.to_numpy(), pa.table(frame)):
        assert fitted(rows, labels).certificate_ == expected


def test_nets_for_numbers_match_any_frame_by_name(moons):
    columns = {"a": moons.x_train[:, 0], "b": moons.x_train[:, 1]}
    run = pbcore.train(pa.table(columns), moons.y_train, epochs=20)
    swapped, one = pa.table(columns).select(["b", "a"]), run.certify_draw()
    assert run.gibbs_risk(swapped, moons.y_train) == run.gibbs_risk(moons.x_train, moons.y_train)
    assert one.risk(swapped, moons.y_train) == one.certificate.empirical_risk


def test_a_category_column_of_integers_holds_categories():
    codes = np.random.default_rng(0).integers(12, size=600)
    frame = pd.DataFrame({"code": pd.Categorical(codes)})
    classifier = fitted(frame, codes % 2)
    assert len(classifier.net_.encoder.features) == 12 and classifier.score(frame, codes % 2) == 1
    with pytest.warns(TableWarning, match="'code' alone predicts the label"):
        data = pbcore.read_dataset(frame.assign(y=codes % 2), label="y")
    assert "code = 0" in data.features


@pytest.mark.parametrize("size", [1, 200])
@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"town": "A"}, "'town' is a rare or unseen category"),
        ({"town": None}, "'town' has no value"),
        ({"weight": "1.2 kg"}, "'weight' is not a number"),
        ({"weight": "1,234"}, "'weight' has a mark that is read as thousands .*"),
        ({"town": "Ely", "wait": None}, "'town' is a rare.*'wait' has no value"),
    ],
)
def test_a_cell_that_training_never_had_is_refused_alone_and_in_a_batch(
    cells, message, size, classifier, saved_net, upload_net
):
    rows, labels = people(size, 1)
    rows = rows.astype(object)
    rows.loc[0, list(cells)] = list(cells.values())
    refusal = f"{message} in 1 of the {size} rows.*accept_unfamiliar=True"
    for net in (classifier, saved_net, upload_net):
        with pytest.raises(TableError, match=refusal):
            net.predict(rows)
    with pytest.raises(TableError, match=refusal):
        saved_net.risk(rows, labels)
    answers = copy.copy(classifier).set_params(accept_unfamiliar=True).predict(rows)
    assert np.array_equal(saved_net.predict(rows, accept_unfamiliar=True), answers)
    assert saved_net.risk(rows, labels, accept_unfamiliar=True) == (answers != labels).mean()


def test_gaps_pass_as_often_as_training_had_them_and_not_far_more(classifier):
    (frame, labels), (new, _) = people(300, 0), people(3000, 1)
    for each in (frame, new):
        each.loc[each.index % 5 > 0, "weight"] = np.nan
    fitted(frame, labels).predict(new)
    classifier.predict(new[1:2])
    with pytest.raises(TableError, match=r"'weight' has no value in 2,4.* against \d+ of 800"):
        classifier.predict(new)


def test_a_gap_that_only_a_reserved_row_had_is_familiar():
    frame, labels = people(100, 0)
    frame = frame[["wait", "town"]].assign(label=labels)
    for row in range(20):
        with_gap = frame.assign(town=frame["town"].where(frame.index != row))
        encoder = encode(table_of_frame(with_gap), label="label", seed=0).encoder
        assert encoder.usual_faults.by_column == {"town": {"gap": 1}}


def test_a_net_saved_without_counts_still_refuses_an_unreadable_cell(upload_net):
    encoder = dataclasses.replace(upload_net.encoder, usual_faults=None)
    old, (new, _) = dataclasses.replace(upload_net, encoder=encoder), people(200, 1)
    assert np.array_equal(old.predict(new), upload_net.predict(new))
    for unfamiliar in (new[:1].assign(weight="heavy"), new.assign(town="Ely")):
        with pytest.raises(TableError, match="does not cover these rows"):
            old.predict(unfamiliar)


def test_columns_with_other_numbers_for_names_do_not_go_by_position(moons):
    classifier = fitted(pd.DataFrame(moons.x_train, columns=[2019, 2020]), moons.y_train)
    with pytest.raises(TableError, match="no column '2019'"):
        classifier.predict(pd.DataFrame(moons.x_test, columns=[2020, 2021]))


def test_a_category_named_none_is_read_from_the_file_and_missed_in_a_frame(tmp_path):
    rng = np.random.default_rng(0)
    pain = rng.choice(["None", "Mild", "Severe"], 400)
    frame = pd.DataFrame({"age": rng.integers(20, 80, 400), "pain": pain, "ill": pain != "None"})
    net = downloaded(path := written(frame, tmp_path / "pain.csv"), "ill")
    assert net.risk(path, frame["ill"]) == 0 < net.certificate.value < 0.1
    with pytest.raises(TableError, match=r"'pain' has no value in .* and in none in training"):
        net.predict(pd.read_csv(path))


def test_a_file_has_a_header_if_the_training_file_had(tmp_path):
    x = np.random.default_rng(0).normal(size=(200, 2)).round(2)
    frame = pd.DataFrame({"y": (x.sum(1) > 0).astype(int), "2019": x[:, 0], "2020": x[:, 1]})
    for header in (True, False):
        path = written(frame[["2019", "2020", "y"]], tmp_path / "t.csv", header=header)
        net = downloaded(path, "y" if header else "column 3", header)
        assert net.risk(path, frame["y"]) < 0.05
        one_row = written(frame[["2019", "2020"]][:1], tmp_path / "one.csv", header=header)
        assert net.predict(one_row).tolist() == net.predict(path)[:1].tolist()

    path = written(frame.assign(same=1), tmp_path / "t.csv", header=False)
    unlabelled = written(frame.assign(same=1).drop(columns="y"), tmp_path / "u.csv", header=False)
    with pytest.raises(pbcore.TableError, match="no column 'column 4'"):
        downloaded(path, "column 1").predict(unlabelled)


def test_a_row_with_too_many_cells_is_refused(upload_net, tmp_path):
    path = written(people(5, 1)[0], tmp_path / "rows.csv")
    path.write_text(path.read_text() + "1,5,Ayr,True,01002,0 days 00:00:01\n")
    with pytest.raises(TableError, match="Line 7: "):
        upload_net.predict(path)
    assert len(upload_net.predict(path, accept_unfamiliar=True)) == 6


def test_a_net_from_a_file_refuses_an_array_that_could_be_encoded_already(upload_net):
    with pytest.raises(ValueError, match="a file's path or a DataFrame"):
        upload_net.predict(np.zeros((3, 5)))


@pytest.mark.parametrize("name", ["moons", "breast_cancer"])
def test_a_net_with_named_classes_takes_a_data_sets_own_labels(name):
    data = pbcore.load_dataset(name)
    one = pbcore.train(data.x_train, data.y_train, epochs=30).certify_draw()
    named = dataclasses.replace(one, classes=data.classes)
    assert named.risk(data.x_test, data.y_test) == one.risk(data.x_test, data.y_test) < 0.3


def test_a_wide_table_sorted_by_label_keeps_the_last_classs_column(monkeypatch):
    # With this little memory the encoding is fitted on 40 of the 160 rows of the prior.
    monkeypatch.setattr("pbcore.tables.features.encoder._BLOCK", 80)
    labels = np.repeat(range(4), 100)
    x = np.eye(4)[labels] * np.random.default_rng(0).uniform(1, 2, (400, 1))
    classifier = fitted(x, labels)
    assert classifier.net_.encoder.features == ("0", "1", "2", "3")
    assert classifier.score(x, labels) == 1


def test_many_constant_columns_get_one_short_warning(moons):
    with pytest.warns(TableWarning, match="and 282 more like these") as caught:
        fitted(np.hstack([moons.x_train, np.zeros((140, 290))]), moons.y_train)
    assert len(caught) == 1
