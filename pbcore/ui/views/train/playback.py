"""A recorded run as frames for the browser."""

import math
from functools import partial
from itertools import pairwise

from pbcore.figures.epochs import KL_COLOUR
from pbcore.figures.parts import Figure, round_axis
from pbcore.rounding import is_vacuous
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.prices import running_totals
from pbcore.training.results import LayerWeights
from pbcore.ui.content import Bar, Ruler, encoded
from pbcore.ui.server.recording import RecordedRun, visible_change
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.train import receipt, run_figures
from pbcore.ui.views.train.settings import DRAWING

_FRAMES_AT_ONCE = 12
#: Playback shows one frame for this much of `visible_change`, or for each epoch if that is fewer.
_CHANGE_A_FRAME = 0.00225


def _sentence(recorded: RecordedRun, epoch: int) -> str:
    if recorded.runs[epoch].certifiable:
        return "This number is an estimate, not a proven bound."
    phases = recorded.trainer.phases
    phase = [label for label, first in phases if first <= epoch][-1]
    return f"{phase} comes first, so there is no bound until epoch {phases[-1][1]}."


def _where_kl_goes(layers: list[LayerWeights]) -> Ruler:
    """To one decimal, with each total the sum of its printed parts."""
    bars = []
    for layer in reversed(layers):
        moving, total = round(layer.moving, 1), round(layer.moving + layer.narrowing, 1)
        printed = [f"{moving:,.1f}", f"{total - moving:,.1f}"]
        title = f"{layer.name.capitalize()} layer"
        bars.append(Bar(title, KL_COLOUR, [moving, total], printed, f"{total:,.1f}"))
    top = round_axis("", 0, max(1, *(bar.ends[-1] for bar in bars))).high
    return Ruler(("moving the weights", "narrowing their ranges"), "KL", [0, float(top)], bars)


def _without_still_traces(figure: Figure) -> Figure:
    """The browser has the data's points from epoch 0, and finds them again by their uid."""
    traces = [{"uid": t["uid"]} if t.get("meta", {}).get("still") else t for t in figure["data"]]
    return figure | {"data": traces}


def _frame(recorded: RecordedRun, values: Values, epoch: int) -> bytes:
    run, now = recorded.runs[epoch], recorded.progress(epoch)
    names = run_figures.figure_names(recorded, values)
    pictures = run_figures.pictures(recorded, values, epoch, names)
    if epoch:
        pictures = {name: _without_still_traces(figure) for name, figure in pictures.items()}
    frame = {"epoch": epoch, "sentence": _sentence(recorded, epoch), "figures": pictures}
    if run.certifiable:
        frame["estimate"] = "vacuous" if is_vacuous(now.bound) else f"≈ {now.bound:.2f}"
        frame["subtitles"] = {"loss": f"what training lowers; KL is {now.kl:,.1f}"}
        if values["parts"] and "bound" in names:
            bound, inputs = BOUNDS[recorded.trainer.bound], run_figures.bound_inputs(recorded)
            charged = now.kl + now.penalty
            totals = running_totals(bound, empirical_risk=now.train_gibbs, kl=charged, **inputs)
            frame["bar"] = receipt.bar(bound, totals, "estimate")
        if "weights" in names:
            frame["ruler"] = _where_kl_goes(run.weights())
    return encoded(frame)


def played_epochs(recorded: RecordedRun) -> list[int]:
    """The epochs that playback shows: every one where the curves change fast, and few elsewhere."""
    played = [0]
    for (start, before), (end, after) in pairwise(recorded.measured.items()):
        wanted = math.ceil(visible_change(before, after) / _CHANGE_A_FRAME)
        count = min(end - start, max(1, wanted))
        played += [start + step * (end - start) // count for step in range(1, count + 1)]
    return played


def frames(recorded: RecordedRun, values: Values, first: int, *, exactly: bool = False) -> bytes:
    """The curves so far, and a few frames from the epoch `first` on, or that epoch's alone."""
    if not recorded.runs:
        raise ValueError(recorded.failure)
    last, steps = len(recorded.runs) - 1, played_epochs(recorded)
    chosen = [at for at in steps if at >= first][:_FRAMES_AT_ONCE]
    if exactly:
        chosen = [min(first, last)]
    look = tuple(values[name] for name in ("view", *DRAWING))
    listed = [recorded.cached((at, look), partial(_frame, recorded, values, at)) for at in chosen]
    names = run_figures.figure_names(recorded, values)
    head = {
        "epochs": recorded.trainer.epochs,
        "steps": steps,
        "last": last if recorded.finished else None,
        "failure": recorded.failure,
        "names": names,
        "curves": run_figures.curves(recorded, values, last, names),
    }
    return b'%b,"frames":[%b]}' % (encoded(head)[:-1], b",".join(listed))
