"""All the figures of one run at once, for rows that no page knows."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from pbcore.figures import epochs, weights
from pbcore.figures.boundary import Plane, confusion
from pbcore.figures.parts import Figure
from pbcore.theory.catalogue import BOUNDS

if TYPE_CHECKING:
    from pbcore.training import Run

_TEST_CURVES = ("test_gibbs", "test_accuracy")


def figures_of_run(
    run: "Run", x_test: ArrayLike | None, y_test: ArrayLike | None
) -> dict[str, Figure]:
    table, data, trainer = run.history(x_test, y_test), run.dataset(x_test, y_test), run.restarted()
    series = {name: np.full(len(table), np.nan) for name in _TEST_CURVES}
    series |= {name: column.to_numpy() for name, column in table.items()}
    # Before the last phase the KL is not the one that a certificate will be charged.
    series["kl"] = np.where(np.isfinite(series["bound"]), series["kl"], np.nan)
    history = epochs.History(
        series | {trainer.bound: series["bound"]}, trainer.epochs, trainer.phases
    )
    plane, own = Plane(data, trainer.prior_rows), BOUNDS[trainer.bound]
    lines = [plane.line("mean", run.mean_scores(plane.nodes)[None])]
    drawn = {
        "boundary": plane.figure("Decision boundary", lines, run.probabilities(plane.pixels)),
        "bound": epochs.bounds(history, [own], own),
        "loss": epochs.loss(history),
        "kl": epochs.kl(history),
        "accuracy": epochs.accuracy(history),
        "weights": weights.against_prior(run.weights()),
    }
    if run.certifiable:
        drawn["bound"]["data"][-1] |= {"x": [run.epoch], "y": [run.certify().value]}
    if len(data.y_test):
        return drawn | {
            "confusion": confusion(data, run.mean_scores(data.x_test).argmax(1), data.y_test)
        }
    for figure in drawn.values():
        figure["data"] = [
            trace for trace in figure["data"] if trace["uid"] not in (*_TEST_CURVES, "role0")
        ]
    return drawn
