"""A recorded run as figures and frames. The browser and notebooks both draw what is made here."""

import base64
from dataclasses import fields
from functools import partial

import numpy as np

from pbcore import training
from pbcore.datasets import Dataset, load_dataset
from pbcore.figures import epochs
from pbcore.figures.boundary import Plane, boundaries, shading
from pbcore.figures.parts import Figure
from pbcore.theory.catalogue import BOUNDS
from pbcore.training.results import Progress
from pbcore.ui.content import encoded
from pbcore.ui.server.recording import RecordedRun
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.train.content import data_arguments, train_arguments
from pbcore.validation import Array

_DRAWN_NETS = 4
_FRAMES_AT_ONCE = 12


def start(values: Values, data: Dataset | None = None) -> RecordedRun:
    """The run that these settings describe, on `data` if that is an upload."""
    data = data or load_dataset(values["data"], **data_arguments(values))
    rows, settings = (data.x_train, data.y_train), train_arguments(values)
    return RecordedRun(training.Trainer(*rows, classes=len(data.classes), **settings), data)


def _curves(recorded: RecordedRun, values: Values) -> dict[str, Figure]:
    trainer, names = recorded.trainer, [each.name for each in fields(Progress)]
    series = {name: np.array([getattr(p, name) for p in recorded.progress]) for name in names}
    bound = BOUNDS[trainer.bound if values["curve"] == "own" else values["curve"]]
    live, n = np.isfinite(series["bound"]), series["n"][-1]
    series[bound.id] = np.full(len(live), np.nan)
    series[bound.id][live] = bound.evaluate(
        empirical_risk=series["train_gibbs"][live],
        kl=(series["kl"] + series["penalty"])[live],
        n=n,
        delta=trainer.delta_bound,
        # A recipe that certifies without a λ still gets Catoni's curve, at the λ it would use.
        lam=trainer.recipe.catoni_lam(n),
    )
    return epochs.curves(series, bound, trainer.epochs, trainer.phases)


@np.errstate(all="ignore")
def _picture(run: "training.Run", plane: Plane, values: Values) -> tuple[dict[str, Array], str]:
    """The boundaries and the shading of one epoch."""
    lines = {"mean": boundaries(run.mean_scores(plane.nodes)[None])}
    if values["samples"]:
        lines = {"sampled": boundaries(run.sampled_scores(plane.nodes, _DRAWN_NETS))} | lines
    return lines, shading(run.probabilities(plane.pixels))


def figures(recorded: RecordedRun, values: Values) -> dict[str, Figure]:
    """The page's figures at the last epoch recorded."""
    plane = Plane(recorded.data)
    picture = _picture(recorded.runs[-1], plane, values)
    boundary = plane.figure(recorded.trainer.prior_rows, *picture)
    return {"boundary": boundary} | _curves(recorded, values)


def _sentence(recorded: RecordedRun, epoch: int) -> str:
    progress = recorded.progress[epoch]
    errors = f"{progress.train_gibbs:.3f} in training and {progress.test_gibbs:.3f} on test rows"
    if not recorded.runs[epoch].certifiable:
        phase = [label for label, first in recorded.trainer.phases if first <= epoch][-1]
        return f"{phase}: the error is {errors}. There is no bound yet."
    return (
        f"Nets drawn from the posterior err {errors}. KL is {progress.kl:,.1f}, so the bound "
        f"is near {progress.bound:.2f}: provisional, and not yet a certificate."
    )


def _frame(recorded: RecordedRun, plane: Plane, values: Values, epoch: int) -> bytes:
    lines, image = _picture(recorded.runs[epoch], plane, values)
    # 16-bit shares of each axis. `path` in player.js is the inverse.
    shares = {uid: (line.clip(0, 1) * 65535).astype("<u2") for uid, line in lines.items()}
    paths = {uid: base64.b64encode(line.tobytes()).decode() for uid, line in shares.items()}
    return encoded({"paths": paths, "shading": image, "say": _sentence(recorded, epoch)})


def frames(recorded: RecordedRun, values: Values, first: int) -> bytes:
    """For the browser: the figures so far, and what moves in them in a few epochs from `first`."""
    if not recorded.runs:
        raise ValueError(recorded.failure)
    plane, chosen = Plane(recorded.data), range(len(recorded.runs))[first:][:_FRAMES_AT_ONCE]
    frame = partial(_frame, recorded, plane, values)
    listed = [recorded.cached((at, values["samples"]), partial(frame, at)) for at in chosen]
    head = {
        "epochs": recorded.trainer.epochs,
        "figures": (_curves if first else figures)(recorded, values),
        "failure": recorded.failure * (first + len(listed) >= len(recorded.runs)),
    }
    return b'%b,"frames":[%b]}' % (encoded(head)[:-1], b",".join(listed))


def final_figures(values: Values) -> dict[str, Figure]:
    """The figures after the last epoch, with the certificate marked."""
    if values["data"] == "upload":
        raise ValueError("link names an upload, which a link does not hold. Use pbcore.train.")
    recorded = start(values)
    while not recorded.finished:
        recorded.advance()
    if recorded.failure:
        raise ValueError(recorded.failure)
    drawn, last = figures(recorded, values), recorded.runs[-1]
    (mark,) = (trace for trace in drawn["bound"]["data"] if trace["uid"] == "certificate")
    mark |= {"x": [last.epoch], "y": [last.certify().value]}
    return drawn
