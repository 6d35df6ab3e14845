"""The best of many random rules, and what is promised about it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pbcore.figures import parts
from pbcore.figures.lessons.series import Series
from pbcore.figures.parts import GREY, INK, SECOND, Axis, Figure
from pbcore.theory.coin_flips import TRUE_RISK
from pbcore.validation import Array

_LONG_ENOUGH = 10


def search(risks: Array, counts: NDArray[np.int64], promises: Sequence[Series]) -> Figure:
    """The rules' `risks` up to the last of `counts`. A promise has a value for each count."""
    tried = int(counts[-1])
    x = Axis("Rules tried, M", 0.9, 1.15 * len(risks), log=True)
    y = Axis("Error", 0.15, 0.9)
    order = np.arange(1.0, len(risks) + 1)
    seen = np.where(order <= tried, risks, np.nan)
    best = np.minimum.accumulate(risks)[counts - 1]
    truth = [x.low, x.high], [TRUE_RISK] * 2
    traces = [
        parts.points("rules", order, seen, name="One rule", colour=GREY, size=5, opacity=0.3),
        parts.line("true", *truth, name="True error of every rule", colour=SECOND, width=4),
    ]
    # Until its curve is long enough to carry a name, the name stands at the marker.
    short = tried < _LONG_ENOUGH
    fit = Series("Training error of the best", INK, "solid", best)
    for i, each in enumerate([fit, *promises]):
        name, colour = f"{each.name}, now", each.colour
        now = parts.points(f"now{i}", tried, each.values[-1], name=name, colour=colour, size=13)
        now = parts.with_meta(parts.kept_in_view(now, x, y), label=each.name * short or None)
        curve = each.line(f"curve{i}", counts.astype(float)) | {"showlegend": not short}
        traces += [curve, parts.with_meta(now, drag={"x": "rules"}) if each is fit else now]
    title = "The best rule so far. Each grey dot is one rule's training error"
    return parts.figure(title, x, y, traces, labelled=True)
