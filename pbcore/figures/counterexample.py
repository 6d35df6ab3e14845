"""The values that a formula takes in a world where it fails."""

import numpy as np

from pbcore.figures import parts
from pbcore.figures.parts import GREY, INK, Figure
from pbcore.theory.formulas.counterexamples import Counterexample

#: Values that are rarer than this share of the likeliest one could not be seen.
_VISIBLE = 1e-4


def failing_values(found: Counterexample, colour: str) -> Figure:
    """A spike for each value, as high as its chance. Those below the true risk are in `colour`."""
    defined = np.isfinite(found.values)
    values, group = np.unique(found.values[defined], return_inverse=True)
    chances = np.bincount(group, found.chances[defined])
    fails = values < found.true_risk
    seen = chances > _VISIBLE * chances[fails].max()
    low, high = min(values[seen].min(), found.true_risk), max(values[seen].max(), found.true_risk)
    room = 0.05 * (high - low)
    x = parts.round_axis("What the formula promises", low - room, high + room)
    y = parts.round_axis("Share of samples", 0, 1.15 * chances.max())
    traces = []
    for uid, name, shade, chosen in (
        ("holds", "The promise holds", GREY, seen & ~fails),
        ("fails", "The promise is broken", colour, seen & fails),
    ):
        tops = chances[chosen]
        heights = np.column_stack([0 * tops, tops, np.nan * tops]).ravel()
        places = np.repeat(values[chosen], 3)
        traces.append(parts.line(uid, places, heights, name=name, colour=shade, width=5))
    truth = [found.true_risk] * 2, [0, y.high]
    traces.append(parts.line("truth", *truth, name="True error", colour=INK, dash="dot"))
    return parts.figure("Each sample gives the formula a value", x, y, traces)
