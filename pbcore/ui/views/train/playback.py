"""A recorded run as frames for the browser."""

import base64
from bisect import bisect
from functools import partial
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np

from pbcore.figures.parts import Figure, round_axis
from pbcore.figures.weights import COLOURS
from pbcore.rounding import is_vacuous
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.prices import running_totals
from pbcore.training.results import LayerWeights, Progress
from pbcore.ui.content import Bar, Ruler, as_json, encoded
from pbcore.ui.server.recording import RecordedRun
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.train import receipt, run_figures

_FRAMES_AT_ONCE = 18
#: Frames from one measured epoch to the next.
_FRAMES_A_STRETCH = 3


def _sentence(recorded: RecordedRun, epoch: int, now: Progress) -> str:
    start = recorded.measured[0]
    errors = f"{now.train_gibbs:.3f} in training and {now.test_gibbs:.3f} on test rows"
    if recorded.runs[epoch].certifiable:
        return (
            f"Nets drawn from the posterior err {errors}. The bound is provisional until you pause."
        )
    phase = [label for label, first in recorded.trainer.phases if first <= epoch][-1]
    return (
        f"{phase}, on {now.n:,.0f} rows: the error has gone from {start.train_gibbs:.3f} to "
        f"{errors}. The bound starts at epoch {recorded.trainer.phases[-1][1]}."
    )


def _where_kl_goes(layers: list[LayerWeights]) -> Ruler:
    """In tenths of a nat, with each total the sum of its printed parts."""
    bars = []
    for layer in layers:
        moving, total = round(layer.moving, 1), round(layer.moving + layer.narrowing, 1)
        printed = [f"{moving:,.1f}", f"{total - moving:,.1f}"]
        title = f"{layer.name.capitalize()} layer"
        bars.append(Bar(title, COLOURS[layer.name], [moving, total], printed, f"{total:,.1f}"))
    top = round_axis("", 0, max(1, *(bar.ends[-1] for bar in bars))).high
    return Ruler(("moving the means", "narrowing"), "KL in nats", [0, float(top)], bars)


def _compact(value: Any) -> Any:
    """Long arrays as 16-bit shares of their range. `decoded` in payload.js is the inverse."""
    if not isinstance(value, np.ndarray) or value.ndim != 1 or np.isfinite(value).sum() < 100:
        return as_json(value)
    low, high = float(np.nanmin(value)), float(np.nanmax(value))
    steps = np.nan_to_num(np.rint((value - low) / ((high - low) or 1) * 65534), nan=65535)
    return {
        "dtype": "u2",
        "bdata": base64.b64encode(steps.astype("<u2").tobytes()).decode(),
        "low": low,
        "high": high,
    }


def _without_still_traces(figure: Figure) -> Figure:
    """The browser has the data's points from epoch 0, and finds them again by their uid."""
    traces = [{"uid": t["uid"]} if t.get("meta", {}).get("still") else t for t in figure["data"]]
    return figure | {"data": traces}


def _frame(recorded: RecordedRun, values: Values, epoch: int) -> bytes:
    run, now = recorded.runs[epoch], recorded.progress(epoch)
    names = run_figures.figure_names(recorded, values["view"])
    pictures = run_figures.pictures(recorded, values, epoch, names)
    if epoch:
        pictures = {name: _without_still_traces(figure) for name, figure in pictures.items()}
    frame = {"epoch": epoch, "sentence": _sentence(recorded, epoch, now), "figures": pictures}
    if run.certifiable:
        bound, inputs = BOUNDS[recorded.trainer.bound], run_figures.bound_inputs(recorded)
        totals = running_totals(
            bound, empirical_risk=now.train_gibbs, kl=now.kl + now.penalty, **inputs
        )
        estimate = "vacuous" if is_vacuous(now.bound) else f"≈ {now.bound:.2f}"
        frame |= {
            "kl": f"{now.kl:,.1f}",
            "estimate": estimate,
            "bar": receipt.bar(bound, totals, "provisional"),
        }
        if "weights" in names:
            frame["ruler"] = _where_kl_goes(run.weights())
    return encoded(frame, _compact if epoch else as_json)


def _whole(recorded: RecordedRun, values: Values, epoch: int) -> bytes:
    key = epoch, values["view"], values["samples"]
    return recorded.cached(key, partial(_frame, recorded, values, epoch))


def _passing(recorded: RecordedRun, values: Values, epoch: int) -> bytes:
    """A frame for playback alone: the last measured one, with this epoch's boundary lines.

    The eye follows only those lines from frame to frame, and they are a quarter of the work.
    """
    measured = list(recorded.measured)

    def compute() -> bytes:
        frame = msgspec.json.decode(_whole(recorded, values, measured[bisect(measured, epoch) - 1]))
        for name, figure in frame["figures"].items():
            moved = run_figures.boundary_lines(recorded, values, epoch, name)
            figure["data"][: len(moved)] = moved
        return encoded(frame | {"epoch": epoch, "passing": True}, _compact)

    return recorded.cached(("passing", epoch, values["view"], values["samples"]), compute)


def played_epochs(recorded: RecordedRun) -> list[int]:
    """The epochs that playback shows: those measured so far, and a few between each two."""
    between = (
        start + part * (end - start) // _FRAMES_A_STRETCH
        for start, end in pairwise(recorded.measured)
        for part in range(1, _FRAMES_A_STRETCH)
    )
    return sorted({*recorded.measured, *between})


def frames(recorded: RecordedRun, values: Values, first: int, *, exactly: bool = False) -> bytes:
    """The curves so far, and a few frames from the epoch `first` on, or that epoch's alone."""
    if not recorded.runs:
        raise ValueError(recorded.failure)
    last, steps = len(recorded.runs) - 1, played_epochs(recorded)
    chosen = (
        [min(first, last)] if exactly else [at for at in steps if at >= first][:_FRAMES_AT_ONCE]
    )
    listed = [
        (_whole if exactly or at in recorded.measured else _passing)(recorded, values, at)
        for at in chosen
    ]
    names = run_figures.figure_names(recorded, values["view"])
    head = {
        "epochs": recorded.trainer.epochs,
        "steps": steps,
        "last": last if recorded.finished else None,
        "failure": recorded.failure,
        "names": names,
        "curves": run_figures.curves(recorded, values, last, names),
    }
    return b'%b,"frames":[%b]}' % (encoded(head)[:-1], b",".join(listed))
