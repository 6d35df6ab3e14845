"""All the figures of one run at once, for rows that no page knows."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from pbcore.figures import epochs, weights
from pbcore.figures.boundary import DRAWN_NETS, Plane, confusion
from pbcore.figures.parts import Figure
from pbcore.theory.catalogue import BOUNDS

if TYPE_CHECKING:
    from pbcore.training.builtin.run import Run

_TEST_CURVES = ("test_gibbs", "test_accuracy")


def figures_of_run(
    run: "Run", x_test: ArrayLike | None, y_test: ArrayLike | None
) -> dict[str, Figure]:
    table, data = run.history(x_test, y_test), run.dataset(x_test, y_test)
    trainer = run.new_trainer()
    series = {name: np.full(len(table), np.nan) for name in _TEST_CURVES}
    series |= {name: column.to_numpy() for name, column in table.items()}
    # Before the last phase the KL is not the one that a certificate will be charged.
    series["kl"] = np.where(np.isfinite(series["bound"]), series["kl"], np.nan)
    history = epochs.History(
        series | {trainer.bound: series["bound"]}, trainer.epochs, trainer.phases
    )
    plane, own = Plane(data, trainer.prior_rows), BOUNDS[trainer.bound]
    lines = [
        plane.line("sampled", run.sampled_scores(plane.nodes, DRAWN_NETS)),
        plane.line("mean", run.mean_scores(plane.nodes)[None]),
    ]
    titles = "Decision boundary", "each thin line is a net drawn from the posterior"
    tested = len(data.y_test) > 0
    drawn = {
        "boundary": plane.figure(titles, lines, run.probabilities(plane.pixels), with_test=tested),
        "bound": epochs.bounds(history, own),
        "loss": epochs.loss(history),
        "kl": epochs.kl(history),
        "accuracy": epochs.accuracy(history),
        "weights": weights.against_prior(run.weights()),
    }
    if run.certifiable:
        epochs.mark_certificate(drawn["bound"], run.epoch, run.certify().value)
    if tested:
        answers = run.mean_scores(data.x_test).argmax(1)
        return drawn | {"confusion": confusion(data, answers, data.y_test)}
    for figure in drawn.values():
        figure["data"] = [t for t in figure["data"] if not t["uid"].startswith(_TEST_CURVES)]
    return drawn
