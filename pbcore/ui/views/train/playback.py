"""A recorded run as frames for the browser."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from pbcore.figures.parts import Figure
from pbcore.rounding import is_vacuous
from pbcore.ui.content import to_json
from pbcore.ui.server.recording import RecordedRun, visible_change
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.train.run_figures import Moment, RunFigure, draw_all
from pbcore.ui.views.train.settings import DRAWING
from pbcore.ui.views.train.views import RUN_VIEWS

_FRAMES_AT_ONCE = 12
#: Playback shows one frame for this much of `visible_change`, or for each epoch if that is fewer.
_CHANGE_A_FRAME = 0.00225


def _sentence(recorded: RecordedRun, epoch: int) -> str:
    if recorded.runs[epoch].certifiable:
        return "This number is an estimate, not a proven bound."
    phases = recorded.trainer.phases
    phase = [label for label, first in phases if first <= epoch][-1]
    return f"{phase} comes first, so there is no bound until epoch {phases[-1][1]}."


def _without_still_traces(figure: Figure) -> Figure:
    """The browser has the data's points from epoch 0, and finds them again by their uid."""
    traces = [{"uid": t["uid"]} if t.get("meta", {}).get("still") else t for t in figure["data"]]
    return figure | {"data": traces}


def _frame(moment: Moment, figures: Sequence[RunFigure]) -> bytes:
    pictures = draw_all((each for each in figures if not each.grows), moment)
    if moment.epoch:
        pictures = {name: _without_still_traces(figure) for name, figure in pictures.items()}
    sentence = _sentence(moment.recorded, moment.epoch)
    frame = {"epoch": moment.epoch, "sentence": sentence, "figures": pictures}
    if moment.run.certifiable:
        bound = moment.progress.bound
        frame["estimate"] = "vacuous" if is_vacuous(bound) else f"≈ {bound:.2f}"
        for each in figures:
            frame |= each.beside(moment)
    return to_json(frame)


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
    latest = Moment(recorded, values, last)
    figures = RUN_VIEWS[values["view"]].figures(latest)
    listed = [
        recorded.shared_answer((at, look), partial(_frame, Moment(recorded, values, at), figures))
        for at in chosen
    ]
    head = {
        "epochs": recorded.trainer.epochs,
        "steps": steps,
        "last": last if recorded.is_finished else None,
        "failure": recorded.failure,
        "names": [each.name for each in figures],
        "curves": draw_all((each for each in figures if each.grows), latest),
    }
    return b'%b,"frames":[%b]}' % (to_json(head)[:-1], b",".join(listed))
