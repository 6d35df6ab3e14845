import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

import pbcore
from pbcore import PACBayesClassifier
from pbcore.training.builtin.priors import prior_rows
from pbcore.training.recipes import RECIPES, resolve_recipe

QUICK = resolve_recipe("tuned_prior", epochs=5, width=200)


def table(rows, seed):
    rng = np.random.default_rng(seed)
    income, town = rng.normal(50_000, 9000, rows), rng.choice(["Ayr", "Bath", "Cork"], rows)
    labels = np.where(income + 9000 * (town == "Cork") > 53_000, "yes", "no")
    gaps = rng.random((2, rows)) < 0.04
    columns = {"income": np.where(gaps[0], np.nan, income), "town": np.where(gaps[1], None, town)}
    return pd.DataFrame(columns | {"member": rng.random(rows) < 0.5}), pd.Series(labels)


@parametrize_with_checks([PACBayesClassifier(QUICK, random_state=0)])
@pytest.mark.filterwarnings("ignore::pbcore.TableWarning")
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("recipe", ["tuned_prior", "bound"])
def test_predict_is_the_classifier_that_the_certificate_covers(recipe, tmp_path):
    (frame, labels), (new, truth) = table(400, 0), table(3000, 1)
    fitted = PACBayesClassifier(recipe, random_state=0).fit(frame, labels)
    certificate, answers = fitted.certificate_, fitted.predict(new)
    assert (answers != truth).mean() < certificate.value < 0.25
    assert certificate.n == (240 if recipe == "tuned_prior" else 360)
    if recipe == "tuned_prior":
        counted = ~prior_rows(RECIPES[recipe], 400, 0)
        assert (fitted.predict(frame) != labels)[counted].mean() == certificate.empirical_risk

    fitted.net_.save(tmp_path / "net")
    for other in (
        pickle.loads(pickle.dumps(fitted)),
        clone(fitted).fit(frame, labels),
        pbcore.load(tmp_path / "net"),
    ):
        assert np.array_equal(other.predict(new[["town", "member", "income"]]), answers)
    assert [fitted.predict(new[at : at + 1])[0] for at in range(40)] == answers[:40].tolist()


def test_the_encoding_and_the_prior_owe_nothing_to_the_rows_that_certify():
    frame, labels = table(200, 0)
    before = PACBayesClassifier(QUICK, random_state=0).fit(frame, labels).net_
    counted = ~prior_rows(QUICK, 200, 0)
    frame.loc[counted, ["income", "town"]] = 1e9, "Derry"
    after = PACBayesClassifier(QUICK, random_state=0).fit(frame, labels).net_
    assert after.encoder == before.encoder and after.model[0].weight.equal(before.model[0].weight)
    assert after.certificate.value > 0.4 > before.certificate.value


def test_it_works_in_a_pipeline_under_cross_validation():
    frame, labels = table(300, 0)
    pipeline = make_pipeline(FunctionTransformer(), PACBayesClassifier(QUICK, random_state=0))
    for rows in (frame, frame.to_numpy()):
        assert cross_val_score(pipeline, rows, labels, cv=2).min() > 0.85


def test_arrays_booleans_and_numbered_columns_mean_the_same_however_they_come():
    frame, labels = table(300, 0)
    frame = frame.assign(town=frame["town"] == "Cork").set_axis([0, 1, 2], axis=1)
    for rows in (frame, frame.to_numpy(float)):
        fitted = PACBayesClassifier(QUICK, random_state=0).fit(rows, labels)
        answers = fitted.predict(rows)
        assert (answers == labels).mean() > 0.9
        for other in (frame.to_numpy(float), frame.to_numpy(), frame[[2, 0, 1]]):
            assert np.array_equal(fitted.predict(other), answers)
            assert np.array_equal(fitted.net_.predict(other), answers)
    assert frame[1].dtype == bool
    with pytest.raises(ValueError, match="looks like regression"):
        PACBayesClassifier().fit(frame, np.arange(300))


def test_renamed_columns_are_taken_by_position_only_on_request():
    moons = pbcore.load_dataset("moons")
    frame = pd.DataFrame(moons.x_train, columns=["a", "b"])
    classifier = pbcore.PACBayesClassifier(random_state=0).fit(frame, moons.y_train)
    renamed = frame.set_axis(["c", "d"], axis=1)
    with pytest.raises(ValueError, match="feature names"):
        classifier.predict(renamed)
    classifier.set_params(accept_unfamiliar=True)
    assert (classifier.predict(renamed) == classifier.predict(frame)).all()
