"""The quantities of a proof as bars, each longer than the last by its step's slack."""

from collections.abc import Sequence

import numpy as np

from pbcore.figures import parts
from pbcore.figures.frames import formatted, numbers
from pbcore.figures.lessons.series import FAILED
from pbcore.figures.parts import FIRST, GREY, Axis, Figure, Trace
from pbcore.theory.validation import Value

_FAINT = 0.3


def chain(names: Sequence[str], values: Sequence[Value], step: int, longest: Value) -> Figure:
    """The rows of this `step` and of the one before it stand out. The values may be columns."""

    def bar(uid: str, name: str, row: int, ends: Sequence[Value], colour: str) -> Trace:
        opacity = 1 if row in (step - 1, step) else _FAINT
        drawn = parts.line(
            f"{uid}{row}", numbers(*ends), [-row] * 2, name=name, colour=colour, width=16
        )
        return drawn | {"opacity": opacity, "showlegend": False}

    traces = []
    for row, (name, value) in enumerate(zip(names, values, strict=True)):
        before = values[row - 1] if row else value
        # The label stands at the end of this line, which reaches as far as the row's bars do.
        reach = numbers(0, np.maximum(value, before))
        label = formatted("{:.2f}", value)
        guide = parts.line(f"label{row}", reach, [-row] * 2, name=name, colour=parts.INK, opacity=0)
        # The left side of the step on screen is one plain bar, so that only its own slack shows.
        slack = GREY if row == step - 1 else FIRST
        traces += [
            parts.with_meta(guide, label=label, true={"x": numbers(0, value), "y": [-row] * 2}),
            bar("kept", f"{name}: as above", row, [0, np.minimum(before, value)], GREY),
            bar("slack", f"{name}: slack", row, [before, np.maximum(before, value)], slack),
            bar("short", f"{name}: falls short", row, [np.minimum(before, value), before], FAILED),
        ]
    x = parts.round_axis("Size of each line of the proof", 0, longest)
    y = Axis("", 0.5 - len(names), 0.5)
    title = "Purple is a step's slack, and red its failure"
    figure = parts.figure(title, x, y, traces, labelled="ends")
    figure["layout"]["yaxis"] |= {"tickvals": [-row for row in range(len(names))]}
    figure["layout"]["yaxis"] |= {"ticktext": list(names)}
    return figure
