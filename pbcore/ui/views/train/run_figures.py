"""A recorded run's figures, for each view. The browser and notebooks both draw these."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import partial

import numpy as np

from pbcore.figures import epochs, parts, risk_against_kl, weights
from pbcore.figures.boundary import Plane, confusion
from pbcore.figures.epochs import History
from pbcore.figures.parts import INK, Figure, Trace
from pbcore.theory.catalogue import BOUNDS, MAIN
from pbcore.training.results import Progress
from pbcore.ui.server.recording import RecordedRun
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.train import runs
from pbcore.ui.views.train.settings import PAINT_REACH

_DRAWN_NETS = 4
_CONFUSION_ROWS = 2000
#: The titles of the figures that show nets in the data's plane.
_IN_PLANE = {
    "boundary": "Decision boundary",
    "prior": "Nets drawn from the prior",
    "posterior": "Nets drawn from the posterior",
}


def start(values: Values) -> RecordedRun:
    data = runs.dataset(values)
    return RecordedRun(runs.trainer(values, data), data)


def finished(values: Values) -> RecordedRun:
    """The run, trained here and now to the epoch that `values` stand at."""
    recorded = start(values)
    while not recorded.has_reached(runs.last_epoch(values)):
        recorded.advance()
    if len(recorded.runs) <= runs.last_epoch(values):
        raise ValueError(recorded.failure)
    return recorded


def bound_inputs(recorded: RecordedRun) -> dict[str, float]:
    """The n, δ and λ of the last phase. A run without a λ gets the one that it would use."""
    trainer = recorded.trainer
    n = int((~trainer.prior_rows).sum())
    return {"n": n, "delta": trainer.delta_bound, "lam": trainer.catoni_lam}


def history(recorded: RecordedRun, last: int, bounds: tuple[str, ...] = ()) -> History:
    """The series up to the epoch `last`, with a provisional curve for each of `bounds`."""
    measured = {at: p for at, p in recorded.measured.items() if at < last}
    measured[last] = recorded.progress(last)
    # Between the epochs that were measured, a curve is a straight line.
    series = {
        each.name: np.interp(
            range(last + 1), list(measured), [getattr(p, each.name) for p in measured.values()]
        )
        for each in fields(Progress)
    }
    live = np.isfinite(series["bound"])
    # Before the last phase the KL is not the one that a certificate will be charged.
    series["kl"][~live] = np.nan
    risk, nats = series["train_gibbs"][live], (series["kl"] + series["penalty"])[live]
    for name in bounds:
        series[name] = np.full(len(live), np.nan)
        series[name][live] = BOUNDS[name].evaluate(
            empirical_risk=risk, kl=nats, **bound_inputs(recorded)
        )
    return History(series, recorded.trainer.epochs, recorded.trainer.phases)


def _path(recorded: RecordedRun, so_far: History) -> Figure:
    bound, inputs = BOUNDS[recorded.trainer.bound], bound_inputs(recorded)
    backdrop = risk_against_kl.backdrop(bound, inputs)
    path = parts.with_meta(so_far.path("path", name="This run", colour=INK, width=3), grows=True)
    drawn = epochs.plane(bound, inputs["n"], [path], *backdrop)
    tip = parts.points("tip", path["x"][-1], path["y"][-1], name="This run, now", size=13)
    drawn["data"].append(parts.with_meta(tip, tip="path"))
    return drawn


def curves(
    recorded: RecordedRun, values: Values, last: int, names: tuple[str, ...]
) -> dict[str, Figure]:
    """Those of the figures `names` that grow with the epochs, up to the epoch `last`."""
    own = recorded.trainer.bound
    shown = tuple(dict.fromkeys([*MAIN, own if values["curve"] == "own" else values["curve"], own]))
    so_far = history(recorded, last, shown if "bound" in names else ())
    makers: dict[str, Callable[[History], Figure]] = {
        "bound": partial(epochs.bounds, shown=[BOUNDS[name] for name in shown], own=BOUNDS[own]),
        "loss": epochs.loss,
        "kl": epochs.kl,
        "accuracy": epochs.accuracy,
        "path": partial(_path, recorded),
    }
    return {name: makers[name](so_far) for name in names if name in makers}


def _plane(recorded: RecordedRun, values: Values) -> Plane:
    reach = 1.15 * PAINT_REACH if values["data"] == "painted" else None
    return recorded.cached(
        "plane", lambda: Plane(recorded.data, recorded.trainer.prior_rows, reach)
    )


@np.errstate(all="ignore")
def boundary_lines(recorded: RecordedRun, values: Values, epoch: int, name: str) -> list[Trace]:
    """The first traces of the figure `name`. One that is not in the plane has none."""
    run, plane, lines = recorded.runs[epoch], _plane(recorded, values), []
    if name in _IN_PLANE and (name != "boundary" or values["samples"]):
        scores = run.sampled_scores(plane.nodes, _DRAWN_NETS, prior=name == "prior")
        lines.append(plane.line("sampled", scores))
    if name == "boundary":
        lines.append(plane.line("mean", run.mean_scores(plane.nodes)[None]))
    return lines


@np.errstate(all="ignore")
def pictures(
    recorded: RecordedRun, values: Values, epoch: int, names: tuple[str, ...]
) -> dict[str, Figure]:
    """Those of the figures `names` that show one epoch."""
    run, data, plane = recorded.runs[epoch], recorded.data, _plane(recorded, values)

    def seen(name: str) -> Figure:
        lines = boundary_lines(recorded, values, epoch, name)
        chances = run.probabilities(plane.pixels, prior=name == "prior")
        return plane.figure(_IN_PLANE[name], lines, chances)

    def answers() -> Figure:
        x, y = data.x_test[:_CONFUSION_ROWS], data.y_test[:_CONFUSION_ROWS]
        return confusion(data, run.mean_scores(x).argmax(axis=1), y)

    makers: Mapping[str, Callable[[], Figure]] = {
        **{name: partial(seen, name) for name in _IN_PLANE},
        "weights": lambda: weights.against_prior(run.weights()),
        "confusion": answers,
    }
    return {name: makers[name]() for name in names if name in makers}


def figure_names(recorded: RecordedRun, view: str) -> tuple[str, ...]:
    """A view's figures in order. Past two features a boundary is a mere slice, and gives way."""
    first, second = ("boundary", "confusion")[:: 1 if len(recorded.data.features) <= 2 else -1]
    others = {
        "path": ("path",),
        "weights": ("prior", "posterior", "weights"),
        "accuracy": (second, "accuracy"),
    }
    return others.get(view, (first, "bound", "loss", "kl"))


def at_last_epoch(values: Values) -> dict[str, Figure]:
    """For a notebook: a view's figures, and always the boundary, bound, loss and accuracy."""
    recorded, epoch = finished(values), runs.last_epoch(values)
    names = ("boundary", "bound", "loss", "accuracy", *figure_names(recorded, values["view"]))
    drawn = pictures(recorded, values, epoch, names) | curves(recorded, values, epoch, names)
    if recorded.runs[epoch].certifiable:
        drawn["bound"]["data"][-1] |= {"x": [epoch], "y": [recorded.runs[epoch].certify().value]}
    return drawn
