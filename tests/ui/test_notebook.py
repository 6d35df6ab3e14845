import re

import nbclient
import nbformat
import numpy as np
import pytest

import pbcore
from pbcore.ui.notebook import run_figures
from tests.serving import ROOT


def test_the_example_notebook_ships_a_net_that_keeps_its_promise():
    notebook = nbformat.read(ROOT / "examples" / "bound_to_net.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=ROOT)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [output["data"] for output in outputs if "data" in output]
    assert sum("= Certificate" in each.get("text/html", "") for each in shown) == 3
    assert any("application/vnd.plotly.v1+json" in each for each in shown)
    promise, error = re.search(r"≤ ([\d.]+),.* errs ([\d.]+)", outputs[-1]["text"]).groups()
    assert float(error) < float(promise) < 0.2


@pytest.mark.parametrize("recipe", ["learned_prior", "tuned_prior"])
def test_a_runs_history_and_figures_are_those_of_its_own_training(recipe):
    data = pbcore.load_dataset("breast_cancer")
    names = np.array(data.classes)
    test = data.x_test, names[data.y_test]
    trainer = pbcore.Trainer(data.x_train, names[data.y_train], recipe=recipe, epochs=8, width=40)
    seen = [trainer.snapshot().progress(*test).test_gibbs]
    for _ in range(6):
        trainer.step()
        seen.append(trainer.snapshot().progress(*test).test_gibbs)
    run = trainer.snapshot()
    assert run.history(*test)["test_gibbs"].tolist() == seen
    assert "test_gibbs" not in run.history()
    figures = run_figures(run, *test)
    assert figures["bound"].data[-1].y == (run.certify().value,)
    assert figures["confusion"].layout.xaxis.ticktext == tuple(sorted(data.classes))
    assert repr(data) == "<Dataset: 363 training and 156 test rows, 30 features, 2 classes>"
