"""Four kinds of bound against n."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from pbcore.figures import parts
from pbcore.figures.lessons.series import Series, vacuous_line
from pbcore.figures.parts import Axis, Figure
from pbcore.theory.validation import Array, Value


def against_n(ns: Array, curves: Sequence[Series], n: Value, now: Sequence[Value]) -> Figure:
    x = Axis("Examples n", ns[0], ns[-1], log=True)
    # On a linear scale the two that matter most would lie on each other.
    lowest_tick = parts.decade_axis("", reduce(np.fmin, now) / 1.5, 1).low
    # It reaches below that tick, which would otherwise touch the first tick of the x axis.
    y = Axis("Bound on the true error", 0.8 * lowest_tick, 2, log=True)
    traces = [vacuous_line(x)]
    for i, (curve, value) in enumerate(zip(curves, now, strict=True)):
        marker = parts.points(f"now{i}", n, value, name=f"{curve.name}, now", colour=curve.colour)
        drag = {} if np.isnan(value).all() else {"x": "n"}
        marker = parts.with_meta(parts.kept_in_view(marker, x, y), drag=drag)
        traces += [curve.line(f"curve{i}", ns), marker]
    return parts.figure(
        "The four bounds against the number of examples", x, y, traces, labelled=True
    )
