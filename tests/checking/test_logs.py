import re
from pathlib import Path

import numpy as np
import pytest

import pbcore
from pbcore.checking import check_row, check_table
from pbcore.checking.logs import QUESTION, CheckedLog
from pbcore.cli.main import main
from pbcore.rounding import round_up
from pbcore.tables.reader import read_table
from pbcore.ui.views.check.log import caption, content

GIVEN = {"n": "2000", "delta": "0.05"}
#: Epoch, error, KL and test error.
RUN = [(1, 0.25, 2, 0.26), (2, 0.08, 9, 0.1), (3, 0.06, 30, 0.09), (4, 0.05, 150, 0.095)]
BOUNDS = [
    round_up(pbcore.maurer(empirical_risk=r, kl=kl, n=2000, delta=0.05)) for _, r, kl, _ in RUN
]


def written(header, line):
    rows = (line.format(e=e, r=r, kl=kl, t=t, acc=f"{1 - r:.2f}", s=10 * e) for e, r, kl, t in RUN)
    return "\n".join([header, *rows])


PLAIN = written("epoch,train_error,kl,test_error", "{e},{r},{kl},{t}")


def checked(text, constants=None, **options):
    options = {"logged_error": "exact"} | options
    return check_table(read_table(text), constants=GIVEN | (constants or {}), **options)


def curves(log):
    return {trace["uid"]: trace for trace in content(log).figures["log"]["data"]}


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("epoch,train_error,kl", "{e},{r},{kl}"),
        ("trainer/global_step,train_error,kl,claimed", "{e},{r},{kl},"),
        ("epoch,step,train_error,kl,val_error", "{e},{s},,,{t}\n{e},{s},{r},{kl},"),
        ("epoch,step,train_error,kl,loss", "{e},{e},nan,nan,0.7\n{e},{s},{r},,\n{e},{s},,{kl},"),
        ("epoch,train_error,kl", "{e},tensor({r}),np.float64({kl}.0)"),
        ("epoch,train_error,kl", "{e},array([{r}]),\"tensor({kl}., device='cuda:0')\""),
        ("epoch,train_error,kl", "{e},{r},tensor({kl}., device='cuda:0', grad_fn=<SumBackward0>)"),
        ("epoch,train_error,kl", "{e}/4,Array({r}, dtype=float32),{kl}\n{e}/4,tensor(nan),inf"),
        ("epoch train_error kl", "{e} tensor({r}) tensor({kl}., grad_fn=<SumBackward0>)"),
    ],
)
def test_one_run_gives_the_same_bounds_however_it_was_logged(header, line):
    log = checked(written(header, line))
    assert [row[-4] for row in log.rows] == BOUNDS and log.counts == {"": 4}
    assert f"is 3. With 95% confidence, the Gibbs risk there is at most {BOUNDS[2]}" in log.headline


def test_an_error_is_never_joined_to_the_kl_of_another_step():
    with pytest.raises(pbcore.TableError, match="Log the two at the same step"):
        checked(written("epoch,step,train_error,kl", "{e},{e},{r},\n{e},{s},,{kl}"))


@pytest.mark.parametrize("name", ["train_acc", "trainAcc", "trainAccuracy", "Train accuracy"])
def test_an_accuracy_is_offered_and_read_only_as_one_less_the_error(name):
    text = written(f"epoch,{name},kl", "{e},{acc},{kl}")
    with pytest.raises(pbcore.TableError, match=f"may be 1 − '{name}'"):
        checked(text)
    log = checked(text, columns={"empirical_risk": name, "kl": "kl"})
    assert [row[-4] for row in log.rows] == BOUNDS
    assert log.sources["empirical_risk"] == f"1 − column '{name}'"


@pytest.mark.parametrize("name", ["1 - acc", "accumulated", "inaccuracy", "acc_error"])
def test_a_name_that_only_looks_like_an_accuracy_is_an_error(name):
    text = written(f"epoch,{name},kl", "{e},{r},{kl}")
    assert checked(text, columns={"empirical_risk": name, "kl": "kl"}).rows[2][-4] == BOUNDS[2]


def test_an_exported_chart_gets_one_question_with_one_column_for_each_field():
    header = "Step,a - train_error,a - train_error__MIN,a - kl,a - kl__MAX"
    text = written(header, "{e},{r},{r},{kl},{kl}")
    with pytest.raises(pbcore.TableError, match=r"be 'a - train_error'; KL may be 'a - kl'\."):
        checked(text)
    log = checked(text, columns={"empirical_risk": "a - train_error", "kl": "a - kl"})
    assert log.headline.startswith("The best step is 3.") and not log.reading_notes


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (PLAIN, {"logged_error": None}, QUESTION),
        (PLAIN, {"logged_error": "other"}, "surrogate loss"),
        (PLAIN, {"logged_error": "draws"}, "needs the number of draws"),
        (PLAIN, {"formula": pbcore.Formula("r + sqrt(KL/n)")}, "not proven"),
        (PLAIN, {"constants": {"delta": "0.95"}}, "Did you mean 95%"),
        (PLAIN + "\n1,0.3,1,0.3", {}, "comes twice"),
        (
            written("epoch,run,train_error,kl", "{e},a,{r},{kl}") + "\n9,b,0.1,5",
            {},
            "'run' differs",
        ),
        (
            written("epoch,sigma_prior,train_error,kl", "{e},0.{e},{r},{kl}"),
            {},
            "'sigma_prior' differs",
        ),
        ("epoch,step,risk,kl\n0,10,0.3,1\n1,20,0.1,5\n0,21,0.3,1\n1,31,0.1,4", {}, "starts again"),
        (PLAIN.replace("0.25,", "25.0,"), {}, "may be misread too"),
        (written("epoch,n,train_error,kl", "{e},{s}00,{r},{kl}"), {}, "n differs"),
        (
            written("epoch,lambda,train_error,kl", "{e},{s}0,{r},{kl}"),
            {"constants": {"bound": "catoni"}},
            "λ differs",
        ),
    ],
)
def test_the_best_value_is_called_a_bound_only_where_it_is_one(text, options, cause):
    log = checked(text, **options)
    assert cause in log.doubt and log.headline.endswith("not a proven bound.")
    assert all("An estimate" in row[-1] for row in log.rows if row[-3] != "error")
    page = content(log)
    assert page.warning == log.doubt and curves(log)["best"]["marker"]["symbol"] != "diamond"
    assert page.figures["log"]["layout"]["title"]["text"].startswith("Estimates")


def test_a_changing_lambda_that_the_bound_does_not_take_raises_no_doubt():
    assert not checked(written("epoch,lambda,train_error,kl", "{e},{s}0,{r},{kl}")).doubt


def test_the_epochs_share_the_monte_carlo_delta_and_a_report_repeats_that():
    log = checked(PLAIN, {"draws": "5000", "delta_mc": "0.01"}, logged_error="draws")
    upper = pbcore.monte_carlo_upper(empirical_risk=0.06, draws=5000, delta_mc=0.01 / 4)
    value = pbcore.maurer(empirical_risk=upper, kl=30, n=2000, delta=0.05)
    assert f"With 94% confidence, the Gibbs risk there is at most {round_up(value)}" in log.headline
    assert "Its 4 rows share δ′ = 0.01." in caption(log)
    assert check_row(log.values_used(2)).recomputed == pytest.approx(value, rel=1e-12)


@pytest.mark.parametrize(
    ("row", "most"),
    [("0.3,1", "the training error"), ("0.01,200", "KL"), ("0.0001,0.1", "a finite sample")],
)
def test_it_says_what_holds_the_bound_up_in_parts_that_add_up(row, most):
    log = checked(f"epoch,train_error,kl\n0,{row}", exact=True)
    assert f"most is {most}:" in log.breakdown
    parts = map(float, re.findall(r"0\.\d+", log.breakdown))
    assert sum(parts) == pytest.approx(float(log.rows[0][-4]))


def test_a_table_with_claims_is_no_log_and_shares_nothing():
    table = checked(written("epoch,train_error,kl,claimed", "{e},{r},{kl},0.5"))
    assert not isinstance(table, CheckedLog) and table.counts == {"looser": 4}
    assert any("training log" in note for note in table.notes)


def test_the_chart_has_the_errors_and_the_bounds_in_the_order_of_the_epochs():
    header, *rows = written("epoch,train_error,kl,val_acc (%)", "{e},{r},{kl},9{e}").splitlines()
    drawn = curves(checked("\n".join([header, *reversed(rows)])))
    assert list(map(round_up, drawn["maurer"]["y"])) == BOUNDS
    assert (drawn["mcallester"]["y"] > drawn["maurer"]["y"]).all()
    assert drawn["risk"]["y"].tolist() == [r for _, r, _, _ in RUN]
    assert drawn["test"]["y"].tolist() == [0.09, 0.08, 0.07, 0.06]
    assert drawn["best"]["x"] == 3 and drawn["best"]["marker"]["symbol"] == "diamond"


def test_bad_cells_are_named_and_the_rest_is_drawn():
    log = checked(PLAIN.replace("0.25,", "oops,").replace(",0.095", ",9.5"))
    assert "Line 2. Column 'train_error': 'oops'" in content(log).warning
    assert "test error is not drawn" in content(log).remark
    assert log.best == 2 and "test" not in curves(log)
    assert "No row" in content(checked(PLAIN, {"draws": "9"})).sentence


def test_a_long_log_is_thinned_and_keeps_its_true_best_row():
    errors = np.full(5000, 0.2)
    errors[3331] = 0.1
    text = "step,train_error,kl\n" + "\n".join(f"{at},{r},5" for at, r in enumerate(errors))
    drawn = curves(checked(text))
    assert len(drawn["maurer"]["x"]) == 1001 and drawn["best"]["x"] == 3331
    assert drawn["maurer"]["y"].min() == pbcore.maurer(empirical_risk=0.1, kl=5, n=2000, delta=0.05)


def test_a_table_of_models_is_no_log_though_it_has_their_epochs():
    table = checked("model,epochs,risk,kl\nFCN,100,0.03,50\nCNN,100,0.02,30\nBig,200,0.02,")
    assert not isinstance(table, CheckedLog) and table.counts == {"error": 1, "": 2}


def test_a_resumed_run_names_its_epoch_and_keeps_its_test_error():
    log = checked(PLAIN + "\n4,0.05,140,0.09")
    assert log.headline.startswith("The best epoch is 3, with an estimate") and "test" in curves(
        log
    )


def test_the_headline_says_how_far_rounding_could_raise_the_bound():
    text = "epoch,n,risk,kl\n0,2000,0.00,5\n1,2000.0,0.1,5"
    highest = round_up(pbcore.maurer(empirical_risk=0.005, kl=5.5, n=2000, delta=0.05))
    assert checked(text).headline.endswith(f", or {highest} if the log is rounded.")
    assert "rounded" not in checked(text, exact=True).headline


def test_an_unknown_answer_is_refused():
    with pytest.raises(ValueError, match="logged_error must be one of"):
        checked(PLAIN, logged_error="yes")


def test_the_manual_s_three_lines_write_a_log_that_its_command_certifies(
    tmp_path, monkeypatch, capsys
):
    import torch

    manual = (Path(__file__).parents[2] / "docs/checking.md").read_text(encoding="utf-8")
    before, *after = re.search(r'```python\n(print\("epoch.*?)\n```', manual, re.S)[1].splitlines()
    command = re.search(r"\$ pbcore (check log.csv .*)", manual)[1].split()
    torch.manual_seed(0)
    data = pbcore.load_dataset("moons")
    names = {"x": torch.tensor(data.x_train).float(), "y": torch.tensor(data.y_train)}
    names["posterior"] = pbcore.GaussianPosterior(torch.nn.Linear(2, 2), prior_std=0.3)
    monkeypatch.chdir(tmp_path)
    with Path("log.csv").open("w") as names["log"]:
        exec(before, names)
        for names["epoch"] in range(2):
            exec("\n".join(after), names)
    assert main(command) == 0
    assert re.search(r"The best epoch is [01]\. With 95% confidence", capsys.readouterr().err)
    assert main([word for word in command if word not in ("--logged-error", "draws")]) == 0
    assert "Answer with --logged-error" in capsys.readouterr().err
