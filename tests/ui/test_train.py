"""What Train shows and says of one run."""

import base64
import gzip
import json
from dataclasses import replace
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

import pbcore
from pbcore.figures.boundary import confusion, short_names
from pbcore.rounding import round_up
from pbcore.training.recipes import RECIPES
from pbcore.ui.content import to_json
from pbcore.ui.views.train import (
    playback,
    presets,
    run_figures,
    runs,
)
from pbcore.ui.views.train.receipt import receipt
from pbcore.ui.views.train.runs import train_now
from pbcore.ui.views.train.views import PAGE
from tests.ui.train_links import after, at, receipt_at, traces, tries_of


def test_a_link_gives_its_figures_without_a_server():
    drawn = traces(
        "http://localhost:8501/pacbayes/train?epochs=8&curve=catoni_grid&others=1&mean=1"
    )
    for bound in ("mcallester", "catoni", "maurer", "catoni_grid"):
        assert len(drawn["bound", bound].y) == 9
    assert drawn["bound", "maurer"].line.width > drawn["bound", "catoni"].line.width
    assert len(drawn["boundary", "sampled"].x) > len(drawn["boundary", "mean"].x) > 0
    for top in ("data_term", "objective"):
        assert drawn["loss", f"under_{top}"].y == pytest.approx(drawn["loss", top].y)


@pytest.mark.parametrize(
    ("query", "lines"),
    [("", {"sampled"}), ("samples=0", set()), ("mean=1", {"sampled", "mean"})],
)
def test_the_boundary_shows_drawn_nets_unless_a_link_asks_for_the_mean_net(query, lines):
    drawn = traces(f"/train?epochs=4&{query}")
    assert {uid for name, uid in drawn if name == "boundary"} & {"sampled", "mean"} == lines


def test_before_play_there_are_the_prior_s_nets_and_each_curve_s_starting_point():
    answer = json.loads(playback.frames(train_now(at("epochs=4")), at(""), 0))
    first, second = (frame["figures"]["boundary"]["layout"] for frame in answer["frames"][:2])
    assert first["title"]["subtitle"]["text"].endswith("from the prior")
    assert second["title"]["subtitle"]["text"].endswith("from the posterior")
    hints = {trace["uid"]: trace.get("meta", {}) for trace in answer["curves"]["bound"]["data"]}
    growing = {uid for uid, meta in hints.items() if "grows" in meta}
    assert growing == {"maurer", "train_gibbs", "test_gibbs"}
    assert growing == {meta["tip"] for meta in hints.values() if "tip" in meta}


def test_the_landmark_recipe_s_preset_certifies_well():
    values = at("")
    (preset,) = (each for each in presets.presets(values) if "Dziugaite" in each["label"])
    recorded = train_now(values := after(values, preset))
    assert recorded.trainer.recipe == RECIPES["dziugaite_roy"]
    assert recorded.runs[-1].certify().value < 0.13


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("view=weights", "The prior is fixed"),
        ("view=weights&recipe=dziugaite_roy", "tunes the prior's σ"),
        ("view=accuracy", "does not cover it"),
        ("view=accuracy&recipe=learned_prior", "at most twice the certificate"),
        ("tries=7&recipe=learned_prior", "δ is shared among 7 runs"),
    ],
)
def test_a_view_s_remark_is_true_of_its_recipe(link, words):
    assert words in PAGE.content(at(link)).remark


def test_the_prior_s_picture_moves_only_while_the_prior_does():
    def moves(recipe):
        values = at(f"view=weights&epochs=20&recipe={recipe}")
        recorded = train_now(values)
        first, last = (
            run_figures.draw_all([run_figures.PRIOR], run_figures.Moment(recorded, values, at))
            for at in (8, 20)
        )
        return to_json(first) != to_json(last)

    assert list(map(moves, ["bound", "learned_prior", "dziugaite_roy"])) == [False, True, True]


def test_a_tiny_test_error_is_printed_plainly():
    shown = receipt_at("data=painted&blobs=-2,0,0+2,0,1&noise=0&kl_weight=0&frozen=1")
    assert "is under 0.0001," in shown["comparisons"][0]


def test_a_link_at_an_epoch_gives_that_epoch():
    drawn = traces("/train?epochs=40&epoch=30")
    assert (len(drawn["kl", "kl"].y), drawn["bound", "certificate"].x) == (31, (30,))


@pytest.mark.parametrize(
    "link",
    ["width=8&epochs=60", "recipe=dziugaite_roy&epochs=20", "recipe=learned_prior&epochs=20"],
)
def test_a_receipt_s_printed_parts_add_up(link):
    shown = receipt_at(link)
    *parts, total = (Decimal(row[1]) for row in shown["rows"])
    assert sum(parts) == total == Decimal(round_up(shown["value"]))


#: Its prior's variance is picked from a grid, and every bound must pay for that choice.
CHOSEN_PRIOR = "recipe=dziugaite_roy&n=2000&epochs=60"


def test_live_curves_pay_for_the_choice_of_a_prior():
    recorded = train_now(at(CHOSEN_PRIOR))
    now, certificate = recorded.progress(60), recorded.runs[60].certify()
    charged = certificate.kl + certificate.penalty
    inputs = {"empirical_risk": now.train_gibbs, "n": 2000, "delta": certificate.delta_bound}
    assert certificate.penalty > 1
    drawn = traces(f"/train?{CHOSEN_PRIOR}&curve=mcallester")
    assert drawn["bound", "maurer"].y[60] == pytest.approx(pbcore.maurer(kl=charged, **inputs))
    assert drawn["bound", "mcallester"].y[60] == pytest.approx(
        pbcore.mcallester(kl=charged, **inputs)
    )
    path = traces(f"/train?{CHOSEN_PRIOR}&view=path")["path", "path"]
    assert path.x[60] == pytest.approx(charged)


def test_a_receipt_s_links_give_its_certificate_again():
    shown = receipt_at(CHOSEN_PRIOR)
    assert [link["label"] for link in shown["hand_over"].links] == ["Compare", "Plan", "Check"]
    for link in shown["hand_over"].links:
        given = dict(parse_qsl(urlsplit(link["href"]).query))
        risk, kl, n, delta = (float(given[name]) for name in ("risk", "kl", "n", "delta"))
        again = pbcore.maurer(empirical_risk=risk, kl=kl, n=n, delta=delta)
        assert again == pytest.approx(shown["value"], rel=1e-12)


@pytest.mark.parametrize("link", ["n=20&epochs=5", "data=random_labels&epochs=40"])
def test_guessing_errs_one_half_on_generated_data(link):
    assert "guessing one class errs 0.5." in receipt_at(link)["remark"]


def test_guessing_on_a_table_is_called_an_estimate():
    assert "errs an estimated 0.3" in receipt_at("data=breast_cancer&epochs=2")["remark"]


def test_digits_carry_their_caveat():
    assert "few writers" in PAGE.content(at("data=digits")).warning


def test_a_run_whose_kl_explodes_stops_as_diverged():
    with pytest.raises(ValueError, match="diverged"):
        train_now(at("recipe=variational&learning_rate=20&epochs=40"))


def test_a_setting_that_does_nothing_is_idle_and_is_no_further_try():
    one, other = (at(f"recipe=learned_prior&prior_std={std}") for std in (0.03, 2))
    assert "prior_std" in runs.idle_settings(one)
    assert tries_of(one) == tries_of(other)
    assert (
        receipt_at("recipe=learned_prior&epochs=9&prior_std=2")["value"]
        == receipt_at("recipe=learned_prior&epochs=9")["value"]
    )


def test_labels_that_begin_alike_keep_an_entry_each():
    stem = "a very long label that goes on "
    assert len(set(short_names([f"{stem}{i}{end}" for i in "12" for end in ("", stem)]))) == 4


def test_the_confusion_matrix_counts_rows_by_true_class_and_answer():
    data = pbcore.load_dataset("moons")
    drawn = confusion(data, np.array([0, 1, 1, 1, 0]), np.array([0, 0, 0, 1, -1]))
    assert drawn["data"][0]["z"] == [[1, 2], [0, 1], [1, 0]]


@pytest.mark.parametrize("data", ["moons", "painted"])
def test_a_frame_s_lines_are_those_of_the_figure(data):
    values = at(f"epochs=4&mean=1&data={data}")
    recorded = train_now(values)
    (frame,) = json.loads(playback.frames(recorded, values, 4, exactly=True))["frames"]
    drawn = run_figures.BOUNDARY.draw(run_figures.Moment(recorded, values, 4))
    for sent, line in zip(frame["figures"]["boundary"]["data"][:2], drawn["data"], strict=False):
        for axis in "xy":
            moves = np.array(sent[axis]["moves"], dtype=float)
            steps = np.where(np.isnan(moves), np.nan, np.nancumsum(moves))
            received = sent[axis]["origin"] + steps * sent[axis]["unit"]
            assert received == pytest.approx(line[axis], abs=1e-12, nan_ok=True)


def test_a_slice_through_many_features_says_so_before_training_too():
    values = at("epochs=2&data=breast_cancer")
    recorded = train_now(values)
    for epoch, source in enumerate(["prior", "posterior"]):
        drawn = run_figures.BOUNDARY.draw(run_figures.Moment(recorded, values, epoch))
        said = f"lines are nets from the {source}, in a flat slice through 30 features"
        assert drawn["layout"]["title"]["subtitle"]["text"] == said


def test_curves_are_sent_exactly_from_the_epoch_that_the_browser_has():
    values = at("epochs=6")
    recorded = train_now(values)
    sent = json.loads(playback.frames(recorded, values, 5, since=4))["curves"]["bound"]["data"]
    whole = run_figures.BOUND.draw(run_figures.Moment(recorded, values, 6))["data"]
    assert sent[2]["uid"] == "maurer"
    assert base64.b64decode(sent[2]["y"]["bdata"]) == whole[2]["y"][4:].tobytes()


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_frame_between_measured_epochs_has_its_own_kl_and_a_close_estimate(recipe):
    values = at(f"recipe={recipe}&epochs=200&width=8")
    recorded = train_now(values)
    unmeasured = [run for run in recorded.runs if run.epoch not in recorded.measured]
    epoch = [run.epoch for run in unmeasured if run.certifiable][10]
    (frame,) = json.loads(playback.frames(recorded, values, epoch, exactly=True))["frames"]
    measured = recorded.progress(epoch)
    assert frame["numbers"]["kl"] == f"{recorded.runs[epoch].trained_kl_and_penalty()[0]:,.1f}"
    shown = 1 if frame["estimate"] == "vacuous" else float(frame["estimate"].removeprefix("≈"))
    # Half of the tolerance is for rounding to two decimals.
    assert shown == pytest.approx(min(1, measured.bound), abs=0.01)


def test_frames_fit_a_slow_link():
    values = at("")
    answer = playback.frames(train_now(values), values, 40, since=280)
    # A link of 1.5 Mbit/s carries 5,800 bytes for each of 32 frames a second.
    assert len(gzip.compress(answer, 1)) / len(json.loads(answer)["frames"]) < 5800 / 2


def test_playback_spends_its_frames_where_the_bound_changes():
    steps = np.array(playback.played_epochs(train_now(at(""))))
    assert (steps[0], steps[-1]) == (0, 280)
    # The last 60% of the default run is flat.
    assert (steps > 112).mean() < 0.2
    assert set(range(40, 70)) <= set(steps)


@pytest.mark.parametrize(
    ("view", "pictures"),
    [
        ("watch", ["boundary"]),
        ("path", []),
        ("weights", ["net", "prior", "posterior"]),
        ("accuracy", ["confusion"]),
    ],
)
def test_frames_hold_the_open_view_s_pictures_and_no_others(view, pictures):
    values = at(f"epochs=6&view={view}")
    answer = json.loads(playback.frames(train_now(values), values, 0))
    assert [list(frame["figures"]) for frame in answer["frames"]] == [pictures] * 7


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_layers_kl_adds_up_to_the_certificate_s(recipe):
    data = pbcore.load_dataset("moons")
    run = pbcore.train(data.x_train, data.y_train, recipe=recipe, epochs=40)
    total = sum(layer.moving + layer.narrowing for layer in run.weights())
    assert total == pytest.approx(run.certify().kl, rel=1e-9)


@pytest.mark.parametrize("recipe", ["bound", "learned_prior"])
def test_nets_drawn_from_the_prior_are_those_that_training_starts_from(recipe):
    recorded = train_now(at(f"recipe={recipe}&epochs=20"))
    first, x = next(run for run in recorded.runs if run.certifiable), recorded.data.x_train
    drawn = first.sampled_scores(x, 3)
    assert np.array_equal(recorded.runs[-1].sampled_scores(x, 3, prior=True), drawn)
    assert not np.allclose(recorded.runs[-1].sampled_scores(x, 3), drawn)


@pytest.mark.parametrize(
    ("link", "may_be_good"), [("epoch=2", False), ("recipe=variational", True)]
)
def test_a_net_is_called_good_only_if_its_test_error_is(link, may_be_good):
    remark = receipt_at(link)["remark"]
    assert "promise is weak" in remark
    assert ("may be good" in remark) == may_be_good


def test_a_test_error_above_the_certificate_is_explained_beside_it():
    recorded = train_now(values := at("epochs=60"))
    unlucky = replace(recorded.data, y_test=1 - recorded.data.y_test)
    assert "above the certificate" in receipt(recorded.runs[-1], unlucky, values)["remark"]


def test_a_table_s_usual_recipe_comes_and_goes_with_it():
    def recipe_after(link, data):
        values = at(link)
        changes = PAGE.view(values).controls(values).implied["data"].get(data, {})
        return changes.get("recipe", values["recipe"]) or "bound"

    assert recipe_after("", "digits") == "tuned_prior"
    assert recipe_after("data=digits&recipe=tuned_prior", "moons") == "bound"
    assert recipe_after("data=digits&recipe=variational", "moons") == "variational"
    assert recipe_after("data=circles&recipe=tuned_prior", "moons") == "tuned_prior"


def test_an_exact_risk_pays_no_monte_carlo_slack():
    for epoch in (1, 2, 3, 4):
        recorded = train_now(values := at(f"frozen=1&epochs=10&epoch={epoch}"))
        assert receipt(recorded.runs[epoch], recorded.data, values)["rows"][1][1] == "0.0000"
