"""The best of many random rules, and what is promised about it."""

from collections.abc import Sequence

import numpy as np

from pbcore.figures import parts
from pbcore.figures.frames import numbers
from pbcore.figures.lessons.series import Series
from pbcore.figures.parts import GREY, INK, Axis, Figure
from pbcore.theory.coin_flips import TRUE_RISK
from pbcore.theory.validation import Array, Value


def search(risks: Array, counts: Value, promises: Sequence[Series]) -> Figure:
    """The rules' `risks` up to the last of `counts`. A promise has a value for each count."""
    tried = counts[..., -1:]
    x = Axis("Rules tried M", 0.9, 1.15 * len(risks), log=True)
    y = Axis("Error", 0.15, 0.9)
    order = np.arange(1.0, len(risks) + 1)
    seen = np.where(order <= tried, risks, np.nan)
    best = np.minimum.accumulate(risks)[counts - 1]
    across, (low, high) = [x.low, x.high], np.quantile(risks, [0.05, 0.95])
    outline = [*across, *across[::-1]], [low, low, high, high]
    usual = parts.line("usual", *outline, name="Most rules land in this band", width=0)
    traces = [
        parts.shaded(usual, 0.13),
        parts.points("rules", order, seen, name="One rule", colour=GREY, size=5, opacity=0.4),
        parts.line("true", across, [TRUE_RISK] * 2, name="True error", colour=INK),
    ]
    fit = Series("Best training error", GREY, "solid", best)
    for i, each in enumerate([fit, *promises]):
        name, colour, last = f"{each.name}, now", each.colour, each.values[..., -1:]
        now = parts.points(f"now{i}", tried, last, name=name, colour=colour, size=13)
        now = parts.with_meta(parts.kept_in_view(now, x, y), drag={"x": "rules"} if i == 0 else {})
        # A thin line leads from the marker to the name, so the figure reads well at one rule too.
        ends = numbers(tried, x.high), numbers(last, last)
        level = parts.line(f"level{i}", *ends, name=name, colour=colour, width=1)
        curve = each.line(f"curve{i}", counts.astype(float)) | {"showlegend": False}
        traces += [parts.with_meta(level, label=each.name), curve, now]
    title = "Each grey dot is the training error of one rule"
    return parts.figure(title, x, y, traces, labelled="ends")
